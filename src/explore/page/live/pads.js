// Entering an action or a hand in few taps.

/** @import { Pieces } from "../types.js" */
import { button, el, moveButton } from "../dom.js";
import { piece, playingCard, withDice } from "./pieces.js";
import { faultNotice } from "./server.js";

/** The quantities of each face that the pad shows at a time. */
const BID_ROWS = 3;
/** With more actions than this, they can also be typed, and rerolls are folded away. */
const FEW_ACTIONS = 12;
/** The most actions that get a button. Typing finds the rest. */
const MOST_BUTTONS = 210;

/**
 * Every legal action.
 * @param {Pieces} pieces
 * @param {string[]} labels
 * @param {(action: number) => void} take
 */
export function actionPad(pieces, labels, take) {
  /** @param {number} action */
  const key = (action) => {
    const label = labels[action];
    const isCard = pieces.kind === "hands" && /^[2-9TJQKA][cdhs]$/.test(label);
    const face = isCard ? [playingCard(label)] : withDice(pieces, label);
    return moveButton(
      { class: isCard ? "bare" : "key", "aria-label": label },
      () => take(action),
      face,
    );
  };
  /** @param {RegExp} pattern */
  const those = (pattern) => [...labels.keys()].filter((action) => pattern.test(labels[action]));
  const [bids, rerolls] = pieces.kind === "dice" ? [those(/^\d+x\d+$/), those(/^open /)] : [[], []];
  const size = labels[0]?.split(",").length;
  if (pieces.kind === "fields" && labels[0]?.startsWith("pick") && size > 1) {
    /** @param {number[]} cards */
    const picked = (cards) => cards.length === size && take(labels.indexOf(`pick ${cards}`));
    return el("div", { class: "pad" }, handPad(pieces, [], size, picked));
  }
  const special = new Set([...bids, ...rerolls]);
  const plain = [...labels.keys()].filter((action) => !special.has(action));
  const summary = el("summary", {}, "Lay dice open, and roll the rest again");
  const folded = { class: "others", open: rerolls.length <= FEW_ACTIONS };
  return el(
    "div",
    { class: "pad" },
    plain.length > 0 && el("div", { class: "keys" }, plain.slice(0, MOST_BUTTONS).map(key)),
    bids.length > 0 && bidPad(pieces, labels, bids, key),
    rerolls.length > 0 && el("details", folded, summary, el("div", {}, rerolls.map(key))),
    labels.length > FEW_ACTIONS && typedAction(labels, take),
  );
}

/**
 * A column for each face, from its lowest legal bid up.
 * @param {Pieces} pieces
 * @param {string[]} labels
 * @param {number[]} bids
 * @param {(action: number) => HTMLElement} key
 */
function bidPad({ faces }, labels, bids, key) {
  /** @param {number} action */
  const quantity = (action) => Number.parseInt(labels[action], 10);
  const columns = faces
    .map((face) => bids.filter((action) => labels[action].endsWith(`x${face}`)))
    .map((column) => column.sort((a, b) => quantity(a) - quantity(b)));
  const longest = Math.max(...columns.map((column) => column.length));
  const isOpening = columns.every((column) => column.length === 0 || quantity(column[0]) === 1);
  // An opening is near what the table holds of a face. That is twice as much with a wild one, which
  // may not open.
  const sides = columns.some((column) => column.length === 0) ? 2 : 1;
  const rows = isOpening ? BID_ROWS + 1 : BID_ROWS;
  let skipped = isOpening ? Math.max(Math.round((sides * longest) / faces.length) - 3, 0) : 0;
  const grid = el("div", { class: "bids", style: `--faces:${faces.length}` });
  /** @param {number} by */
  const shift = (by) => {
    skipped = Math.max(Math.min(skipped + by, longest - rows), 0);
    const shown = columns.map((column) => column.slice(skipped, skipped + rows).map(key));
    grid.replaceChildren(...shown.map((keys) => el("div", {}, keys)));
    lower.ariaDisabled = String(skipped === 0);
    higher.ariaDisabled = String(skipped + rows >= longest);
  };
  const lower = button({ "aria-label": "Lower bids" }, () => shift(-rows), "Lower");
  const higher = button({ "aria-label": "Higher bids" }, () => shift(rows), "Higher");
  shift(0);
  return el("div", {}, grid, longest > rows && el("div", { class: "keys shifts" }, lower, higher));
}

