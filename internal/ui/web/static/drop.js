// Takes files of mail that are dropped on the page, or chosen from a dialog.

import { post } from "./api.js";
import { count } from "./format.js";
import { fail, tell } from "./status.js";

export const threadLink = (id) => `#/thread/${encodeURIComponent(id)}`;

let refresh;

export function acceptDrops(onAdded) {
  refresh = onAdded;
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  const mark = (on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    mark(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || mark(false));
  addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    mark(false);
    const isFolder = (item) => item.webkitGetAsEntry()?.isDirectory;
    if ([...event.dataTransfer.items].some(isFolder)) fail(new Error("Drop the files of that folder, or name it on the command line: t2l serve FOLDER"));
    else addFiles(event.dataTransfer.files);
  });
}

export async function addFiles(files) {
  if (!files.length) return;
  const body = new FormData();
  for (const file of files) body.append("mail", file);
  const what = files.length === 1 ? files[0].name : count(files.length, "file");
  tell(`Reading ${what}…`);
  try {
    const { threads } = await post("drop", body);
    const link = threads.length === 1 ? threadLink(threads[0]) : "#/";
    tell(`Added ${count(threads.length, "thread")} from ${what}.`);
    if (link === (location.hash || "#/")) refresh();
    else location.hash = link;
  } catch (error) {
    fail(new Error(`Could not add ${what}: ${error.message}`));
  }
}
