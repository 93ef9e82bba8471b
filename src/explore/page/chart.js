// The range chart: a cell for each hand, split by how often it takes each action.

/** @import { Branch, Cell, Holder, Pieces, Point, Reading } from "./types.js" */
import { button, die, el, notice, remark } from "./dom.js";
import { handInput, isPool, readHand, spelled } from "./hand.js";

/** The hue of each face, from 0. */
const HUES = [350, 25, 70, 145, 200, 260, 315, 105, 172, 288, 45];

/** The most actions that are listed for a cell. */
const LISTED_SHARES = 12;

/** @param {Pieces} body */
export function hasPips(body) {
  return body.kind === "dice" && body.faces[0] === 1 && body.faces.length <= 6;
}

/**
 * How an action is painted: the hue tells its face, and higher ones are deeper.
 * @param {Point} point
 * @param {Branch} action
 */
export function paintOf(point, action) {
  const peers = point.actions.filter((peer) => peer.kind === action.kind && peer.frequency >= 0.02);
  const lowest = Math.min(action.level, ...peers.map((peer) => peer.level));
  const depth = Math.min(action.level - lowest, 3);
  return {
    class: `paint ${action.kind}`,
    style: `--hue:${HUES[action.face % HUES.length]};--depth:${depth}`,
  };
}

/**
 * @param {Pieces} body
 * @param {Point} point
 * @param {Cell[]} cells
 * @param {object} hand
 * @param {Holder} hand.held
 * @param {string} hand.example a hand that the mover may hold
 * @param {string} hand.elsewhere says where a pooled hand's own mix is
 * @param {(reading: Reading) => void} hand.picked is called at once, and for each other hand
 */
