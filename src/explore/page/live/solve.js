// A solve to watch, stop and save.

/** @import { Check } from "../types.js" */
/** @import { Game, Stage, Status } from "./types.js" */
import { button, card, counted, el, interval, remark, scaleOf, svg } from "../dom.js";
import { magnitude, plot, runSummary, statistic } from "../summary.js";
import { amend, refresh } from "./address.js";
import { choice } from "./pads.js";
import { ask, faultNotice, pause, post } from "./server.js";

/** The time between two looks at a running solve, in milliseconds. */
const LOOK_INTERVAL = 250;
/** @type {[number, string][]} */
const LENGTHS = [
  [15, "15 seconds"],
  [60, "a minute"],
  [600, "ten minutes"],
  [3600, "an hour"],
];

/** @param {Stage} stage */
export async function solveView(stage) {
  let { status } = stage;
  // Without a strategy or a table player there is nothing else to do.
  if (stage.game.guide === null && !status.isSolving && !status.fault) {
    status = await ask("solve", { seconds: LENGTHS[0][0] });
  }
  if (!status.isSolving) return stage.show(...restingCards(stage, status));
  const [figures, fault] = [el("div"), el("div")];
  const stop = () => {
    halt.textContent = "Stopping…";
    ask("stop").catch((cause) => fault.replaceChildren(faultNotice(cause)));
  };
  const halt = button({ class: "key primary", "data-key": "solve" }, stop, "Stop");
  const why = remark(
    stage.game.guide === null && "This game needs a strategy before it can be played. ",
    "Stopping keeps the best one so far. The solve goes on if you leave this page.",
  );
  stage.show(card("Solving…", figures, halt, why, fault));
  while (status.isSolving && stage.isCurrent()) {
    figures.replaceChildren(progress(stage.game, status.checks));
    await pause(LOOK_INTERVAL);
    if (stage.isCurrent()) status = await ask("status");
  }
  if (stage.isCurrent()) refresh();
}

/**
 * @param {Game} game
 * @param {Check[]} checks
 */
function progress({ names }, checks) {
  const last = checks.at(-1);
  if (!last) return el("p", { class: "scene" }, "Setting up.");
  const source = last.confirmed
    ? "by exact best responses"
    : "the solver's own figure, which proves nothing";
  const scale = scaleOf([checks[0].nash_conv, ...(last.bounds ?? [])]);
  const list = el(
    "dl",
    {},
    last.bounds && statistic(`Value to ${names[0]}`, interval(last.bounds, false, scale), source),
    statistic("NashConv", magnitude(last.nash_conv), `payoff units, ${source}`),
    statistic("Time", `${last.seconds.toFixed(1)} s`, counted(last.iterations, "iteration")),
  );
  return el("div", { class: "summary bare" }, list, boundsPlot(checks), plot(checks));
}

/**
 * The two bounds on the value, check by check.
 * @param {Check[]} checks
 */
function boundsPlot(checks) {
  const bounds = checks.flatMap((check) => (check.bounds ? [check.bounds] : []));
  if (bounds.length < 2) return null;
  const [low, high] = [Math.min(...bounds.flat()), Math.max(...bounds.flat())];
  /** @param {number} end */
  const edge = (end) =>
    bounds.map((pair, at) => {
      return [
        4 + (312 * at) / (bounds.length - 1),
        90 - (84 * (pair[end] - low)) / (high - low || 1),
      ];
    });
  const band = svg("polygon", { points: [...edge(1), ...edge(0).reverse()].join(" ") });
  const picture = svg(
    "svg",
    { viewBox: "0 0 320 96", role: "img", "aria-label": "The bounds close" },
    band,
  );
  return el(
    "figure",
    { class: "plot" },
    el("figcaption", {}, "The bounds on the value, check by check"),
    picture,
  );
}

/**
 * @param {Stage} stage
 * @param {Status} status
 */
function restingCards({ game, place }, status) {
  const { run } = game;
  let seconds = Number(place.seconds ?? LENGTHS[1][0]);
  const fault = el("div", {}, status.fault && faultNotice(status.fault));
  /** @param {unknown} cause */
  const fail = (cause) => fault.replaceChildren(faultNotice(cause));
  const reached = run?.summary.converged ? run.summary.nash_conv : null;
  const start = () =>
    ask("solve", { seconds, target: reached && reached / 10 }).then(refresh, fail);
  const length = choice("for at most", LENGTHS, seconds, (chosen) => {
    seconds = chosen;
    amend({ seconds: String(chosen) });
  });
  const controls = [
    reached !== 0 &&
      button({ class: "key primary", "data-key": "solve" }, start, run ? "Solve further" : "Solve"),
    reached !== 0 && length,
    run && button({ class: "key" }, () => download(game).catch(fail), "Save"),
  ];
  const uses =
    game.names.length > 2 && game.guide === "player"
      ? "Among three or more, the advice stays that of the table player: an equilibrium is no guide to good play there."
      : "Play, advice and charts use the result at once.";
  const kept =
    run && " It is kept until the server ends, so save it: every command reads that file.";
  const bounds = run && boundsPlot(run.history);
  const summary = run && runSummary(run, false);
  if (bounds) summary?.append(bounds);
  const heading = run ? "The strategy" : "Find an equilibrium, and its bound";
  return [
    summary,
    card(heading, el("div", { class: "keys" }, controls), remark(uses, kept), fault),
  ];
}

/** @param {Game} game */
async function download({ title }) {
  const href = URL.createObjectURL(await (await post("save")).blob());
  const words = title
    .toLowerCase()
    .replaceAll("'", "")
    .match(/[a-z\d]+/g) ?? ["game"];
  el("a", { href, download: `${words.slice(0, 5).join("-")}.parlour` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
