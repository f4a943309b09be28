// The strip of tabs above the editor.

import { built, compiled } from "./compiler.js";
import { fill, h, iconButton } from "./dom.js";
import { baseName, showFile, shownName, texts } from "./files.js";
import { notify, notifyBriefly } from "./notices.js";
import { changed, links, mainTab, remember, replaceSession, state, tabNamed } from "./store.js";

/** What has such a name is only ever included. */
export const HEADER = /\.(h|hh|hpp|inc|inl|glslh)$/i;

export function tabStrip() {
  const strip = h("div", { className: "tabs", role: "group", "aria-label": "Files" });
  let shown = "";
  const show = () => {
    const all = texts().map(({ name, isEditable }) => ({
      name,
      isEditable,
      note: noteOn(name),
      isShown: name === shownName(),
    }));
    if (JSON.stringify(all) === shown) return;
    shown = JSON.stringify(all);
    const hadFocus = strip.contains(document.activeElement);
    fill(strip, [...all.map(tabElement), iconButton("more", "Add a file: another unit, or a header", addTab)]);
    const current = strip.querySelector("[aria-current=true]");
    current?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (hadFocus && current instanceof HTMLElement) current.focus();
  };
  for (const signal of [changed, compiled, built]) signal.listen(show);
  return strip;
}

/** @param {string} name */
function noteOn(name) {
  const edited = links.get(name)?.isEdited ? ", edited here" : "";
  if (!tabNamed(name)) return "read only";
  if (compiled.value?.units.includes(name) ?? name === mainTab().name) return `compiled${edited}`;
  return (compiled.value?.included.includes(name) ? "included" : "not used") + edited;
}

/** @param {{ name: string, isEditable: boolean, note: string, isShown: boolean }} tab */
function tabElement({ name, isEditable, note, isShown }) {
  const label = h(
    "button",
    {
      title: `${name} (${note})${tabNamed(name) ? ". A double click or F2 renames it." : ""}`,
      "aria-current": isShown,
      onclick: () => choose(name),
      ondblclick: () => rename(name),
      onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "F2" && rename(name),
    },
    baseName(name) + (note.endsWith("edited here") ? " •" : ""),
  );
  const canClose = tabNamed(name) && state.program.tabs.length > 1;
  const element = h(
    "span",
    "tab",
    label,
    isShown && !isEditable && iconButton("edit", `Edit a copy of ${name}`, () => editCopy(name)),
    isShown && canClose && iconButton("close", `Close ${name}`, () => close(name)),
  );
  element.classList.toggle("aside", /^(not used|read only)/.test(note));
  return element;
}

/**
 * A tab that is no part of the program is another program.
 * @param {string} name
 */
function choose(name) {
  showFile(name);
  const { program, launch } = state;
  const tab = tabNamed(name);
  if (!tab?.text.trim() || HEADER.test(name) || !noteOn(name).startsWith("not used")) return;
  program.main = program.tabs.indexOf(tab);
  Object.assign(program.flags, { entry: "", language: "" });
  Object.assign(launch, { groups: null, local: null, data: {}, types: {} });
  changed.set("program");
}

function addTab() {
  const isGlsl = compiled.value?.language === "glsl";
  const name = askName("The name of the new file", isGlsl ? "unit.comp" : "common.h");
  if (!name) return;
  const version = /^#version .*/m.exec(mainTab().text)?.[0];
  state.program.tabs.push({ name, text: isGlsl && version && !HEADER.test(name) ? `${version}\n` : "", binary: false });
  state.view.tab = name;
  changed.set("program");
}

/** @param {string} old */
function rename(old) {
  const tab = tabNamed(old);
  const name = tab && askName("The new name", old, old);
  if (!name) return;
  links.delete(old);
  tab.name = state.view.tab = name;
  changed.set("program");
}

/**
 * @param {string} question
 * @param {string} suggested
 * @param {string} [old]
 */
function askName(question, suggested, old) {
  const name = prompt(question, suggested)?.trim();
  if (!name || name === old) return null;
  if (!tabNamed(name)) return name;
  notify("tabs", `error: there is a file \`${name}\` already`);
  return null;
}

/** @param {string} name */
function editCopy(name) {
  const copy = { name, text: texts().find((text) => text.name === name)?.text ?? "", binary: false };
  const binary = tabNamed(name);
  remember();
  links.delete(name);
  if (binary) Object.assign(binary, copy);
  else state.program.tabs.push(copy);
  changed.set("program");
}

/** @param {string} name */
function close(name) {
  const [before, main] = [remember(), mainTab()];
  state.program.tabs = state.program.tabs.filter((tab) => tab.name !== name);
  state.program.main = Math.max(0, state.program.tabs.indexOf(main));
  links.delete(name);
  changed.set("program");
  notifyBriefly("tabs", `Closed \`${name}\`.`, { Undo: () => replaceSession(before) });
}
