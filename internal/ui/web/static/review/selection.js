// Turns words that are selected in the mail into a row.

import { tell } from "../status.js";
import { showRow } from "./position.js";

// selected returns the part of the selection that lies in one passage. A triple click runs a little past it.
function selected() {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.rangeCount) return null;
  const found = [...document.querySelectorAll(".words")].filter((passage) => selection.containsNode(passage, true)).flatMap((passage) => {
    const range = selection.getRangeAt(0).cloneRange();
    if (!passage.contains(range.startContainer)) range.setStart(passage, 0);
    if (!passage.contains(range.endContainer)) range.setEnd(passage, passage.childNodes.length);
    const quote = range.toString().replace(/\s+/g, " ").trim();
    return quote ? [{ message_id: passage.dataset.message, quote }] : [];
  });
  return found.length === 1 ? found[0] : null;
}

/** Keeps review.selected up to date, until the function that it returns is called. */
export function watchSelection(review) {
  const update = () => {
    const before = review.selected;
    review.selected = selected();
    if (before?.quote !== review.selected?.quote) review.redraw();
  };
  document.addEventListener("selectionchange", update);
  return () => document.removeEventListener("selectionchange", update);
}

export function addSelection(review) {
  const words = selected() ?? review.selected;
  if (words) addRow(review, words);
  else tell("Select some words of one message first, or use “Add a row” above a message.");
}

export async function addRow(review, words) {
  const screen = await review.decide({ kind: "add", ...words });
  if (!screen) return;
  getSelection().removeAllRanges();
  const row = review.row(screen.log.findLast((decision) => decision.kind === "add").row.id);
  if (!row) return; // A notice says what became of it.
  showRow(review, row.id);
  tell(row.ticked ? `Added row ${row.number}, and ticked it.` : `Added row ${row.number}. It is in doubt, so it is not ticked.`);
}
