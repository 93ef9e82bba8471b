// So Long Sucker, played by pointing at a chip and then at where it goes.

/** @import { Handles } from "../chips.js" */
/** @import { Child } from "../dom.js" */
/** @import { ChipPicture } from "./types.js" */
import { COLOURS, chipBoard } from "../chips.js";
import { button, el, moveButton } from "../dom.js";

/** The action of a player who makes no further deal. */
export const NO_DEAL = "ends the go";

/**
 * The board, on which the legal actions can be pointed at. They are known by their labels.
 * @param {string[]} names
 * @param {ChipPicture} board
 * @param {string[]} labels
 * @param {(action: number) => void} take
 */
export function pointingBoard(names, board, labels, take) {
  const root = el("div", { class: "pointing" });
  /** @param {number} colour */
  const letter = (colour) => COLOURS[colour][0];
  const usable = [...COLOURS.keys()].filter((colour) => {
    return labels.some((label) => label.split(" ").includes(letter(colour)));
  });
  const isDealing = labels.includes(NO_DEAL);
  const isKilling = !isDealing && labels.every((label) => label.startsWith("kills"));
  /**
   * A button for the action with this label, if that is legal.
   * @param {string} label
   * @param {string} kind
   * @param {Child} face
   */
  const target = (label, kind, face) => {
    const name = typeof face === "string" ? undefined : label;
    const press = () => take(labels.indexOf(label));
    return labels.includes(label) && moveButton({ class: kind, "aria-label": name }, press, face);
  };

  /** @param {number | undefined} picked the colour in hand */
  const draw = (picked) => {
    const chosen = picked === undefined ? "" : letter(picked);
    /** @type {Handles} */
    const handles = {
      chips: (player, colour, chips) => {
        if (player !== board.actor || !usable.includes(colour)) return chips;
        const stack = el("span", { class: "chips" }, chips);
        if (isKilling) return [target(`kills ${letter(colour)}`, "stack-of", stack)];
        const pick = () => {
          draw(colour);
          /** @type {HTMLElement | null} */ (root.querySelector("[aria-pressed=true]"))?.focus();
        };
        const state = {
          "aria-pressed": String(colour === picked),
          "aria-label": `Your ${COLOURS[colour]} chips`,
        };
        return [button({ class: "stack-of", ...state }, pick, stack)];
      },
      seat: (player) => {
        const pass = player === board.actor ? "Keep the move" : `Pass to ${names[player]}`;
        const name = names[player].replace(/ .*/, "");
        return (
          target(`passes to ${name}`, "key", pass) ||
          target(`gives ${chosen} to ${name}`, "key", `Give it to ${name}`) ||
          (isDealing && player === board.actor && target(`kills ${chosen}`, "key", "Kill it"))
        );
      },
      pile: (index, pile) => target(`puts ${chosen} on pile ${index + 1}`, "target", pile) || pile,
      newPile: target(`starts a pile with ${chosen}`, "target fresh", "New pile"),
    };
    let task = "Pick a chip, then a pile.";
    if (isDealing) task = "You may give a prisoner away, or kill it: pick it first.";
    else if (isKilling) task = "Pick the chip to kill.";
    else if (usable.length === 0) task = "Pick who moves next.";
    const keep = target(NO_DEAL, "key primary", "Keep the prisoners");
    root.replaceChildren(
      el("p", { class: "task" }, keep, task),
      ...chipBoard(names, board, handles),
    );
  };
  draw(isDealing ? undefined : (usable.find((colour) => colour === board.actor) ?? usable[0]));
  return root;
}
