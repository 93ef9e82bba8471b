// Dice and cards, and actions written with them.

/** @import { Pieces } from "../types.js" */
/** @import { Child } from "../dom.js" */
import { hasPips } from "../chart.js";
import { die, el } from "../dom.js";

/** @type {Record<string, [string, string]>} */
const SUITS = { c: ["♣", "clubs"], d: ["♦", "diamonds"], h: ["♥", "hearts"], s: ["♠", "spades"] };

/** @type {Pieces} */
export const NO_PIECES = { kind: "hands", faces: [] };

/**
 * A die, or a card of seven fields. Null is one that is hidden.
 * @param {Pieces} pieces
 * @param {number | null} face
 */
export function piece(pieces, face) {
  if (face === null)
    return el("span", { class: "die hidden", role: "img", "aria-label": "hidden" });
  const drawn = die(face, hasPips(pieces));
  if (hasPips(pieces)) drawn.setAttribute("aria-label", String(face));
  return drawn;
}

/** @param {string | null} name such as `Kh`, or null for a card's back */
export function playingCard(name) {
  if (name === null) {
    return el("span", { class: "playing hidden", role: "img", "aria-label": "hidden" });
  }
  const suit = name.length > 1 ? SUITS[name.slice(-1)] : undefined;
  const rank = suit ? name.slice(0, -1).replace("T", "10") : name;
  const attributes = { role: "img", "aria-label": suit ? `${rank} of ${suit[1]}` : rank };
  return el("span", { class: `playing ${suit?.[1] ?? ""}`, ...attributes }, rank, suit?.[0]);
}

/**
 * A text whose bids are drawn with dice.
 * @param {Pieces} pieces
 * @param {string} text
 * @returns {Child[]}
 */
export function withDice(pieces, text) {
  if (pieces.kind !== "dice") return [text];
  return text.split(/\b(\d+x\d+)\b/).map((part, index) => {
    if (index % 2 === 0) return part;
    const [quantity, face] = part.split("x");
    const attributes = { class: "bid", role: "img", "aria-label": part };
    return el(
      "span",
      attributes,
      quantity,
      el("span", { class: "times" }, "×"),
      piece(pieces, Number(face)),
    );
  });
}

/**
 * A payoff with no more decimals than it has.
 * @param {number} value
 */
export function winnings(value) {
  const size = Number(Math.abs(value).toPrecision(4));
  return size === 0 ? "0" : `${value < 0 ? "−" : "+"}${size}`;
}
