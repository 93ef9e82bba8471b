// Clicks through a line of each game, and compares what the page shows with what the library says.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import {
  addressOf,
  assertNear,
  findChromium,
  folder,
  numbers,
  parlour,
  report,
  runShown,
  serve,
  shown,
} from "./support.js";

/** The page rounds to whole percents. */
const ROUNDING = 0.0051;
const FACES = [1, 2, 3, 4, 5, 6];
const sum = (terms) => terms.reduce((a, b) => a + b, 0);

let browser;
before(async () => {
  browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-quic"] });
});
after(() => browser?.close());

/** Drives a page, which must log nothing, fetch nothing, and fit a phone's width at the end. */
async function visit(name, drive) {
  const context = await browser.newContext({ offline: true });
  context.setDefaultTimeout(10_000);
  const page = await context.newPage();
  const address = addressOf(name);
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

function advise(name, hand, bids) {
  return parlour(`advise ${name}.parlour --hand ${hand} --bids`, bids.join(","));
}

function probability(advice, label) {
  return advice.actions.find(({ action }) => action === label)?.advised ?? 0;
}

/** Selects a cell of the chart, and checks its figures. Returns false if it has none. */
async function checkCell(page, cell, advice) {
  await cell.click();
  const entries = await page.locator(".detail .entry").allInnerTexts();
  const mix = new Map(
    entries.map((entry) =>
      entry
        .trim()
        .match(/^(.*) (\d+)%$/)
        .slice(1),
    ),
  );
  for (const { action, advised } of entries.length > 0 ? advice.actions : []) {
    assertNear((mix.get(action) ?? 0) / 100, advised, ROUNDING);
  }
  return entries.length > 0;
}

/** Takes the likeliest action that the bidding goes on after, by keyboard. */
async function takeAction(page, pattern = /./) {
  const action = page.locator("button.action:not(.beyond)", { hasText: pattern }).first();
  const label = await action.locator("b").innerText();
  await action.press("Enter");
  assert.ok((await page.locator("[aria-current]").innerText()).endsWith(label));
  return label;
}

test("Liar's Dice: the chart, the bluffs and the beliefs along a line", async () => {
  const solved = report("dice", "liars-dice --dice 1,1 --target 1e-4");
  await visit("dice", async (page) => {
    const [[low, high], [nashConv]] = (await page.locator(".figure").allInnerTexts()).map(numbers);
    assert.ok(low <= solved.bounds[0] && solved.bounds[1] <= high && high - low < 2e-4);
    assertNear(nashConv, solved.nash_conv, 1e-6);
    assert.ok(await page.locator(".plot polyline").isVisible());

    const beliefs = [0, 1].map(() => FACES.map(() => 1 / 6));
    const bids = [];
    for (const mover of [0, 1, 0]) {
      const [own, other] = [beliefs[mover], beliefs[1 - mover]];
      const advice = FACES.map((face) => advise("dice", face, bids));
      let checked = 0;
      for (const face of FACES) {
        const cell = page.locator(".cell").nth(face - 1);
        const hand = await shown(cell.locator(".hand"));
        checked += await checkCell(page, cell, advice[hand - 1]);
        for (const player of [0, 1]) {
          const row = page
            .locator(".belief")
            .nth(player)
            .locator("tbody tr")
            .nth(face - 1);
          assertNear(await shown(row.locator("td").nth(1)), beliefs[player][face - 1], ROUNDING);
        }
      }
      assert.ok(checked > 0);
      const weights = (label) => own.map((belief, at) => belief * probability(advice[at], label));
      for (const row of await page.locator(".actions tbody tr").all()) {
        const label = await row.locator("b").innerText();
        const [often, bluff, untrue] = (await row.locator("td").allInnerTexts()).map(numbers);
        const frequency = sum(weights(label));
        assertNear(often[0], frequency, 0.001);
        if (label === "call") continue;
        const [quantity, face] = numbers(label);
        const holds = weights(label)[face - 1] / frequency;
        const chances = [holds + (1 - holds) * other[face - 1], holds * other[face - 1]];
        const given = (hasFace) => [1, other[face - 1], 0][quantity - hasFace];
        const isBluff = (hasFace) => given(hasFace) <= 1 / 3;
        assertNear(bluff[0], holds * isBluff(1) + (1 - holds) * isBluff(0), ROUNDING);
        assertNear(untrue[0], 1 - chances[quantity - 1], ROUNDING);
      }
      if (bids.length === 2) break;
      bids.push(await takeAction(page));
      const taken = weights(bids.at(-1));
      beliefs[mover] = taken.map((weight) => weight / sum(taken));
    }
    await page.goBack();
    await page.locator("[aria-current]", { hasText: bids[0] }).waitFor();
    await page.getByRole("button", { name: "Start" }).click();
    assert.equal(await page.locator(".trail li").count(), 1);
  });
});

test("Liar's Dice: three players with rerolls, and the chart by keyboard", async () => {
  report("three", "liars-dice --dice 3,1,1 --faces 3 --reroll --iterations 60");
  await visit("three", async (page) => {
    assert.equal(await page.locator(".belief").count(), 3);
    await page.locator(".cell").first().focus();
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.locator(".detail strong").innerText(), "332");
    await page.keyboard.press("ArrowDown");
    assert.equal(await page.locator(".detail strong").innerText(), "223");
    assert.ok(await checkCell(page, page.locator(".cell:focus"), advise("three", "2,3,2", [])));
    const bids = [await takeAction(page, /x/)];
    assert.ok(await checkCell(page, page.locator(".cell").first(), advise("three", 3, bids)));
  });
});

