// The address holds the whole position, so reload and Back lose nothing.

/** @import { Place } from "./types.js" */

/** @returns {Place} */
export function here() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Place} place */
export function link(place) {
  const pairs = Object.entries(place).flatMap(([key, value]) => (value ? [[key, value]] : []));
  const text = String(new URLSearchParams(pairs));
  return `#${text.replace(/%(2C|3A|3B)/g, decodeURIComponent)}`;
}

/**
 * Changes the address in place, for what the page already shows.
 * @param {Place} changes
 */
export function amend(changes) {
  history.replaceState(history.state, "", link({ ...here(), ...changes }));
}

/**
 * Goes to a place that differs by `changes`. Back returns from it.
 * @param {Place} changes
 */
export function visit(changes) {
  history.pushState({ hasEarlier: true }, "", link({ ...here(), ...changes }));
  refresh();
}

/** Shows the place in the address afresh. */
export function refresh() {
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @param {string | undefined} text numbers with dots between them */
export function numbersIn(text) {
  return text ? text.split(".").map(Number) : [];
}
