// The one modal dialog. The browser holds the focus in it, closes it on Escape, and gives the focus back.

import { button, h, render } from "./dom.js";

const dialog = document.getElementById("dialog");
dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close());

export const closeDialog = () => dialog.close();

export const dialogIsOpen = () => dialog.open;

/**
 * Shows body under a title. With submit it is a form whose button says confirm: submit gets
 * the fields' values, and the dialog closes first, so that a refusal can be seen.
 */
export function showDialog({ title, body, confirm, submit, danger, wide }) {
  const onsubmit = (event) => {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(event.target));
    dialog.close();
    submit(values);
  };
  dialog.className = wide ? "wide" : "";
  render(dialog);
  render(dialog, h("form", { onsubmit },
    h("h2", { id: "dialog-title" }, title),
    h("div.dialog-body", { tabindex: wide && 0, role: wide && "group", "aria-labelledby": wide && "dialog-title" }, body),
    h("div.dialog-buttons", null,
      button(submit ? "Cancel" : "Close", closeDialog),
      submit && h("button", { class: danger ? "danger" : "primary" }, confirm))));
  if (!dialog.open) dialog.showModal();
}

export function field(label, control, hint) {
  return h("label.field", null, h("span", null, label), control, hint && h("small", null, hint));
}