test("a match: the values by score, and the round at each", async () => {
  const { scores } = report("match", "liars-dice --dice 2,2 --faces 3 --match dice");
  await visit("match", async (page) => {
    const rounds = scores.filter(({ opener }) => opener !== null);
    assert.equal(await page.locator(".grid .heat").count(), rounds.length);
    for (const { counts, opener, values } of rounds) {
      const row = page
        .locator(".grid")
        .nth(opener)
        .locator("tbody tr")
        .nth(counts[0] - 1);
      assertNear(await shown(row.locator("td").nth(counts[1] - 1)), values[0], 0.00051);
    }
    await page.locator(".scores summary").click();
    await page.locator(".scores").getByRole("searchbox").fill("2:1");
    assert.deepEqual(await page.locator(".scores tbody th").allInnerTexts(), ["2:1"]);
    const bids = [await takeAction(page)];
    assert.ok(await checkCell(page, page.locator(".cell").first(), advise("match", "3,3", bids)));
    assert.ok(await page.getByText("Player 0's chance of winning, proven").isVisible());

    await page.locator(".scores tbody .score").click();
    // Two dice are still picked, and player 1 now has one.
    await page.locator(".chart").hover();
    await page.locator("h1").hover();
    assert.match(await page.locator(".detail").innerText(), /3,3 is 2 dice, but Player 1 holds 1/);
    assert.equal(await page.locator(".detail .entry, .command").count(), 0);
    assert.equal(await page.locator(".part").innerText(), "The round at 2:1, player 1 opens");
    assert.ok(await page.getByRole("heading", { name: "Player 1 to act" }).isVisible());
    await takeAction(page);
    const cell = page.locator(".cell:not(.absent)").first();
    await cell.click();
    const advice = runShown(await page.locator(".command").innerText());
    assert.ok(advice.view.startsWith("(2:1") && (await checkCell(page, cell, advice)));
    await page.goBack();
    await page.goBack();
    await page.getByRole("heading", { name: "The round at 2:2" }).waitFor();
  });
});

