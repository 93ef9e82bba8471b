// The hand that the reader has picked. It stays picked from move to move.

/** @import { BiddingBody, Cell } from "./types.js" */
import { el } from "./dom.js";

/** The hand as it was typed, or the label of the cell that was picked. */
export const held = { text: "" };

/**
 * The dice or cards in a text, in ascending order.
 * @param {BiddingBody} body
 * @param {string} text
 */
function facesIn(body, text) {
  const pattern = Math.max(...body.faces) > 9 ? /\d+/g : /\d/g;
  return (text.match(pattern) ?? []).map(Number).sort((a, b) => a - b);
}

/** @param {string} label */
function isPooled(label) {
  return /[·–]/.test(label);
}

/**
 * A cell's hand as people write it. A pooled one has only its label.
 * @param {BiddingBody} body
 * @param {string} label
 */
export function spelled(body, label) {
  return body.kind === "hands" || isPooled(label) ? label : facesIn(body, label).join(",");
}

/**
 * The cell of the picked hand, or -1.
 * @param {BiddingBody} body
 * @param {Cell[]} cells
 */
export function heldCell(body, cells) {
  const [text, faces] = [held.text.trim().toLowerCase(), facesIn(body, held.text)];
  /** @param {number} face */
  const count = (face) => faces.filter((other) => other === face).length;
  const most = faces.toSorted((a, b) => count(b) - count(a) || b - a)[0];
  return cells.findIndex(({ label }) => {
    if (label.toLowerCase() === text) return true;
    if (body.kind === "hands" || isPooled(text)) return false;
    const own = facesIn(body, label);
    if (label.includes("–")) return own[0] === faces[0] && own.at(-1) === faces.at(-1);
    const others = label.split("·").length - 1;
    if (others === 0) return own.join() === faces.join();
    return own[0] === most && own.length === count(most) && own.length + others === faces.length;
  });
}

/**
 * The picked hand, if it is one of the same kind as `example`; or else that.
 * @param {BiddingBody} body
 * @param {string} example
 */
export function heldOr(body, example) {
  const faces = isPooled(held.text) ? [] : facesIn(body, held.text);
  const fits = faces.length === facesIn(body, example).length;
  return fits && faces.every((face) => body.faces.includes(face)) ? faces.join(",") : example;
}

/**
 * @param {string} example
 * @param {() => void} changed
 */
export function handInput(example, changed) {
  const attributes = { type: "search", class: "finder", "aria-label": "Find a hand" };
  const input = el("input", { ...attributes, placeholder: `Find a hand, such as ${example}` });
  input.value = held.text;
  input.addEventListener("input", () => {
    held.text = input.value;
    changed();
  });
  return input;
}
