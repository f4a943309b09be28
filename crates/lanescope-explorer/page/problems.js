// Errors, warnings and findings as lists, in which a place leads to its line.

import { compiled } from "./compiler.js";
import { fill, h, prose } from "./dom.js";
import { baseName, goToPlace } from "./files.js";

export function problemList() {
  const list = h("div", { className: "problems", role: "log", "aria-label": "Problems", hidden: true });
  compiled.listen((answer) => {
    const messages = answer?.messages ?? [];
    fill(
      list,
      messages.map((message) => messageElement(message, message.severity, message.marks.slice(0, 1).map(placeButton))),
    );
    list.hidden = messages.length === 0;
  });
  return list;
}

/**
 * @param {Message} message
 * @param {string} label
 * @param {import("./dom.js").Child[]} places
 */
export function messageElement({ severity, message, notes }, label, places) {
  const head = h("div", {}, h("b", {}, label), " ", ...prose(message), " ", ...places);
  return h("div", `message ${severity}`, head, ...notes.map((note) => h("div", "faint note", ...prose(note))));
}

/** @param {Mark} mark */
export function placeButton(mark) {
  const onclick = () => goToPlace(mark, true);
  return mark.line > 0 && h("button", { className: "place", onclick }, `${baseName(mark.file)}:${mark.line}`);
}
