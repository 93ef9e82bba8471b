// The choice of a game and a table. Its forms come from the command's own flags.

/** @import { Flag, Offer, Place } from "./types.js" */
import { chip } from "../chips.js";
import { button, card, die, el } from "../dom.js";
import { amend, link, refresh } from "./address.js";
import { stepper, toggle } from "./pads.js";
import { playingCard } from "./pieces.js";
import { ask, faultNotice } from "./server.js";

/**
 * The usual tables. The flags named here stand first in the form.
 * @type {[title: string, about: string, words: string, icon: () => Node[]][]}
 */
const TABLES = [
  [
    "Perudo",
    "A match with wild ones and palifico",
    "liars-dice --dice 5,5,5,5 --rules perudo",
    () => [die(1, true), die(5, true), die(5, true)],
  ],
  [
    "Liar's Dice",
    "One round, with any house rules",
    "liars-dice --dice 5,5",
    () => [die(3, true), die(6, true)],
  ],
  [
    "Seven fields",
    "Pick in secret, then bid for a step",
    "seven-fields --budgets 2,1,1",
    () => ["5", "6", "7"].map(playingCard),
  ],
  [
    "So Long Sucker",
    "Alliances, and their betrayal",
    "so-long-sucker --players 4 --chips 7",
    () => [0, 1, 2, 3].map(chip),
  ],
  [
    "Hold'em",
    "A river or turn endgame",
    "holdem --board Ks9h5d2c7s",
    () => ["As", "Kh"].map(playingCard),
  ],
];

/** The flags that take a number for each player. */
const PER_PLAYER = ["dice", "budgets"];

/** @param {string} words */
function flagsIn(words) {
  const pairs = words
    .split(" --")
    .slice(1)
    .map((flag) => flag.split(/ (.*)/));
  return new Map(pairs.map(([name, value = ""]) => [name, value]));
}

/**
 * @param {Offer[]} offers
 * @param {Place} place
 */
export function chooserCards(offers, place) {
  /** @param {string} words */
  const offerOf = (words) => offers.find(({ name }) => name === words.split(" ")[0]);
  const offer = offerOf(place.table ?? "");
  if (offer && place.table) return [tableForm(offer, place.table)];
  /** @type {typeof TABLES} */
  const others = offers
    .filter(({ name }) => !TABLES.some(([, , words]) => offerOf(words)?.name === name))
    .map(({ name, about }) => [`${name[0].toUpperCase()}${name.slice(1)}`, about, name, () => []]);
  const tiles = [...TABLES.filter(([, , words]) => offerOf(words)), ...others].map(
    ([title, about, words, icon]) => {
      const parts = [
        el("span", { class: "icon", "aria-hidden": "true" }, icon()),
        el("b", {}, title),
        el("small", {}, about),
      ];
      return el("a", { class: "tile", href: link({ view: "choose", table: words }) }, parts);
    },
  );
  return [card("Choose a game", el("div", { class: "tiles" }, tiles))];
}

/**
 * @param {Offer} offer
 * @param {string} first the game and its flags
 */
function tableForm(offer, first) {
  const values = flagsIn(first);
  const words = () =>
    [offer.name, ...[...values].map(([name, value]) => `--${name} ${value}`.trim())].join(" ");
  /** @param {Flag} flag */
  const field = (flag) =>
    flagField(flag, values.get(flag.name), (value) => {
      if (value === undefined) values.delete(flag.name);
      else values.set(flag.name, value);
      amend({ table: words() });
    });
  const isMain = (/** @type {Flag} */ { name }) =>
    values.size === 0 || (values.has(name) && name !== "rules");
  const [main, rest] = [offer.flags.filter(isMain), offer.flags.filter((flag) => !isMain(flag))];
  const fault = el("div");
  /** @param {string} view */
  const open = (view) =>
    ask("status", { game: words() }).then(
      () => {
        history.pushState(null, "", link({ game: words(), view }));
        refresh();
      },
      (cause) => fault.replaceChildren(faultNotice(cause)),
    );
  const starts = [
    button({ class: "key primary" }, () => open("play"), "Play"),
    button({ class: "key" }, () => open("table"), "At a real table"),
    button({ class: "key" }, () => open("explore"), "Explore"),
  ];
  const more = el(
    "details",
    { class: "options" },
    el("summary", {}, "More options"),
    rest.map(field),
  );
  const title = values.get("rules") === "perudo" ? "Perudo" : offer.about;
  const form = card(
    title,
    main.map(field),
    el("div", { class: "keys" }, starts),
    fault,
    rest.length > 0 && more,
  );
  return el("div", { class: "column narrow" }, form);
}

/**
 * @param {Flag} flag
 * @param {string | undefined} value
 * @param {(value: string | undefined) => void} changed
 */
function flagField({ name, help, example }, value, changed) {
  const title = `${name[0].toUpperCase()}${name.slice(1).replaceAll("-", " ")}`;
  let control;
  if (example === null)
    control = toggle(title, value !== undefined, (isOn) => changed(isOn ? "" : undefined));
  else if (value && PER_PLAYER.includes(name))
    control = perPlayer(title, value.split(",").map(Number), changed);
  else if (value && /^\d\d?$/.test(value))
    control = stepper(title, Number(value), 0, (count) => changed(String(count)));
  else {
    const input = el("input", { type: "text", value, placeholder: example, autocapitalize: "off" });
    input.addEventListener("input", () => changed(input.value.trim() || undefined));
    control = el("label", { class: "choice" }, title, input);
  }
  const about = value === undefined ? help : help.replace(/ \[default: .*\]$/, "");
  return el("div", { class: "flag" }, control, el("small", {}, about));
}

/**
 * @param {string} title
 * @param {number[]} first
 * @param {(value: string) => void} changed
 */
function perPlayer(title, first, changed) {
  let counts = first;
  const each = el("div", { class: "steppers" });
  const draw = () => {
    const steppers = counts.map((count, player) =>
      stepper(`${title} of player ${player}`, count, 0, (value) => {
        counts[player] = value;
        changed(counts.join(","));
      }),
    );
    each.replaceChildren(...steppers);
  };
  const players = stepper("Players", counts.length, 2, (length) => {
    counts = Array.from({ length }, (_, player) => counts[player] ?? counts.at(-1));
    changed(counts.join(","));
    draw();
  });
  draw();
  return el("div", {}, el("div", { class: "steppers" }, players), each);
}
