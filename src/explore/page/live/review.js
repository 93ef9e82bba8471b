// After a round: what the advice was at each of the person's decisions, and what their move cost.

/** @import { Pieces } from "../types.js" */
/** @import { Hint, Review } from "./types.js" */
import { el, payoff, percent, remark, scaleOf } from "../dom.js";
import { withDice } from "./pieces.js";

/** A move that costs less than this share of the values' size is as good as the advice. */
const NEGLIGIBLE = 0.005;

/**
 * The advised mix's value less that of the action taken; null if the values are unknown.
 * @param {Hint} hint
 * @param {number} taken
 */
function costOf({ actions }, taken) {
  const isRough = actions[taken].value === null;
  const values = actions.flatMap(({ value, roughValue }) => (isRough ? roughValue : value) ?? []);
  if (values.length < actions.length) return null;
  const advised = actions.reduce((sum, action, at) => sum + action.advised * values[at], 0);
  return { lost: Math.max(advised - values[taken], 0), scale: scaleOf(values), isRough };
}

/**
 * @param {Review} review
 * @param {Pieces} pieces
 */
export function reviewList({ decisions }, pieces) {
  if (decisions.length === 0) return remark("You had no decision to make.");
  const costs = decisions.map(({ hint, taken }) => costOf(hint, taken));
  const items = decisions.map(({ scene, hint, taken }, index) => {
    const [cost, own] = [costs[index], hint.actions[taken]];
    const main = hint.actions.filter(({ advised }) => advised >= 0.005);
    const mix = main.sort((a, b) => b.advised - a.advised).slice(0, 4);
    const advice = mix.map(({ label, advised }) => `${label} ${percent(advised)}`).join(", ");
    const isCostly = cost !== null && cost.lost > NEGLIGIBLE * cost.scale;
    const figure = cost && payoff(cost.lost, cost.scale).replace("+", "");
    const price = cost ? `Cost ${cost.isRough ? "about " : ""}${figure}` : "Cost unknown";
    const situation = hint.standingBid ? `After ${hint.standingBid.bid}` : scene.replace(/\.$/, "");
    const often = `advised ${percent(own.advised)} of the time`;
    return el(
      "li",
      {},
      el("span", { class: isCostly ? "cost costly" : "cost" }, price),
      el(
        "p",
        {},
        withDice(pieces, `${situation}: `),
        el("b", {}, withDice(pieces, own.label)),
        " ",
        el("small", {}, often),
      ),
      el("p", { class: "advised" }, withDice(pieces, `The advice: ${advice}`)),
    );
  });
  const key = remark(
    "A cost is the value of the advice less that of your move, in payoff units, by what you knew.",
    decisions.some(({ hint }) => hint.isEstimate) &&
      " The values are the table player's estimates.",
    costs.some((cost) => cost?.isRough) &&
      " Off the equilibrium path they are rough: they hold if the others end the play at once.",
  );
  return el("div", {}, el("ol", { class: "review" }, items), key);
}
