// Clicking through the public play of a game with hidden hands.

/** @import { BiddingBody, Context, Ending, Holder, Point, Reading } from "./types.js" */
import { actionTable, originNote, trail } from "./actions.js";
import { beliefCard } from "./beliefs.js";
import { rangeChart } from "./chart.js";
import { command, fileWord, savingHint } from "./command.js";
import { card, counted, el, moveButton, notice, percent, rarity, remark } from "./dom.js";
import { endingCard, pickCard } from "./fields.js";
import { facesIn, handInput, misfit } from "./hand.js";

/**
 * @typedef {object} Step
 * @property {number[]} place
 * @property {string} label
 * @property {string} mover
 * @property {[string, number] | null} next a hand that the next mover may hold, and that seat
 * @property {Ending[]} endings
 * @property {number} frequency 0 for an action that the strategy does not take
 */

/**
 * The picked hands. They stay picked from move to move, and from score to score.
 * @type {Holder[]}
 */
const holders = [];

/**
 * A side's cards are its own, but dice may be anyone's.
 * @param {BiddingBody} body
 * @param {number} seat
 */
function holderOf(body, seat) {
  const key = body.sides ? seat : 0;
  holders[key] ??= { text: "" };
  return holders[key];
}

/**
 * The actions at a point: those that the strategy takes, and then all the other legal ones.
 * @param {BiddingBody} body
 * @param {number} index
 * @returns {Step[]}
 */
function stepsFrom(body, index) {
  const { mover, actions, legal } = body.nodes[index];
  const all = body.legal[legal].flatMap(({ labels, next, endings = [] }) => {
    return labels.map((label) => ({ label, mover, next, endings, frequency: 0 }));
  });
  const taken = actions.map(({ label, frequency, endings = [] }) => {
    const next = all.find((step) => step.label === label)?.next ?? null;
    return { label, mover, next, endings, frequency };
  });
  const others = all.filter(({ label }) => !actions.some((action) => action.label === label));
  return [...taken, ...others].map((step, action) => {
    const node = actions[action]?.next ?? null;
    return { ...step, place: node === null ? [index, action] : [node] };
  });
}

/**
 * A place is the number of a point, and then that of an action if no point follows it on the page.
 * @param {BiddingBody} body
 * @param {Context} context
 * @param {(place: number[]) => void} go
 */
export function biddingView(body, context, go) {
  const [stage, whole] = [el("div"), context.score ? "such rounds" : "games"];
  /** @type {Map<number | null, [number, number]>} */
  const origins = new Map();
  body.nodes.forEach(({ actions }, index) => {
    for (const [action, { next }] of actions.entries()) origins.set(next, [index, action]);
  });
  /** @type {Step} */
  const start = {
    place: [0],
    label: "Start",
    mover: "",
    next: [body.hand, 0],
    endings: [],
    frequency: 1,
  };

  /**
   * The steps from the start to an action at a point; without one, the start alone.
   * @param {[number, number] | undefined} origin
   * @returns {Step[]}
   */
  const stepsTo = (origin) => {
    if (!origin) return [start];
    return [...stepsTo(origins.get(origin[0])), stepsFrom(body, origin[0])[origin[1]]];
  };

  /** @param {number[]} place */
  const show = ([asked, action]) => {
    const index = body.nodes[asked] ? asked : 0;
    const point = body.nodes.at(index);
    const last = point && stepsFrom(body, index)[action];
    const beyond = last?.place.length === 2 ? last : null;
    const steps = stepsTo(beyond ? [index, action] : origins.get(index));
    const hadFocus = stage.contains(document.activeElement);
    const reach = (point?.reach ?? 1) * (beyond?.frequency ?? 1);
    let shown;
    if (beyond && !beyond.next) shown = overCard(body, beyond);
    else if (point && !beyond) shown = pointCards(body, index, context, steps, go);
    else shown = leftOutCard(body, context, steps);
    const back = trail(steps, (step) => go(steps[step].place), reach > 0 && rarity(reach, whole));
    stage.replaceChildren(back, shown);
    if (hadFocus) shown.querySelector("h2")?.focus({ preventScroll: true });
    if (stage.getBoundingClientRect().top < 0) stage.scrollIntoView();
  };

  const coverage = remark(
    `This page holds ${counted(body.nodes.length, "point")} of play, the likeliest, and follows ` +
      `${percent(Math.floor(body.coverage * 1000 + 1e-6) / 1000, 1)} of ${whole} to their end.`,
  );
  const picks = body.sides && pickCard(body, body.sides, body.first);
  return { parts: [picks, stage, coverage], show };
}

