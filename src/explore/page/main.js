// Reads the figures that the page holds, and shows the view for their game.

/** @import { Figures } from "./types.js" */
import { biddingView } from "./bidding.js";
import { el, navigation } from "./dom.js";
import { matchView } from "./scores.js";
import { setsView } from "./sets.js";
import { suckerSummary, suckerView } from "./sucker.js";
import { runSummary } from "./summary.js";

/** @param {Figures} figures */
function viewOf({ body, file, run }) {
  const context = { file, isDuel: run?.isDuel ?? false, score: null };
  switch (body.kind) {
    case "dice":
    case "fields":
    case "hands": {
      const { parts, show } = biddingView(body, context, (place) => go(place));
      const go = navigation(show);
      return parts;
    }
    case "match":
      return matchView(body, context);
    case "sets":
      return setsView(body, file);
    case "sucker":
      return suckerView(body);
  }
}

/** @param {Figures} figures */
function showPage(figures) {
  const { title, run, body, chances } = figures;
  const areChances = body.kind === "match" && body.areChances;
  document.title = title ? `${title} · Parlour` : "Parlour";
  const heading = el("h1", {}, el("small", {}, "Parlour"), el("span", {}, title || "A game"));
  const payoffs = body.kind === "sets" ? body.sets.flatMap((set) => set.action_values ?? []) : [];
  const summary =
    body.kind === "sucker"
      ? suckerSummary(body, chances)
      : run && runSummary(run, areChances, payoffs);
  document.body.append(el("header", {}, heading, summary), el("main", {}, viewOf(figures)));
}

showPage(JSON.parse(document.getElementById("figures")?.textContent ?? ""));
