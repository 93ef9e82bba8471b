// Questions to the server.

import { notice } from "../dom.js";
/** @import { Answers } from "./types.js" */
import { here } from "./address.js";

/**
 * @param {string} question
 * @param {object} details
 */
export async function post(question, details = {}) {
  const body = JSON.stringify({ ask: question, game: here().game ?? "", ...details });
  const request = { method: "POST", headers: { "content-type": "application/json" }, body };
  const response = await fetch(`/ask${location.search}`, request).catch(() => {
    throw new Error("the server does not answer; start it again, and reload this page");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @template {keyof Answers} Question
 * @param {Question} question
 * @param {object} details
 * @returns {Promise<Answers[Question]>}
 */
export async function ask(question, details = {}) {
  return (await post(question, details)).json();
}

/**
 * The library's messages begin in lower case, and have no full stop.
 * @param {unknown} cause
 */
export function faultNotice(cause) {
  const text = cause instanceof Error ? cause.message : String(cause);
  const shown = notice(`${text.charAt(0).toUpperCase()}${text.slice(1)}.`);
  shown.role = "alert";
  return shown;
}

/**
 * Fills a box with a slow answer, or with why there is none.
 * @param {HTMLElement} box
 * @param {string} meanwhile
 * @param {Promise<Node>} answer
 */
export async function fillLater(box, meanwhile, answer) {
  box.replaceChildren(meanwhile);
  box.ariaBusy = "true";
  box.replaceChildren(await answer.catch(faultNotice));
  box.ariaBusy = null;
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
