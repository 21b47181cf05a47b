// Talks to t2l. The token is part of this module's own address, and so of each one made from it.

export function address(name, query = {}) {
  const url = new URL(`../api/${name}`, import.meta.url);
  url.search = new URLSearchParams(query);
  return url;
}

export const get = (name, query) => json(address(name, query));

export const post = (name, body, signal, query) =>
  json(address(name, query), { method: "POST", signal, body: body instanceof FormData ? body : JSON.stringify(body) });

/** Saves a file under the name that t2l gives it. */
export async function download(query, name = "file") {
  const url = address(name, query);
  await (await ask(url)).blob(); // A link would take a refusal for the file.
  Object.assign(document.createElement("a"), { href: url, download: "" }).click();
}

const json = async (url, options) => (await ask(url, options)).json();

// A failure is thrown as an Error, with the review as it now stands if t2l sent that too.
async function ask(url, options) {
  let response;
  try {
    response = await fetch(url, options);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("t2l is not answering. Start it again, and open the address that it prints.");
  }
  if (response.ok) return response;
  if (response.headers.get("Content-Type") !== "application/json") throw new Error(await response.text());
  const { error, review } = await response.json();
  throw Object.assign(new Error(error), { review });
}

/** What this run of t2l offers: model, drafts, demo and warnings. */
export const session = {};
