// Taps through pages at the width of a phone, in Chromium and in Firefox.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import puppeteer from "puppeteer-core";
import { addressOf, BROWSERS, cutOff, report } from "./support.js";

before(() => {
  report("five", "liars-dice --dice 5,5 --iterations 100");
  report("match", "liars-dice --dice 3,3 --faces 3 --match dice --iterations 300");
});

/** Runs in the page: the figures that break over lines, or reach past their cell or the screen. */
function brokenFigures(cells) {
  const isBroken = (cell) => {
    const range = document.createRange();
    range.selectNodeContents(cell.querySelector("button") ?? cell);
    const [text, box] = [range.getBoundingClientRect(), cell.getBoundingClientRect()];
    const edge = cell.closest(".scroller, .card").getBoundingClientRect().right;
    return range.getClientRects().length > 1 || text.right > Math.min(box.right, edge) + 1;
  };
  return cells.filter((cell) => cell.textContent && isBroken(cell)).map((cell) => cell.textContent);
}

for (const [name, options] of Object.entries(BROWSERS)) {
  describe(name, () => {
    let browser;
    before(async () => {
      browser = await puppeteer.launch(options());
    });
    after(() => browser?.close());

    async function open(report) {
      const page = await browser.newPage();
      await page.setViewport({ width: 390, height: 844, hasTouch: name === "Chromium" });
      await page.goto(addressOf(report));
      await page.waitForSelector(".cell");
      return page;
    }

    test("a tap on each of the 252 hands shows that hand", async () => {
      const page = await open("five");
      await page.$$eval("button.action", (all) =>
        all.find((it) => /2x6/.test(it.textContent)).click(),
      );
      const cells = await page.$$(".cell");
      assert.equal(cells.length, 252);
      for (const cell of cells) {
        const [hand, x, y] = await cell.evaluate((element) => {
          element.scrollIntoView({ block: "center" });
          const { left, top, width, height } = element.getBoundingClientRect();
          return [element.querySelector(".hand").textContent, left + width / 2, top + height / 2];
        });
        await page.touchscreen.tap(x, y);
        const shows = (hand) => document.querySelector(".detail strong").textContent === hand;
        await page.waitForFunction(shows, { timeout: 5000, polling: "mutation" }, hand);
      }
      assert.deepEqual(await page.$$eval(".belief td", brokenFigures), []);
      const heights = await page.$$eval("button.action", (all) => all.map((it) => it.offsetHeight));
      assert.ok(heights.length > 0 && Math.min(...heights) >= 44);
    });

    test("a match's figures are whole", async () => {
      const page = await open("match");
      await page.$eval(".scores", (table) => table.setAttribute("open", ""));
      assert.deepEqual(await page.$$eval(".scores td, .grid td", brokenFigures), []);
    });

    test("nothing is cut off at 320 px, with text of the usual size and of twice that", async () => {
      for (const report of ["five", "match"]) {
        const page = await open(report);
        await page.setViewport({ width: 320, height: 640 });
        assert.deepEqual(await page.evaluate(cutOff), []);
        await page.addStyleTag({ content: ":root { font-size: 30px }" });
        assert.deepEqual(await page.evaluate(cutOff), []);
      }
    });

    test("the text of a cell stands out from every colour in dark mode", async () => {
      const page = await open("five");
      const least = await page.evaluate(() => {
        const rules = [...document.styleSheets[0].cssRules];
        rules.find((rule) => /dark/.test(rule.conditionText)).media.mediaText = "all";
        const canvas = document.createElement("canvas").getContext("2d");
        const luminance = (colour) => {
          canvas.fillStyle = colour;
          canvas.fillRect(0, 0, 1, 1);
          const linear = (v) => (v <= 10 ? v / 3294.6 : ((v / 255 + 0.055) / 1.055) ** 2.4);
          const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map(linear);
          return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
        };
        const slices = [...document.querySelectorAll(".cell .paint")];
        const colours = new Set(slices.map((slice) => getComputedStyle(slice).backgroundColor));
        const ink = luminance(getComputedStyle(slices[0]).color);
        return Math.min(...[...colours].map((colour) => ink / luminance(colour)));
      });
      assert.ok(least >= 4.5 && least < 21, `the contrast is ${least}`);
    });
  });
}
