// One row: its words, who wrote them, why it is in doubt, and what it changed.

import { button, content, h, unlessSame } from "../dom.js";
import { capitalised, moment, quoted, shortDay, shortWeekday, weekday, withEmails, wordsOf } from "../format.js";
import { arriveAt, showRow, showWords } from "./position.js";
import { editRow } from "./row-dialogs.js";

export const leadsNowhere = (row) => row.status === "superseded" && !row.replaced_by && !row.withdrawn;

const decided = { tick: "Ticked", release: "Ticked", untick: "Left out", confirm: "Put in a letter" };

export function rowItem(review, row) {
  const shown = [row, ...review.accepted(row), review.row(row.replaced_by), ...(row.status === "superseded" ? [] : replaced(review, row))];
  const inputs = [...shown.map(content), review.ticking.get(row.id), review.current === row.id, isHeldBack(review, row)];
  return unlessSame(row.id, inputs, () => describe(review, row));
}

const isHeldBack = (review, row) => review.screen.preview.held_back?.includes(row.id);

function describe(review, row) {
  const id = `row-${row.id}`;
  const looks = [row.status, review.isTicked(row) && "ticked", (row.in_doubt || row.unsettled) && "doubt", review.current === row.id && "current"];
  const arrive = () => arriveAt(review, row.id);
  const names = { "aria-labelledby": `${id}-quote`, "aria-describedby": `${id}-facts ${id}-notes`, onfocus: arrive };
  return h("li.row", { id, class: looks.filter(Boolean).join(" "), onclick: (event) => event.target.closest("button") || arrive() },
    h("label.tick", null, row.status === "superseded"
      ? h("span.handle", { tabindex: -1, role: "img", ...names }, "–")
      : h("input.handle", { type: "checkbox", checked: review.isTicked(row), onchange: (event) => review.tick(row, event.target.checked), ...names })),
    h("div.row-body", null,
      h("p.quote", { id: `${id}-quote` }, wordsOf(row)),
      h("div.row-line", null, facts(row, `${id}-facts`), h("span.row-tools", null,
        button("In mail", () => showWords(review, row.id), { class: "link for-narrow", "aria-label": `Row ${row.number} in mail` }),
        button("Edit", () => editRow(review, row), { class: "link", "aria-label": `Edit row ${row.number}` }))),
      h("div.notes", { id: `${id}-notes` }, notes(review, row)),
      question(review, row)));
}

function facts(row, id) {
  const { decision } = row;
  const due = row.due?.slice(0, 4) === row.date?.slice(0, 4) ? shortWeekday : weekday;
  return h("p.facts", { id },
    h("span.row-number", null, row.number), " ",
    h("span", { title: row.from }, h("bdi", null, row.from_name || row.from || "Unknown sender"), row.date && `, ${shortDay(row.date)}`), " ",
    row.status !== "firm" && h("span.badge", null, row.status), " ",
    row.due && h("span.badge.due", null, `${row.due_settled ? "settled as" : "due"} ${due(row.due)}`), " ",
    row.done && h("span.badge", { title: `by ${row.done.by}, ${moment(row.done.at)}` }, "done"), " ",
    row.held && h("span.badge.doubt", null, "held to"), " ",
    row.answer && h("span.badge", { class: row.answer === "disputed" && "doubt", title: "in the reply to your letter" }, row.answer), " ",
    row.added && h("span.badge", null, "added"), " ",
    decision && h("span.decided", { title: `by ${decision.by}, ${moment(decision.at)}` }, decided[decision.kind]));
}

function notes(review, row) {
  const link = (label, other) => other && h("p.linked", null, label, " ", rowLink(review, other), " ", h("q", null, wordsOf(other)));
  return [
    row.label && h("p.linked", null, "Heading: ", h("b", null, row.label)),
    review.accepted(row).map((proposal) => link(row.agreed_to?.includes(proposal.id) ? "Accepts" : "Answers", proposal)),
    link("Gave way to", review.row(row.replaced_by)),
    row.withdrawn && h("p.linked", null, "Withdrawn: ", quoted(row.withdrawn.quote)),
    row.status !== "superseded" && chain(review, row),
    row.quoted_by && h("p.flag", null, `Known only as ${row.quoted_by} quoted it.`),
    row.remarks?.map(({ id, kind, from, quote }) => h("p.flag", null, kind === "objection" ? "Objection from " : "Later, from ", withEmails(from), ": ", h("q", null, quote), " ",
      button("Not about this", () => review.decide({ kind: "unlink", row: id }), { class: "link" }))),
    row.set_aside === "minor" && h("p.linked", null, "An errand, which no letter needs."),
    row.seems_done && h("p.linked", null, `Seems done, as ${row.seems_done.from} wrote later: `, h("q", null, row.seems_done.quote), " ",
      button("Mark done", () => review.decide({ kind: "done", row: row.id }), { class: "link" })),
    row.flags?.map((flag) => h("p.flag", null, withEmails(capitalised(flag)))),
  ];
}

const rowLink = (review, row) => button(`row ${row.number}`, () => showRow(review, row.id), { class: "link" });

const replaced = (review, row) => (row.chain ?? []).map((id) => review.row(id)).filter((old) => old.number < row.number);

// chain shows a date that moved as its dates, and any other change as its words.
function chain(review, row) {
  const earlier = replaced(review, row);
  if (!earlier.length) return null;
  if (!row.due || earlier.some((old) => !old.due) || earlier.every((old) => old.due === row.due)) {
    return earlier.map((old) => h("p.linked", null, "Replaces ", rowLink(review, old), " ", h("q", null, wordsOf(old))));
  }
  const step = (old) => [button(h("s", null, shortDay(old.due)), () => showRow(review, old.id), { class: "link", title: old.quote }), " → "];
  return h("p.linked.chain", null, "Moved: ", earlier.map(step), h("b", null, shortDay(row.due)));
}

function question(review, row) {
  const choice = (label, kind) => button(label, () => review.decide({ kind, row: row.id }), { class: "small" });
  if (row.status === "superseded") {
    return h("div.buttons", null, choice("It was not changed", "unlink"), row.unsettled ? choice("Leave it out", "untick") : !row.held && choice("Hold them to it", "hold"));
  }
  if (isHeldBack(review, row)) {
    return h("div.question", null, h("p", null, "Held back: somebody whom the letter goes to never got this message."),
      h("div.buttons", null, choice("Put it in anyway", "release")));
  }
  return row.in_doubt && h("div.buttons", null, choice("Tick it anyway", "tick"), choice("Leave it out", "untick"));
}
