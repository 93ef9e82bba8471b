// The range chart: a cell for each hand, split by how often it takes each action.

/** @import { BiddingBody, Branch, Point } from "./types.js" */
import { button, die, el, remark } from "./dom.js";
import { handInput, held, heldCell, spelled } from "./hand.js";

/** The hue of each face, from 0. */
const HUES = [350, 25, 70, 145, 200, 260, 315, 105, 172, 288, 45];

/** @param {BiddingBody} body */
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
 * @param {BiddingBody} body
 * @param {Point} point
 * @param {string} example a hand that the mover may hold
 * @param {() => void} picked is called when the reader has picked another hand
 */
export function rangeChart(body, point, example, picked) {
  const { cells } = body.charts[point.chart];
  const paints = point.actions.map((action) => paintOf(point, action));
  const detail = el("p", { class: "detail", "aria-live": "polite" });
  /** @param {number} cell */
  const mixOf = (cell) => {
    const all = point.actions.map(({ label, shares }, at) => ({ label, at, share: shares[cell] }));
    return all.filter(({ share }) => share > 0);
  };

  /** @param {number} cell */
  const describe = (cell) => {
    const mix = mixOf(cell).sort((a, b) => b.share - a.share);
    const entries = mix.map(({ label, at, share }) => {
      const swatch = el("span", { class: "swatch" }, el("span", paints[at]));
      return el("span", { class: "entry" }, swatch, `${label} ${share}%`);
    });
    const absent = mix.length === 0 ? ["This hand hardly ever gets here."] : [];
    const [{ label }, written] = [cells[cell], spelled(body, cells[cell].label)];
    const aside = written === label ? [] : [el("small", {}, written)];
    detail.replaceChildren(el("strong", {}, label), ...aside, ...entries, ...absent);
  };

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
  /** @param {number} cell */
  const select = (cell) => {
    buttons[selected].tabIndex = -1;
    selected = cell;
    buttons[selected].tabIndex = 0;
    describe(cell);
  };
  /** @param {number} cell */
  const pick = (cell) => {
    select(cell);
    held.text = spelled(body, cells[cell].label);
    finder.value = held.text;
    picked();
  };
  const find = () => {
    const found = heldCell(body, cells);
    select(found < 0 ? selected : found);
    return found >= 0 || held.text.trim() === "";
  };
  const finder = handInput(example, () => {
    if (!find()) detail.replaceChildren(`No such hand here. Type one like ${example}.`);
    picked();
  });
  finder.addEventListener("keydown", ({ key }) => key === "Enter" && buttons[selected].focus());
  find();

  const longest = Math.max(...cells.map((cell) => cell.label.length));
  const isSmall = cells.length <= 30 && longest <= 5;
  const isGrouped = new Set(cells.map((cell) => cell.group)).size < cells.length;
  const groups = isGrouped ? [...new Set(cells.map((cell) => cell.group))] : [null];
  const rows = groups.map((group) => {
    const members = buttons.filter((_, cell) => group === null || cells[cell].group === group);
    const heading = group !== null && groups.length > 1 && die(group, hasPips(body));
    return el("div", { class: "group" }, heading, el("div", { class: "cells" }, members));
  });
  const widest = Math.max(...rows.map((row) => row.querySelectorAll(".cell").length));
  const attributes = {
    class: isSmall ? "chart small" : "chart",
    style: `--letters:${longest};--widest:${isSmall ? Math.min(widest, 10) : widest}`,
  };
  const grid = el("div", { ...attributes, role: "group", "aria-label": "Hands" }, rows);
  grid.addEventListener("mouseleave", () => describe(selected));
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
  return { parts: [finder, detail, grid, key], highlight };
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
