// A match: the values by score, above the bidding of its first round.

/** @import { MatchBody, Score } from "./types.js" */
import { biddingView } from "./bidding.js";
import { card, el, percent, remark, signed, tableHead } from "./dom.js";

/** The most rows or columns of a grid of scores. */
const GRID_SIDE = 16;
/** The most rows of the table at a time. */
const TABLE_ROWS = 200;

/** @param {MatchBody} body */
export function matchView(body) {
  const { scores, total } = body;
  const sides = [0, 1].map((player) => {
    return [...new Set(scores.map(({ counts }) => counts[player]))].sort((a, b) => a - b);
  });
  const hasGrids = scores[0].counts.length === 2 && sides.every((all) => all.length <= GRID_SIDE);
  const grids = hasGrids ? [0, 1].map((opener) => scoreGrid(body, sides, opener)) : [];
  const worst = Math.max(...scores.map(({ nashConv }) => nashConv));
  const key = remark(
    hasGrids && `Player 0's value of the match, by the ${body.counted} of each player. `,
    `The largest NashConv from any score shown is ${worst.toExponential(1)} payoff units.`,
    total > scores.length && ` The ${total - scores.length} rarest scores are left out.`,
  );
  const table = el(
    "details",
    { class: "scores", open: !hasGrids },
    el("summary", {}, "Every score, the likeliest first"),
    scoreTable(body),
  );
  const values = card("Values by score", el("div", { class: "picks" }, grids), key, table);
  if (!body.round) return [values];
  return [values, el("h2", { class: "part" }, "The first round"), ...biddingView(body.round)];
}

/**
 * @param {MatchBody} body
 * @param {number[][]} sides
 * @param {number} opener
 */
function scoreGrid({ scores }, [rows, columns], opener) {
  const own = scores.filter((score) => score.opener === opener);
  const all = scores.map(({ values }) => values[0]);
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const lines = rows.map((row) => {
    const cells = columns.map((column) => {
      const score = own.find(({ counts }) => counts[0] === row && counts[1] === column);
      if (!score) return el("td", { class: "nil" }, "·");
      const heat = (score.values[0] - low) / (high - low || 1);
      return el("td", { class: "heat", style: `--heat:${heat}` }, signed(score.values[0]));
    });
    return el("tr", {}, el("th", { scope: "row" }, String(row)), cells);
  });
  const caption = el("caption", {}, `Player ${opener} opens`);
  const head = tableHead(["P0 ↓ P1 →", ...columns.map(String)]);
  const grid = el("table", { class: "grid" }, caption, head, el("tbody", {}, lines));
  return own.length > 0 && el("div", { class: "scroller", tabindex: 0 }, grid);
}

/** @param {MatchBody} body */
function scoreTable({ scores, counted }) {
  /** @param {Score} score */
  const row = ({ counts, opener, reach, values, nashConv }) => {
    const figures = [String(opener), percent(reach, 1), ...values.map((value) => signed(value))];
    const cells = [...figures, nashConv.toExponential(1)].map((text) => el("td", {}, text));
    return el("tr", {}, el("th", { scope: "row" }, counts.join(":")), cells);
  };
  const hint = `Find a score, such as ${scores[0].counts.join(":")}`;
  const search = el("input", { type: "search", placeholder: hint, "aria-label": hint });
  const [rows, status] = [el("tbody"), el("span", { class: "reach", role: "status" })];
  const show = () => {
    const wanted = (search.value.match(/\d+/g) ?? []).map(Number);
    const found = scores.filter(({ counts }) => wanted.every((count, at) => counts[at] === count));
    rows.replaceChildren(...found.slice(0, TABLE_ROWS).map(row));
    status.textContent = `${rows.childElementCount} of ${scores.length} scores`;
  };
  search.addEventListener("input", show);
  show();
  const players = scores[0].counts.map((_, player) => `Player ${player}`);
  const head = tableHead([`Score (${counted})`, "Opener", "Reached", ...players, "NashConv"]);
  const table = el("div", { class: "scroller", tabindex: 0 }, el("table", {}, head, rows));
  return [el("div", { class: "trail" }, search, status), table];
}
