// The thread, as text, with each row's words marked in place.

import { button, content, h, unlessSame } from "../dom.js";
import { count, dayAndClock, nameOf, quoted } from "../format.js";
import { showRow } from "./position.js";
import { chooseSentence } from "./row-dialogs.js";
import { addSelection } from "./selection.js";

export function mailPane(review) {
  const { turns } = review.screen;
  const originals = turns.filter((turn) => !turn.quoted_by).length;
  return h("section.pane", { id: "mail", "aria-labelledby": "mail-title" },
    h("div.pane-head", null, h("h2", { id: "mail-title" }, "Mail"), h("span.aside", null, count(originals, "message")),
      h("span.aside.hint", null, "Select words to add a row")),
    h("div.scroller", null, turns.map((turn, i) => unlessSame(i, [content(turn), ...markings(review, turn)], () => message(review, turn)))),
    review.selected && h("div.selection", null, h("span", null, quoted(review.selected.quote)),
      // Pressing a button would otherwise end the selection.
      button("Add as a row", () => addSelection(review), { id: "add-selection", class: "primary", onmousedown: (event) => event.preventDefault() })));
}

function message(review, turn) {
  const { from, to = [], cc = [], passages = [] } = turn;
  const facts = [dayAndClock(turn.written), to.length && `to ${to.map(nameOf).join(", ")}`, cc.length && `copy ${cc.map(nameOf).join(", ")}`];
  return h("article.message", { class: turn.quoted_by && "history" },
    turn.quoted_by && h("p.history-note", null, `Only as ${turn.forwarded ? "forwarded" : "quoted"} by ${turn.quoted_by}`),
    h("div.message-head", null,
      h("h3", null, h("bdi", null, nameOf(from)), " ", from.name && h("span.email", null, from.email)),
      h("p.recipients", null, facts.filter(Boolean).join(" · ")),
      passages.length > 0 && button("Add a row", () => chooseSentence(review, turn), { class: "link", "aria-label": `Add a row from ${nameOf(from)}, ${dayAndClock(turn.written)}` })),
    turn.unread && h("p.callout.warning", null, `Not read: ${turn.unread}`),
    passages.map((passage) => words(review, turn, passage)),
    !passages.length && !turn.unread && h("p.aside", null, "No words of the sender's own."),
    turn.footer && h("details.footer", null, h("summary", null, "Signature and footer"), h("p", null, turn.footer)),
    turn.files?.map((file) => h("details.file", { open: rowSpans(file).length > 0 },
      h("summary", null, "Attached: ", h("bdi", null, file.name), file.unread && ` · ${file.passages ? "read in part" : "not read"}: ${file.unread}`),
      file.passages?.map((passage) => words(review, turn, passage)))));
}

function words(review, turn, passage) {
  return [
    passage.page && h("p.aside", null, passage.page),
    passage.answers && h("blockquote.answered", null, passage.answers),
    h("p.words", { "data-message": turn.id }, passage.spans?.map((span) => (span.row ? mark(review, span) : span.text))),
  ];
}

const rowSpans = ({ passages = [] }) => passages.flatMap((passage) => passage.spans ?? []).filter((span) => span.row);

function markings(review, turn) {
  const rows = [turn, ...(turn.files ?? [])].flatMap(rowSpans).map((span) => review.row(span.row));
  return rows.flatMap((row) => [row.number, look(review, row)]);
}

function look(review, row) {
  const kind = review.isTicked(row) ? "ticked" : row.in_doubt || row.unsettled ? "doubt" : row.status;
  return review.current === row.id ? `${kind} current` : kind;
}

function mark(review, span) {
  const row = review.row(span.row);
  return h("mark", {
    class: look(review, row), "data-row": row.id, "data-number": row.number, tabindex: -1,
    onclick: () => getSelection().isCollapsed && showRow(review, row.id),
  }, span.text);
}
