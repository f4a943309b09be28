// The state, from which all that is shown follows. Whoever changes it says which part has changed.

import { Signal } from "./signal.js";

/** @typedef {"program" | "baseline" | "launch" | "view" | "all"} Part */
/** @typedef {{ stamp: string, isEdited: boolean }} Link how a tab stands to its file on the disk */
/** @typedef {{ state: State, links: [string, Link][], hasEdits?: boolean }} Session */

/** @type {State} */
export const state = newState([], noFlags());

/** @type {Map<string, Link>} the tabs that follow a file of the command line */
export const links = new Map();

/** @type {Signal<Part>} */
export const changed = new Signal(/** @type {Part} */ ("all"));

/** @type {{ session: Session | null }} what was open before an example, a link or a file replaced it */
export const previous = { session: null };

let hasEdits = false;

/** @returns {Flags} */
export function noFlags() {
  return { language: "", entry: "", defines: [], include: [], target: "", spec: [], debug: false, optnone: false };
}

/**
 * @param {Tab[]} tabs
 * @param {Flags} flags
 * @returns {State}
 */
export function newState(tabs, flags) {
  return {
    program: { tabs, main: 0, flags },
    baseline: null,
    launch: { groups: null, local: null, subgroup: null, runner: "", checks: ["check"], data: {}, types: {} },
    view: { panes: ["spirv", "agx", "functions", "run"], tab: "", options: {} },
  };
}

/** @returns {Session} */
export function session() {
  return structuredClone({ state, links: [...links], hasEdits });
}

/** Keeps the session as the previous one, unless that has text which exists nowhere else and this has none. */
export function remember() {
  const current = session();
  if (state.program.tabs.length && (hasEdits || !previous.session?.hasEdits)) previous.session = current;
  return current;
}

/**
 * @param {Session} next
 * @returns {Session} the one that it replaces
 */
export function replaceSession(next) {
  const before = remember();
  hasEdits = next.hasEdits ?? false;
  Object.assign(state, structuredClone(next.state));
  links.clear();
  for (const [name, link] of next.links) links.set(name, { ...link });
  changed.set("all");
  return before;
}

/**
 * @param {Tab} tab
 * @param {string} text
 */
export function edit(tab, text) {
  [tab.text, hasEdits] = [text, true];
  Object.assign(links.get(tab.name) ?? {}, { isEdited: true });
  changed.set("program");
}

/**
 * @param {Part[]} parts
 * @param {() => unknown} listener also called when everything has been replaced
 */
export function onChange(parts, listener) {
  changed.listen((part) => (part === "all" || parts.includes(part)) && listener());
}

/** @param {string} name */
export function option(name) {
  return own(state.view.options, name) ?? "";
}

/**
 * @param {string} name
 * @param {string} value
 */
export function setOption(name, value) {
  if (value) state.view.options[name] = value;
  else delete state.view.options[name];
  changed.set("view");
}

/** @param {Partial<Flags>} flags */
export function setFlags(flags) {
  Object.assign(state.program.flags, flags);
  changed.set("program");
}

/** @param {Partial<Launch>} launch */
export function setLaunch(launch) {
  Object.assign(state.launch, launch);
  changed.set("launch");
}

/** @param {string} name */
export function tabNamed(name) {
  return state.program.tabs.find((tab) => tab.name === name);
}

export function mainTab() {
  return state.program.tabs[state.program.main];
}

/** @param {string} pane */
export function isOpen(pane) {
  return state.view.panes.includes(pane);
}

/**
 * A slot may well be called `constructor`.
 * @param {Record<string, string>} record
 * @param {string} key
 */
export function own(record, key) {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}