/**
 * @param {BiddingBody} body
 * @param {Step} step
 */
function overCard(body, { endings, frequency }) {
  if (endings.length > 0) return endingCard(body, endings, frequency > 0);
  return card("The play is over", remark("The hands are shown, and nobody has a decision left."));
}

/**
 * The commands that ask about the last of `steps`: for a hand, and for the whole chart.
 * @param {BiddingBody} body
 * @param {Context} context
 * @param {Step[]} steps
 * @param {Omit<Reading, "cell">} reading
 */
function question(body, { file, score }, steps, { hand, fault }) {
  // The command knows only the built-in games.
  if (body.kind === "hands") return [el("code", {}, "Advisor::ask")];
  if (fault) return [notice(fault)];
  if (hand === null) return [remark("Type a hand, and its command will stand here.")];
  const words = ["advise", fileWord(file), "--hand", hand];
  if (steps.length > 1) words.push("--bids", labelsOf(steps).join(","));
  if (score) words.push("--score", score);
  return [command(words)];
}

/** @param {Step[]} steps */
function labelsOf(steps) {
  return steps.slice(1).map(({ label }) => label);
}

/**
 * @param {BiddingBody} body
 * @param {Context} context
 * @param {Step[]} steps
 */
function leftOutCard(body, context, steps) {
  const [example, seat] = steps.at(-1)?.next ?? [body.hand, 0];
  const [held, box] = [holderOf(body, seat), el("div", { "aria-live": "polite" })];
  const who = body.sides?.[seat].name ?? `Player ${body.players[seat]}`;
  const renew = () => {
    const text = held.text.trim() || example;
    const reading = {
      hand: facesIn(body, text).join(","),
      fault: misfit(body, text, example, who),
    };
    box.replaceChildren(...question(body, context, steps, reading));
  };
  renew();
  const why = remark(
    `The page does not hold it. This command answers for the hand of ${who} that you type.`,
    savingHint(context.file),
  );
  const place = new URLSearchParams({ view: "explore", line: labelsOf(steps).join(";") });
  if (context.score) place.set("score", context.score);
  const live = body.kind !== "hands" && [
    remark("This one opens the chart here, and after any further action:"),
    command(["serve", fileWord(context.file), "--at", String(place)]),
  ];
  return card("This line is left out", handInput(held, example, renew), why, box, live);
}

/**
 * @param {BiddingBody} body
 * @param {number} index
 * @param {Context} context
 * @param {Step[]} steps
 * @param {(place: number[]) => void} go
 */
function pointCards(body, index, context, steps, go) {
  const [point, ways, box] = [body.nodes[index], stepsFrom(body, index), el("div")];
  const { finder, parts, highlight } = rangeChart(body, point, body.charts[point.chart].cells, {
    held: holderOf(body, point.seat),
    example: steps.at(-1)?.next?.[0] ?? body.hand,
    elsewhere: "The command below gives its own mix.",
    picked: (reading) => box.replaceChildren(...question(body, context, steps, reading)),
  });
  /** @param {Point["actions"][number]} action */
  const follows = ({ ends, endings, next }) => {
    if (ends) return endings ? "shown" : "nothing";
    return next === null ? "left out" : "shown";
  };
  const table = actionTable(body, point, (action) => go(ways[action].place), highlight, follows);
  const others = ways.slice(point.actions.length).map(({ label, place }) => {
    return moveButton({}, () => go(place), label);
  });
  const summary = el("summary", {}, `${counted(others.length, "other action")}, hardly ever taken`);
  const rest =
    others.length > 0 && el("details", { class: "others" }, summary, el("div", {}, others));
  const verb = point.actions.some(({ kind }) => kind === "step") ? "stay or step" : "act";
  const note = originNote(point, context.isDuel);
  const holder = body.sides ? `${body.sides[point.seat].name}'s cards` : `${point.mover}'s hands`;
  const ask = remark("The exact mix, and the value of each action:", savingHint(context.file));
  return el(
    "div",
    { class: "point" },
    card(`${point.mover} to ${verb}`, table, rest, note),
    card(holder, finder, parts, ask, box),
    beliefCard(body, point),
  );
}
