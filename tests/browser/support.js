// Runs the command, and opens its pages in Chromium with the network off.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const target = process.env.CARGO_TARGET_DIR ?? "target";
const command = resolve(process.env.PARLOUR ?? join(target, "debug", "parlour"));
export const folder = mkdtempSync(join(tmpdir(), "parlour-pages-"));
let browser;

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = process.env.PATH.split(delimiter).flatMap((dir) => names.map((n) => join(dir, n)));
  return process.env.CHROMIUM ?? paths.find(existsSync) ?? assert.fail("Chromium is not on PATH");
}

before(async () => {
  browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-quic"] });
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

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

/** Drives a page, which must log nothing, fetch nothing, and fit a phone's width at the end. */
export async function visit(name, drive) {
  const context = await browser.newContext({ offline: true });
  context.setDefaultTimeout(10_000);
  const page = await context.newPage();
  const address = pathToFileURL(join(folder, `${name}.html`)).href;
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
  await page.goto(address);
  assert.deepEqual(faults, []);
  await drive(page);
  await page.setViewportSize({ width: 360, height: 740 });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360), "too wide");
  assert.deepEqual(faults, []);
  await context.close();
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
