// Runs the command, and finds the browsers.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

const target = process.env.CARGO_TARGET_DIR ?? "target";
const command = resolve(process.env.PARLOUR ?? join(target, "debug", "parlour"));
export const folder = mkdtempSync(join(tmpdir(), "parlour-pages-"));

function find(variable, names) {
  const paths = process.env.PATH.split(delimiter).flatMap((dir) => names.map((n) => join(dir, n)));
  return (
    process.env[variable] ?? paths.find(existsSync) ?? assert.fail(`${names[0]} is not on PATH`)
  );
}

export const findChromium = () =>
  find("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
export const findFirefox = () => find("FIREFOX", ["firefox-esr", "firefox"]);

after(() => rmSync(folder, { recursive: true }));

/** The JSON that the command prints. */
export function parlour(line, ...more) {
  const words = [...line.split(" "), ...more, "--json"];
  return JSON.parse(execFileSync(command, words, { cwd: folder, encoding: "utf8" }));
}

/** Solves a game and writes its page. Returns what `solve` printed. */
export function report(name, game) {
  const solved = parlour(`solve ${game} --save ${name}.parlour`);
  parlour(`report ${name}.parlour --out ${name}.html`);
  return solved;
}

export function addressOf(name) {
  return pathToFileURL(join(folder, `${name}.html`)).href;
}

/** The JSON of a command that a page gives, read by a shell as a reader's would be. */
export function runShown(text) {
  const line = `parlour() { "$PARLOUR" "$@"; }; ${text} --json`;
  const env = { ...process.env, PARLOUR: command };
  return JSON.parse(execFileSync("sh", ["-c", line], { cwd: folder, encoding: "utf8", env }));
}

/** The numbers in a text, with percentages as shares. */
export function numbers(text) {
  const found = text.replaceAll("−", "-").match(/-?\d+(\.\d+)?(e-?\d+)?%?/g) ?? [];
  return found.map((word) => Number.parseFloat(word) / (word.endsWith("%") ? 100 : 1));
}

/** The first number in an element. */
export async function shown(locator) {
  return numbers(await locator.innerText())[0];
}

export function assertNear(found, expected, tolerance) {
  assert.ok(Math.abs(found - expected) <= tolerance, `found ${found}, expected ${expected}`);
}
