// A game against the computer.

/** @import { DicePicture, Sight, Stage } from "./types.js" */
import { button, card, counted, el } from "../dom.js";
import { amend, numbersIn, visit } from "./address.js";
import { hintTable } from "./hint.js";
import { changeOf } from "./line.js";
import { actionPad, choice, toggle } from "./pads.js";
import { drawTable, piecesOf } from "./pictures.js";
import { winnings, withDice } from "./pieces.js";
import { NO_DEAL, pointingBoard } from "./pointing.js";
import { reviewList } from "./review.js";
import { ask, fillLater, pause } from "./server.js";
import { verdictCard } from "./verdicts.js";

/** Each of the computer's moves stays on the table at least this many milliseconds. */
const PACE = 550;

/** @typedef {{ seed: number, seat: number, moves: number[], round: number }} Played */

function freshGame() {
  return { seed: String(1 + Math.floor(Math.random() * 999_999)), moves: "", round: "" };
}

/** @param {Stage} stage */
export async function playView(stage) {
  const { game, place } = stage;
  if (!place.seed) amend(Object.assign(place, freshGame()));
  /** @type {Played} */
  const played = {
    seed: Number(place.seed),
    seat: Number(place.seat ?? game.playable[0]),
    moves: numbersIn(place.moves),
    round: Number(place.round ?? 0),
  };
  const isHurried = matchMedia("(prefers-reduced-motion: reduce)").matches;
  let sight = await ask("play", played);
  while (stage.isCurrent()) {
    played.moves = sight.moves;
    amend({ moves: sight.moves.join(".") });
    if (keepsPrisoners(stage, sight)) {
      const moves = [...sight.moves, sight.actions.indexOf(NO_DEAL)];
      sight = await ask("play", { ...played, moves });
      continue;
    }
    stage.show(...playCards(stage, played, sight));
    if (sight.mover === null || sight.mover === played.seat) return;
    const [next, shown] = [ask("advance", played), pause(isHurried ? 0 : PACE)];
    const told = sight.log.length;
    sight = await next;
    if (sight.log.length > told) await shown;
  }
}

/**
 * The rules of So Long Sucker offer a deal before every move of every player. By default the
 * person is asked only before their own, and when the mover needs a rescue.
 * @param {Stage} stage
 * @param {Sight} sight
 */
function keepsPrisoners({ place }, { picture, actions, mover }) {
  if (picture?.kind !== "chips" || place.deals || !actions.includes(NO_DEAL)) return false;
  return picture.mover !== mover && picture.hands[picture.mover].some((count) => count > 0);
}

/**
 * @param {Stage} stage
 * @param {Played} played
 * @param {Sight} sight
 */
function playCards(stage, played, sight) {
  const { names } = stage.game;
  const { picture, mover, actions, scene } = sight;
  const [pieces, isOwnTurn] = [piecesOf(picture), mover === played.seat];
  /** @param {number} action */
  const take = (action) => visit({ moves: [...sight.moves, action].join(".") });
  const isPointed = picture?.kind === "chips";
  const table = picture && drawTable(picture, { names, person: played.seat, mover });
  const box = el("div", { "aria-live": "polite" });
  const hint = () => {
    const drawn = ask("hint", played).then((found) => hintTable(found, pieces, names, take));
    fillLater(box, "Thinking…", drawn).then(() => box.scrollIntoView({ block: "nearest" }));
  };
  const help =
    isOwnTurn && el("div", { class: "card" }, button({ class: "key quiet" }, hint, "Hint"), box);

  let turn;
  if (mover === null) turn = resultCard(stage, played, sight);
  else if (!isOwnTurn) turn = card(`${names[mover]} is thinking…`);
  else if (isPointed)
    turn = card(`Your turn, ${names[mover]}`, pointingBoard(names, picture, actions, take));
  else {
    const known = !picture && scene && el("p", { class: "scene" }, scene);
    turn = card("Your turn", known, actionPad(pieces, actions, take));
  }
  if (isPointed && !isOwnTurn && table) turn.append(table);
  turn.classList.add("turn");
  const lines = sight.log.map((line) => el("li", {}, withDice(pieces, line)));
  const latest =
    isPointed && mover !== null && el("p", { class: "latest" }, sight.log.slice(-2).join(" "));
  if (latest) turn.append(latest);
  const log =
    lines.length > 0 &&
    card("So far, the latest first", el("ol", { class: "log" }, lines.reverse()));
  const review =
    mover === null && (isPointed ? verdictCard(names, played) : reviewCard(played, sight));
  const first = el("div", { class: "column" }, !isPointed && table, turn);
  const second = el(
    "div",
    { class: "column" },
    help,
    review,
    log,
    settingsCard(stage, played, isPointed),
  );
  const spoken = el("p", { class: "unseen", role: "status" }, sight.log.at(-1));
  return [el("div", { class: "columns" }, first, second, spoken)];
}

