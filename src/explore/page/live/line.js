// What the real table and the explorer share: a score, the public actions, and how they end.

/** @import { LinePoint, Place, Stage } from "./types.js" */
import { button, card, el, moveButton, remark } from "../dom.js";
import { endingCard } from "../fields.js";
import { visit } from "./address.js";
import { choice, stepper, toggle } from "./pads.js";
import { NO_PIECES, winnings } from "./pieces.js";
import { ask, faultNotice } from "./server.js";

/** @param {Place} place */
export function actionsAt(place) {
  return place.line ? place.line.split(";") : [];
}

/**
 * @param {Place} place
 * @param {string[]} hands
 * @param {boolean} chart
 */
export function askPoint(place, hands, chart) {
  return ask("point", { score: place.score ?? "", actions: actionsAt(place), hands, chart });
}

/**
 * The score of a match, and a way to set another.
 * @param {Stage} stage
 * @param {LinePoint} point
 * @param {Place} cleared what a new round forgets
 */
export function scoreEditor({ game }, { score, counted = "" }, cleared) {
  if (!score) return null;
  const counts = [...score.counts];
  let [opener, isPalifico] = [score.opener ?? 0, score.label.includes("palifico")];
  const steppers = counts.map((count, player) => {
    return stepper(game.names[player], count, 0, (value) => counts.splice(player, 1, value));
  });
  const opens = choice("Opens", [...game.names.entries()], opener, (player) => {
    opener = player;
  });
  const palifico =
    game.title.includes("palifico") &&
    toggle("Palifico", isPalifico, (isOn) => {
      isPalifico = isOn;
    });
  const fault = el("div");
  const set = () => {
    const calzas = score.label.match(/ after \d+ calza/)?.[0] ?? "";
    const text = `${counts.join(":")}${calzas}, player ${opener} opens${isPalifico ? ", palifico" : ""}`;
    askPoint({ score: text }, [], false).then(
      (found) => visit({ ...cleared, line: "", score: found.score?.label }),
      (cause) => fault.replaceChildren(faultNotice(cause)),
    );
  };
  const name = `${counted.charAt(0).toUpperCase()}${counted.slice(1)}`;
  return el(
    "details",
    { class: "standing" },
    el(
      "summary",
      { "data-key": "score" },
      `${name} `,
      el("b", {}, score.label),
      " ",
      el("small", { class: "change" }, "change"),
    ),
    el("div", { class: "steppers" }, steppers),
    el(
      "div",
      { class: "keys" },
      opens,
      palifico,
      button({ class: "primary" }, set, "Start this round"),
    ),
    fault,
  );
}

/**
 * The end of the public play. In a match it asks how the round came out.
 * @param {Stage} stage
 * @param {LinePoint} point
 * @param {Place} cleared what a new round forgets
 * @param {boolean} hasChances
 */
export function closingCard(stage, point, cleared, hasChances) {
  const { score, outcomes, endings = [], keys = NO_PIECES } = point;
  const again = button(
    { class: "key primary" },
    () => visit({ ...cleared, line: "" }),
    "Start again",
  );
  if (endings.length > 0) {
    const shown = endingCard(keys, endings, hasChances);
    shown.append(again);
    return shown;
  }
  if (!score || !outcomes) return card("The play is over", again);
  const buttons = outcomes.map((next) => {
    const press = () =>
      visit(next.payoffs ? { result: next.label } : { ...cleared, line: "", score: next.label });
    const then = next.payoffs ? `${next.label}, and the match is over` : next.label;
    const words = changeOf(stage.game.names, score.counts, next.counts, point.counted === "dice");
    return moveButton({ class: "key outcome" }, press, el("b", {}, words), el("small", {}, then));
  });
  const final = outcomes.find(({ label }) => label === stage.place.result)?.payoffs;
  if (!final) return card("How did it come out?", el("div", { class: "keys" }, buttons));
  const all = final.map((value, player) => `${stage.game.names[player]} gets ${winnings(value)}`);
  const anew = () => visit({ ...cleared, line: "", score: "", result: "" });
  return card(
    "The match is over",
    remark(`${all.join(", ")}.`),
    button({ class: "key primary" }, anew, "New match"),
  );
}

/**
 * @param {string[]} names
 * @param {number[]} before
 * @param {number[]} after
 * @param {boolean} areDice
 */
export function changeOf(names, before, after, areDice) {
  const changes = after.flatMap((count, player) => {
    const by = count - before[player];
    if (by === 0) return [];
    if (!areDice) return [`${names[player]} drinks`];
    const dice = Math.abs(by) === 1 ? "a die" : `${Math.abs(by)} dice`;
    return [`${names[player]} ${by < 0 ? "loses" : "gains"} ${dice}`];
  });
  return changes.join(", ") || "Nobody loses";
}
