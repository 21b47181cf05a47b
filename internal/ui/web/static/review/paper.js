// Sets out a letter that t2l has described as elements.

import { content, h, unlessSame } from "../dom.js";

// The letter's headings rank below the page's own.
const tags = { h1: "h3", h2: "h4", h3: "h5" };
const allowed = new Set(["p", "strong", "blockquote", "br", "section", "ol", "li", "table", "thead", "tbody", "tr", "th", "td"]);

function build(node) {
  if (!node.tag) return node.text;
  return h(tags[node.tag] ?? (allowed.has(node.tag) ? node.tag : "span"), { class: node.class }, node.children?.map(build));
}

export const paper = (nodes) => unlessSame("paper", [content(nodes)], () => h("div.paper", null, nodes.map(build)));
