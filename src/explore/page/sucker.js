// So Long Sucker: the chips on the table at each step of the main line.

/** @import { Position, SuckerBody } from "./types.js" */
import { button, card, el, navigation, remark, tableHead } from "./dom.js";
import { statistic } from "./summary.js";

const COLOURS = ["red", "blue", "yellow", "green"];

/**
 * A chip bears its colour's letter.
 * @param {number} colour
 */
function chip(colour) {
  const name = COLOURS[colour];
  return el("span", { class: `chip ${name}`, role: "img", "aria-label": name }, name[0]);
}

/**
 * @param {SuckerBody} body
 * @param {number[][]} proven
 * @param {number[][]} open
 */
function sideList(body, proven, open) {
  /** @param {number[]} side */
  const name = (side) => side.map((player) => body.players[player]).join("+");
  const tags = proven.map((side) => {
    const dots = side.map((player) => el("span", { class: `dot ${COLOURS[player]}` }));
    return el("span", { class: "side" }, dots, name(side));
  });
  const rest = open.length > 0 && el("small", {}, `still open: ${open.map(name).join(", ")}`);
  return el("span", { class: "sides" }, tags, rest, tags.length + open.length === 0 && "Nobody");
}

/**
 * @param {SuckerBody} body
 * @param {number[]} proven
 * @param {number[]} open
 */
function playerList(body, proven, open) {
  /** @param {number[]} players */
  const alone = (players) => players.map((player) => [player]);
  return sideList(body, alone(proven), alone(open));
}

/** @param {SuckerBody} body */
export function suckerSummary(body) {
  const winners = playerList(body, body.winners, body.openWinners);
  const coalitions = sideList(body, body.coalitions, body.openCoalitions);
  const kingmakers = playerList(body, body.kingmakers, body.openKingmakers);
  const answers = [
    statistic("Possible winners", winners, "Each wins in some equilibrium"),
    statistic("Force a win", coalitions, "Whatever the others do"),
    statistic("Kingmakers", kingmakers, "They cannot win, but pick who does"),
  ];
  return el("div", { class: "summary" }, el("dl", {}, answers));
}

/** @param {SuckerBody} body */
export function suckerView(body) {
  const last = body.steps.length - 1;
  let shown = 0;
  /** @param {number} by */
  const move = (by) => go(Math.min(Math.max(shown + by, 0), last));
  const back = button({}, () => move(-1), "← Back");
  const forward = button({}, () => move(1), "Next →");
  const slider = el("input", { type: "range", min: 0, max: last, "aria-label": "Step" });
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  const status = el("span", { class: "reach", role: "status" });
  const stage = el("div", { class: "position" });

  const go = navigation(body.steps.length, (index) => {
    shown = index;
    slider.value = String(index);
    back.ariaDisabled = String(index === 0);
    forward.ariaDisabled = String(index === last);
    status.textContent = `Step ${index} of ${last}`;
    const before = body.steps[index - 1]?.moves.find(({ played }) => played);
    const position = body.steps[index];
    stage.replaceChildren(board(body, position, before?.words), moveCard(body, position));
  });
  addEventListener("keydown", (event) => {
    if (event.target === slider || event.altKey || event.metaKey) return;
    if (event.key === "ArrowLeft") move(-1);
    if (event.key === "ArrowRight") move(1);
  });

  const controls = [back, forward, slider, status];
  const hasOpen = body.steps.some(({ moves }) => moves.some(({ open }) => open.length > 0));
  const proof =
    body.complete && !hasOpen
      ? "Everything shown is proven by exhaustive search."
      : "The search ran out of time. What is not marked as still open is proven.";
  return [
    el("nav", { class: "trail", "aria-label": "The main line" }, controls),
    stage,
    remark(`${proof} The arrow keys step along the main line.`),
  ];
}

/**
 * @param {SuckerBody} body
 * @param {Position} position
 * @param {string | undefined} lastMove
 */
function board(body, { hands, piles, living, actor }, lastMove) {
  const seats = hands.map((counts, player) => {
    const isIn = living.includes(player);
    const chips = counts.flatMap((count, colour) => Array.from(Array(count), () => chip(colour)));
    const role = player === actor ? "to decide" : actor === null && "wins";
    const name = el("h3", {}, body.players[player], el("small", {}, isIn ? role : "out"));
    const state = isIn ? role && "active" : "out";
    const held = el("div", { class: "chips" }, isIn && (chips.length > 0 ? chips : "No chips"));
    return el("div", { class: `seat ${COLOURS[player]} ${state || ""}` }, name, held);
  });
  const stacks = piles.map((pile, index) => {
    const chips = el("div", { class: "chips" }, pile.map(chip));
    return el("div", { class: "pile" }, chips, `Pile ${index + 1}`);
  });
  const felt = el("div", { class: "felt" }, stacks.length > 0 ? stacks : el("p", {}, "No piles"));
  const heading = lastMove ? `${lastMove}.` : "The starting position";
  return card(heading, el("div", { class: "seats" }, seats), felt);
}

/**
 * @param {SuckerBody} body
 * @param {Position} position
 */
function moveCard(body, { moves, actor, living }) {
  if (actor === null) {
    return card(`${body.players[living[0]]} wins`, remark("The last player left is the winner."));
  }
  const rows = moves
    .toSorted((a, b) => Number(b.played) - Number(a.played))
    .map((move) => {
      const mark = move.played && el("small", {}, "main line");
      const words = el("th", { scope: "row" }, el("span", {}, move.words), mark);
      const winners = el("td", {}, playerList(body, move.winners, move.open));
      return el("tr", { class: move.played && "played" }, words, winners);
    });
  const head = tableHead(["Move", "Who can then win"]);
  const table = el("table", { class: "moves" }, head, el("tbody", {}, rows));
  return card(`${body.players[actor]} decides`, table);
}
