// What leaves the page: a link, a command, a listing, a tab or a whole exported page.

import { ask, textOf } from "./api.js";
import { commandLine, unsavedTabs } from "./command.js";
import { h } from "./dom.js";
import { baseName, download, shownName, texts } from "./files.js";
import { notify, notifyBriefly } from "./notices.js";
import { mainTab, state } from "./store.js";

export function shareLink() {
  return reporting(async () => {
    const { fragment, added } = await ask("share", { state });
    const included = added.length ? ` It also holds ${listed(added)}, which the program includes.` : "";
    await copy(`${location.origin}/#${fragment}`, `The link is copied.${included}`);
  });
}

export function exportPage() {
  return reporting(async () => {
    const { page } = await ask("export", { state });
    download(`${baseName(mainTab().name)}.html`, page);
  });
}

export function downloadTab() {
  const shown = texts().find(({ name }) => name === shownName());
  const isListing = state.program.tabs.some(({ name, binary }) => binary && name === shown?.name);
  if (shown) download(isListing ? `${shown.name}.txt` : shown.name, shown.text);
}

/** @param {() => Promise<string[]> | string[]} words */
export function copyCommand(words) {
  return reporting(async () => {
    const unsaved = unsavedTabs();
    const advice = unsaved.length ? ` It needs ${listed(unsaved)} as shown here; Ctrl+S downloads a tab.` : "";
    await copy(commandLine(await words()), `The command is copied.${advice}`);
  });
}

/**
 * @param {string} text
 * @param {string} done
 */
export async function copy(text, done) {
  try {
    await navigator.clipboard.writeText(text);
    notifyBriefly("sharing", done);
  } catch {
    const field = h("textarea", { value: text, readOnly: true, "aria-label": "Text to copy" });
    notify("sharing", "The browser does not let the page copy. Please copy this:").firstChild?.after(field);
    field.select();
  }
}

/** @param {() => Promise<unknown>} work */
function reporting(work) {
  return work().catch((error) => notify("sharing", textOf(error)));
}

/** @param {string[]} names */
function listed(names) {
  return names.map((name) => `\`${name}\``).join(", ");
}
