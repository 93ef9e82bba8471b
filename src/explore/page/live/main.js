// The live page: shows the place in its address, by asking the server.

/** @import { Game, Place, Stage } from "./types.js" */
import { button, card, el, notice, remark } from "../dom.js";
import { magnitude } from "../summary.js";
import { here, link, refresh } from "./address.js";
import { chooserCards } from "./chooser.js";
import { exploreView } from "./explore.js";
import { playView } from "./play.js";
import { ask, faultNotice, pause } from "./server.js";
import { solveView } from "./solve.js";
import { tableView } from "./table.js";
import { treeView } from "./tree.js";

/** The longest time between two looks at a game that is being opened, in milliseconds. */
const LONGEST_WAIT = 500;

const [header, main] = [el("header"), el("main")];
/** Counts the places shown, so that a late answer for an earlier one is dropped. */
let visits = 0;
/** Where the reader last was in each view of each game. @type {Map<string, Place>} */
const lastPlaces = new Map();

/**
 * @param {Game} game
 * @returns {Map<string, [string, (stage: Stage) => Promise<void>]>}
 */
function viewsOf({ hasLines, guide }) {
  const views = new Map();
  views.set("play", ["Play", playView]);
  if (hasLines) views.set("table", ["Real table", tableView]);
  views.set("explore", ["Explore", hasLines ? exploreView : treeView]);
  if (guide !== "search") views.set("solve", ["Solve", solveView]);
  return views;
}

/**
 * Replaces the children of `parent`, and keeps the focus on the same control, or else at the turn.
 * @param {HTMLElement} parent
 * @param {Node[]} parts
 */
function redraw(parent, parts) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  parent.replaceChildren(...parts);
  if (!focused) return;
  const key = focused.getAttribute("data-key");
  const same = [...parent.querySelectorAll("[data-key]")].find(
    (it) => it.getAttribute("data-key") === key,
  );
  const next = same ?? parent.querySelector(".turn h2") ?? parent.querySelector("h2");
  /** @type {HTMLElement | null} */ (next)?.focus({ preventScroll: true });
}

/**
 * @param {Game | null} game
 * @param {Place} place
 * @param {string} view
 */
function drawHeader(game, place, view) {
  const home = el(
    "a",
    { href: link({ view: "choose" }), class: "home", "data-key": "home" },
    game ? "Parlour · all games" : "Parlour",
  );
  const title = game ? game.title || "A game" : "Play and explore";
  document.title = game ? `${title} · Parlour` : "Parlour";
  // A title is the game's name, and then all of its options.
  const [name, rules] = title.split(/(?:[,:]| (?=from )) ?(.*)/s);
  const heading = el("h1", {}, el("small", {}, home), el("span", {}, name));
  if (!game) return redraw(header, [heading]);
  const tabs = [...viewsOf(game)].map(([name, [words]]) => {
    const href = link(lastPlaces.get(`${place.game} ${name}`) ?? { game: place.game, view: name });
    const tab = el("a", { href, "aria-current": name === view && "page", "data-key": name }, words);
    tab.addEventListener("click", (event) => {
      lastPlaces.set(`${place.game} ${view}`, here());
      if (name === view) event.preventDefault();
    });
    return tab;
  });
  const caution = game.guide === "saved" && view !== "solve" && game.run?.caution;
  const parts = [
    heading,
    rules && el("details", { class: "rules" }, el("summary", {}, "Rules"), remark(rules)),
    el("nav", { class: "tabs", "aria-label": "Views" }, tabs),
    caution && notice(caution),
  ];
  redraw(
    header,
    parts.flatMap((part) => part || []),
  );
}

/** @param {Game} game */
function sourceOf({ guide, run, names }) {
  if (guide === "search")
    return "The computer searches each move, and plays perfectly once it sees to the end.";
  if (guide === "saved") {
    return `The advice and the computer follow a strategy with NashConv ${magnitude(run?.summary.nash_conv ?? null)}.`;
  }
  const better = names.length === 2 ? " Solve the game for a strategy with a proven one." : "";
  return `The advice and the computer's moves come from the table player, which has no bound.${better}`;
}

/**
 * @param {Place} place
 * @param {Stage["show"]} show
 * @param {() => boolean} isCurrent
 */
async function showPlace(place, show, isCurrent) {
  if (place.view === "choose" || !place.game) {
    const { offers, hasGame } = await ask("offers");
    if (place.view === "choose" || !hasGame) {
      if (!isCurrent()) return;
      drawHeader(null, place, "");
      const back =
        hasGame &&
        el(
          "a",
          { href: link({ view: "play" }) },
          "Back to the game that the server was started with",
        );
      return show(...chooserCards(offers, place), back);
    }
  }
  let status = await ask("status");
  for (let wait = 10; !status.game && isCurrent(); wait = Math.min(2 * wait, LONGEST_WAIT)) {
    if (status.fault) throw new Error(status.fault);
    if (wait === LONGEST_WAIT)
      show(card("Opening the game…", "A saved strategy is evaluated first."));
    await pause(wait);
    status = await ask("status");
  }
  const { game } = status;
  if (!game || !isCurrent()) return;
  const views = viewsOf(game);
  let view = place.view ?? "play";
  if (!views.has(view)) view = view === "table" ? "explore" : "play";
  if (game.guide === null) view = "solve";
  drawHeader(game, place, view);
  const source = view !== "solve" && el("p", { class: "remark source" }, sourceOf(game));
  const standsIn = place.view === "table" && view === "explore";
  const excuse =
    standsIn && notice("This game has no form for a real table. Enter its moves here.");
  await views.get(view)?.[1]({
    game,
    status,
    place,
    isCurrent,
    show: (...parts) => show(excuse, ...parts, source),
  });
}

async function follow() {
  const [number, place] = [++visits, here()];
  const isCurrent = () => number === visits;
  /** @type {Stage["show"]} */
  const show = (...parts) => {
    if (!isCurrent()) return;
    redraw(
      main,
      parts.flatMap((part) => part || []),
    );
    main.ariaBusy = null;
  };
  main.ariaBusy = "true";
  await showPlace(place, show, isCurrent).catch((cause) => {
    if (!header.hasChildNodes()) drawHeader(null, place, "");
    const start = el(
      "a",
      { href: link({ game: place.game, view: place.view }) },
      "Go to the start",
    );
    const ways = el("div", { class: "keys" }, button({}, refresh, "Try again"), start);
    show(card("This cannot be shown", faultNotice(cause), ways));
  });
}

document.body.append(header, main);
addEventListener("popstate", follow);
follow();
