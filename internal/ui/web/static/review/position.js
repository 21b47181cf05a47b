// Keeps a row and its words in view together.

import { whenStill } from "../dom.js";
import { moveFocus } from "../keys.js";

const markOf = (id) => document.querySelector(`mark[data-row="${CSS.escape(id)}"]`);

const handleOf = (id) => document.querySelector(`#row-${CSS.escape(id)} .handle`);

function bringIntoView(element) {
  if (!element?.checkVisibility()) return;
  const margin = 40;
  const [it, pane] = [element, element.closest(".scroller")].map((each) => each.getBoundingClientRect());
  if (it.top < pane.top + margin || it.bottom > pane.bottom - margin) element.scrollIntoView({ block: "center" });
}

/** Makes a row the current one, and shows its words if the mail is on the screen. */
export function arriveAt(review, id) {
  if (review.current === id) return;
  review.current = id;
  review.redraw();
  bringIntoView(markOf(id));
}

function goTo(review, id, pane, find) {
  review.current = id;
  if (!document.getElementById(pane).checkVisibility()) review.pane = pane;
  review.redraw();
  whenStill(() => {
    const element = find(id);
    bringIntoView(element);
    element?.focus({ preventScroll: true });
  });
}

export const showWords = (review, id) => goTo(review, id, "mail", markOf);

export const showRow = (review, id) => goTo(review, id, "rows", handleOf);

/** Goes to the row of the next question in order of weight, or else to the notices and proposals at the top. */
export function showNextQuestion(review) {
  const { asks } = review.screen;
  const next = asks[(asks.findIndex((ask) => ask.row === review.current) + 1) % asks.length];
  if (next) showRow(review, next.row);
  else document.querySelector("#rows .callout button")?.focus();
}

export function stepThroughRows(review, step) {
  review.pane = "rows";
  review.redraw();
  moveFocus(".row .handle", step, review.current && handleOf(review.current));
  document.activeElement.closest(".row")?.scrollIntoView({ block: "nearest" });
}
