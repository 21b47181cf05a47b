// The chaser and the chronology of all the threads with one party, in the dialog.

import { download, get, post, session } from "./api.js";
import { closeDialog, showDialog } from "./dialog.js";
import { button, h } from "./dom.js";
import { paper } from "./review/paper.js";
import { fail, tell } from "./status.js";

const kinds = {
  chaser: { title: "Chaser", formats: { docx: "Word", pdf: "PDF", eml: "Email" } },
  chronology: { title: "Chronology", formats: { docx: "Word", pdf: "PDF", csv: "CSV", html: "HTML" } },
};

/** Shows a kind of paper. The query names a party, or a thread whose other side is meant. */
export async function showPaper(kind, query) {
  const { title, formats } = kinds[kind];
  try {
    const written = await get(kind, query);
    const save = ([format, label]) => button(label, () => download({ ...query, format }, `${kind}/file`).catch(failOutside));
    showDialog({ title, wide: true, body: [
      h("div.buttons", null, kind === "chaser" && session.drafts && button("Save to Drafts", () => saveDraft(query), { class: "primary" }), Object.entries(formats).map(save)),
      written.warnings?.map((warning) => h("p.callout.warning", null, warning)),
      h("div", { class: kind }, paper(written.paper)),
    ] });
  } catch (error) {
    fail(error);
  }
}

// The dialog would cover the message.
function failOutside(error) {
  closeDialog();
  fail(error);
}

function saveDraft(query) {
  closeDialog();
  post("chaser/draft", {}, undefined, query).then(({ said }) => tell(said), fail);
}
