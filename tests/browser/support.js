// Runs the command, and finds the browsers.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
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

export const BROWSERS = {
  Chromium: () => ({
    executablePath: findChromium(),
    args: ["--no-sandbox", "--disable-quic", "--force-prefers-reduced-motion"],
  }),
  Firefox: () => ({
    browser: "firefox",
    executablePath: findFirefox(),
    extraPrefsFirefox: { "ui.prefersReducedMotion": 1 },
  }),
};

const servers = [];
after(() => {
  for (const server of servers) server.kill();
  rmSync(folder, { recursive: true });
});

/** Starts a `serve` command as a shell reads it, and returns the address that it prints. */
export async function serve(text) {
  const line = `exec "$PARLOUR" ${text.replace(/^parlour /, "")} --port 0`;
  const options = { cwd: folder, env: { ...process.env, PARLOUR: command } };
  const server = spawn("sh", ["-c", line], { ...options, stdio: ["ignore", "pipe", "ignore"] });
  servers.push(server);
  const ended = once(server, "exit").then(() => [null]);
  const [address] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  return address ?? assert.fail(`${text} printed no address`);
}

/** Runs in the page: the texts that reach past the screen, or past a box that hides the rest. */
export function cutOff() {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const [range, cut] = [document.createRange(), []];
  while (walker.nextNode()) {
    const parent = walker.currentNode.parentElement;
    if (!parent.checkVisibility() || parent.closest(".wide, .scroller, .unseen, select")) continue;
    range.selectNodeContents(walker.currentNode);
    const frame = parent.closest(".cell, .card, .summary") ?? document.documentElement;
    const [text, box] = [range.getBoundingClientRect(), frame.getBoundingClientRect()];
    if (text.width > 0 && (text.right > box.right + 1 || text.left < box.left - 1)) {
      cut.push(walker.currentNode.textContent);
    }
  }
  const { scrollWidth, clientWidth } = document.documentElement;
  return scrollWidth > clientWidth ? [...cut, "the page itself"] : cut;
}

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
