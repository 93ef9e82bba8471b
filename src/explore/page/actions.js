// The actions at a point of the public play, and how often each is taken.

/** @import { Branch, Pieces, Point } from "./types.js" */
import { paintOf } from "./chart.js";
import { button, el, meter, moveButton, percent, remark, tableHead } from "./dom.js";

/** The actions listed before the reader asks for all. */
const LISTED_ACTIONS = 9;

/**
 * @param {Pieces} body
 * @param {Point} point
 * @param {(action: number) => void} take
 * @param {(action: number | null) => void} highlight
 * @param {(action: Branch) => "shown" | "left out" | "nothing"} follows what taking an action leads to
 */
export function actionTable(body, point, take, highlight, follows) {
  const isDice = body.kind === "dice";
  const ranked = [...point.actions.entries()].sort((a, b) => b[1].frequency - a[1].frequency);
  const rows = ranked.map(([index, action]) => {
    const { label, bluff, untrue } = action;
    const paint = paintOf(point, action);
    const name = [el("span", { class: "swatch" }, el("span", paint)), el("b", {}, label)];
    const isBeyond = follows(action) === "left out";
    const fate = (isBeyond || action.ends) && el("small", {}, action.ends ? "ends" : "left out");
    const control =
      follows(action) === "nothing"
        ? el("span", { class: "action", tabindex: 0 }, name, fate)
        : moveButton(
            { class: isBeyond ? "action beyond" : "action" },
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
  return [el("div", { class: "wide" }, table), rest.length > 0 && more, isDice && key];
}

/**
 * Where the play at a point comes from, unless it is the saved strategy's.
 * @param {Point} point
 * @param {boolean} isDuel
 */
export function originNote({ origin }, isDuel) {
  if (origin === "saved") return null;
  if (origin === "player") {
    return remark("This is good play at a real table. No bound or NashConv covers it.");
  }
  if (origin === "unsolved") {
    const text = "Nothing is stored here, and this default may be bad. Ask about a single hand.";
    return el("p", { class: "remark warning" }, text);
  }
  const bound = isDuel
    ? "Any bound of the saved strategy holds for this play too."
    : "This play has no guarantee, and the saved strategy's figures do not cover it.";
  return remark(`Nothing is stored here, so the subgame was solved. ${bound}`);
}

/**
 * The steps so far, each a way back.
 * @param {{ label: string, mover: string }[]} steps
 * @param {(step: number) => void} back
 * @param {string | false} reach
 */
export function trail(steps, back, reach = false) {
  const links = steps.map(({ label, mover }, index) => {
    const current = { "aria-current": index === steps.length - 1 && "step" };
    const link = moveButton(current, () => back(index), mover && el("small", {}, mover), label);
    return el("li", {}, link);
  });
  const often = el("span", { class: "reach" }, reach && `Reached in ${reach}`);
  return el("nav", { class: "trail", "aria-label": "The play so far" }, el("ol", {}, links), often);
}
