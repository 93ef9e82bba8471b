// Builds elements and formats numbers. Strings only ever become text nodes, never markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} press
 * @param {(Child | Child[])[]} children
 */
export function button(attributes, press, ...children) {
  const element = el("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", press);
  return element;
}

/**
 * A button that makes a move. The second click of a double click would land on the next move's
 * button, so it does not count.
 * @param {Attributes} attributes
 * @param {() => void} press
 * @param {(Child | Child[])[]} children
 */
export function moveButton(attributes, press, ...children) {
  const element = el("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", (event) => event.detail > 1 || press());
  return element;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {string} heading
 * @param {(Child | Child[])[]} children
 */
export function card(heading, ...children) {
  return el("section", { class: "card" }, el("h2", { tabindex: -1 }, heading), ...children);
}

/** @param {(Child | Child[])[]} children */
export function remark(...children) {
  return el("p", { class: "remark" }, ...children);
}

/**
 * A message that stays until its cause is gone.
 * @param {(Child | Child[])[]} children
 */
export function notice(...children) {
  return el("p", { class: "notice" }, ...children);
}

/** @param {Child[]} headings */
export function tableHead(headings) {
  const shown = headings.filter((heading) => heading !== false);
  const cells = shown.map((heading) => el("th", { scope: "col" }, heading));
  return el("thead", {}, el("tr", {}, cells));
}

/**
 * A share as a number beside a bar.
 * @param {number} share
 * @param {Attributes} paint
 */
export function meter(share, paint = { class: "paint accent" }) {
  const bar = el("span", paint);
  bar.style.width = `${100 * share}%`;
  const text = share > 0 && share < 5e-4 ? "<0.1%" : percent(share, 1);
  const number = el("span", { class: "number" }, text);
  return el("span", { class: "meter" }, el("span", { class: "track" }, bar), number);
}

/**
 * @param {number} share
 * @param {number} decimals
 */
export function percent(share, decimals = 0) {
  return `${(100 * share).toFixed(decimals)}%`;
}

/**
 * @param {number} chance
 * @param {string} whole
 */
export function rarity(chance, whole = "games") {
  if (chance === 0 || chance >= 0.001) return `${percent(chance, 1)} of ${whole}`;
  return `1 in ${Number((1 / chance).toPrecision(2)).toLocaleString("en")} ${whole}`;
}

/**
 * @param {number} value
 * @param {number} decimals
 */
export function signed(value, decimals = 3) {
  const size = Math.abs(value);
  const digits = size < 1e12 ? size.toFixed(decimals) : size.toExponential(decimals);
  if (Number(digits) === 0) return digits;
  return `${value < 0 ? "−" : "+"}${digits}`;
}

/**
 * The size of the largest of some payoffs. What rounding leaves of zero counts as 1.
 * @param {number[]} payoffs
 */
export function scaleOf(payoffs) {
  const largest = payoffs.reduce((most, payoff) => Math.max(most, Math.abs(payoff)), 0);
  return largest < 1e-14 ? 1 : largest;
}

/**
 * A payoff among others of this `scale`, with as many digits as they would have at a scale of 1.
 * @param {number} value
 * @param {number} scale
 * @param {number} decimals
 */
export function payoff(value, scale, decimals = 3) {
  const power = Math.floor(Math.log10(scale));
  if (power >= -3) return signed(value, decimals + Math.max(-power - 1, 0));
  const digits = signed(value / 10 ** power, decimals - 1);
  return /[1-9]/.test(digits) ? `${digits}e${power}` : "0";
}

/**
 * Rounds outwards, so that the interval shown still holds the value.
 * @param {[number, number]} bounds
 * @param {boolean} isChance
 * @param {number} size the scale of the payoffs
 * @returns {string}
 */
export function interval([low, high], isChance, size = 1) {
  const power = Math.floor(Math.log10(size));
  if (power < -3 && !isChance) {
    const ends = interval([low / 10 ** power, high / 10 ** power], false).split(" to ");
    return ends.map((end) => `${end}e${power}`).join(" to ");
  }
  const decimals = Math.min(Math.max(1 - Math.floor(Math.log10(high - low)), 4), 9);
  const scale = 10 ** decimals;
  const ends = [Math.floor(low * scale), Math.ceil(high * scale)];
  const shown = ends.map((end) => {
    return isChance ? percent(end / scale, decimals - 2) : signed(end / scale, decimals);
  });
  return shown.join(" to ");
}

/** Where the pips of each face lie, in a square of three by three. */
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];

/**
 * A die, or a tile with a number where the faces are not those of a die.
 * @param {number} face
 * @param {boolean} hasPips
 */
export function die(face, hasPips) {
  if (!hasPips) return el("span", { class: "die" }, String(face));
  const pips = [...PIPS[face]].map(Number).map((place) => {
    return svg("circle", { cx: 5 + 5 * (place % 3), cy: 5 + 5 * Math.floor(place / 3), r: 1.8 });
  });
  const attributes = { class: "die", viewBox: "0 0 20 20", role: "img", "aria-label": `${face}s` };
  return svg("svg", attributes, pips);
}

/**
 * Keeps the place being shown, a list of numbers, in the address, so that Back and links work.
 * @param {(place: number[]) => void} show must cope with any numbers
 * @returns {(place: number[], replaces?: boolean) => void} goes to a place
 */
export function navigation(show) {
  /** @type {string | null} */
  let shown = null;
  const follow = () => {
    if (location.hash === shown) return;
    shown = location.hash;
    show((shown.match(/\d+/g) ?? []).map(Number));
  };
  addEventListener("hashchange", follow);
  queueMicrotask(follow);
  return (place, replaces = false) => {
    if (replaces) history.replaceState(null, "", `#${place.join(".")}`);
    else location.hash = place.join(".");
    follow();
  };
}
