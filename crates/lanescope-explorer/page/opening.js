// The ways to another program: the command line's files, an example, a link, a drop and a paste.

import { ask, request, textOf } from "./api.js";
import { chooser, h, offer, targetOf } from "./dom.js";
import { base64 } from "./files.js";
import { dismiss, notify, notifyBriefly } from "./notices.js";
import { givePicture } from "./pictures.js";
import { HEADER } from "./tabs.js";
import { loadSaved } from "./saved.js";
import { changed, newState, noFlags, previous, replaceSession, state } from "./store.js";

/** @typedef {import("./store.js").Session} Session */

const LINK = /^\s*<?(https?:\/\/\S*)?#v\d+\./;

/**
 * @param {Start} start
 * @param {string} started tells this command line from another
 */
export async function openFirst(start, started) {
  const { saved, isOwn } = (await loadSaved()) ?? {};
  // In a new browser tab, the user expects the files that were named.
  const goesOn = saved?.started === started && (isOwn || !start.files.length || saved.session.links.length > 0);
  const fresh = start.files.length ? sessionOfFiles(start) : { state: start.examples[0].state, links: [] };
  previous.session = (goesOn ? saved.previous : saved?.session) ?? null;
  replaceSession(goesOn ? saved.session : fresh);
  await followFragment();
  addEventListener("hashchange", followFragment);
}

/**
 * @param {Start} start
 * @returns {Session}
 */
function sessionOfFiles({ files, flags }) {
  const tabs = files.map(({ tab }) => tab);
  return { state: newState(tabs, flags), links: files.map(({ tab, stamp }) => [tab.name, { stamp, isEdited: false }]) };
}

async function followFragment() {
  if (location.hash.length < 2) return;
  await follow(location.hash);
  // From here on the page keeps the state, and a reload must not bring back that of the link.
  history.replaceState(null, "", location.pathname);
}

/** @param {string} link */
function follow(link) {
  return attempt(async () => open((await ask("follow", { link })).state, "the link"));
}

/** @param {() => Promise<unknown>} work */
async function attempt(work) {
  dismiss("opening");
  try {
    await work();
  } catch (error) {
    notify("opening", textOf(error));
  }
}

/**
 * @param {State} next
 * @param {string} what
 */
function open(next, what) {
  const before = replaceSession({
    state: next.view.panes.length ? next : { ...next, view: newState([], noFlags()).view },
    links: [],
  });
  notifyBriefly("opening", `Opened ${what}.`, { "Go back": () => replaceSession(before) });
}

/** @param {Start} start */
export function exampleMenu(start) {
  const menu = chooser("Examples", (value) => {
    menu.value = "";
    if (value === "previous" && previous.session) replaceSession(previous.session);
    else if (value === "files") attempt(async () => replaceSession(sessionOfFiles(await request("start"))));
    else open(start.examples[Number(value)].state, "an example");
  });
  changed.listen(() => {
    const files = start.files.length ? [["files", "The files of the command line"]] : [];
    const back = previous.session ? [["previous", "What was open before"]] : [];
    offer(
      menu,
      [["", "Examples"], ...start.examples.map(({ title }, index) => [String(index), title]), ...files, ...back],
      "",
    );
  });
  menu.className = "examples";
  return menu;
}

/**
 * Takes drops and pastes anywhere on the page.
 * @param {Start} start
 * @returns {HTMLInputElement} the browser's own chooser of files
 */
export function acceptFiles({ limits }) {
  const openAll = (/** @type {Iterable<File>} */ files) => attempt(() => openFiles([...files], limits.sourceBytes));
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault(), true);
  addEventListener(
    "drop",
    (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      event.stopPropagation();
      openAll(event.dataTransfer?.files ?? []);
    },
    true,
  );
  addEventListener("paste", (event) => {
    if (targetOf(event, "input, textarea, .monaco-editor") || !event.clipboardData) return;
    const [text, { files }] = [event.clipboardData.getData("text"), event.clipboardData];
    if (files.length) openAll(files);
    else if (LINK.test(text)) follow(text);
    else if (text.trim()) openAll([new File([text], "pasted.txt")]);
  });
  const input = h("input", { type: "file", multiple: true, hidden: true });
  input.onchange = () => openAll(input.files ?? []).then(() => (input.value = ""));
  return input;
}

/**
 * @param {File[]} files
 * @param {number} mostBytes
 */
async function openFiles(files, mostBytes) {
  if (files.length === 1 && /\.png$/i.test(files[0].name)) return givePicture(files[0]);
  /** @type {Tab[]} */
  const tabs = [];
  for (const file of files) {
    if (file.size > mostBytes)
      throw new Error(`${file.name}: error: the explorer takes at most ${mostBytes >> 20} MiB of input`);
    const opened = await ask("open", { name: file.name, bytes: await base64(file) });
    if ("state" in opened) return open(opened.state, `\`${file.name}\``);
    tabs.push(opened.tab);
  }
  if (!tabs.length) return;
  const next = newState(tabs, { ...noFlags(), include: state.program.flags.include });
  next.program.main = Math.max(
    0,
    tabs.findIndex(({ name }) => !HEADER.test(name)),
  );
  next.view.panes = state.view.panes;
  open(next, tabs.map(({ name }) => `\`${name}\``).join(", "));
}
