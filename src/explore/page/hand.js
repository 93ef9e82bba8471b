// Reads the hand that the reader has typed or picked.

/** @import { Cell, Holder, Pieces, Reading } from "./types.js" */
import { el } from "./dom.js";

/**
 * The dice or cards in a text, in ascending order. Digits written together are one each, unless
 * together they are a face.
 * @param {Pieces} pieces
 * @param {string} text
 */
export function facesIn({ faces }, text) {
  const split = (text.match(/\d+/g) ?? []).flatMap((word) => {
    return word.length === 2 && word[0] !== "0" && faces.includes(Number(word))
      ? [word]
      : [...word];
  });
  return split.map(Number).sort((a, b) => a - b);
}

/**
 * Whether a cell stands for several hands.
 * @param {Cell} cell
 */
export function isPool({ label, hands }) {
  return /[·–]/.test(label) || (hands?.length ?? 0) > 1;
}

/**
 * A cell's hand as people write it. A pool has only its label.
 * @param {Pieces} pieces
 * @param {Cell} cell
 */
export function spelled(pieces, cell) {
  if (isPool(cell)) return cell.label;
  if (pieces.kind === "hands") return cell.hands?.[0] ?? cell.label;
  return facesIn(pieces, cell.label).join(",");
}

/**
 * Why a text is no hand like `example`, if it is none.
 * @param {Pieces} pieces
 * @param {string} text
 * @param {string} example
 * @param {string} who
 */
export function misfit(pieces, text, example, who) {
  if (pieces.kind === "hands") return null;
  const [faces, wanted] = [facesIn(pieces, text), facesIn(pieces, example).length];
  const [one, many, face] =
    pieces.kind === "dice" ? ["die", "dice", "face"] : ["card", "cards", "field"];
  const stray = faces.find((it) => !pieces.faces.includes(it));
  /** @param {number} count */
  const amount = (count) => `${count} ${count === 1 ? one : many}`;
  if (/[^\d\s,;+[\]]/.test(text)) return `“${text}” is not a hand. Type one like ${example}.`;
  if (stray !== undefined) {
    return `${stray} is not a ${face} from ${pieces.faces[0]} to ${pieces.faces.at(-1)}.`;
  }
  if (faces.length === wanted) return null;
  return `${text} is ${amount(faces.length)}, but ${who} holds ${wanted}. Type a hand like ${example}.`;
}

/**
 * What a text means in a chart.
 * @param {Pieces} pieces
 * @param {Cell[]} cells
 * @param {string} typed
 * @param {string} example a hand that the mover may hold
 * @param {string} who the mover
 * @returns {Reading}
 */
export function readHand(pieces, cells, typed, example, who) {
  const text = typed.trim();
  if (text === "") return { cell: -1, hand: null, fault: null };
  const named = cells.findIndex(({ label }) => label.toLowerCase() === text.toLowerCase());
  if (named >= 0) {
    const hand = isPool(cells[named]) ? null : spelled(pieces, cells[named]);
    return { cell: named, hand, fault: null };
  }
  const wrong = misfit(pieces, text, example, who);
  const cell = wrong ? -1 : cells.findIndex(holds(pieces, text));
  if (cell < 0) {
    return { cell, hand: null, fault: wrong ?? `No such hand here. Type one like ${example}.` };
  }
  const isCards = pieces.kind === "hands";
  const hand = isCards ? memberMeant(cells[cell], text) : facesIn(pieces, text).join(",");
  return { cell, hand, fault: null };
}

/**
 * The one of a cell's hands that has these cards, in any order. One card needs no suit.
 * @param {Cell} cell
 * @param {string} text
 */
function memberMeant({ hands = [] }, text) {
  /** @param {string} hand */
  const cards = (hand) => hand.toLowerCase().replace(/\W/g, "").match(/..?/g)?.sort().join();
  const wanted = cards(text.replace(/10(?=[a-z])/gi, "T"));
  const isMeant = (/** @type {string} */ hand) =>
    cards(hand) === wanted || (hand.length === 2 && cards(hand[0]) === wanted);
  return hands.find(isMeant) ?? null;
}

/**
 * A test for the cell of a hand.
 * @param {Pieces} pieces
 * @param {string} text
 * @returns {(cell: Cell) => boolean}
 */
function holds(pieces, text) {
  if (pieces.kind === "hands") return (cell) => memberMeant(cell, text) !== null;
  const faces = facesIn(pieces, text);
  /** @param {number} face */
  const count = (face) => faces.filter((other) => other === face).length;
  const most = faces.toSorted((a, b) => count(b) - count(a) || b - a)[0];
  return ({ label }) => {
    const own = facesIn(pieces, label);
    if (label.includes("–")) return own[0] === faces[0] && own.at(-1) === faces.at(-1);
    if (!label.includes("·")) return own.join() === faces.join();
    return own[0] === most && own.length === count(most);
  };
}

/**
 * @param {Holder} held
 * @param {string} example
 * @param {() => void} changed
 */
export function handInput(held, example, changed) {
  const attributes = { type: "search", class: "finder", "aria-label": "Find a hand" };
  const input = el("input", { ...attributes, placeholder: `A hand, such as ${example}` });
  input.value = held.text;
  input.addEventListener("input", () => {
    held.text = input.value;
    changed();
  });
  return input;
}