test("seven fields: the picks, the bidding and the step", async () => {
  const solved = report("fields", "seven-fields --budgets 1,1,1 --target 1e-4");
  await visit("fields", async (page) => {
    const values = numbers(await page.locator(".figure").first().innerText());
    for (const seat of [0, 1, 2]) {
      assertNear(values[seat], solved.values[seat], 1e-4);
      const picks = await page
        .locator(".picks .fields")
        .nth(seat)
        .locator(".number")
        .allInnerTexts();
      assertNear(sum(picks.flatMap(numbers)), 1, picks.length * ROUNDING);
    }
    const actions = [];
    for (const next of [/bid/, /show/, /show/, null]) {
      const cell = page.locator(".cell:not(.absent)").last();
      const card = await shown(cell.locator(".hand"));
      assert.ok(await checkCell(page, cell, advise("fields", card, actions)));
      if (next) actions.push(await takeAction(page, next));
    }
    // Only the actions that are played are listed, and the heading follows them.
    const labels = await page.locator("table.actions .action b").allInnerTexts();
    assert.ok(
      labels.length > 0 && labels.every((label) => /^(stay|step)/.test(label)),
      `${labels}`,
    );
    const name = labels.join() === "stay" ? "Seat 0 to act" : "Seat 0 to stay or step";
    assert.ok(await page.getByRole("heading", { name }).isVisible());
    await takeAction(page);
    for (const ending of await page.locator(".ending").all()) {
      const text = await ending.innerText();
      assert.match(text, /(wins|share the win)\./);
      assert.ok(
        text.includes(`seat 1 on ${numbers(actions[1])}, seat 2 on ${numbers(actions[2])}`),
      );
    }
    assert.ok((await page.locator(".ending .pawn.wins").count()) > 0);
  });
});

test("a game file: the tree folds, is searched, and keeps labels as text", async () => {
  const label = "</script><b>";
  writeFileSync(
    join(folder, "labels.efg"),
    `EFG 2 R "${label}title" { "${label}<!--" "Column" }
     p "" 1 1 "first" { "${label}in" "out" } 0
     p "" 2 1 "guess" { "left" "right" } 0
     p "" 1 2 "<img src=x onerror=alert(1)>" { "heads" "tails" } 0
     t "" 1 "" { 3 -3 } t "" 2 "" { 0 0 }
     p "" 1 2 0 t "" 3 "" { 0 0 } t "" 4 "" { 1 -1 }
     t "" 5 "" { -1 1 }`,
  );
  const solved = report("labels", "file labels.efg --algorithm exact");
  await visit("labels", async (page) => {
    assert.equal(await page.locator("h1 span").innerText(), `${label}title`);
    assert.equal(await page.locator("h2").first().innerText(), `Player 0: ${label}<!--`);
    assert.equal(await page.locator("tbody th").first().innerText(), `${label}in`);
    assert.equal(await page.locator(".figure").first().innerText(), solved.exact_value);
    assert.equal(await page.locator("img, h1 b, h2 b, th b").count(), 0);

    const inner = page.locator(".set .set");
    await inner.locator("summary").press("Enter");
    const heads = inner.locator("tbody tr").first();
    const [share, value] = numbers(await heads.innerText());
    assertNear(share, 1 / 4, 1e-3);
    assertNear(value, solved.values[0], 1e-3);
    await page.getByRole("button", { name: "Fold all" }).click();
    assert.ok(!(await heads.isVisible()));

    await page.getByRole("searchbox").fill("TAILS");
    const found = await page.locator("summary b").allInnerTexts();
    assert.deepEqual(found, ["2 (<img src=x onerror=alert(1)>)"]);
  });
});

