// Every history of a game without public play, with nothing hidden.

/** @import { Stage, TreeNode } from "./types.js" */
import { trail } from "../actions.js";
import { card, el, remark } from "../dom.js";
import { numbersIn, visit } from "./address.js";
import { hintTable } from "./hint.js";
import { actionPad } from "./pads.js";
import { drawTable, piecesOf } from "./pictures.js";
import { winnings } from "./pieces.js";
import { pointingBoard } from "./pointing.js";
import { ask, fillLater, pause } from "./server.js";

/** The steps that the trail shows, beside the start. */
const TRAIL_STEPS = 12;
/** Who steps on within so many milliseconds starts no search. */
const SEARCH_DELAY = 300;

/** @param {Stage} stage */
export async function treeView(stage) {
  const [{ names }, path] = [stage.game, numbersIn(stage.place.path)];
  const node = await ask("node", { path });
  const { picture, mover, actions, payoffs } = node;
  /** @param {number} action */
  const take = (action) => visit({ path: [...path, action].join(".") });
  const skipped = Math.max(path.length - TRAIL_STEPS, 0);
  const steps = node.steps.slice(skipped).map(({ label, player }) => {
    return { label, mover: player === null ? "Chance" : names[player] };
  });
  /** @param {number} step */
  const back = (step) => visit({ path: path.slice(0, step && step + skipped).join(".") });

  const isPointed = picture?.kind === "chips" && mover !== null;
  const table = picture && !isPointed && drawTable(picture, { names, person: null, mover });
  const pad = isPointed
    ? pointingBoard(names, picture, actions, take)
    : actionPad(piecesOf(picture), actions, take);
  let turn = card("Chance decides", remark("Pick what happens."), pad);
  if (payoffs) {
    const all = payoffs.map((value, player) => `${names[player]} gets ${winnings(value)}`);
    turn = card("The game is over", el("p", { class: "scene payoffs" }, `${all.join(", ")}.`));
  } else if (mover !== null) {
    const known =
      !picture && el("p", { class: "scene" }, el("small", {}, "They know: "), node.scene);
    turn = card(`${names[mover]} to act`, known, pad);
  }
  turn.classList.add("turn");
  const advice = mover !== null && adviceCard(stage, node, path, take);
  const columns = [
    el("div", { class: "column" }, table, turn),
    el("div", { class: "column" }, advice),
  ];
  stage.show(
    trail([{ label: "Start", mover: "" }, ...steps], back),
    el("div", { class: "columns" }, columns),
  );
}

/**
 * @param {Stage} stage
 * @param {TreeNode} node
 * @param {number[]} path
 * @param {(action: number) => void} take
 */
function adviceCard({ game, isCurrent }, { picture }, path, take) {
  const box = el("div", { "aria-live": "polite" });
  const draw = async () => {
    await pause(game.guide === "search" ? SEARCH_DELAY : 0);
    if (!isCurrent()) return el("div");
    return hintTable(await ask("weigh", { path }), piecesOf(picture), game.names, take, 12);
  };
  fillLater(box, "Thinking…", draw());
  return card("The advice", box);
}