/**
 * @param {Stage} stage
 * @param {Played} played
 * @param {Sight} sight
 */
function resultCard({ game, place }, { seat, round }, { payoffs, log, ending, picture }) {
  // The dice on the table say what each player had.
  const since = log.findLastIndex((line) => line.includes("The count is"));
  const told = since < 0 ? [] : log.slice(since).map((line) => line.replace(/.*(?=The count)/, ""));
  const words = [...told, ending].filter(Boolean).join(" ");
  const story = words && el("p", { class: "scene" }, withDice(piecesOf(picture), words));
  if (!payoffs) {
    const after =
      words
        .match(/\d+(:\d+)+/)?.[0]
        .split(":")
        .map(Number) ?? [];
    const isDice = picture?.kind === "dice";
    const loss = isDice ? `: ${lossesIn(game.names, seat, picture, after)}` : "";
    const next = () => visit({ round: String(round + 1) });
    const ways =
      isDice && !picture.mugs && after[seat] === 0
        ? [
            button({ class: "key primary" }, () => visit(freshGame()), "You are out: new match"),
            button({ class: "key next" }, next, "Watch the next round"),
          ]
        : [button({ class: "key primary next" }, next, "Next round")];
    return card(`Round ${round + 1} is over${loss}`, story, el("div", { class: "keys" }, ways));
  }
  const [games, total] = [Number(place.games ?? 0) + 1, Number(place.total ?? 0) + payoffs[seat]];
  const again = () => visit({ ...freshGame(), games: String(games), total: String(total) });
  const all = payoffs
    .map((value, player) => `${game.names[player]} gets ${winnings(value)}`)
    .join(", ");
  const tally = games > 1 ? ` You have ${winnings(total)} after ${counted(games, "game")}.` : "";
  const [own, best, worst] = [payoffs[seat], Math.max(...payoffs), Math.min(...payoffs)];
  let verdict = "The game is over";
  if (best > worst && own === best) verdict = "You win";
  else if (best > worst && own === worst) verdict = "You lose";
  return card(
    `${verdict}: you get ${winnings(own)}`,
    story,
    el("p", { class: "scene payoffs" }, `${all}.${tally}`),
    button({ class: "key primary" }, again, "Play again"),
  );
}

/**
 * @param {Played} played
 * @param {Sight} sight
 */
function reviewCard(played, { picture }) {
  const box = el("div");
  const drawn = ask("review", played).then((review) => {
    return reviewList(review, piecesOf(picture));
  });
  fillLater(box, "Weighing the moves…", drawn);
  return card("Your decisions", box);
}

/**
 * @param {Stage} stage
 * @param {Played} played
 * @param {boolean} hasDeals
 */
function settingsCard({ game, place }, { seat }, hasDeals) {
  /** @type {[number, string][]} */
  const seats = game.playable.toSorted((a, b) => a - b).map((it) => [it, game.names[it]]);
  const sit = choice("You are", seats, seat, (chosen) =>
    visit({ ...freshGame(), seat: String(chosen) }),
  );
  const deals =
    hasDeals &&
    toggle("Offer me deals before every move", Boolean(place.deals), (isOn) =>
      visit({ deals: isOn ? "always" : "" }),
    );
  const restart = button({}, () => visit(freshGame()), "New game");
  return el("div", { class: "card keys" }, sit, restart, deals);
}

/**
 * Who has lost the round, from the score after it.
 * @param {string[]} names
 * @param {number} person
 * @param {DicePicture} picture
 * @param {number[]} after
 */
function lossesIn(names, person, { cups, mugs }, after) {
  const held = names.map((_, player) => cups.find((cup) => cup.player === player));
  const before = mugs ?? held.map((cup) => (cup ? cup.dice.length + cup.open.length : 0));
  return changeOf(names.with(person, `${names[person]} (you)`), before, after, !mugs);
}
