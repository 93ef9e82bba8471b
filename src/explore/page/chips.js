// The chips and the players of So Long Sucker.

/** @import { Board } from "./types.js" */
/** @import { Child } from "./dom.js" */
import { el } from "./dom.js";

export const COLOURS = ["red", "blue", "yellow", "green"];

/**
 * A chip bears its colour's letter.
 * @param {number} colour
 */
export function chip(colour) {
  const name = COLOURS[colour];
  return el("span", { class: `chip ${name}`, role: "img", "aria-label": name }, name[0]);
}

/**
 * @param {string[]} names
 * @param {number[][]} proven
 * @param {number[][]} open
 */
export function sideList(names, proven, open) {
  /** @param {number[]} side */
  const name = (side) => side.map((player) => names[player]).join("+");
  const tags = proven.map((side) => {
    const dots = side.map((player) => el("span", { class: `dot ${COLOURS[player]}` }));
    return el(
      "span",
      { class: "side" },
      dots,
      side.map((player, at) => el("span", {}, at > 0 && "+", names[player])),
    );
  });
  const rest = open.length > 0 && el("small", {}, `still open: ${open.map(name).join(", ")}`);
  return el("span", { class: "sides" }, tags, rest, tags.length + open.length === 0 && "Nobody");
}

/**
 * @param {string[]} names
 * @param {number[]} proven
 * @param {number[]} open
 */
export function playerList(names, proven, open) {
  /** @param {number[]} players */
  const alone = (players) => players.map((player) => [player]);
  return sideList(names, alone(proven), alone(open));
}

/**
 * What can be pointed at. Each function gets a part as it is drawn, and may make it a button.
 * @typedef {object} Handles
 * @property {(player: number, colour: number, chips: HTMLElement[]) => Child[]} chips
 * @property {(player: number) => Child} seat
 * @property {(index: number, pile: HTMLElement) => Child} pile
 * @property {Child} newPile
 */

/**
 * The hands and the piles.
 * @param {string[]} names
 * @param {Board} board
 * @param {Handles} [handles]
 */
export function chipBoard(names, { hands, piles, living, actor }, handles) {
  const seats = hands.map((counts, player) => {
    const isIn = living.includes(player);
    const chips = counts.flatMap((count, colour) => {
      const drawn = Array.from(Array(count), () => chip(colour));
      return handles && count > 0 ? handles.chips(player, colour, drawn) : drawn;
    });
    const role = player === actor ? "to decide" : actor === null && "wins";
    const name = el("h3", {}, names[player], el("small", {}, isIn ? role : "out"));
    const state = isIn ? role && "active" : "out";
    const held = el("div", { class: "chips" }, isIn && (chips.length > 0 ? chips : "No chips"));
    const attributes = { class: `seat ${COLOURS[player]} ${state || ""}` };
    return el("div", attributes, name, held, handles?.seat(player));
  });
  const stacks = piles.map((pile, index) => {
    const chips = el("span", { class: "chips" }, pile.map(chip));
    const drawn = el("span", { class: "pile" }, chips, `Pile ${index + 1}`);
    return handles ? handles.pile(index, drawn) : drawn;
  });
  const empty = stacks.length === 0 && el("p", {}, "No piles");
  const felt = el("div", { class: "felt" }, stacks, handles?.newPile || empty);
  return [el("div", { class: "seats" }, seats), felt];
}
