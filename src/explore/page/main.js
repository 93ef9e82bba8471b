// Reads the figures that the page holds, and shows the view for their game.

/** @import { Figures } from "./types.js" */
import { biddingView } from "./bidding.js";
import { el } from "./dom.js";
import { matchView } from "./scores.js";
import { setsView } from "./sets.js";
import { suckerSummary, suckerView } from "./sucker.js";
import { runSummary } from "./summary.js";

/** @param {Figures["body"]} body */
function viewOf(body) {
  switch (body.kind) {
    case "dice":
    case "fields":
    case "hands":
      return biddingView(body);
    case "match":
      return matchView(body);
    case "sets":
      return setsView(body);
    case "sucker":
      return suckerView(body);
  }
}

/** @param {Figures} figures */
function showPage({ title, run, body }) {
  document.title = title ? `${title} · Parlour` : "Parlour";
  const heading = el("h1", {}, el("small", {}, "Parlour"), el("span", {}, title || "A game"));
  const summary = body.kind === "sucker" ? suckerSummary(body) : run && runSummary(run);
  document.body.append(el("header", {}, heading, summary), el("main", {}, viewOf(body)));
}

showPage(JSON.parse(document.getElementById("figures")?.textContent ?? ""));
