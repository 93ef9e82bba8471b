// Clicking through the public play of a game with hidden hands.

/** @import { BiddingBody, Context, Point, Side } from "./types.js" */
import { beliefCard, fieldBars } from "./beliefs.js";
import { paintOf, rangeChart } from "./chart.js";
import { command, fileWord, savingHint } from "./command.js";
import {
  button,
  card,
  counted,
  el,
  meter,
  moveButton,
  percent,
  rarity,
  remark,
  tableHead,
} from "./dom.js";
import { handInput, heldOr } from "./hand.js";

/** The actions listed before the reader asks for all. */
const LISTED_ACTIONS = 9;

/** @typedef {{ place: number[], label: string, mover: string, hand: string }} Step */

/**
 * A place is the number of a point, and then that of an action if the line after it is left out.
 * @param {BiddingBody} body
 * @param {Context} context
 * @param {(place: number[]) => void} go
 */
export function biddingView(body, context, go) {
  const [stage, whole] = [el("div"), context.score ? "such rounds" : "games"];
  /** @type {Map<number | null, [number, number]>} */
  const origins = new Map();
  body.nodes.forEach(({ actions }, index) => {
    for (const [action, { next }] of actions.entries()) origins.set(next, [index, action]);
  });

  /**
   * The steps from the start to an action at a point; without one, the start alone.
   * @param {[number, number] | undefined} origin
   * @returns {Step[]}
   */
  const stepsTo = (origin) => {
    if (!origin) return [{ place: [0], label: "Start", mover: "", hand: body.hand }];
    const { mover, actions } = body.nodes[origin[0]];
    const { next, label, hand = "" } = actions[origin[1]];
    const step = { place: next === null ? origin : [next], label, mover, hand };
    return [...stepsTo(origins.get(origin[0])), step];
  };

  /** @param {number[]} place */
  const show = ([asked, action]) => {
    const index = body.nodes[asked] ? asked : 0;
    const point = body.nodes.at(index);
    const branch = point?.actions[action];
    const isLeftOut = branch !== undefined && branch.next === null && !branch.ends;
    const steps = stepsTo(isLeftOut ? [index, action] : origins.get(index));
    const hadFocus = stage.contains(document.activeElement);
    const reach = (point?.reach ?? 1) * (isLeftOut ? branch.frequency : 1);
    const shown =
      point && !isLeftOut
        ? pointCards(body, index, context, steps, go)
        : leftOutCard(body, context, steps);
    stage.replaceChildren(trail(steps, reach > 0 && rarity(reach, whole), go), shown);
    if (hadFocus) shown.querySelector("h2")?.focus({ preventScroll: true });
    if (stage.getBoundingClientRect().top < 0) stage.scrollIntoView();
  };

  const coverage = remark(
    `This page holds ${counted(body.nodes.length, "point")} of play, the likeliest, and follows ` +
      `${percent(Math.floor(body.coverage * 1000 + 1e-6) / 1000, 1)} of ${whole} to their end.`,
  );
  const picks = body.sides && body.nodes.length > 0 && pickCard(body, body.sides);
  return { parts: [picks, stage, coverage], show };
}

/**
 * @param {Step[]} steps
 * @param {string | false} reach
 * @param {(place: number[]) => void} go
 */
function trail(steps, reach, go) {
  const links = steps.map((step) => {
    const current = { "aria-current": step === steps.at(-1) && "step" };
    const mover = step.mover && el("small", {}, step.mover);
    const link = moveButton(current, () => go(step.place), mover, step.label);
    return el("li", {}, link);
  });
  const often = el("span", { class: "reach" }, reach && `Reached in ${reach}`);
  return el("nav", { class: "trail", "aria-label": "The bidding" }, el("ol", {}, links), often);
}

/**
 * The command that asks about the last of `steps`, and a way to renew it for another hand.
 * @param {BiddingBody} body
 * @param {Context} context
 * @param {Step[]} steps
 */
function question(body, { file, score }, steps) {
  const bids = steps.slice(1).map(({ label }) => label);
  const box = el("div");
  const renew = () => {
    // The command knows only the built-in games.
    if (body.kind === "hands") return box.replaceChildren(el("code", {}, "Advisor::ask"));
    const words = ["advise", fileWord(file), "--hand", heldOr(body, steps[bids.length].hand)];
    if (bids.length > 0) words.push("--bids", bids.join(","));
    if (score) words.push("--score", score);
    box.replaceChildren(command(words));
  };
  renew();
  return { box, renew };
}

/**
 * @param {BiddingBody} body
 * @param {Context} context
 * @param {Step[]} steps
 */
function leftOutCard(body, context, steps) {
  const { box, renew } = question(body, context, steps);
  const why = remark(
    "The page had no room or no time for it. This command answers for the hand that you type.",
    savingHint(context.file),
  );
  return card("This line is left out", handInput(steps[steps.length - 1].hand, renew), why, box);
}

