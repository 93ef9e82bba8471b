// The seven-field game: the secret picks, and where the seats stand.

/** @import { Ending, Pieces, Side } from "./types.js" */
import { fieldBars } from "./beliefs.js";
import { card, die, el, percent, remark } from "./dom.js";

/**
 * @param {Pieces} pieces
 * @param {Side[]} sides
 * @param {number[][][]} first the beliefs before the first action
 */
export function pickCard(pieces, sides, first) {
  const panels = sides.map(({ name, seats, budgets, picks }, player) => {
    const seated = name.startsWith("Team")
      ? `seat${seats.length > 1 ? "s" : ""} ${seats.join(", ")}; `
      : "";
    const budget = el("small", {}, `${seated}budget ${budgets.join(", ")}`);
    const listed = picks.map(([cards, chance]) => `{${cards}} ${percent(chance, 1)}`).join(" · ");
    const bars = fieldBars(pieces, first[player][0]);
    return el("div", {}, el("h3", {}, name, budget), bars, listed && remark(listed));
  });
  return card("The secret pick", el("div", { class: "picks" }, panels));
}

/**
 * The fields, each with the numbers of the seats that stand on it.
 * @param {number} count
 * @param {(number | null)[]} fields by seat
 * @param {number[]} winners
 */
export function fieldTrack(count, fields, winners) {
  const places = Array.from({ length: count }, (_, index) => {
    const pawns = [...fields.keys()].filter((seat) => fields[seat] === index + 1);
    const drawn = pawns.map((seat) => {
      const wins = winners.includes(seat);
      const label = `seat ${seat}${wins ? ", who wins" : ""}`;
      const attributes = { class: wins ? "pawn wins" : "pawn", role: "img", "aria-label": label };
      return el("span", attributes, String(seat));
    });
    return el("li", {}, el("span", { class: "pawns" }, drawn), die(index + 1, false));
  });
  return el("ul", { class: "places" }, places);
}

/**
 * Where everyone stands at the end of a line, for each card that the bid's holder may have.
 * @param {Pieces} pieces
 * @param {Ending[]} endings
 * @param {boolean} hasChances whether the strategy plays this line
 */
export function endingCard(pieces, endings, hasChances) {
  const likeliest = endings.toSorted((a, b) => (hasChances ? b.chance - a.chance : 0));
  const parts = likeliest.map(({ fields, winners, hidden, chance }) => {
    const verdict =
      winners.length === 1
        ? `Seat ${winners[0]} wins.`
        : `Seats ${winners.join(", ")} share the win.`;
    const condition = hidden && `If seat ${hidden[0]} has the card ${hidden[1]}`;
    const often = hasChances && el("small", {}, `${percent(chance, 1)} of the time`);
    const stands = fields.map((field, seat) => `seat ${seat} on ${field}`).join(", ");
    return el(
      "div",
      { class: "ending" },
      condition && el("h3", {}, condition, often),
      fieldTrack(pieces.faces.length, fields, winners),
      el("p", {}, el("b", {}, verdict), " ", el("small", {}, `It ends with ${stands}.`)),
    );
  });
  return card("The game is over", el("div", { class: "picks" }, parts));
}
