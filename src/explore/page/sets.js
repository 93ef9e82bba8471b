// Any game: each player's information sets as a tree that folds and can be searched.

/** @import { InformationSet, SetsBody } from "./types.js" */
import { command, fileWord, savingHint } from "./command.js";
import {
  button,
  card,
  counted,
  el,
  meter,
  percent,
  rarity,
  remark,
  signed,
  tableHead,
} from "./dom.js";

/** The information sets that are added to a list at a time. */
const BATCH = 100;

/**
 * @param {SetsBody} body
 * @param {string | null} file
 */
export function setsView(body, file) {
  const { sets, players } = body;
  /** @type {number[][]} */
  const children = sets.map(() => []);
  /** @type {number[][]} */
  const roots = players.map(() => []);
  sets.forEach(({ parent, player }, index) => {
    (parent ? children[parent[0]] : roots[player]).push(index);
  });

  /**
   * What lies inside is built when it is first unfolded.
   * @param {number} index
   * @param {boolean} isOpen
   */
  const item = (index, isOpen) => {
    const set = sets[index];
    const details = el("details", { class: "set", open: isOpen }, setHeading(set));
    const fill = () => {
      if (!details.open || details.childElementCount > 1) return;
      const branches = set.actions.map((action, taken) => {
        const after = children[index].filter((child) => sets[child].parent?.[1] === taken);
        return after.length > 0 && el("div", {}, el("h3", {}, `After ${action}`), list(after));
      });
      details.append(el("div", { class: "inside" }, mixTable(set), branches));
    };
    details.addEventListener("toggle", fill);
    fill();
    return details;
  };

  /**
   * @param {number[]} indices
   * @param {boolean} opensFirst
   */
  const list = (indices, opensFirst = false) => {
    const items = el("div");
    const extend = () => {
      const shown = items.childElementCount;
      const batch = indices.slice(shown, shown + BATCH);
      items.append(...batch.map((index, at) => item(index, opensFirst && shown + at === 0)));
      more.hidden = items.childElementCount === indices.length;
      more.textContent = `Show more (${indices.length - items.childElementCount} left)`;
    };
    const more = button({ class: "more" }, () => {
      const first = items.childElementCount;
      extend();
      if (more.hidden) items.children[first].querySelector("summary")?.focus();
    });
    extend();
    return el("div", {}, items, more);
  };

  const trees = el("div", { class: "trees" });
  const status = el("span", { class: "reach", role: "status" });
  const hint = "Search sets and actions";
  const search = el("input", { type: "search", placeholder: hint, "aria-label": hint });
  const matching = searcher(sets);
  const show = () => {
    const wanted = search.value.trim().toLowerCase();
    const found = wanted ? matching(wanted) : [];
    const cards = players.map((name, player) => {
      const own = wanted ? found.filter((index) => sets[index].player === player) : roots[player];
      const nothing = wanted ? "Nothing matches." : "This player has no decision here.";
      return card(name, own.length > 0 ? list(own, !wanted) : remark(nothing));
    });
    trees.replaceChildren(...cards);
    const count = counted(sets.length, "information set");
    status.textContent = wanted ? `${found.length.toLocaleString("en")} of ${count}` : count;
  };
  search.addEventListener("input", show);
  show();

  const fold = () => {
    for (const details of trees.querySelectorAll("details")) details.open = false;
  };
  const tools = el("div", { class: "trail" }, search, button({}, fold, "Fold all"), status);
  const notes = [
    "A value is the player's expected payoff after the action, if all then keep to the strategy.",
    body.sampled &&
      "The game is too large to list, so these sets, and the estimates of how often they are " +
        `reached, come from ${body.sampled.toLocaleString("en")} games.`,
    body.total > sets.length &&
      `The rarest ${(body.total - sets.length).toLocaleString("en")} sets are left out.`,
  ];
  const rest = (body.sampled !== null || body.total > sets.length) && [
    remark("This command lists every set:", savingHint(file)),
    command(["strategy", fileWord(file)]),
  ];
  return [tools, trees, el("div", {}, remark(notes.filter(Boolean).join(" ")), rest)];
}

/**
 * Finds the sets that have every word of a text, whatever stands between the words. Those whose
 * label begins as the text does come first.
 * @param {InformationSet[]} sets
 */
function searcher(sets) {
  /** @param {string} text */
  const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const texts = sets.map((set) => [set.view, ...set.actions].join("\n").toLowerCase());
  /** @param {string} wanted */
  return (wanted) => {
    const words = wordsOf(wanted);
    const parts = words.length > 0 ? words : [wanted];
    /** @param {number} index */
    const rank = (index) => {
      const own = wordsOf(sets[index].view);
      const leading = [...words, null].findIndex((word, at) => word !== own[at]);
      return (
        leading * (words.length + 1) + words.filter((word) => own.some((it) => it === word)).length
      );
    };
    const found = [...sets.keys()].filter((index) =>
      parts.every((part) => texts[index].includes(part)),
    );
    const ranked = found.map((index) => ({
      index,
      rank: rank(index),
      size: sets[index].view.length,
    }));
    return ranked.sort((a, b) => b.rank - a.rank || a.size - b.size).map(({ index }) => index);
  };
}

/** @param {InformationSet} set */
function setHeading({ view, actions, probabilities }) {
  const played = [...probabilities.entries()].filter(([, share]) => share >= 0.005);
  const likeliest = played.toSorted((a, b) => b[1] - a[1]).slice(0, 3);
  const words = likeliest.map(([action, share]) => `${actions[action]} ${percent(share)}`);
  const slices = played.map(([action, share]) => {
    return el("span", {
      class: "paint",
      style: `${hueOf(actions[action])};flex-grow:${100 * share}`,
    });
  });
  const name = el("b", {}, view || "(no label)");
  const mix = el("span", { class: "mix" }, words.join(", "));
  return el("summary", {}, name, mix, el("span", { class: "stack" }, slices));
}

/** @param {InformationSet} set */
function mixTable({ actions, probabilities, action_values: values, reach }) {
  const rows = actions.map((action, index) => {
    const often = meter(probabilities[index], { class: "paint", style: hueOf(action) });
    const value = el("td", {}, values ? signed(values[index]) : "–");
    const name = el("th", { scope: "row" }, action);
    return el("tr", {}, name, el("td", { class: "often" }, often), value);
  });
  const caption = el("caption", {}, `Reached in ${rarity(reach)}`);
  const head = tableHead(["Action", "How often", "Value"]);
  return el("table", { class: "actions" }, caption, head, el("tbody", {}, rows));
}

/** @type {Map<string, number>} */
const labelNumbers = new Map();

/**
 * Actions of one name have one colour. The golden angle keeps those met together apart.
 * @param {string} label
 */
function hueOf(label) {
  const action = labelNumbers.get(label) ?? labelNumbers.size;
  labelNumbers.set(label, action);
  return `--hue:${(250 + 137.5 * action) % 360};--depth:1`;
}
