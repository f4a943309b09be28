// The keys that work everywhere, and the dialog that lists all keys.

import { button, h, iconButton, prose, targetOf } from "./dom.js";
import { runRequested } from "./panes/run.js";
import { downloadTab } from "./sharing.js";
import { KINDS, togglePane } from "./shelves.js";
import { isOpen } from "./store.js";

const HELP = [
  ["Ctrl+Enter", "Run the kernel"],
  ["Alt+Shift+1…8, F, C, R, L", "Open or close a pane"],
  ["F6, Shift+F6", "Go to the next or the previous pane, also from the editor"],
  ["Ctrl+S", "Download the tab. The explorer writes no file itself"],
  ["F1", "In the editor: all its commands"],
  ["↑ ↓, Page Up, Page Down", "In a listing: choose a row, and show its line everywhere"],
  ["Enter, Backspace", "In a listing: follow a call or a jump, and go back"],
  ["Space, /", "In a listing: explain the instruction, and find text"],
  ["← →, Home, End", "In the lane view: step back and forward. With Shift, over calls"],
  ["Escape", "Restore a pane that is enlarged"],
];

/** @param {HTMLInputElement} fileChooser */
export function listenToKeys(fileChooser) {
  // The editor would take some of these for itself.
  addEventListener(
    "keydown",
    (event) => {
      const action = actionFor(event, fileChooser);
      if (!action) return;
      event.preventDefault();
      event.stopPropagation();
      action();
    },
    true,
  );
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLInputElement} fileChooser
 */
function actionFor(event, fileChooser) {
  const { key, code, altKey, shiftKey } = event;
  const hasControl = event.ctrlKey || event.metaKey;
  const pane =
    altKey && shiftKey && !hasControl && KINDS.find((kind) => code === `Digit${kind.key}` || code === `Key${kind.key}`);
  if (pane) return () => togglePane(pane.name);
  if (key === "F6") return () => focusNextPane(shiftKey ? -1 : 1);
  const large = key === "Escape" && !targetOf(event, "input") && document.querySelector(".pane.large");
  if (large) return () => large.classList.remove("large");
  if (!hasControl || altKey || shiftKey) return null;
  return new Map([
    ["enter", run],
    ["s", downloadTab],
    ["o", () => fileChooser.click()],
  ]).get(key.toLowerCase());
}

function run() {
  if (!isOpen("run")) togglePane("run");
  runRequested.set(null);
}

/** @param {number} step */
function focusNextPane(step) {
  const parts = [...document.querySelectorAll("body > header, .pane:not([hidden])")];
  const current = parts.findIndex((part) => part.contains(document.activeElement));
  const next = parts[(current + step + parts.length) % parts.length];
  const targets = [
    ".pane.source :is(.native-edit-context, .inputarea)",
    ".primary",
    ".rows, .graph, .lane-table",
    "select, button",
  ];
  const found = targets
    .flatMap((selector) => [...next.querySelectorAll(selector)])
    .find((it) => it.getClientRects().length);
  if (found instanceof HTMLElement) found.focus();
}

export function helpButton() {
  const rows = HELP.map(([keys, what]) => h("tr", {}, h("th", {}, keys), h("td", {}, what)));
  const advice =
    "Drop a source, a SPIR-V binary or a Metal archive on the page, or paste a listing or a link outside the editor.";
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-label": "Help" },
    h("h2", {}, "Keys"),
    h("table", {}, ...rows),
    h("p", {}, ...prose(`On a Mac, ⌘ stands for Ctrl. ${advice}`)),
    h("p", {}, "The editor is Monaco: ", h("a", { href: "notices.txt", target: "_blank" }, "third-party notices"), "."),
    button("Close", "Close", () => dialog.close()),
  );
  document.body.append(dialog);
  return iconButton("help", "Keys and help", () => dialog.showModal());
}
