// The dialogs that settle a row's date or replacement, and that add a row without a pointer.

import { closeDialog, field, showDialog } from "../dialog.js";
import { button, h } from "../dom.js";
import { moment, nameOf } from "../format.js";
import { showRow } from "./position.js";
import { addRow } from "./selection.js";

export function editRow(review, row) {
  const later = review.screen.rows.filter((other) => other.number > row.number);
  const option = (other) => h("option", { value: other.id }, `${other.number}. ${other.from_name || other.from}: ${other.quote.slice(0, 70)}`);
  const clear = () => {
    closeDialog();
    review.decide({ kind: "clear", row: row.id });
  };
  const changed = row.added || row.decision || row.due_settled || row.replacement_settled;
  const engines = row.replaced_by && !row.replacement_settled;
  showDialog({
    title: `Row ${row.number}`,
    body: [
      h("p.quote", null, row.quote),
      h("p.aside", null, [row.from_name, row.from].filter(Boolean).join(", "), ` · id ${row.id}`,
        row.decision && ` · decided by ${row.decision.by}, ${moment(row.decision.at)}`),
      field("Due", h("input", { type: "date", name: "due", value: row.due ?? "" }), "The letter says that you chose the date, where the words alone do not give it."),
      later.length > 0 && field("Replaced by",
        h("select", { name: "replacement", value: row.replaced_by ?? "" }, !engines && h("option", { value: "" }, "Nothing"), later.map(option)),
        "A later commitment of the same party. If it is not a row yet, add it from the mail first."),
      changed && button(row.added ? "Remove this row" : "Take back every decision on this row", clear, { class: "link" }),
    ],
    confirm: "Save",
    submit: async ({ due, replacement = "" }) => {
      const actions = [
        due !== (row.due ?? "") && { kind: "date", value: due },
        replacement !== (row.replaced_by ?? "") && { kind: "replace", value: replacement, off: !replacement },
      ];
      for (const action of actions.filter(Boolean)) if (!(await review.decide({ row: row.id, ...action }))) return;
      showRow(review, row.id);
    },
  });
}

export function chooseSentence(review, turn) {
  const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });
  const unclaimed = turn.passages.flatMap((passage) => passage.spans ?? []).filter((span) => !span.row);
  const sentences = unclaimed.flatMap((span) => [...segmenter.segment(span.text)]).map(({ segment }) => segment.trim()).filter((text) => /\p{L}/u.test(text));
  const title = `Add a row from ${nameOf(turn.from)}`;
  if (!sentences.length) {
    showDialog({ title, body: h("p", null, "Every sentence of this message is already a row.") });
    return;
  }
  showDialog({
    title,
    body: h("fieldset", null, h("legend.aside", null, "Choose the sentence. It is checked like any other row."),
      sentences.map((text) => h("label.choice", null, h("input", { type: "radio", name: "quote", value: text, required: true }), h("span.quote", null, text)))),
    confirm: "Add as a row",
    submit: ({ quote }) => addRow(review, { message_id: turn.id, quote }),
  });
}
