// Any game: each player's information sets as a tree that folds and can be searched.

/** @import { InformationSet, SetsBody } from "./types.js" */
import { command, fileWord, savingHint } from "./command.js";
import {
  button,
  card,
  counted,
  el,
  meter,
  payoff,
  percent,
  rarity,
  remark,
  scaleOf,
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

  const scale = scaleOf(sets.flatMap((set) => set.action_values ?? []));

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
      details.append(el("div", { class: "inside" }, mixTable(set, scale), branches));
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

/** @param {string} text */
function wordsOf(text) {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/**
 * The words of a set's label and then those of its actions, each with all that it may be called.
 * In poker a call or a pass with nothing to pay is a check, and a raise there is a bet.
 * @param {InformationSet} set
 */
function namesOf({ view, actions }) {
  /** @type {Record<string, string>} */
  const unraised = { call: "check", pass: "check", raise: "bet" };
  /**
   * @param {string} word
   * @param {boolean} isRaised
   */
  const named = (word, isRaised) => {
    return !isRaised && Object.hasOwn(unraised, word) ? [word, unraised[word]] : [word];
  };
  let isRaised = false;
  const label = wordsOf(view).map((word) => {
    const names = named(word, isRaised);
    // Any other word, such as a board card, begins a new round of betting.
    isRaised = ["raise", "bet"].includes(word) || (isRaised && ["call", "fold"].includes(word));
    return names;
  });
  const mustPay = actions.includes("fold") || /^\d+p*b/.test(view);
  return { label, actions: actions.flatMap(wordsOf).map((word) => named(word, mustPay)) };
}

/**
 * Finds the sets that have the words of a text in its order, whatever stands between them. The
 * last may be an action. Those whose label begins as the text does come first.
 * @param {InformationSet[]} sets
 */
function searcher(sets) {
  /** @type {ReturnType<typeof namesOf>[]} */
  const known = [];
  /** @param {string} wanted */
  return (wanted) => {
    const words = wordsOf(wanted);
    /** @param {InformationSet} set @param {number} index */
    const rank = (set, index) => {
      if (words.length === 0) return [set.view, ...set.actions].join().includes(wanted) ? 0 : -1;
      known[index] ??= namesOf(set);
      const { label, actions } = known[index];
      let [matched, whole] = [0, 0];
      for (const names of [...label, ...actions]) {
        if (matched === words.length || !names.some((name) => name.includes(words[matched])))
          continue;
        whole += Number(names.includes(words[matched++]));
      }
      const leading = [...words, ""].findIndex((word, at) => !label[at]?.includes(word));
      return matched === words.length ? leading * (words.length + 1) + whole : -1;
    };
    const ranked = sets.map((set, index) => ({
      index,
      rank: rank(set, index),
      size: set.view.length,
    }));
    const found = ranked.filter(({ rank }) => rank >= 0);
    return found.sort((a, b) => b.rank - a.rank || a.size - b.size).map(({ index }) => index);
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

/**
 * @param {InformationSet} set
 * @param {number} largest the scale of the whole game's values
 */
function mixTable({ actions, probabilities, action_values: values, reach }, largest) {
  // Values far below the game's own are what rounding leaves of zero.
  const own = scaleOf(values ?? []);
  const scale = own < 1e-9 * largest ? largest : Math.min(own, largest);
  const rows = actions.map((action, index) => {
    const often = meter(probabilities[index], { class: "paint", style: hueOf(action) });
    const value = el("td", {}, values ? payoff(values[index], scale) : "–");
    const name = el("th", { scope: "row" }, action);
    return el("tr", {}, name, el("td", { class: "often" }, often), value);
  });
  const caption = el("caption", {}, `Reached in ${rarity(reach)}`);
  const head = tableHead(["Action", "How often", "Value"]);
  const table = el("table", { class: "actions" }, caption, head, el("tbody", {}, rows));
  return el("div", { class: "wide" }, table);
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
