// Advice at a real table: the person enters their hand, and each action as it is made.

/** @import { LinePoint, Stage } from "./types.js" */
import { button, card, el, remark } from "../dom.js";
import { pickCard } from "../fields.js";
import { facesIn, handInput } from "../hand.js";
import { amend, here, visit } from "./address.js";
import { hintTable } from "./hint.js";
import { actionsAt, askPoint, closingCard, scoreEditor } from "./line.js";
import { actionPad, choice, handPad } from "./pads.js";
import { NO_PIECES, withDice } from "./pieces.js";
import { faultNotice } from "./server.js";

/** @param {Stage} stage */
export async function tableView(stage) {
  const { game, place } = stage;
  const person = Number(place.seat ?? 0);
  /** @param {string | undefined} hand */
  const askFor = (hand = "") => {
    return askPoint(
      place,
      game.names.map((_, player) => (player === person ? hand : "")),
      false,
    );
  };
  const point = await askFor(place.hand);
  const [pieces, actions] = [point.keys ?? NO_PIECES, actionsAt(place)];
  /** @param {string} label */
  const take = (label) => visit({ line: [...actions, label].join(";") });

  const advice = el("div", { "aria-live": "polite" });
  /** @param {LinePoint} found */
  const advise = ({ hint, misfit }) => {
    if (point.mover !== person) return;
    let shown = remark("Enter your hand for the advice.");
    if (hint) shown = hintTable(hint, pieces, game.names, (at) => take(hint.actions[at].label), 3);
    else if (misfit && pieces.kind === "hands") shown = faultNotice(misfit);
    else if (misfit && isWhole(point, person)) shown = faultNotice(misfit);
    advice.replaceChildren(shown);
  };
  advise(point);
  /** @param {string} hand */
  const hold = async (hand) => {
    amend({ hand });
    advice.replaceChildren();
    if (point.mover !== person) return;
    const found = await askFor(hand).catch((cause) => ({
      ...point,
      hint: undefined,
      misfit: cause.message,
    }));
    if ((here().hand ?? "") === hand) advise(found);
  };

  const undo = () => {
    if (place.result) visit({ result: "" });
    else if (actions.length > 0) visit({ line: actions.slice(0, -1).join(";") });
    else if (place.before) visit(JSON.parse(place.before));
  };
  const canUndo = actions.length > 0 || place.before;
  const back = button({ "data-key": "undo", "aria-disabled": String(!canUndo) }, undo, "Undo");
  const said = point.steps.map(({ label, player, name }) => {
    const who = player === person && !pieces.sides ? "You" : (name ?? "Dealt");
    return el("li", {}, el("small", {}, who), withDice(pieces, label));
  });
  const story = el(
    "div",
    { class: "story" },
    el("ol", { "aria-label": "The play so far" }, said),
    back,
  );

  // Undo can take back the end of a round, so the next one remembers it.
  const before = JSON.stringify({
    score: place.score ?? "",
    line: place.line,
    hand: here().hand ?? "",
    before: "",
  });
  const heading = point.mover === person ? "Your turn" : `What did ${point.name} do?`;
  const turn = point.isOver
    ? closingCard(stage, point, { hand: "", before }, false)
    : card(
        point.name ? heading : "Which card came?",
        advice,
        actionPad(pieces, point.legal, (at) => take(point.legal[at])),
      );
  turn.classList.add("turn");

  const sit = choice("You are", [...game.names.entries()], person, (seat) =>
    visit({ seat: String(seat) }),
  );
  const own = el(
    "div",
    { class: "own-hand" },
    sit,
    handEntry(point, person, place.hand ?? "", hold),
  );
  const setting = el(
    "section",
    { class: "card" },
    scoreEditor(stage, point, { hand: "", before: "", result: "" }),
    own,
  );
  const side = pieces.sides?.[person];
  const pick =
    side &&
    point.first &&
    !isWhole(point, person) &&
    pickCard(pieces, [side], [point.first[person]]);
  stage.show(el("div", { class: "column narrow" }, setting, pick, canUndo && story, turn));
}

/**
 * Whether the address holds as many dice or cards as the person has.
 * @param {LinePoint} point
 * @param {number} person
 */
function isWhole({ keys = NO_PIECES, examples, players }, person) {
  const example = examples?.[players.indexOf(person)] ?? "";
  return facesIn(keys, here().hand ?? "").length === facesIn(keys, example).length;
}

/**
 * @param {LinePoint} point
 * @param {number} person
 * @param {string} text
 * @param {(hand: string) => void} hold
 */
function handEntry({ keys = NO_PIECES, examples, players }, person, text, hold) {
  if (!players.includes(person)) return remark("You are out of this match.");
  const example = examples?.[players.indexOf(person)] ?? "yours";
  if (keys.kind === "hands") {
    const held = { text };
    return handInput(held, example, () => hold(held.text));
  }
  const [faces, size] = [facesIn(keys, text), facesIn(keys, example).length];
  // After a reroll the hand is a new one.
  const kept = faces.length <= size ? faces.filter((face) => keys.faces.includes(face)) : [];
  return handPad(keys, kept, size, (changed) => hold(changed.join(",")));
}