export function rangeChart(body, point, cells, { held, example, elsewhere, picked }) {
  const paints = point.actions.map((action) => paintOf(point, action));
  const detail = el("div", { class: "detail", "aria-live": "polite" });
  /** @param {number} cell */
  const mixOf = (cell) => {
    const all = point.actions.map(({ label, shares }, at) => ({ label, at, share: shares[cell] }));
    return all.filter(({ share }) => share > 0);
  };

  /** @param {number} cell */
  const wordsFor = (cell) => {
    const mix = mixOf(cell).sort((a, b) => b.share - a.share);
    const entries = mix.slice(0, LISTED_SHARES).map(({ label, at, share }) => {
      const swatch = el("span", { class: "swatch" }, el("span", paints[at]));
      return el("span", { class: "entry" }, swatch, `${label} ${share}%`);
    });
    const rest = mix.length > LISTED_SHARES ? [`and ${mix.length - LISTED_SHARES} rarer`] : [];
    const never = point.presence[cell] < 0 ? "cannot be held" : "hardly ever gets";
    const absent = mix.length === 0 ? [`This hand ${never} here.`] : [];
    const { label } = cells[cell];
    const written = isPool(cells[cell]) ? "the average of its hands" : spelled(body, cells[cell]);
    const aside = written === label ? [] : [el("small", {}, written)];
    return [el("strong", {}, label), ...aside, ...entries, ...rest, ...absent];
  };
  /** @param {(Node | string)[]} words */
  const say = (words) => {
    // If it shrank after a long message, the cells would move between a touch and its click.
    if (!detail.querySelector(".entry")) detail.style.minHeight = `${detail.offsetHeight}px`;
    detail.replaceChildren(...words);
  };
  /** @param {number} cell */
  const describe = (cell) => say(wordsFor(cell));

  const buttons = cells.map(({ label }, cell) => {
    const mix = mixOf(cell);
    const slices = mix.map(({ at, share }) => {
      const slice = el("span", { ...paints[at], "data-action": at });
      slice.style.flexGrow = String(share);
      return slice;
    });
    const height = `height:${Math.max(point.presence[cell], 8)}%`;
    const [main] = mix.toSorted((a, b) => b.share - a.share);
    const element = button(
      { class: main ? "cell" : "cell absent", tabindex: -1 },
      () => {
        element.focus({ preventScroll: true });
        pick(cell);
      },
      el("span", { class: "fill", style: height }, slices),
      el("span", { class: "hand" }, label),
      el("span", { class: "main" }, main?.label ?? "–"),
    );
    element.addEventListener("focus", () => cell === selected || pick(cell));
    element.addEventListener("pointermove", ({ pointerType, movementX, movementY }) => {
      // A cell that scrolls under a resting pointer is not being pointed at.
      if (pointerType === "mouse" && (movementX || movementY)) describe(cell);
    });
    return element;
  });

  let selected = Math.max(point.presence.indexOf(100), 0);
  /** @returns {Reading} */
  const read = () => {
    const reading = readHand(body, cells, held.text, example, point.mover);
    if (reading.cell < 0 && !reading.fault) {
      const hand = isPool(cells[selected]) ? null : spelled(body, cells[selected]);
      return { cell: selected, hand, fault: null };
    }
    if (reading.fault || point.presence[reading.cell] >= 0) return reading;
    const fault = `${point.mover} cannot hold ${held.text.trim()} after these actions.`;
    return { cell: -1, hand: null, fault };
  };
  const describeHeld = () => {
    const { cell, hand, fault } = read();
    if (fault) say([notice(fault)]);
    else if (hand && isPool(cells[cell])) {
      const why = `The chart has only the average of its pool, ${cells[cell].label}. ${elsewhere}`;
      say([el("strong", {}, hand), why]);
    } else describe(cell);
  };
  const find = () => {
    const reading = read();
    buttons[selected].tabIndex = -1;
    if (reading.cell >= 0) selected = reading.cell;
    buttons[selected].tabIndex = 0;
    grid.classList.toggle("unpicked", reading.fault !== null);
    finder.ariaInvalid = String(reading.fault !== null);
    describeHeld();
    picked(reading);
  };
  /** @param {number} cell */
  const pick = (cell) => {
    held.text = spelled(body, cells[cell]);
    finder.value = held.text;
    find();
  };
  const finder = handInput(held, example, find);
  finder.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    // The same key would go on to press the cell, whose hand would replace the typed one.
    event.preventDefault();
    if (finder.ariaInvalid !== "true") buttons[selected].focus();
  });

  const longest = Math.max(...cells.map((cell) => cell.label.length));
  const isSmall = cells.length <= 30 && longest <= 5;
  const isGrouped = new Set(cells.map((cell) => cell.group)).size < cells.length;
  const groups = isGrouped ? [...new Set(cells.map((cell) => cell.group))] : [null];
  const rows = groups.map((group) => {
    const members = buttons.filter((_, cell) => group === null || cells[cell].group === group);
    const heading =
      group !== null && groups.length > 1 && body.kind !== "hands" && die(group, hasPips(body));
    return el("div", { class: "group" }, heading, el("div", { class: "cells" }, members));
  });
  const widest = Math.max(...rows.map((row) => row.querySelectorAll(".cell").length));
  const attributes = {
    class: isSmall ? "chart small" : "chart",
    style: `--letters:${longest};--widest:${isSmall ? Math.min(widest, 10) : widest}`,
  };
  const grid = el("div", { ...attributes, role: "group", "aria-label": "Hands" }, rows);
  grid.addEventListener("mouseleave", describeHeld);
  grid.addEventListener("keydown", (event) => {
    const target = neighbour(buttons, selected, event.key);
    if (target) event.preventDefault();
    target?.focus();
  });

  const sets = cells.some(({ label }) => label.includes("·"))
    ? " Hands are pooled by their longest set; a dot is any other face."
    : "";
  const order = body.kind === "dice" && longest > 1;
  const key = remark(
    order &&
      "A hand is listed under the face it shows most, and written with its longest set first. ",
    "Each cell names its likeliest action. The widths are the mix, and the height is how often " +
      `the hand gets here.${sets} Point at a cell, or use the arrow keys, for its figures.`,
  );
  /**
   * Fades all actions but one; with `null`, none.
   * @param {number | null} action
   */
  const highlight = (action) => {
    for (const slice of grid.querySelectorAll("[data-action]")) {
      const isOther = action !== null && slice.getAttribute("data-action") !== String(action);
      slice.classList.toggle("faded", isOther);
    }
  };
  // The longest description, unseen, makes room for any other.
  const counts = cells.map((_, cell) => mixOf(cell).length);
  const fullest = wordsFor(counts.indexOf(Math.max(...counts)));
  const room = el("div", { class: "room", "aria-hidden": "true" }, fullest);
  find();
  return { finder, parts: [el("div", { class: "details" }, detail, room), grid, key], highlight };
}

/**
 * The cell that a key leads to.
 * @param {HTMLElement[]} cells
 * @param {number} from
 * @param {string} key
 * @returns {HTMLElement | undefined}
 */
function neighbour(cells, from, key) {
  /** @param {HTMLElement[]} ahead */
  const inNextRow = (ahead) => {
    const here = cells[from].getBoundingClientRect();
    const boxes = ahead.map((cell) => ({ cell, box: cell.getBoundingClientRect() }));
    const top = boxes.find(({ box }) => box.top !== here.top)?.box.top;
    const row = boxes.filter(({ box }) => box.top === top);
    row.sort((a, b) => Math.abs(a.box.left - here.left) - Math.abs(b.box.left - here.left));
    return row[0]?.cell;
  };
  if (key === "ArrowDown") return inNextRow(cells.slice(from + 1));
  if (key === "ArrowUp") return inNextRow(cells.slice(0, from).reverse());
  /** @type {Record<string, number>} */
  const places = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: cells.length - 1 };
  return cells[places[key]];
}