test("So Long Sucker: the chips and the winners along the main line", async () => {
  const solved = parlour(
    "solve so-long-sucker --players 3 --chips 2 --chances --save sucker.search",
  );
  parlour("report sucker.search --chances");
  const initials = async (locator) => (await locator.allInnerTexts()).map((name) => name.trim()[0]);
  await visit("sucker", async (page) => {
    const winners = page.locator(".figure").first().locator(".side");
    assert.deepEqual(await initials(winners), solved.possible_winners);
    const chances = numbers(await page.locator(".figure").last().innerText());
    for (const seat of [0, 1, 2]) assertNear(chances[seat], solved.win_chances[seat], 0.00051);
    assert.equal((await page.locator(".seat .chip").allInnerTexts()).join(""), "rrbbyy");

    const played = [];
    let [hasCompared, hasPile] = [false, false];
    while ((await page.locator(".played").count()) > 0) {
      const words = await page.locator(".played th span").innerText();
      // Passing is what leads to a position that can be typed.
      for (const to of words.includes("passes") && !hasCompared ? ["Blue", "Yellow"] : []) {
        const asked = parlour(`solve so-long-sucker --position R:r,B:bb,Y:yy r ${to[0]} R`);
        const row = page.locator(".moves tr", { hasText: `Red passes to ${to}` });
        assert.deepEqual(await initials(row.locator(".side")), asked.possible_winners);
        hasCompared = true;
      }
      hasPile ||= (await page.locator(".pile .chip").count()) > 0;
      played.push(words);
      await page.keyboard.press("ArrowRight");
    }
    assert.ok(hasCompared && hasPile);
    assert.equal(played.at(-1).split("; ").at(-1), solved.main_line.at(-1).split("; ").at(-1));
    await page.getByRole("button", { name: "Back" }).click();
    assert.equal(await page.locator(".played th span").innerText(), played.at(-1));
  });
});

test("So Long Sucker: any move opens, and a drag is one step of the history", async () => {
  parlour("solve so-long-sucker --players 4 --chips 3 --time 2 --report wide.html");
  await visit("wide", async (page) => {
    const entries = () => page.evaluate(() => history.length);
    const [before, box] = [await entries(), await page.getByRole("slider").boundingBox()];
    await page.mouse.move(box.x + 5, box.y + box.height / 2);
    await page.mouse.down();
    await page.mouse.move(box.x + box.width - 5, box.y + box.height / 2, { steps: 30 });
    await page.mouse.up();
    assert.equal(await entries(), before + 1);
    await page.goBack();
    await page.getByText("Step 0 of").waitFor();

    while ((await page.locator(".move").count()) < 2) await page.keyboard.press("ArrowRight");
    await page.locator(".move").last().press("Enter");
    for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowRight");
    assert.ok((await page.locator(".move").count()) > 0, "a side line goes on");
    while ((await page.locator(".move").count()) > 0) {
      const move = page.locator(".move").last();
      const words = await move.locator("span").innerText();
      await move.press("Enter");
      assert.equal(await page.locator(".position h2").first().innerText(), `${words}.`);
    }
    assert.ok(await page.getByText("off the main line").isVisible());
    const further = page.locator(".command");
    if (await further.isVisible()) assert.match(await further.innerText(), /serve.*path=\d/);
  });
});

test("a typed hand stays picked, a double click is one move, and no line is a dead end", async () => {
  report("it's", "liars-dice --dice 4,3 --raise perudo --iterations 1");
  await visit("it's", async (page) => {
    await page.getByRole("searchbox").fill("6 3, 2 3");
    assert.equal(await page.locator(".detail strong").innerText(), "3362");
    await page.locator("button.action:not(.beyond)").first().dblclick();
    assert.equal(await page.locator(".trail li").count(), 2);
    await page.getByRole("button", { name: "Start" }).click();
    assert.equal(await page.locator(".detail small").innerText(), "2,3,3,6");
    assert.ok(await page.getByText("1 iteration,").isVisible());

    const { nodes } = await page.evaluate(
      () => JSON.parse(document.getElementById("figures").textContent).body,
    );
    const isLeftOut = ({ next, ends }) => next === null && !ends;
    const index = nodes.findIndex(({ actions }) => actions.some(isLeftOut));
    await page.goto(`${addressOf("it's")}#${index}`);
    for (const more of await page.locator(".more").all()) await more.click();
    const label = await page.locator(".beyond b").first().innerText();
    await page.locator(".beyond").first().click();
    await page.getByRole("searchbox").fill("");
    assert.ok(runShown(await page.locator(".command").first().innerText()).view.endsWith(label));
  });
});