/**
 * @param {BiddingBody} body
 * @param {number} index
 * @param {Context} context
 * @param {Step[]} steps
 * @param {(place: number[]) => void} go
 */
function pointCards(body, index, context, steps, go) {
  const point = body.nodes[index];
  const { box, renew } = question(body, context, steps);
  const { parts, highlight } = rangeChart(body, point, steps[steps.length - 1].hand, renew);
  /** @param {number} action */
  const take = (action) => {
    const { next } = point.actions[action];
    go(next === null ? [index, action] : [next]);
  };
  const verb = point.actions.some(({ kind }) => kind === "step") ? "stay or step" : "act";
  const table = actionTable(body, point, take, highlight);
  const actions = card(`${point.mover} to ${verb}`, table, originNote(point, context));
  const holder = body.sides ? `${body.sides[point.seat].name}'s cards` : `${point.mover}'s hands`;
  const ask = remark(
    "For any hand, and after any action not listed here:",
    savingHint(context.file),
  );
  return el(
    "div",
    { class: "point" },
    actions,
    card(holder, parts, ask, box),
    beliefCard(body, point),
  );
}

/**
 * @param {Point} point
 * @param {Context} context
 */
function originNote({ origin }, { isDuel }) {
  if (origin === "saved") return null;
  if (origin === "player") {
    return remark(
      "This is good play at a real table. The figures at the top are those of the saved equilibrium.",
    );
  }
  if (origin === "unsolved") {
    const text =
      "Nothing is stored here, and this default may be bad. The command below says more.";
    return el("p", { class: "remark warning" }, text);
  }
  const bound = isDuel
    ? "Any bound at the top holds for this play too."
    : "This play has no guarantee, and the figures at the top do not cover it.";
  return remark(`Nothing is stored here, so the subgame was solved. ${bound}`);
}

/**
 * @param {BiddingBody} body
 * @param {Side[]} sides
 */
function pickCard(body, sides) {
  const panels = sides.map(({ name, seats, budgets, picks }, player) => {
    const seated = name.startsWith("Team")
      ? `seat${seats.length > 1 ? "s" : ""} ${seats.join(", ")}; `
      : "";
    const budget = el("small", {}, `${seated}budget ${budgets.join(", ")}`);
    const listed = picks.map(([cards, chance]) => `{${cards}} ${percent(chance, 1)}`).join(" · ");
    const bars = fieldBars(body, body.nodes[0].beliefs[player][0]);
    return el("div", {}, el("h3", {}, name, budget), bars, listed && remark(listed));
  });
  return card("The secret pick", el("div", { class: "picks" }, panels));
}

/**
 * @param {BiddingBody} body
 * @param {Point} point
 * @param {(action: number) => void} take
 * @param {(action: number | null) => void} highlight
 */
function actionTable(body, point, take, highlight) {
  const isDice = body.kind === "dice";
  const ranked = [...point.actions.entries()].sort((a, b) => b[1].frequency - a[1].frequency);
  const rows = ranked.map(([index, action]) => {
    const { next, label, bluff, untrue } = action;
    const paint = paintOf(point, action);
    const name = [el("span", { class: "swatch" }, el("span", paint)), el("b", {}, label)];
    const fate = next === null && el("small", {}, action.ends ? "ends" : "left out");
    const control = action.ends
      ? el("span", { class: "action", tabindex: 0 }, name, fate)
      : moveButton(
          { class: next === null ? "action beyond" : "action" },
          () => take(index),
          name,
          fate,
        );
    const figures = [bluff, untrue].map((share) => {
      return isDice && el("td", {}, share === undefined ? "" : percent(share));
    });
    const often = el("td", { class: "often" }, meter(action.frequency, paint));
    const row = el("tr", {}, el("th", { scope: "row" }, control), often, figures);
    for (const type of ["mouseenter", "focusin"])
      row.addEventListener(type, () => highlight(index));
    for (const type of ["mouseleave", "focusout"])
      row.addEventListener(type, () => highlight(null));
    return row;
  });

  const rest = rows.length > LISTED_ACTIONS + 1 ? rows.splice(LISTED_ACTIONS) : [];
  const list = el("tbody", {}, rows);
  const unfold = () => {
    list.append(...rest);
    /** @type {HTMLElement | null} */ (rest[0].querySelector(".action"))?.focus();
    more.remove();
  };
  const more = button({ class: "more" }, unfold, `Show ${rest.length} rarer actions`);
  const headings = ["Action", "How often", ...(isDice ? ["Bluff", "False"] : [])];
  const key = remark(
    el("b", {}, "Bluff"),
    ": how often the bidder gives the bid one chance in three, or less. ",
    el("b", {}, "False"),
    ": how often the bid made, or called, is false.",
  );
  const table = el("table", { class: "actions" }, tableHead(headings), list);
  return [table, rest.length > 0 && more, isDice && key];
}
