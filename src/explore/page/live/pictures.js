// The table of a game in progress.

/** @import { Pieces } from "../types.js" */
/** @import { Child } from "../dom.js" */
/** @import { CardPicture, DicePicture, FieldPicture, Picture } from "./types.js" */
import { chipBoard } from "../chips.js";
import { counted, el } from "../dom.js";
import { fieldTrack } from "../fields.js";
import { NO_PIECES, piece, playingCard, withDice } from "./pieces.js";

/**
 * Who sits at the table.
 * @typedef {{ names: string[], person: number | null, mover: number | null }} Company
 */

/**
 * @param {Picture | null} picture
 * @returns {Pieces}
 */
export function piecesOf(picture) {
  if (picture?.kind === "dice") return picture;
  if (picture?.kind !== "fields") return NO_PIECES;
  return { kind: "fields", faces: Array.from({ length: picture.fields }, (_, at) => at + 1) };
}

/**
 * @param {Picture} picture
 * @param {Company} company
 */
export function drawTable(picture, company) {
  switch (picture.kind) {
    case "dice":
      return diceOnTable(picture, company);
    case "cards":
      return cardsOnTable(picture, company);
    case "fields":
      return seatsOnFields(picture, company);
    case "chips":
      return el("div", {}, chipBoard(company.names, picture));
  }
}

/**
 * @param {Company} company
 * @param {number} player
 * @param {Child[]} held
 * @param {Child | Child[]} aside
 */
function spot({ names, person, mover }, player, held, aside = null) {
  const kinds = ["spot", player === person && "own", player === mover && "active"];
  const name = el("h3", {}, names[player], player === person && el("small", {}, "you"));
  const head = el("div", { class: "name" }, name, aside);
  return el(
    "div",
    { class: kinds.filter(Boolean).join(" ") },
    head,
    el("div", { class: "held" }, held),
  );
}

/**
 * The others in the order of play after the person, who comes last.
 * @param {number[]} players
 * @param {Company} company
 */
function seated(players, { names, person }) {
  /** @param {number} player */
  const turn = (player) => (player + names.length - (person ?? -1) - 1) % names.length;
  return players.toSorted((a, b) => turn(a) - turn(b));
}

/**
 * @param {DicePicture} picture
 * @param {Company} company
 */
function diceOnTable(picture, company) {
  const { cups, bid, counting, wild, mugs, isPalifico } = picture;
  const all = cups.flatMap(({ dice, open }) => [...dice, ...open]);
  const isShown = bid !== null && company.mover === null && !all.includes(null);
  /** @param {number | null} face */
  const draw = (face) => {
    const drawn = piece(picture, face);
    if (isShown) drawn.classList.add(counting.includes(face ?? -1) ? "counts" : "idle");
    return drawn;
  };
  const order = seated(
    cups.map(({ player }) => player),
    company,
  );
  const spots = order
    .flatMap((player) => cups.filter((cup) => cup.player === player))
    .map(({ player, dice, open, said }) => {
      const laid = open.length > 0 && el("span", { class: "laid" }, "open", open.map(draw));
      const drunk = mugs && el("small", {}, counted(mugs[player], "mug"));
      const word =
        said &&
        el("span", { class: said === bid ? "said standing" : "said" }, withDice(picture, said));
      return spot(company, player, [...dice.map(draw), laid], [drunk, word]);
    });
  const count = all.filter((face) => counting.includes(face ?? -1)).length;
  const facts = [
    `${all.length} dice`,
    wild !== null && `${wild}s are wild`,
    isPalifico && "palifico: nothing is wild, and a raise keeps the face",
    isShown && `${count} count${count === 1 ? "s" : ""} for ${bid}`,
  ];
  const middle = el("p", { class: "middle" }, withDice(picture, facts.filter(Boolean).join(" · ")));
  return el("div", { class: "felt table" }, middle, spots);
}

/**
 * @param {CardPicture} picture
 * @param {Company} company
 */
function cardsOnTable({ hands, board, pot }, company) {
  const spots = seated([...hands.keys()], company).map((player) => {
    return spot(company, player, hands[player].map(playingCard));
  });
  const chips = el("span", { class: "pot" }, el("span", { class: "chip yellow" }), `Pot ${pot}`);
  const middle = el("p", { class: "middle" }, board.map(playingCard), chips);
  return el("div", { class: "felt table" }, spots.slice(0, -1), middle, spots.at(-1));
}

/**
 * @param {FieldPicture} picture
 * @param {Company} company
 */
function seatsOnFields(picture, company) {
  const { fields, seats, picks, holder, winners } = picture;
  const spots = seated([...company.names.keys()], company).map((player) => {
    const own = [...seats.entries()].filter(([, seat]) => seat.player === player);
    const notes = own.map(([seat, { budget, bid, field }]) => {
      const state = [
        `budget ${budget}`,
        bid > 0 && (seat === holder ? `holds the bid of ${bid}` : `bid ${bid}`),
        field !== null && `on ${field}`,
      ];
      const name = seats.length > company.names.length ? `Seat ${seat}: ` : "";
      return el("span", {}, name, state.filter(Boolean).join(", "));
    });
    const cards = (picks[player] ?? []).map((field) =>
      playingCard(field === null ? null : String(field)),
    );
    return spot(company, player, [...cards, el("span", { class: "notes" }, notes)]);
  });
  const track = fieldTrack(
    fields,
    seats.map(({ field }) => field),
    winners ?? [],
  );
  return el("div", { class: "felt table" }, el("div", { class: "middle" }, track), spots);
}
