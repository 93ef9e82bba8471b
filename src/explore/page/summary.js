// The top of the page: the value, its bound, and how the solver got there.

/** @import { Check, Run } from "./types.js" */
import { counted, el, interval, notice, payoff, percent, scaleOf, svg } from "./dom.js";

const EXACT = "payoff units, by exact best responses";

/**
 * @param {string} name
 * @param {Node | string} figure
 * @param {string} detail
 */
export function statistic(name, figure, detail) {
  const parts = [el("dt", {}, name), el("dd", { class: "figure" }, figure), el("dd", {}, detail)];
  return el("div", { class: "statistic" }, parts);
}

/**
 * @param {Run} run
 * @param {boolean} areChances whether each value is a chance of winning
 * @param {number[]} payoffs any others of the game, which show their scale
 */
export function runSummary({ summary, history, caution, first }, areChances, payoffs = []) {
  const { values, bounds, estimate, nash_conv: nashConv, exact_values: fractions } = summary;
  const scale = scaleOf([
    ...values,
    history[0]?.nash_conv ?? 0,
    scaleOf(payoffs) * Number(payoffs.length > 0),
  ]);
  const figures = values.map((value) => (areChances ? percent(value, 2) : payoff(value, scale, 4)));
  const exact = fractions?.map((fraction) => fraction.replace("-", "−"));
  const played = (exact ?? figures).join(", ");
  const [one, all] = areChances
    ? [`${first}'s chance of winning`, "Chances of winning"]
    : [`Value to ${first}`, "Values"];
  const range = bounds && interval(bounds, areChances, scale);
  let value = statistic(estimate ? `${all}, estimated` : all, played, `In order, from ${first}`);
  if (range && exact) value = statistic(`${one}, exactly`, exact[0], `That is ${figures[0]}`);
  else if (range) value = statistic(`${one}, proven`, range, `As played: ${played}`);
  const distance =
    nashConv === null
      ? sampledDistance(estimate)
      : statistic("NashConv", magnitude(nashConv), EXACT);
  const ending = summary.converged ? "target reached" : "stopped before the target";
  const iterations = counted(summary.iterations, "iteration");
  const method = statistic(
    "Method",
    `${summary.algorithm} in ${summary.seconds.toFixed(2)} s`,
    `${iterations}, ${ending}`,
  );
  const warning = caution && notice(el("strong", { class: "caution" }, caution));
  const statistics = el("dl", {}, value, distance, method);
  return el("div", { class: "summary" }, warning, statistics, plot(history));
}

/**
 * Sampling shows only that a gain is possible, so it gives a lower end and no upper one.
 * @param {Run["summary"]["estimate"]} estimate
 */
function sampledDistance(estimate) {
  const least = estimate?.at_least;
  if (!estimate || !least) {
    return statistic("NashConv", "unknown", "No exact best response was affordable.");
  }
  const detail = `payoff units, by sampling, with ${percent(estimate.confidence)} confidence.`;
  const advice = "The true figure may be far higher.";
  return statistic("NashConv", `at least ${magnitude(least)}`, `${detail} ${advice}`);
}

/** @param {number | null} value */
export function magnitude(value) {
  if (!value) return value === 0 ? "0" : "unknown";
  return value < 0.001 ? value.toExponential(2) : value.toPrecision(3);
}

/**
 * NashConv by iterations, both on log scales.
 * @param {Check[]} history
 */
export function plot(history) {
  const checks = history.filter((check) => check.nash_conv > 0 && check.iterations > 0);
  const source = history.some((check) => !check.confirmed)
    ? ". Before the last point these are the solver's own figures."
    : "";
  if (checks.length < 2) return null;
  const [left, right, top, bottom] = [42, 304, 8, 78];
  const x = logScale(
    checks.map((check) => check.iterations),
    left,
    right,
  );
  const y = logScale(
    checks.map((check) => check.nash_conv),
    bottom,
    top,
  );
  /** @param {number} power */
  const name = (power) => (Math.abs(power) < 4 ? String(Number(`1e${power}`)) : `1e${power}`);
  const rules = y.powers.flatMap((power) => {
    const at = y.place(10 ** power);
    const label = svg("text", { x: left - 6, y: at + 3, "text-anchor": "end" }, name(power));
    return [svg("line", { x1: left, x2: right, y1: at, y2: at }), label];
  });
  const marks = x.powers.map((power) => {
    const at = { x: x.place(10 ** power), y: bottom + 14, "text-anchor": "middle" };
    return svg("text", at, name(power));
  });
  const points = checks.map((check) => [x.place(check.iterations), y.place(check.nash_conv)]);
  const [first, last] = [checks[0], checks[checks.length - 1]];
  const [cx, cy] = points[points.length - 1];
  const words = `NashConv falls from ${magnitude(first.nash_conv)} to ${magnitude(last.nash_conv)}`;
  const picture = svg(
    "svg",
    { viewBox: "0 0 320 96", role: "img", "aria-label": words },
    [...rules, ...marks],
    svg("polyline", { points: points.join(" ") }),
    svg("circle", { cx, cy, r: 3 }),
  );
  return el(
    "figure",
    { class: "plot" },
    el("figcaption", {}, `NashConv by iterations, as recorded${source}`),
    picture,
  );
}

/**
 * Maps whole decades around `values` to the stretch from `start` to `end`.
 * @param {number[]} values
 * @param {number} start
 * @param {number} end
 */
function logScale(values, start, end) {
  const low = Math.floor(Math.log10(Math.min(...values)));
  const high = Math.max(Math.ceil(Math.log10(Math.max(...values))), low + 1);
  const stride = Math.ceil((high - low) / 4);
  const count = Math.floor((high - low) / stride) + 1;
  return {
    powers: Array.from({ length: count }, (_, index) => low + index * stride),
    /** @param {number} value */
    place: (value) => start + ((Math.log10(value) - low) / (high - low)) * (end - start),
  };
}
