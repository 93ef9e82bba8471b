// The commands that answer what a page leaves out.

import { el } from "./dom.js";

/**
 * A word as a shell must be given it.
 * @param {string} word
 */
function quoted(word) {
  return /^[\w./:,+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * The saved strategy, as an argument that cannot be taken for a flag.
 * @param {string | null} file
 */
export function fileWord(file) {
  return file?.startsWith("-") ? `./${file}` : (file ?? "FILE");
}

/** @param {string | null} file */
export function savingHint(file) {
  return file === null && " FILE is the strategy, which solve writes with --save FILE.";
}

/** @param {string[]} words what follows `parlour` */
export function command(words) {
  return el("code", { class: "command" }, ["parlour", ...words].map(quoted).join(" "));
}
