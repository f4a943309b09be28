// Puts the page together.

import { request, textOf } from "./api.js";
import { keepCompiling } from "./compiler.js";
import { button, h } from "./dom.js";
import { startEditor } from "./editor.js";
import { glossary } from "./explain.js";
import { baseName } from "./files.js";
import { flagBar } from "./flags.js";
import { helpButton, listenToKeys } from "./keys.js";
import { notices, notify } from "./notices.js";
import { acceptFiles, exampleMenu, openFirst } from "./opening.js";
import { problemList } from "./problems.js";
import { keepSaving } from "./saved.js";
import { exportPage, shareLink } from "./sharing.js";
import { paneToggles, shelves } from "./shelves.js";
import { mainTab, onChange } from "./store.js";
import { tabStrip } from "./tabs.js";
import { themeButton } from "./theme.js";
import { keepWatching } from "./watcher.js";

async function main() {
  /** @type {[Start, Glossary]} */
  const [start, books] = await Promise.all([request("start"), request("glossary")]);
  Object.assign(glossary, books);
  const started = JSON.stringify([start.files.map(({ tab }) => tab.name), start.flags]);
  const [fileChooser, editorHost] = [acceptFiles(start), h("div", "editor")];
  // First, so that a pane which hears of a change finds the build for it under way.
  keepCompiling();
  const source = h(
    "section",
    { className: "pane source", "aria-label": "Source" },
    tabStrip(),
    editorHost,
    problemList(),
  );
  document.body.prepend(toolbar(start, fileChooser), flagBar(), shelves(source));
  onChange(["program"], () => (document.title = `${baseName(mainTab().name)} · Lanescope`));
  keepSaving(started);
  listenToKeys(fileChooser);
  await openFirst(start, started);
  keepWatching();
  await startEditor(editorHost);
}

/**
 * @param {Start} start
 * @param {HTMLInputElement} fileChooser
 */
function toolbar(start, fileChooser) {
  return h(
    "header",
    "bar",
    h("img", { src: "icon.svg", alt: "", width: 18, height: 18 }),
    h("h1", {}, "Lanescope"),
    exampleMenu(start),
    button("Open", "Open sources, a binary or an archive (Ctrl+O)", () => fileChooser.click()),
    fileChooser,
    paneToggles(),
    button("Share", "Copy a link that holds all of this", shareLink),
    button("Export", "Download the linked listings as one page", exportPage),
    themeButton(),
    helpButton(),
  );
}

document.body.append(notices);
main().catch((error) => {
  notify("start", `The explorer could not start: ${textOf(error)}`);
  throw error;
});
