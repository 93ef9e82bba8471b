// So Long Sucker: the chips on the table along the main line, and after any other move.

/** @import { Move, Position, SuckerBody } from "./types.js" */
import { command } from "./command.js";
import { button, card, el, moveButton, navigation, remark, tableHead } from "./dom.js";
import { statistic } from "./summary.js";

const COLOURS = ["red", "blue", "yellow", "green"];

/**
 * A chip bears its colour's letter.
 * @param {number} colour
 */
function chip(colour) {
  const name = COLOURS[colour];
  return el("span", { class: `chip ${name}`, role: "img", "aria-label": name }, name[0]);
}

/**
 * @param {SuckerBody} body
 * @param {number[][]} proven
 * @param {number[][]} open
 */
function sideList(body, proven, open) {
  /** @param {number[]} side */
  const name = (side) => side.map((player) => body.players[player]).join("+");
  const tags = proven.map((side) => {
    const dots = side.map((player) => el("span", { class: `dot ${COLOURS[player]}` }));
    return el("span", { class: "side" }, dots, name(side));
  });
  const rest = open.length > 0 && el("small", {}, `still open: ${open.map(name).join(", ")}`);
  return el("span", { class: "sides" }, tags, rest, tags.length + open.length === 0 && "Nobody");
}

/**
 * @param {SuckerBody} body
 * @param {number[]} proven
 * @param {number[]} open
 */
function playerList(body, proven, open) {
  /** @param {number[]} players */
  const alone = (players) => players.map((player) => [player]);
  return sideList(body, alone(proven), alone(open));
}

/** @param {SuckerBody} body */
export function suckerSummary(body) {
  const winners = playerList(body, body.winners, body.openWinners);
  const coalitions = sideList(body, body.coalitions, body.openCoalitions);
  const kingmakers = playerList(body, body.kingmakers, body.openKingmakers);
  const answers = [
    statistic("Possible winners", winners, "Each wins in some equilibrium"),
    statistic("Force a win", coalitions, "Whatever the others do"),
    statistic("Kingmakers", kingmakers, "They cannot win, but pick who does"),
  ];
  return el("div", { class: "summary" }, el("dl", {}, answers));
}

/**
 * A place is a step of the main line, and then the number of each move made from there.
 * @param {SuckerBody} body
 */
export function suckerView(body) {
  const last = body.steps - 1;
  let [shown, position] = [[0], body.positions[0]];
  /** @param {number} index */
  const take = (index) => {
    const staysOnLine = shown.length === 1 && position.moves?.[index].played;
    go(staysOnLine ? [shown[0] + 1] : [...shown, index]);
  };
  /** The main line's move, or else one after which the player to decide can win. */
  const natural = () => {
    const { actor, moves } = position;
    const ranks = (moves ?? []).map(({ played, winners }) => {
      return 2 * Number(played) + Number(actor !== null && winners.includes(actor));
    });
    return ranks.indexOf(Math.max(...ranks));
  };
  /** @param {number} by */
  const move = (by) => {
    if (by < 0) go(shown.length > 1 ? shown.slice(0, -1) : [Math.max(shown[0] - 1, 0)]);
    else if (natural() >= 0) take(natural());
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
    const passed = body.positions.slice(0, step + 1);
    const made = passed
      .slice(0, -1)
      .flatMap(({ moves }) => moves?.find(({ played }) => played) ?? []);
    [shown, position] = [[step], passed[step]];
    for (const index of taken) {
      const next = position.moves?.[index];
      if (!next) break;
      position = body.positions[next.next];
      shown.push(index);
      passed.push(position);
      made.push(next);
    }
    slider.value = String(step);
    back.ariaDisabled = String(made.length === 0);
    forward.ariaDisabled = String(natural() < 0);
    const aside = shown.length > 1 ? ", then off the main line" : "";
    status.textContent = `Step ${step} of ${last}${aside}`;
    const hadFocus = stage.contains(document.activeElement);
    const choices = moveCard(body, position, take, made.at(-1));
    const isOpen = position.moves?.some(({ open }) => open.length > 0) ?? position.actor !== null;
    if (isOpen) choices.append(...furtherSearch(body, passed, made));
    stage.replaceChildren(board(body, position, made.at(-1)?.words), choices);
    if (hadFocus) choices.querySelector("h2")?.focus({ preventScroll: true });
  });
  addEventListener("keydown", (event) => {
    if (event.target === slider || event.altKey || event.metaKey) return;
    if (event.key === "ArrowLeft") move(-1);
    if (event.key === "ArrowRight") move(1);
  });

  const controls = [back, forward, slider, status];
  const hasOpen = body.positions.some(({ moves }) => moves?.some(({ open }) => open.length > 0));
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
 * The command for a page from the last position that can be typed.
 * @param {SuckerBody} body
 * @param {Position[]} passed
 * @param {Move[]} made
 */
