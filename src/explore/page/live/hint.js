// Advice for one hand: how often to take each action, and what it is worth.

/** @import { Pieces } from "../types.js" */
/** @import { Hint } from "./types.js" */
import { playerList } from "../chips.js";
import {
  button,
  el,
  meter,
  moveButton,
  payoff,
  percent,
  remark,
  scaleOf,
  tableHead,
} from "../dom.js";
import { withDice } from "./pieces.js";

/** A probability below this reads 0.0%. */
const VISIBLE = 0.0005;
/** The actions listed before the reader asks for all. */
const HINT_ROWS = 4;

/**
 * @param {Hint} hint
 * @param {Pieces} pieces
 * @param {string[]} names
 * @param {(action: number) => void} take is given the action's place in the hint
 * @param {number} listed
 */
export function hintTable(hint, pieces, names, take, listed = HINT_ROWS) {
  const { actions, note, standingBid, isEstimate } = hint;
  const values = actions.flatMap(({ value }) => value ?? []);
  const [scale, isSearched] = [scaleOf(values), actions.some(({ winners }) => winners)];
  /** @param {number} share */
  const seen = (share) => (share < VISIBLE ? 0 : share);
  const ranked = [...actions.entries()].sort(([, a], [, b]) => {
    return seen(b.advised) - seen(a.advised) || (b.value ?? 0) - (a.value ?? 0);
  });
  const rows = ranked.map(([index, { label, advised, value, winners }]) => {
    const mark = isSearched && advised > 0 && el("small", {}, "advised");
    const words = el("b", {}, withDice(pieces, label));
    const control = moveButton(
      { class: "action", "aria-label": `Take ${label}` },
      () => take(index),
      words,
      mark,
    );
    const figures = isSearched
      ? [el("td", {}, winners && playerList(names, ...winners))]
      : [
          el("td", { class: "often" }, meter(seen(advised))),
          values.length > 0 && el("td", {}, value !== null && payoff(value, scale)),
        ];
    return el("tr", {}, el("th", { scope: "row" }, control), figures);
  });
  const main = Math.max(listed, actions.filter(({ advised }) => advised >= 0.05).length);
  const rest = rows.length > main + 1 ? rows.splice(main) : [];
  const list = el("tbody", {}, rows);
  const unfold = () => {
    list.append(...rest);
    rest[0].querySelector("button")?.focus();
    more.remove();
  };
  const more = button({ class: "more" }, unfold, `Show the other ${rest.length}`);
  const worth = values.length > 0 && (isEstimate ? "Value, est." : "Value");
  const head = tableHead(isSearched ? ["Move", "Who can then win"] : ["Action", "Play", worth]);
  const odds =
    standingBid &&
    `${standingBid.bid} is true ${percent(standingBid.chance_true, 1)} of the time ` +
      `(${percent(standingBid.chance_by_dice, 1)} by your dice alone).`;
  return el(
    "div",
    { class: "hint" },
    odds && el("p", { class: "odds" }, withDice(pieces, odds)),
    el("div", { class: "wide" }, el("table", { class: "actions" }, head, list)),
    rest.length > 0 && more,
    note && remark(note),
  );
}
