// The texts that the editor can show: the tabs, and the documents that the program leads into.

import { built, compiled } from "./compiler.js";
import { Signal } from "./signal.js";
import { changed, mainTab, state, tabNamed } from "./store.js";

/** @typedef {{ name: string, text: string, isEditable: boolean }} Text */

/** @type {Record<string, Language>} */
const BY_EXTENSION = {
  metal: "metal",
  msl: "metal",
  wgsl: "wgsl",
  mlir: "mlir",
  spvasm: "spirv",
  agx: "agx",
  comp: "glsl",
  glsl: "glsl",
  cl: "metal",
  cpp: "metal",
};

/** @type {Signal<(Place & { column?: number, takesFocus?: boolean }) | null>} where the editor is to scroll to */
export const revealed = new Signal(/** @type {(Place & { column?: number, takesFocus?: boolean }) | null} */ (null));

/**
 * A binary is shown as its listing.
 * @returns {Text[]}
 */
export function texts() {
  const documents = new Map([...(built.value?.compiled.documents ?? []), ...(compiled.value?.documents ?? [])]);
  const tabs = state.program.tabs.map(({ name, text, binary }) => ({
    name,
    text: binary ? (documents.get(name) ?? "") : text,
    isEditable: !binary,
  }));
  const others = [...documents].filter(([name]) => !tabNamed(name));
  return [...tabs, ...others.map(([name, text]) => ({ name, text, isEditable: false }))];
}

export function shownName() {
  return texts().some(({ name }) => name === state.view.tab) ? state.view.tab : mainTab().name;
}

/** @param {string} name */
export function showFile(name) {
  if (name === shownName()) return;
  state.view.tab = name;
  changed.set("view");
}

/**
 * @param {Place & { column?: number }} place
 * @param {boolean} [takesFocus]
 */
export function goToPlace(place, takesFocus = false) {
  if (!texts().some(({ name }) => name === place.file)) return;
  showFile(place.file);
  revealed.set({ ...place, takesFocus });
}

/**
 * @param {Text} text
 * @returns {Language}
 */
export function languageOf({ name, text }) {
  const answer = compiled.value;
  const named = BY_EXTENSION[name.split(".").at(-1)?.toLowerCase() ?? ""];
  if (answer && [...answer.units, ...answer.included].includes(name)) {
    const isGlslangs = answer.language === "spirv" && !/\bOp[A-Z]/.test(text.slice(0, 1 << 16));
    return isGlslangs ? "glslang" : answer.language;
  }
  return typeof named === "string" ? named : "glsl";
}

/**
 * @param {string} name
 * @param {string | Blob} contents
 */
export function download(name, contents) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents]));
  link.download = baseName(name);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {string} path */
export function baseName(path) {
  return path.split(/[/\\]/).at(-1) ?? path;
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
export function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name}: error: cannot read this; is it a folder?`));
    reader.readAsDataURL(file);
  });
}
