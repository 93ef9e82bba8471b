// What the bidding so far says about each player's hand.

/** @import { Pieces, Point, Round } from "./types.js" */
import { hasPips } from "./chart.js";
import { card, die, el, percent, remark, signed, tableHead } from "./dom.js";

/**
 * @param {Round} body
 * @param {Point} point
 */
export function beliefCard(body, point) {
  if (body.kind === "hands") return null;
  if (body.sides) {
    const tables = body.sides.map(({ name }, player) => {
      return el("div", {}, el("h3", {}, name), fieldBars(body, point.beliefs[player][0]));
    });
    const key = remark("The chance, as the others see it, that each field was picked.");
    return card("Beliefs", el("div", { class: "beliefs" }, tables), key);
  }
  const tables = point.beliefs.map((_, player) => diceTable(body, point, player));
  const key = remark(
    "What the others should now believe: the chance that so many of the hidden dice count as " +
      "each face, and how far the mean has moved since the roll.",
  );
  return card("Beliefs", el("div", { class: "beliefs" }, tables), key);
}

/**
 * A column for each field, as high as its chance.
 * @param {Pieces} body
 * @param {number[]} chances
 */
export function fieldBars(body, chances) {
  const bars = chances.map((chance, index) => {
    const bar = el("span", { class: "paint accent", style: `height:${100 * chance}%` });
    const number = el("span", { class: chance < 0.005 ? "number nil" : "number" }, percent(chance));
    return el("li", {}, number, el("span", { class: "well" }, bar), die(body.faces[index], false));
  });
  return el("ul", { class: "fields" }, bars);
}

/**
 * @param {Round} body
 * @param {Point} point
 * @param {number} player
 */
function diceTable(body, point, player) {
  const [now, atFirst] = [point.beliefs[player], body.first[player]];
  /** @param {number[]} chances */
  const mean = (chances) => chances.reduce((sum, chance, count) => sum + chance * count, 0);
  // The last column takes in all higher counts, so that the table stays narrow.
  const last = Math.min(now[0].length - 1, 5);
  const counts = now[0].slice(0, last + 1).map((_, count) => count);
  const rows = now.map((chances, index) => {
    const cells = counts.map((count) => {
      const chance = chances.slice(count, count === last ? undefined : count + 1).reduce(add);
      const shade = { class: chance < 0.005 ? "heat nil" : "heat", style: `--heat:${chance}` };
      return el("td", shade, percent(chance));
    });
    // After a reroll fewer dice are hidden than at first.
    const scale = (chances.length - 1) / (atFirst[index].length - 1);
    const shift = mean(chances) - scale * mean(atFirst[index]);
    const moved = Math.abs(shift) < 0.005 ? "" : signed(shift, 2);
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, die(body.faces[index], hasPips(body))),
      cells,
      el("td", {}, mean(chances).toFixed(2)),
      el("td", { class: shift > 0.1 ? "shift up" : "shift" }, moved),
    );
  });
  const more = last < now[0].length - 1 ? "+" : "";
  const names = counts.map((count) => `${count}${count === last ? more : ""}`);
  const table = el(
    "table",
    { class: "belief" },
    el("caption", {}, `Player ${body.players[player]}'s hand`),
    tableHead(["Face", ...names, "Mean", "Shift"]),
    el("tbody", {}, rows),
  );
  return el("div", { class: "wide", tabindex: 0 }, table);
}

/**
 * @param {number} a
 * @param {number} b
 */
function add(a, b) {
  return a + b;
}
