// Clicking through the public play of a game with hidden hands.

/** @import { BiddingBody, Point, Side } from "./types.js" */
import { beliefCard, fieldBars } from "./beliefs.js";
import { paintOf, rangeChart } from "./chart.js";
import { button, card, el, meter, navigation, percent, rarity, remark, tableHead } from "./dom.js";

/** The actions listed before the reader asks for all. */
const LISTED_ACTIONS = 9;

/** @param {BiddingBody} body */
export function biddingView(body) {
  const stage = el("div");
  /** @type {Map<number | null, [number, string]>} */
  const origins = new Map();
  body.nodes.forEach(({ actions }, index) => {
    for (const { next, label } of actions) origins.set(next, [index, label]);
  });

  /** @param {number} index */
  const trail = (index) => {
    const steps = [];
    for (let at = index, origin = origins.get(at); origin; origin = origins.get(at)) {
      const [place, [parent, label]] = [at, origin];
      steps.unshift({ place, label, mover: body.nodes[parent].mover });
      at = parent;
    }
    const links = [{ place: 0, label: "Start", mover: "" }, ...steps].map((step) => {
      const current = { "aria-current": step.place === index && "step" };
      const mover = step.mover && el("small", {}, step.mover);
      return el(
        "li",
        {},
        button(current, () => go(step.place), mover, step.label),
      );
    });
    const reach = el("span", { class: "reach" }, `Reached in ${rarity(body.nodes[index].reach)}`);
    return el("nav", { class: "trail", "aria-label": "The bidding" }, el("ol", {}, links), reach);
  };

  const go = navigation(body.nodes.length, (index) => {
    const point = body.nodes[index];
    const hadFocus = stage.contains(document.activeElement);
    const { parts, highlight } = rangeChart(body, point);
    const verb = point.actions.some(({ kind }) => kind === "step") ? "stay or step" : "act";
    const actions = card(`${point.mover} to ${verb}`, actionTable(body, point, go, highlight));
    const hands = card(`${point.mover}'s ${body.sides ? "cards" : "hands"}`, parts);
    const cards = [actions, hands, beliefCard(body, point)];
    stage.replaceChildren(trail(index), el("div", { class: "point" }, cards));
    if (hadFocus) actions.querySelector("h2")?.focus({ preventScroll: true });
    if (stage.getBoundingClientRect().top < 0) stage.scrollIntoView();
  });

  const coverage = remark(
    `This page holds the ${body.nodes.length.toLocaleString("en")} likeliest points of play, ` +
      `which follow ${percent(Math.floor(body.coverage * 1000 + 1e-6) / 1000, 1)} of games to ` +
      "their end. Rarer lines are left out; ",
    el("code", {}, "parlour advise"),
    " answers for any.",
  );
  return [body.sides && pickCard(body, body.sides), stage, coverage];
}

/**
 * @param {BiddingBody} body
 * @param {Side[]} sides
 */
function pickCard(body, sides) {
  const panels = sides.map(({ name, budgets, picks }, player) => {
    const budget = el("small", {}, `budget ${budgets.join(", ")}`);
    const listed = picks.map(([cards, chance]) => `{${cards}} ${percent(chance, 1)}`).join(" · ");
    const bars = fieldBars(body, body.nodes[0].beliefs[player][0]);
    return el("div", {}, el("h3", {}, name, budget), bars, listed && remark(listed));
  });
  return card("The secret pick", el("div", { class: "picks" }, panels));
}

/**
 * @param {BiddingBody} body
 * @param {Point} point
 * @param {(place: number) => void} go
 * @param {(action: number | null) => void} highlight
 */
function actionTable(body, point, go, highlight) {
  const isDice = body.kind === "dice";
  const ranked = [...point.actions.entries()].sort((a, b) => b[1].frequency - a[1].frequency);
  const rows = ranked.map(([index, action]) => {
    const { next, label, bluff, untrue } = action;
    const paint = paintOf(point, action);
    const name = [el("span", { class: "swatch" }, el("span", paint)), el("b", {}, label)];
    const fate = el("small", {}, action.ends ? "ends" : "left out");
    const control =
      next === null
        ? el("span", { class: "action", tabindex: 0 }, name, fate)
        : button({ class: "action" }, () => go(next), name);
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
  const unsolved = remark(
    "The solver stored no answer here, so every hand takes the default action. The bound at the " +
      "top allows for that.",
  );
  return [table, rest.length > 0 && more, point.unsolved && unsolved, isDice && key];
}
