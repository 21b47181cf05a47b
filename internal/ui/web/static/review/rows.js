// The rows, in groups that a tick never moves them between, and whatever else waits for a decision.

import { session } from "../api.js";
import { button, h } from "../dom.js";
import { capitalised, count, moment, quoted, withEmails, wordsOf } from "../format.js";
import { showNextQuestion, showRow } from "./position.js";
import { editRow } from "./row-dialogs.js";
import { leadsNowhere, rowItem } from "./row.js";

const arrivedAside = (row) => row.arrived_aside && row.status === "firm";

// So many questions are shown at once. Answering one brings up the next.
const askedAtOnce = 3;

const groups = [
  { key: "unsettled", title: "Changed, but to what?", holds: leadsNowhere },
  { key: "firm", title: "Commitments", holds: (row) => row.status === "firm" && !arrivedAside(row) },
  { key: "aside", title: "Set aside: errands, and what is done", holds: arrivedAside },
  { key: "other", title: "Not firm", holds: (row) => row.status !== "firm" && row.status !== "superseded" },
  { key: "superseded", title: "Superseded", holds: (row) => row.status === "superseded" && !leadsNowhere(row) },
];

export function rowsPane(review) {
  const { screen } = review;
  return h("section.pane", { id: "rows", "aria-labelledby": "rows-title" },
    h("div.pane-head", null, h("h2", { id: "rows-title" }, "Rows"),
      h("span.aside", null, `${screen.ticked} of ${screen.rows.length} ticked`),
      screen.questions > 0 && button(`${screen.questions} to decide`, () => showNextQuestion(review), { class: "badge doubt" }),
      askButton(review)),
    h("div.scroller", null,
      h("div.callouts", null,
        screen.notices.map((each) => notice(review, each)),
        screen.proposals.map((each) => proposal(review, each)),
        screen.asks.slice(0, askedAtOnce).map((each) => question(review, each)),
        screen.warnings.map((warning) => h("p.callout.warning", null, withEmails(warning))),
        screen.rows.some((row) => row.quoted_by) && trustSwitch(review)),
      !screen.rows.length && h("p.empty", null, screen.unread
        ? "Some of this thread could not be read or judged, so what was promised in it is not known."
        : "No commitment was found. That does not show that nothing was agreed. If you see one, select its words."),
      groups.map((each) => group(review, each)),
      screen.not_agreed.length > 0 && notAgreed(review),
      screen.taken_away.length > 0 && takenAway(review),
      screen.rejected.length > 0 && rejects(screen.rejected),
      engine(review)));
}

function section(key, title, items) {
  return h("div.group", { key }, h("h3", null, title, " ", h("span.number", null, items.length)), h("ul", null, items));
}

function group(review, { key, title, holds }) {
  const rows = review.screen.rows.filter(holds);
  return rows.length ? section(key, title, rows.map((row) => rowItem(review, row))) : [];
}

function notAgreed(review) {
  return section("not-agreed", "Not agreed: refusals that go with no row", review.screen.not_agreed.map(({ id, from, quote }) =>
    h("li.reject.refusal", null, h("p.quote", null, quoted(quote)), h("p.aside", null, withEmails(from)),
      button("Leave it out", () => review.decide({ kind: "unlink", row: id }), { class: "link" }))));
}

function takenAway(review) {
  return section("taken-away", "Words that you found to bear on nothing", review.screen.taken_away.map(({ id, quote }) =>
    h("li.reject", null, h("p.quote", null, quoted(quote)), button("Put back", () => review.decide({ kind: "unlink", row: id, off: true }), { class: "link" }))));
}

function rejects(rejected) {
  return section("rejected", "Rejected: not borne out by the mail", rejected.map(({ quote, reason }) =>
    h("li.reject", null, h("p.quote", null, quoted(quote)), h("p.aside", null, `${capitalised(reason)}.`))));
}

function notice(review, { text, row, dismiss }) {
  return h("div.callout.problem", { key: JSON.stringify(dismiss) }, h("p", null, text), h("div.buttons", null,
    button("Noted", () => review.decide(dismiss), { class: "small" }),
    row && button("Show the row", () => showRow(review, row), { class: "link" })));
}

function question(review, { row, text, answers }) {
  const needsRow = ({ kind, value }) => (kind === "replace" || kind === "answers") && !value;
  const answer = ({ text: label, action }) => button(label, () => (needsRow(action) ? editRow(review, review.row(row)) : review.decide(action)), { class: "small" });
  return h("div.callout.ask", { key: `ask-${row}` }, h("p", null, text),
    h("div.buttons", null, answers.map(answer), button("Show the row", () => showRow(review, row), { class: "link" })));
}

function proposal(review, { row, by, reason, correction, effect }) {
  const answer = (label, kind) => button(label, () => review.decide({ kind, row: row.id, value: correction?.kind }), { class: "small" });
  const known = review.row(row.id);
  let wish = known ? `ticking row ${known.number} (${row.status})` : "a new row";
  if (correction) wish = `${effect}, for ${known ? `row ${known.number}` : "these words"}`;
  return h("div.callout.proposal", { key: `${row.id} ${correction?.kind}` },
    h("p", null, h("b", null, by), ` proposes ${wish}, by `, row.from, ":"),
    h("p.quote", null, quoted(wordsOf(row))),
    (known ?? row).flags?.map((flag) => h("p.flag", null, capitalised(flag))),
    reason && h("p.aside", null, `Its reason, which nothing has checked: ${reason}`),
    h("div.buttons", null, answer("Accept", "accept"), answer("Decline", "decline"),
      known && button("Show the row", () => showRow(review, row.id), { class: "link" })));
}

function trustSwitch(review) {
  const onchange = (event) => review.decide({ kind: "trust-history", off: !event.target.checked });
  return h("label.callout.choice", { key: "trust" }, h("input", { id: "trust", type: "checkbox", checked: review.screen.trust_history, onchange }),
    h("span", null, h("b", null, "Trust the quoted history. "), "Its clean rows are ticked, and the letter says whose quotation they rest on."));
}

function askButton(review) {
  const { engine: name, turns } = review.screen;
  const title = `Sends ${session.model} the words of ${count(turns.length, "message")}`;
  return session.model && name !== `model ${session.model}` && button("Ask the model", () => review.askModel(), { id: "ask", class: "small hint", title });
}

function engine(review) {
  const { engine: name, asked } = review.screen;
  return h("div.engine", { key: "engine" },
    h("p", null, `Found by the ${name === "built-in" ? "built-in engine" : name}, and checked against the mail.`),
    asked && h("p", null, button("Go back to the rows from before", () => review.step("forget"), { class: "small" })),
    review.calls.length > 0 && h("table.calls", null, h("caption", null, "Calls to the model since t2l started"),
      h("tr", null, ["When", "Took", "Tokens in, out", "Cost"].map((heading) => h("th", { scope: "col" }, heading))),
      review.calls.map((call) => h("tr", null, callCells(call).map((cell) => h("td", null, cell))))));
}

function callCells(call) {
  if (call.cached) return [moment(call.at), "from the cache", "none", "none"];
  return [moment(call.at), `${call.seconds.toFixed(1)} s${call.failed ? ", failed" : ""}`,
    `${call.estimated ? "about " : ""}${call.tokens_in}, ${call.tokens_out}`, call.cost ? call.cost.toPrecision(3) : "no price set"];
}