test("Leduc: a search puts the sets of the typed card first, and keeps the focus", async () => {
  report("leduc", "leduc --iterations 20");
  await visit("leduc", async (page) => {
    for (const text of ["ks raise", "Ks:raise"]) {
      await page.getByRole("searchbox").fill(text);
      for (const tree of await page.locator(".trees .card").all()) {
        assert.match(await tree.locator("summary b").first().innerText(), /^Ks: raise/);
      }
    }
    const first = page.locator(".trees .card summary b").first();
    await page.getByRole("searchbox").fill("ks check raise");
    assert.equal(await first.innerText(), "Ks: call raise");
    await page.getByRole("searchbox").fill("ks raise raise");
    assert.equal(await first.innerText(), "Ks: raise raise");
    await page.getByRole("searchbox").fill("raise");
    const more = page.locator(".trees .card").first().locator(".more");
    while (await more.isVisible()) await more.press("Enter");
    assert.equal(await page.locator("summary:focus").count(), 1);
  });
});

test("seven fields: a team has one name", async () => {
  report("teams", "seven-fields --budgets 1,1,1,1 --teams 0,1,0,1");
  await visit("teams", async (page) => {
    const text = await page.locator("body").innerText();
    assert.ok(text.includes("Value to Team 0") && text.includes("Team 0's cards"));
    assert.doesNotMatch(text, /[Pp]layer \d|Seat \d/);

    const selected = await page.locator(".detail strong").innerText();
    assert.ok((await page.locator(".command").innerText()).includes(`--hand ${selected}`));
    await page.getByRole("searchbox").fill("2,7");
    await takeAction(page);
    assert.ok(await page.getByText("Team 1's cards").isVisible());
    assert.equal(await page.getByRole("searchbox").inputValue(), "");
  });
});

test("a mistyped hand, a pooled one, and an action that is never taken", async () => {
  report("notes", "liars-dice --banknotes 4 --iterations 3");
  await visit("notes", async (page) => {
    assert.match(await page.locator(".caution").innerText(), /far from an equilibrium/);
    await page.getByRole("searchbox").fill("22x7");
    await page.getByRole("searchbox").press("Enter");
    assert.match(await page.locator(".detail").innerText(), /not a hand/);
    assert.equal(await page.locator(".detail .entry, .command").count(), 0);
    await page.getByRole("searchbox").fill("2257");
    assert.match(await page.locator(".detail").innerText(), /only the average of its pool, 22··/);
    assert.equal(await page.locator(".detail .entry").count(), 0);

    await page.locator(".others summary").click();
    const label = await page.locator(".others button").first().innerText();
    await page.locator(".others button").first().click();
    const [advice, live] = await page.locator(".command").allInnerTexts();
    assert.equal(runShown(advice).view, `2,2,5,7: ${label}`);
    const opened = await browser.newPage();
    await opened.goto(await serve(live));
    await opened.locator("[aria-current=step]", { hasText: label }).waitFor();
    await opened.close();
  });
});

test("small payoffs keep their digits", async () => {
  writeFileSync(join(folder, "tiny.csv"), "0.000003,-0.000001\n-0.000002,0.000001\n");
  report("tiny", "file tiny.csv");
  await visit("tiny", async (page) => {
    const value = page.locator("tbody td:last-child").first();
    for (const figure of [page.locator(".figure").first(), value]) {
      const [numerator, denominator = 1] = (await figure.innerText())
        .split("/")
        .map((it) => numbers(it)[0]);
      assertNear(numerator / denominator, 1e-6 / 7, 1e-8);
    }
  });
});
