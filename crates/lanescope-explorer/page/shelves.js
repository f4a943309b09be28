// The two rows of panes, and the buttons that open them.

import { built, compiled } from "./compiler.js";
import { button, h, iconButton } from "./dom.js";
import { STAGE_TITLES } from "./listing.js";
import { callsPane } from "./panes/calls.js";
import { diffPane } from "./panes/diff.js";
import { flowPane } from "./panes/flow.js";
import { functionsPane } from "./panes/functions.js";
import { lanesPane } from "./panes/lanes.js";
import { runPane } from "./panes/run.js";
import { stagePane } from "./panes/stage.js";
import { copyCommand } from "./sharing.js";
import { splitter } from "./splitter.js";
import { changed, isOpen, state } from "./store.js";

/** @typedef {{ name: string, title: string, about: string, key: string, isBelow?: boolean, make: () => Pane }} Kind */

/** @type {(name: Stage, about: string, key: string) => Kind} */
const stage = (name, about, key) => ({ name, title: STAGE_TITLES[name], about, key, make: () => stagePane(name) });

/** @type {Kind[]} */
export const KINDS = [
  stage("ast", "The syntax tree", "1"),
  stage("spirv", "SPIR-V, as spirv-dis prints it", "2"),
  stage("glslang", "SPIR-V, as glslang prints it", "3"),
  stage("mlir", "MLIR's spirv dialect", "4"),
  stage("ir", "Our IR, after any pass", "5"),
  stage("agx", "Apple GPU machine code", "6"),
  { name: "flow", title: "Flow", about: "A function's control-flow graph", key: "7", make: flowPane },
  { name: "diff", title: "Diff", about: "The difference from a baseline", key: "8", make: diffPane },
  {
    name: "functions",
    title: "Functions",
    about: "Every function, with statistics",
    key: "F",
    isBelow: true,
    make: functionsPane,
  },
  { name: "calls", title: "Calls", about: "The call graph", key: "C", isBelow: true, make: callsPane },
  { name: "run", title: "Run", about: "Run the kernel", key: "R", isBelow: true, make: runPane },
  { name: "lanes", title: "Lanes", about: "Step through one subgroup", key: "L", isBelow: true, make: lanesPane },
];

/** @param {string} name */
export function togglePane(name) {
  const { view } = state;
  view.panes = isOpen(name) ? view.panes.filter((other) => other !== name) : [...view.panes, name];
  changed.set("view");
  if (isOpen(name)) document.querySelector(`.pane.${name}`)?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

export function paneToggles() {
  const toggles = KINDS.map(({ name, title, about, key }) => {
    const toggle = button(title, `${about} (Alt+Shift+${key})`, () => togglePane(name));
    changed.listen(() => (toggle.ariaPressed = String(isOpen(name))));
    return toggle;
  });
  const group = (/** @type {boolean} */ isBelow) =>
    h("div", "toggles", ...toggles.filter((_, index) => !!KINDS[index].isBelow === isBelow));
  return h("nav", { "aria-label": "Panes" }, group(false), group(true));
}

/** @param {HTMLElement} source the editor's pane */
export function shelves(source) {
  const [above, below] = [h("div", "shelf above", source), h("div", "shelf below")];
  const edge = splitter(below, "height");
  changed.listen(() => (below.hidden = edge.hidden = !KINDS.some(({ name, isBelow }) => isBelow && isOpen(name))));
  for (const kind of KINDS) (kind.isBelow ? below : above).append(section(kind));
  return h("main", {}, above, edge, below);
}

/**
 * A pane is made when it is first opened, and does nothing while it is closed.
 * @param {Kind} kind
 */
function section(kind) {
  const element = h("section", { className: `pane ${kind.name}`, "aria-label": kind.title, hidden: true });
  /** @type {Pane | null} */
  let pane = null;
  changed.listen(() => {
    if (element.hidden === !isOpen(kind.name)) return;
    element.hidden = !isOpen(kind.name);
    element.classList.remove("large");
    if (element.hidden) return pane?.close?.();
    pane ??= furnish(element, kind);
    pane.update();
  });
  built.listen(() => element.hidden || pane?.update());
  // With nothing built yet, a pane says that the program does not compile.
  compiled.listen((answer) => answer && !answer.built && !built.value && !element.hidden && pane?.update());
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {Kind} kind
 */
function furnish(element, { name, title, about, make }) {
  const pane = make();
  const { command } = pane;
  const corner = h(
    "div",
    "corner",
    command && iconButton("command", "Copy as command", () => copyCommand(command)),
    iconButton("enlarge", "Enlarge or restore", () => element.classList.toggle("large")),
    iconButton("close", "Close", () => togglePane(name)),
  );
  const header = h("header", {}, h("h2", { title: about }, title), h("div", "tools", ...pane.tools), corner);
  element.append(splitter(element, "width"), header, pane.body);
  return pane;
}