/**
 * @param {string[]} labels
 * @param {(action: number) => void} take
 */
function typedAction(labels, take) {
  /** @param {string} text */
  const plain = (text) => text.toLowerCase().replaceAll("×", "x").replace(/[\s,]/g, "");
  const hint = `Or type it, such as ${labels[labels.length >> 2]}`;
  const input = el("input", { type: "text", placeholder: hint, "aria-label": "Type an action" });
  const [form, fault] = [el("form", { class: "typed" }, input), el("div")];
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const action = labels.findIndex((label) => plain(label) === plain(input.value));
    if (action >= 0) take(action);
    else fault.replaceChildren(faultNotice(`“${input.value}” is not a legal action here`));
  });
  return el("div", {}, form, fault);
}

/**
 * A hand of `size` dice or cards, one tap for each. A tap on one in the hand takes it out.
 * @param {Pieces} pieces
 * @param {number[]} first
 * @param {number} size
 * @param {(faces: number[]) => void} changed
 */
export function handPad(pieces, first, size, changed) {
  let faces = first;
  const held = el("div", { class: "held", role: "group", "aria-label": "Your hand" });
  const draw = () => {
    const taken = faces.map((face, at) => {
      const remove = () => {
        change(faces.toSpliced(at, 1));
        keys.querySelector("button")?.focus();
      };
      return button(
        { class: "bare", "aria-label": `Take out ${face}` },
        remove,
        piece(pieces, face),
      );
    });
    const gaps = Array.from({ length: size - faces.length }, () =>
      el("span", { class: "die gap" }),
    );
    held.replaceChildren(...taken, ...gaps);
    keys.hidden = faces.length === size;
  };
  /** @param {number[]} next */
  const change = (next) => {
    faces = next.toSorted((a, b) => a - b);
    const hadFocus = keys.contains(document.activeElement);
    draw();
    if (hadFocus && keys.hidden) held.querySelector("button")?.focus();
    changed(faces);
  };
  const buttons = pieces.faces.map((face) => {
    const add = () => faces.length < size && change([...faces, face]);
    return button({ class: "key", "aria-label": `Add ${face}` }, add, piece(pieces, face));
  });
  const keys = el("div", { class: "bids faces", style: `--faces:${buttons.length}` }, buttons);
  draw();
  return el("div", { class: "hand-pad" }, held, keys);
}

/**
 * A number with a button on either side.
 * @param {string} name
 * @param {number} first
 * @param {number} least
 * @param {(value: number) => void} changed
 */
export function stepper(name, first, least, changed) {
  const shown = el("output", {}, String(first));
  /** @param {number} by */
  const step = (by) => {
    shown.value = String(Math.max(Number(shown.value) + by, least));
    changed(Number(shown.value));
  };
  const less = button({ "aria-label": `${name}: fewer` }, () => step(-1), "−");
  const more = button({ "aria-label": `${name}: more` }, () => step(1), "+");
  return el("div", { class: "stepper" }, el("span", {}, name), el("span", {}, less, shown, more));
}

/**
 * @param {string} name
 * @param {[number, string][]} options
 * @param {number} chosen
 * @param {(value: number) => void} changed
 */
export function choice(name, options, chosen, changed) {
  const items = options.map(([value, text]) =>
    el("option", { value, selected: value === chosen }, text),
  );
  const select = el("select", { "data-key": name }, items);
  select.addEventListener("change", () => changed(Number(select.value)));
  return el("label", { class: "choice" }, name, select);
}

/**
 * @param {string} name
 * @param {boolean} isOn
 * @param {(isOn: boolean) => void} changed
 */
export function toggle(name, isOn, changed) {
  const box = el("input", { type: "checkbox", checked: isOn, "data-key": name });
  box.addEventListener("change", () => changed(box.checked));
  return el("label", { class: "choice ticked" }, box, name);
}
