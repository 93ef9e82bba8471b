// After a game of So Long Sucker: the moves that decided it.

/** @import { JudgedMove, Judgement } from "./types.js" */
import { playerList } from "../chips.js";
import { button, card, counted, el, remark } from "../dom.js";
import { here, link } from "./address.js";
import { ask, fillLater } from "./server.js";

/** The seconds of the first search, and of the one that can then be asked for. */
const SEARCHES = [5, 60];

/** @type {Record<JudgedMove["verdict"], string>} */
const VERDICTS = {
  best: "Best",
  "lost-forced-win": "Lost a forced win",
  "lost-possible-win": "Lost a possible win",
  kingmaker: "Kingmaker",
  open: "Not proven",
};

/**
 * @param {string[]} names
 * @param {{ seat: number }} played
 */
export function verdictCard(names, played) {
  const box = el("div");
  /** @param {number} seconds */
  const search = (seconds) => {
    const drawn = ask("judge", { played, seconds }).then((judgement) => {
      const again = () => {
        shown.querySelector("h2")?.focus();
        search(SEARCHES[1]);
      };
      const canGoOn = !judgement.review.complete && seconds < SEARCHES[1];
      const longer = canGoOn && button({ class: "more" }, again, "Search for a minute");
      return el("div", {}, verdictLists(judgement, names, played.seat), longer);
    });
    fillLater(box, `Searching for up to ${seconds} seconds…`, drawn);
  };
  const shown = card("The game in review", box);
  search(SEARCHES[0]);
  return shown;
}

/**
 * @param {Judgement} judgement
 * @param {string[]} names
 * @param {number} person
 */
function verdictLists({ summary, review, path }, names, person) {
  const { moves, alliance_end: end } = review;
  /** @param {number} index */
  const isDecisive = (index) => !["best", "open"].includes(moves[index].verdict);
  /** @param {number} index */
  const item = (index) => {
    const { move, verdict, forced_winner: forced, possible_winners, open_winners } = moves[index];
    const before = path.slice(0, moves[index - 1]?.actions ?? 0).join(".");
    const href = link({ game: here().game, view: "explore", path: before });
    const prospects =
      forced === null
        ? ["Who can then win: ", playerList(names, possible_winners, open_winners)]
        : [`${names[forced]} then forces a win.`];
    return el(
      "li",
      {},
      el("span", { class: isDecisive(index) ? "cost costly" : "cost" }, VERDICTS[verdict]),
      el("p", {}, el("a", { href }, `${index + 1}. ${move}`)),
      el("p", { class: "advised" }, prospects),
      index === end?.move_index && el("p", {}, el("b", {}, "Here an ally stopped being needed.")),
    );
  };
  const all = [...moves.keys()];
  const main = all.filter((index) => isDecisive(index) || index === end?.move_index);
  const own = moves.filter(({ player }) => player === person);
  const tally = Object.entries(VERDICTS).flatMap(([key, words]) => {
    const count = own.filter(({ verdict }) => verdict === key).length;
    return count > 0 ? [`${words.toLowerCase()}: ${count}`] : [];
  });
  const every = el("summary", {}, `All ${counted(moves.length, "move")}`);
  return [
    el("p", { class: "scene alliance" }, summary),
    own.length > 0 &&
      el("p", { class: "scene" }, `You made ${counted(own.length, "move")} (${tally.join(", ")}).`),
    el("ol", { class: "review" }, main.map(item)),
    el("details", { class: "options" }, every, el("ol", { class: "review all" }, all.map(item))),
    remark("A move opens the position before it, with the other choices."),
  ];
}
