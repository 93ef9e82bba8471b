// Uses the live page in Chromium and in Firefox: at a desktop's width by keyboard alone, and at a
// phone's by pointing.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import puppeteer from "puppeteer-core";
import { assertNear, BROWSERS, cutOff, folder, numbers, parlour, serve } from "./support.js";

const PERUDO = "liars-dice --dice 5,5,5,5,5,5 --rules perudo";
const SUCKER = "so-long-sucker --players 3 --chips 2";
const FIELDS = "seven-fields --budgets 1,1,1";

let [server, saved] = [];
const expected = {};
before(async () => {
  parlour("solve liars-dice --dice 2,2 --target 0.01 --save duel.parlour");
  server = await serve("serve duel.parlour");
  saved = parlour("advise duel.parlour --hand 2,6 --bids 3x1,3x3");
  expected.perudo = parlour(`advise ${PERUDO} --hand 1,2,4,4,6 --bids 9x2`);
  expected.fields = parlour(`advise ${FIELDS} --hand 6 --bids`, "show 1");
});

/** A person at the page, who has either only a keyboard or only a finger. */
class Person {
  constructor(page, hasKeyboard) {
    Object.assign(this, { page, hasKeyboard });
  }

  async open(place) {
    const address = `${server}#${new URLSearchParams(place)}`;
    if (!this.page.url().startsWith(server)) return this.page.goto(address);
    await this.page.evaluate((next) => {
      history.pushState(null, "", next);
      dispatchEvent(new PopStateEvent("popstate"));
    }, address);
  }

  /** Waits until the page has its answers, and is not waiting for the computer. */
  settled() {
    const isSettled = () =>
      document.querySelector("main h2") &&
      !document.querySelector("[aria-busy=true]") &&
      !document.querySelector(".turn h2")?.textContent.includes("thinking");
    return this.page.waitForFunction(isSettled, { polling: "mutation" });
  }

  async reach(selector) {
    await this.settled();
    const target = await this.page.waitForSelector(selector);
    for (let tabs = 0; this.hasKeyboard; tabs++) {
      // Whether the target has the focus, and if not, whether it comes before it.
      const [isThere, isBefore] = await target.evaluate((it) => [
        it === document.activeElement,
        document.activeElement !== document.body &&
          it.compareDocumentPosition(document.activeElement) & 4,
      ]);
      if (isThere) break;
      assert.ok(tabs < 100, `the keyboard does not get to ${selector}`);
      if (isBefore) await this.page.keyboard.down("Shift");
      await this.page.keyboard.press("Tab");
      if (isBefore) await this.page.keyboard.up("Shift");
    }
    return target;
  }

  async press(selector) {
    const target = await this.reach(selector);
    await (this.hasKeyboard ? this.page.keyboard.press("Enter") : target.tap());
  }

  async type(selector, text) {
    const target = await this.reach(selector);
    await (this.hasKeyboard ? this.page.keyboard.type(text) : target.type(text));
  }

  async texts(selector) {
    await this.settled();
    return this.page.$$eval(selector, (all) => all.map((it) => it.textContent));
  }

  async assertWhole() {
    await this.settled();
    assert.deepEqual(await this.page.evaluate(cutOff), []);
  }

  /** Plays to the end of the game, with `move` at each turn. Returns the rounds played. */
  async playOut(move) {
    for (let rounds = 1; ; ) {
      const [heading] = await this.texts(".turn h2");
      if (heading.includes("you get")) return rounds;
      if (heading.includes("is over")) {
        assert.deepEqual(await this.texts(".die.hidden"), []);
        await this.press(".turn .next");
        rounds++;
      } else await move();
    }
  }

  /** Compares the advice on the page with what `advise` has printed. */
  async assertAdvice({ actions, standing_bid: standing }) {
    await this.page.waitForSelector(".hint");
    const rows = await this.page.$$eval(".hint tbody tr", (all) =>
      all.map((row) => [
        row.querySelector("button").ariaLabel,
        ...[...row.cells].slice(1).map((it) => it.textContent),
      ]),
    );
    let total = 0;
    for (const [label, share, value] of rows) {
      const action = actions.find(({ action }) => `Take ${action}` === label);
      assertNear(numbers(share)[0], action.advised, 0.00051);
      if (value) assertNear(numbers(value)[0], action.value ?? action.fallback_value, 0.00051);
      total += action.advised;
    }
    assert.ok(total > 0.7, `the rows hold ${total} of the mix`);
    if (!standing) return;
    const odds = numbers((await this.texts(".odds"))[0].split("is true")[1]);
    assertNear(odds[0], standing.chance_true, 0.00051);
    assertNear(odds[1], standing.chance_by_dice, 0.00051);
  }
}

