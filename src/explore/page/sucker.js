// So Long Sucker: the chips on the table along the main line, and after any other move.

/** @import { Move, Position, SuckerBody } from "./types.js" */
import { chipBoard, playerList, sideList } from "./chips.js";
import { command } from "./command.js";
import { button, card, el, moveButton, navigation, percent, remark, tableHead } from "./dom.js";
import { statistic } from "./summary.js";

/**
 * @param {SuckerBody} body
 * @param {number[] | null} chances
 */
export function suckerSummary(body, chances) {
  const winners = playerList(body.players, body.winners, body.openWinners);
  const coalitions = sideList(body.players, body.coalitions, body.openCoalitions);
  const kingmakers = playerList(body.players, body.kingmakers, body.openKingmakers);
  const shares = chances?.map((chance, player) => `${body.players[player]} ${percent(chance, 1)}`);
  const how = "If all pick evenly among their best moves";
  const answers = [
    statistic("Possible winners", winners, "Each wins in some equilibrium"),
    statistic("Force a win", coalitions, "Whatever the others do"),
    statistic("Kingmakers", kingmakers, "They cannot win, but pick who does"),
    shares && statistic("Win chances", shares.join(", ") || "still open", how),
  ];
  return el("div", { class: "summary" }, el("dl", {}, answers));
}

/**
 * @param {SuckerBody} body
 * @param {Move} move
 */
function winnersAfter({ players }, [, proven, open]) {
  /** @param {number} bits */
  const listed = (bits) => [...players.keys()].filter((player) => bits & (1 << player));
  return playerList(players, listed(proven), listed(open));
}

/**
 * A place is a step of the main line, and then the number of each move made from there.
 * @param {SuckerBody} body
 */
export function suckerView(body) {
  const last = body.steps - 1;
  let shown = [0];
  /** @type {Position | null} It is null after a move whose position is left out. */
  let position = body.positions[0];
  const isOnLine = () => shown.length === 1 && shown[0] < last;
  /** @param {number} index */
  const take = (index) => {
    go(isOnLine() && position?.natural === index ? [shown[0] + 1] : [...shown, index]);
  };
  /** @param {number} by */
  const move = (by) => {
    const natural = position?.natural ?? null;
    if (by < 0) go(shown.length > 1 ? shown.slice(0, -1) : [Math.max(shown[0] - 1, 0)]);
    else if (natural !== null) take(natural);
  };
  const back = button({}, () => move(-1), "← Back");
  const forward = button({}, () => move(1), "Next →");
  const slider = el("input", { type: "range", min: 0, max: last, "aria-label": "Step" });
  // A whole drag is one entry in the browser's history.
  let isDragging = false;
  slider.addEventListener("input", () => {
    go([slider.valueAsNumber], isDragging);
    isDragging = true;
  });
  for (const type of ["change", "pointerdown"]) {
    slider.addEventListener(type, () => {
      isDragging = false;
    });
  }
  const status = el("span", { class: "reach", role: "status" });
  const stage = el("div", { class: "position" });

  const go = navigation(([asked, ...taken]) => {
    const step = asked <= last ? asked : 0;
    const line = body.positions.slice(0, step).map(({ natural }) => natural ?? 0);
    let made = step > 0 ? body.positions[step - 1].moves[line[step - 1]] : null;
    [shown, position] = [[step], body.positions[step]];
    for (const index of taken) {
      /** @type {Move | undefined} */
      const next = position?.moves[index];
      if (!next) break;
      [made, position] = [next, next[3] === null ? null : body.positions[next[3]]];
      shown.push(index);
    }
    slider.value = String(step);
    back.ariaDisabled = String(made === null);
    forward.ariaDisabled = String((position?.natural ?? null) === null);
    const aside = shown.length > 1 ? ", then off the main line" : "";
    status.textContent = `Step ${step} of ${last}${aside}`;
    const hadFocus = stage.contains(document.activeElement);
    const heading = made ? `${body.words[made[0]]}.` : "The starting position";
    const choices = position
      ? moveCard(body, position, take, isOnLine())
      : card(
          heading,
          el("p", {}, "Who can win: ", made && winnersAfter(body, made)),
          remark("The page ends here."),
        );
    if (position?.moves.some(([, , open]) => open !== 0) ?? true) {
      choices.append(...furtherSearch(body, [...line, ...shown.slice(1)]));
    }
    const board = position ? [card(heading, chipBoard(body.players, position))] : [];
    stage.replaceChildren(...board, choices);
    if (hadFocus) choices.querySelector("h2")?.focus({ preventScroll: true });
  });
  addEventListener("keydown", (event) => {
    if (event.target === slider || event.altKey || event.metaKey) return;
    if (event.key === "ArrowLeft") move(-1);
    if (event.key === "ArrowRight") move(1);
  });

  const controls = [back, forward, slider, status];
  const hasOpen = body.positions.some(({ moves }) => moves.some(([, , open]) => open !== 0));
  const proof =
    body.complete && !hasOpen
      ? "Everything shown is proven by exhaustive search."
      : "The search ran out of time. What is not marked as still open is proven.";
  return [
    el("nav", { class: "trail", "aria-label": "The main line" }, controls),
    stage,
    remark(`${proof} Open any move, or step along with the arrow keys.`),
  ];
}

/**
 * The command for the live page after these moves.
 * @param {SuckerBody} body
 * @param {number[]} path
 */
function furtherSearch({ start, deals }, path) {
  const game = ["so-long-sucker", "--position", start, "--deals", deals];
  return [
    remark("This command opens the position, and searches on after any move:"),
    command(["serve", ...game, "--at", `view=explore&path=${path.join(".")}`]),
  ];
}

/**
 * @param {SuckerBody} body
 * @param {Position} position
 * @param {(move: number) => void} take
 * @param {boolean} isOnLine
 */
function moveCard(body, { actor, living, moves, natural }, take, isOnLine) {
  if (actor === null) {
    return card(`${body.players[living[0]]} wins`, remark("The last player left is the winner."));
  }
  const rows = [...moves.entries()]
    .sort(([a], [b]) => Number(b === natural) - Number(a === natural))
    .map(([index, move]) => {
      const isPlayed = isOnLine && index === natural;
      const mark = isPlayed && el("small", {}, "main line");
      const words = el("span", {}, body.words[move[0]]);
      const open = moveButton({ class: "move" }, () => take(index), words, mark);
      const cells = [el("th", { scope: "row" }, open), el("td", {}, winnersAfter(body, move))];
      return el("tr", { class: isPlayed && "played" }, cells);
    });
  const head = tableHead(["Move", "Who can then win"]);
  const table = el("table", { class: "moves" }, head, el("tbody", {}, rows));
  return card(`${body.players[actor]} decides`, el("div", { class: "wide" }, table));
}
