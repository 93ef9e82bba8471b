// Every line of the public play, with its chart, and the advice for any one hand.

/** @import { Reading } from "../types.js" */
/** @import { LinePoint, Stage } from "./types.js" */
import { actionTable, originNote, trail } from "../actions.js";
import { beliefCard } from "../beliefs.js";
import { rangeChart } from "../chart.js";
import { card, el, notice, remark } from "../dom.js";
import { pickCard } from "../fields.js";
import { handInput } from "../hand.js";
import { amend, visit } from "./address.js";
import { hintTable } from "./hint.js";
import { actionsAt, askPoint, closingCard, scoreEditor } from "./line.js";
import { actionPad } from "./pads.js";
import { NO_PIECES } from "./pieces.js";
import { faultNotice } from "./server.js";

/** @param {Stage} stage */
export async function exploreView(stage) {
  const [point, actions] = [await askPoint(stage.place, [], true), actionsAt(stage.place)];
  const { keys: pieces = NO_PIECES, first = [] } = point;
  /** @param {string} label */
  const take = (label) => visit({ line: [...actions, label].join(";") });
  const steps = point.steps.map(({ label, name }) => ({ label, mover: name ?? "" }));
  /** @param {number} step */
  const back = (step) => visit({ line: actions.slice(0, step).join(";"), result: "" });
  const pad = actionPad(pieces, point.legal, (action) => take(point.legal[action]));

  let shown;
  if (point.isOver) shown = closingCard(stage, point, {}, true);
  else if (point.mover === null) shown = card("The next card", pad);
  else shown = turnCards(stage, point, point.mover, take, pad);
  (shown.querySelector(".acting") ?? shown).classList.add("turn");
  const score = scoreEditor(stage, point, { result: "" });
  stage.show(
    score && el("div", { class: "card" }, score),
    trail([{ label: "Start", mover: "" }, ...steps], back),
    shown,
    pieces.sides && actions.length === 0 && pickCard(pieces, pieces.sides, first),
  );
}

/**
 * @param {Stage} stage
 * @param {LinePoint} point
 * @param {number} mover
 * @param {(label: string) => void} take
 * @param {HTMLElement} pad
 */
function turnCards({ game, place, isCurrent }, point, mover, take, pad) {
  const { keys: pieces = NO_PIECES, first = [], players, node, chart, members } = point;
  // Cards belong to one player, but dice may be anyone's.
  const key = pieces.kind === "dice" ? "hand" : `hand${mover}`;
  const held = { text: place[key] ?? "" };
  const example = point.examples?.[players.indexOf(mover)] ?? "yours";
  const advice = el("div", { "aria-live": "polite" });

  let [wanted, isAsking] = [/** @type {string | null} */ (null), false];
  /** Hands that are passed while an answer is on its way are skipped. */
  const fetchAdvice = async () => {
    if (isAsking || wanted === null) return;
    const hand = wanted;
    isAsking = true;
    const shown = await askPoint(
      place,
      game.names.map(() => hand),
      false,
    ).then(({ hint, misfit }) => {
      if (!hint) return faultNotice(misfit);
      return hintTable(hint, pieces, game.names, (action) => take(hint.actions[action].label));
    }, faultNotice);
    isAsking = false;
    if (wanted !== hand) return void (isCurrent() && fetchAdvice());
    advice.replaceChildren(el("h3", {}, `Holding ${hand}`), shown);
    advice.ariaBusy = null;
  };
  /** @param {Omit<Reading, "cell">} reading */
  const picked = ({ hand, fault }) => {
    if (isCurrent() && held.text !== (place[key] ?? "")) amend({ [key]: held.text });
    place[key] = held.text;
    wanted = held.text.trim() === "" ? null : hand;
    advice.ariaBusy = wanted === null ? null : "true";
    if (wanted !== null) return void fetchAdvice();
    advice.replaceChildren(
      fault
        ? notice(fault)
        : remark("Type a hand, or pick one in the chart, for its own mix and values."),
    );
  };

  const heading = `${point.name} to act`;
  if (!node || !chart) {
    const typed = () => picked({ hand: held.text, fault: null });
    typed();
    return card(heading, handInput(held, example, typed), advice, pad);
  }
  const cells = chart.cells.map((cell, at) => ({ ...cell, hands: members?.[at] }));
  const elsewhere = "Its own mix stands where you typed it.";
  const { finder, parts, highlight } = rangeChart(pieces, node, cells, {
    held,
    example,
    elsewhere,
    picked,
  });
  const table = actionTable(
    pieces,
    node,
    (action) => take(node.actions[action].label),
    highlight,
    () => "shown",
  );
  const acting = card(
    heading,
    table,
    originNote(node, game.run?.isDuel ?? false),
    el("h3", { class: "any" }, "Any legal action"),
    pad,
  );
  acting.classList.add("acting");
  const left = el("div", { class: "column" }, card("One hand", finder, advice), acting);
  const beliefs = beliefCard({ ...pieces, players, first }, node);
  const right = el("div", { class: "column" }, card(`All hands of ${point.name}`, parts), beliefs);
  return el("div", { class: "columns charted" }, left, right);
}