// Most of the time is spent waiting for a browser, so the two run side by side.
describe("the live page", { concurrency: true }, () => {
  for (const [name, options] of Object.entries(BROWSERS)) {
    describe(name, { concurrency: 1 }, () => {
      let browser;
      before(async () => {
        browser = await puppeteer.launch(options());
      });
      after(() => browser?.close());

      for (const [means, width] of Object.entries({ keyboard: 1280, phone: 320 })) {
        describe(means, () => {
          let person;
          const faults = [];
          before(async () => {
            const page = await browser.newPage();
            page.setDefaultTimeout(20_000);
            page.on("pageerror", (error) => faults.push(error.message));
            await page.setViewport({
              width,
              height: 800,
              hasTouch: means === "phone" && name === "Chromium",
            });
            person = new Person(page, means === "keyboard");
          });
          after(() => assert.deepEqual(faults, []));

          test("a match of Liar's Dice, with a hint, a reload and a review", async () => {
            await person.open({ game: "liars-dice --dice 2,1,1 --rules perudo", seed: 3 });
            await person.press(".quiet");
            assert.ok((await person.texts(".hint tbody tr")).length > 0);
            assert.equal((await person.texts(".die.hidden")).length, 2);
            await person.assertWhole();
            const start = await person.texts(".table");
            await person.press(".hint .action");
            const table = await person.texts(".table, .log");
            await person.page.reload();
            assert.deepEqual(await person.texts(".table, .log"), table);
            await person.page.evaluate(() => history.back());
            await person.page.waitForFunction(() => !document.querySelector(".log"));
            assert.deepEqual(await person.texts(".table"), start);
            await person.press(".bids .key");
            await person.settled();
            const rounds = await person.playOut(() => person.press(".pad .key"));
            assert.ok(rounds >= 2);
            await person.assertWhole();
          });

          test("seven fields, with the cost of each decision", async () => {
            await person.open({ game: FIELDS, seed: 1 });
            let moves = 0;
            await person.playOut(async () => {
              moves += Number((await person.texts(".pad .key")).length > 1);
              await person.press(".pad .key");
            });
            assert.equal((await person.texts(".places .pawn")).length, 3);
            const costs = await person.texts(".review .cost");
            assert.ok(costs.length === moves && numbers(costs[0])[0] > 0, `field 1 costs ${costs}`);
            await person.assertWhole();
          });

          test("So Long Sucker, by pointing at chips and piles", async () => {
            await person.open({ game: SUCKER, seed: 1 });
            let placed = 0;
            await person.playOut(async () => {
              if ((await person.texts(".target")).length === 0) {
                return person.press(".pointing :is(.key, .stack-of)");
              }
              await person.assertWhole();
              await person.press(".stack-of");
              await person.press(".target");
              placed++;
            });
            assert.ok(placed > 0);
            assert.match((await person.texts(".log li"))[0], /wins\.$/);
            const moves = (await person.texts(".review.all a")).map((it) =>
              it.replace(/^\d+. /, ""),
            );
            writeFileSync(join(folder, `${name}.txt`), moves.join("\n"));
            const review = parlour(`review ${SUCKER} --moves ${name}.txt`);
            const verdicts = (await person.texts(".review.all .cost")).map((words) => {
              return words.toLowerCase().replace(" a ", " ").replaceAll(" ", "-");
            });
            assert.deepEqual(
              verdicts,
              review.moves.map(({ verdict }) => verdict),
            );
            const items = await person.texts(".review.all li");
            const marked = items.findIndex((text) => text.includes("stopped being needed"));
            assert.equal(marked, review.alliance_end.move_index);
            await person.assertWhole();
          });

          test("lines that no equilibrium takes have the figures of advise", async () => {
            await person.open({ view: "explore" });
            for (const bid of ["3x1", "3x3"]) await person.press(`.pad [aria-label="${bid}"]`);
            await person.type(".finder", "62");
            assert.equal(saved.on_path, false);
            await person.assertAdvice(saved);
            await person.assertWhole();

            await person.open({ game: FIELDS, view: "explore", hand1: 6 });
            await person.press('.pad [aria-label="show 1"]');
            await person.assertAdvice(expected.fields);
          });

          if (means === "keyboard") return;
          test("a real table of six, from round to round and back", async () => {
            await person.open({ game: PERUDO, view: "table", seat: 1 });
            for (const face of [1, 2, 4, 4, 6]) await person.press(`[aria-label="Add ${face}"]`);
            await person.press('.pad [aria-label="9x2"]');
            await person.assertAdvice(expected.perudo);
            await person.assertWhole();
            await person.press('.pad [aria-label="call"]');
            const outcomes = (await person.texts(".outcome b")).sort();
            assert.deepEqual(outcomes, ["Player 0 loses a die", "Player 1 loses a die"]);
            await person.press(".outcome");
            assert.deepEqual(await person.texts(".standing summary b"), [
              "5:4:5:5:5:5, player 1 opens",
            ]);
            await person.press('[data-key="undo"]');
            await person.press('[data-key="undo"]');
            await person.assertAdvice(expected.perudo);
          });
        });
      }

      test("from the choice of a game to a solve, and play", async () => {
        const person = new Person(await browser.newPage(), false);
        await person.open({ view: "choose" });
        await (await person.reach('.tile[href*="kuhn"]')).click();
        await (await person.reach(".narrow .primary")).click();
        await person.page.waitForSelector(".playing");
        await (await person.reach('[data-key="solve"]')).click();
        await person.page.waitForSelector(".statistic");
        const [low, high] = numbers((await person.texts(".figure"))[0]);
        assert.ok(low <= -1 / 18 && -1 / 18 <= high);
      });
    });
  }
});
