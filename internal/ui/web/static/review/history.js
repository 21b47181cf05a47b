// The letters that were kept, and who decided what, with the way back from both.

import { get } from "../api.js";
import { closeDialog, showDialog } from "../dialog.js";
import { button, h } from "../dom.js";
import { count, moment, quoted, weekday } from "../format.js";
import { fail, tell } from "../status.js";
import { paper } from "./paper.js";

export function showHistory(review) {
  const { letters, log } = review.screen;
  showDialog({
    title: "History",
    wide: true,
    body: [
      h("h3", null, "Letters"),
      letters.length ? h("ul.history-list", null, letters.map((letter) => version(review, letter))) : h("p.aside", null, "Each letter that you download or save is kept here."),
      h("h3", null, "Decisions"),
      log.length ? h("ul.history-list", null, log.toReversed().map(decision)) : h("p.aside", null, "None yet."),
      log.some((each) => !each.revoked && each.kind !== "reset") && button("Reset this review…", () => askToReset(review), { id: "reset", class: "small" }),
    ],
  });
}

const nameOf = (letter) => `Version ${letter.number}: a ${letter.form.memo ? "memo" : "letter"} with ${count(letter.items?.length ?? 0, "item")}`;

function version(review, letter) {
  const act = (label, action) => button(label, () => action(review, letter), { class: "small", "aria-label": `${label} version ${letter.number}` });
  return h("li", null,
    h("div", null, h("p", null, nameOf(letter), " ", h("span.badge", null, letter.discarded ? "discarded" : letter.current ? "current" : "out of date")),
      h("p.aside", null, `${letter.by}, ${moment(letter.at)} · ${letter.wording}'s wording`)),
    h("div.buttons", null, act("See", see), letter.number !== review.screen.preview.version && act("Restore", restore), !letter.discarded && act("Discard", discard)));
}

async function see(review, letter) {
  try {
    const nodes = await get("version", { thread: review.thread, version: letter.number });
    showDialog({ title: nameOf(letter), wide: true, body: paper(nodes), confirm: "Download .docx", submit: () => review.downloadVersion(letter.number, "docx") });
  } catch (error) {
    fail(error);
  }
}

async function restore(review, { number, form }) {
  closeDialog();
  const screen = await review.step("restore", { version: number });
  if (!screen) return;
  await review.setForm({ memo: false, to: [], party: "", reference: "", open_points: false, schedule: false, reply_by: "", ...form });
  const current = screen.letters.find((letter) => letter.number === number).current;
  tell(current ? `Restored version ${number}, and its ticks.` : `Restored the decisions behind version ${number}. The mail or the rows have changed since, so check the letter.`);
}

async function discard(review, { number }) {
  closeDialog();
  if (await review.step("discard", { version: number })) tell(`Discarded version ${number}. Your decisions stand.`);
}

function askToReset(review) {
  showDialog({
    title: "Reset this review?",
    body: h("p", null, "Every tick, added row, date and proposal is taken back, and the rows return to how they arrived. Letters are kept, and restoring one brings back its decisions."),
    confirm: "Reset",
    danger: true,
    submit: async () => (await review.step("reset")) && tell("The review is reset."),
  });
}

const phrases = {
  tick: () => "Ticked",
  untick: () => "Left out",
  release: () => "Put in, for recipients who never got it,",
  confirm: () => "Put in a letter",
  add: () => "Added",
  date: ({ value }) => (value ? `Settled ${weekday(value)} as the date of` : "Settled the date of"),
  replace: ({ linked }) => `Named ${linked ? quoted(linked.quote) : "a row"} as replacing`,
  unlink: () => "Undid the link of",
  answers: ({ accepted = [] }) => `Named ${accepted.map(({ quote }) => quoted(quote)).join(" and ") || "rows"} as accepted by`,
  hold: () => "Held them to",
  label: ({ value }) => (value ? `Gave the heading ${quoted(value)} to` : "Gave a heading to"),
  done: () => "Marked done",
  clear: () => "Took back every decision on",
  propose: ({ correction }) => (correction ? "Proposed a correction to" : "Proposed"),
  accept: ({ value }) => `Accepted from ${value}`,
  decline: ({ value }) => `Declined from ${value}`,
  "trust-history": () => "Trusted the quoted history",
  "nothing-agreed": () => "Declared that nothing was agreed",
  "set-aside": () => "Set the thread aside",
  "write-as": ({ value }) => `Chose to write as ${value ?? "somebody"}`,
  reset: () => "Reset the review",
  restore: ({ value }) => `Restored version ${value}`,
};

function decision(each) {
  const phrase = phrases[each.kind]?.(each) ?? each.kind;
  return h("li", null, h("div", null,
    h("p", null, each.off && "Took back: ", phrase, " ", each.row && h("q.quote", null, each.row.quote)),
    h("p.aside", null, `${each.by}, ${moment(each.at)}`, each.revoked && " · no longer in force")));
}
