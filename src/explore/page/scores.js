// A match: the values by score, above the bidding of the round at any of them.

/** @import { Context, MatchBody, Score } from "./types.js" */
import { biddingView } from "./bidding.js";
import { command, fileWord, savingHint } from "./command.js";
import { button, card, el, navigation, percent, remark, signed, tableHead } from "./dom.js";

/** The most rows or columns of a grid of scores. */
const GRID_SIDE = 16;
/** The most rows of the table at a time. */
const TABLE_ROWS = 200;

/**
 * A place is the number of a score, and then the place in its round.
 * @param {MatchBody} body
 * @param {Context} context
 */
export function matchView(body, context) {
  const stage = el("div", { class: "round" });
  /** @param {number} score */
  const pick = (score) => {
    go([score, 0]);
    stage.querySelector("h2")?.focus();
  };
  const values = valueCard(body, context, pick);
  let [shown, showInRound] = [-1, /** @param {number[]} _ */ (_) => {}];
  const go = navigation(([asked, ...place]) => {
    const index = body.scores[asked] ? asked : 0;
    if (index !== shown) {
      const [score, round] = [body.scores[index], body.rounds.at(index)];
      const heading = el("h2", { class: "part", tabindex: -1 }, `The round at ${score.label}`);
      const here = { ...context, score: score.label };
      const view = round
        ? biddingView({ ...round, charts: body.charts, legal: body.legal }, here, (place) =>
            go([index, ...place]),
          )
        : { parts: [missingRound(body, score, context)], show: () => {} };
      stage.replaceChildren(el("div", {}, heading, view.parts));
      [shown, showInRound] = [index, view.show];
      for (const link of values.querySelectorAll("[data-score]")) {
        link.ariaPressed = String(link.getAttribute("data-score") === String(index));
      }
    }
    showInRound(place);
  });
  return [values, stage];
}

/**
 * @param {MatchBody} body
 * @param {Score} score
 * @param {Context} context
 */
function missingRound({ counted, rounds }, { label, counts, opener }, { file }) {
  const hand = counted === "dice" ? Array(counts[opener]).fill(1).join(",") : rounds[0]?.hand;
  const words = ["advise", fileWord(file), "--hand", hand ?? "HAND", "--score", label];
  const why = remark("The page had no room for it. Ask with your own hand:", savingHint(file));
  const place = new URLSearchParams({ view: "explore", score: label });
  const live = command(["serve", fileWord(file), "--at", String(place)]);
  return card("This round is left out", why, command(words), remark("Or open its chart:"), live);
}

/**
 * @param {MatchBody} body
 * @param {number} value
 */
function worth({ areChances }, value) {
  return areChances ? percent(value, 1) : signed(value);
}

/**
 * @param {MatchBody} body
 * @param {Score} score
 * @param {string} text
 * @param {(score: number) => void} pick
 */
function scoreLink({ scores }, score, text, pick) {
  const index = scores.indexOf(score);
  return button(
    { class: "score", "data-score": index, title: score.label },
    () => pick(index),
    text,
  );
}

/**
 * @param {MatchBody} body
 * @param {Context} context
 * @param {(score: number) => void} pick
 */
function valueCard(body, { file }, pick) {
  const { scores, total } = body;
  const sides = [0, 1].map((player) => {
    return [...new Set(scores.map(({ counts }) => counts[player]))].sort((a, b) => a - b);
  });
  const hasGrids = scores[0].counts.length === 2 && sides.every((all) => all.length <= GRID_SIDE);
  const grids = hasGrids ? [0, 1].map((opener) => scoreGrid(body, sides, opener, pick)) : [];
  const worst = Math.max(...scores.map(({ nashConv }) => nashConv));
  const meaning = body.areChances ? "chance of winning" : "value of";
  const key = remark(
    hasGrids && `Player 0's ${meaning} the match, by the ${body.counted} of each player. `,
    "Pick a score to see its round. ",
    `The largest NashConv from any score shown is ${worst.toExponential(1)} payoff units.`,
    total > scores.length &&
      ` The ${total - scores.length} rarest scores are left out; this lists all:`,
  );
  const rest =
    total > scores.length &&
    command(["solve", "--resume", fileWord(file), "--iterations", "0", "--json"]);
  const table = el(
    "details",
    { class: "scores", open: !hasGrids },
    el("summary", {}, "Every score, the likeliest first"),
    scoreTable(body, pick),
  );
  const heading = body.areChances ? "Chances of winning, by score" : "Values by score";
  return card(heading, el("div", { class: "picks" }, grids), key, rest, table);
}

/**
 * @param {MatchBody} body
 * @param {number[][]} sides
 * @param {number} opener
 * @param {(score: number) => void} pick
 */
function scoreGrid(body, [rows, columns], opener, pick) {
  const { scores } = body;
  const own = scores.filter((score) => score.opener === opener);
  const all = scores.map(({ values }) => values[0]);
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const lines = rows.map((row) => {
    const cells = columns.map((column) => {
      const score = own.find(({ counts }) => counts[0] === row && counts[1] === column);
      if (!score) return el("td", { class: "nil" }, "·");
      const heat = (score.values[0] - low) / (high - low || 1);
      const link = scoreLink(body, score, worth(body, score.values[0]), pick);
      return el("td", { class: "heat", style: `--heat:${heat}` }, link);
    });
    return el("tr", {}, el("th", { scope: "row" }, String(row)), cells);
  });
  const caption = el("caption", {}, `Player ${opener} opens`);
  const head = tableHead(["P0 ↓ P1 →", ...columns.map(String)]);
  const grid = el("table", { class: "grid" }, caption, head, el("tbody", {}, lines));
  return own.length > 0 && el("div", { class: "scroller", tabindex: 0 }, grid);
}

/**
 * @param {MatchBody} body
 * @param {(score: number) => void} pick
 */
function scoreTable(body, pick) {
  const { scores, counted } = body;
  /** @param {Score} score */
  const row = (score) => {
    const { label, counts, opener, reach, values, nashConv } = score;
    const figures = [
      String(opener),
      percent(reach, 1),
      ...values.map((value) => worth(body, value)),
    ];
    const cells = [...figures, nashConv.toExponential(1)].map((text) => el("td", {}, text));
    const mark = label.includes("palifico") && el("small", {}, "palifico");
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, scoreLink(body, score, counts.join(":"), pick), mark),
      cells,
    );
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