function furtherSearch({ deals }, passed, made) {
  const from = Math.max(
    passed.findLastIndex(({ typed }) => typed !== null),
    0,
  );
  const since = made.slice(from).map(({ words }) => words);
  const then = since.length > 0 ? ` On its page, open: ${since.join(". ")}.` : "";
  const words = [
    "solve",
    "so-long-sucker",
    "--position",
    passed[from].typed ?? "",
    "--deals",
    deals,
  ];
  return [
    remark(`This command searches on.${then}`),
    command([...words, "--report", "further.html"]),
  ];
}

/**
 * @param {SuckerBody} body
 * @param {Position} position
 * @param {string | undefined} lastMove
 */
function board(body, { hands, piles, living, actor }, lastMove) {
  const seats = hands.map((counts, player) => {
    const isIn = living.includes(player);
    const chips = counts.flatMap((count, colour) => Array.from(Array(count), () => chip(colour)));
    const role = player === actor ? "to decide" : actor === null && "wins";
    const name = el("h3", {}, body.players[player], el("small", {}, isIn ? role : "out"));
    const state = isIn ? role && "active" : "out";
    const held = el("div", { class: "chips" }, isIn && (chips.length > 0 ? chips : "No chips"));
    return el("div", { class: `seat ${COLOURS[player]} ${state || ""}` }, name, held);
  });
  const stacks = piles.map((pile, index) => {
    const chips = el("div", { class: "chips" }, pile.map(chip));
    return el("div", { class: "pile" }, chips, `Pile ${index + 1}`);
  });
  const felt = el("div", { class: "felt" }, stacks.length > 0 ? stacks : el("p", {}, "No piles"));
  const heading = lastMove ? `${lastMove}.` : "The starting position";
  return card(heading, el("div", { class: "seats" }, seats), felt);
}

/**
 * @param {SuckerBody} body
 * @param {Position} position
 * @param {(move: number) => void} take
 * @param {Move | undefined} lastMove
 */
function moveCard(body, { moves, actor, living }, take, lastMove) {
  if (actor === null) {
    return card(`${body.players[living[0]]} wins`, remark("The last player left is the winner."));
  }
  if (moves === null) {
    const winners = playerList(body, lastMove?.winners ?? [], lastMove?.open ?? []);
    const rest = remark("The moves from here are left out of this page.");
    return card(`${body.players[actor]} decides`, el("p", {}, "Who can win: ", winners), rest);
  }
  const rows = moves
    .toSorted((a, b) => Number(b.played) - Number(a.played))
    .map((move) => {
      const mark = move.played && el("small", {}, "main line");
      const open = moveButton(
        { class: "move" },
        () => take(moves.indexOf(move)),
        el("span", {}, move.words),
        mark,
      );
      const words = el("th", { scope: "row" }, open);
      const winners = el("td", {}, playerList(body, move.winners, move.open));
      return el("tr", { class: move.played && "played" }, words, winners);
    });
  const head = tableHead(["Move", "Who can then win"]);
  const table = el("table", { class: "moves" }, head, el("tbody", {}, rows));
  return card(`${body.players[actor]} decides`, table);
}
