// Compiles whenever the program changes, and asks for just what the open panes need.

import { Latest, ask } from "./api.js";
import { SpotTable, chosen, hovered } from "./focus.js";
import { STAGE_TITLES } from "./listing.js";
import { Signal } from "./signal.js";
import { changed, isOpen, option, state } from "./store.js";

/** @typedef {{ program: Program, compiled: Compiled, table: SpotTable }} Built */

/** @type {Signal<Compiled | null>} the latest answer, with or without errors */
export const compiled = new Signal(/** @type {Compiled | null} */ (null));

/** @type {Signal<Built | null>} the latest that has listings. The panes keep them while the user mends an error. */
export const built = new Signal(/** @type {Built | null} */ (null));

/** @type {Signal<{ phase: "busy" | "done" | "failed", milliseconds: number }>} */
export const progress = new Signal({ phase: /** @type {"busy" | "done" | "failed"} */ ("busy"), milliseconds: 0 });

const latest = new Latest();
let lastWanted = "";
/** @type {PromiseWithResolvers<void> | null} while the program has changed since it was last built */
let awaited = null;

export function keepCompiling() {
  changed.listen((part) => {
    if (part === "all") [compiled, built].forEach((signal) => signal.set(null));
    if (part === "all" || part === "program" || JSON.stringify(wanted()) !== lastWanted) compile();
  });
}

export function isBroken() {
  return progress.value.phase === "failed";
}

/** Resolves once `built` is of the program as it is now. */
export async function whenBuilt() {
  await awaited?.promise;
}

function compile() {
  awaited ??= Promise.withResolvers();
  const [start, given] = [performance.now(), { program: snapshot(state.program), wanted: wanted() }];
  lastWanted = JSON.stringify(given.wanted);
  progress.set({ phase: "busy", milliseconds: 0 });
  const finish = (/** @type {Compiled} */ answer) => {
    compiled.set(answer);
    if (answer.built) setBuilt(given.program, answer);
    progress.set({ phase: answer.built ? "done" : "failed", milliseconds: performance.now() - start });
  };
  latest.start(
    (signal) => ask("compile", given, signal),
    finish,
    (error) => finish(failure(error)),
  );
}

/**
 * It shares the texts, which never change in place.
 * @param {Program} program
 * @returns {Program}
 */
function snapshot({ tabs, main, flags }) {
  return { tabs: tabs.map((tab) => ({ ...tab })), main, flags: { ...flags } };
}

/**
 * @param {Program} program
 * @param {Compiled} answer
 */
function setBuilt(program, answer) {
  // Spots are numbered anew each time, and the choice is of a line.
  const [place, table] = [built.value?.table.place(chosen.value.spot), new SpotTable(answer.spots)];
  hovered.value = -1;
  chosen.value = { spot: place ? table.at(place) : -1, from: null };
  awaited?.resolve();
  awaited = null;
  built.set({ program, compiled: answer, table });
}

/**
 * The listing of a stage as it was last built, if it has one.
 * @param {Stage} stage
 */
export function listingOf(stage) {
  const listing = built.value?.compiled.listings[stage];
  return listing && "text" in listing ? listing : null;
}

/**
 * Why it has none. That is empty while it is still to come.
 * @param {Stage} stage
 */
export function refusalOf(stage) {
  const listing = built.value?.compiled.listings[stage];
  if (!listing) return compiled.value && !compiled.value.built ? "The program does not compile." : "";
  if (!("refusal" in listing)) return "";
  // The program has no error; it only has something that this stage lacks.
  const { message, marks, notes } = listing.refusal;
  return [marks[0]?.line ? `${marks[0].file}:${marks[0].line}: ${message}` : message, ...notes].join("\n");
}

/**
 * The stage that an option names.
 * @param {string} name
 * @param {Stage} otherwise
 */
export function stageOption(name, otherwise) {
  return Object.hasOwn(STAGE_TITLES, option(name)) ? /** @type {Stage} */ (option(name)) : otherwise;
}

/** What shapes the listings. A baseline must be listed in the same way. */
export function listingOptions() {
  return { pass: option("pass") || undefined, bytes: option("bytes") === "on" };
}

/** @returns {Wanted} */
function wanted() {
  const stages = /** @type {Stage[]} */ (Object.keys(STAGE_TITLES)).filter(isOpen);
  // Machine code that is the input has no SPIR-V, which is not known until it has been read.
  if (["functions", "calls", "flow"].some(isOpen)) stages.push("spirv", "agx");
  if (isOpen("flow")) stages.push(stageOption("flow", "spirv"));
  if (isOpen("diff")) stages.push(stageOption("diff", "agx"), "agx");
  return {
    stages: [...new Set(stages)],
    ...listingOptions(),
    signature: isOpen("run") || isOpen("lanes"),
  };
}

/**
 * @param {string} text
 * @returns {Compiled}
 */
function failure(text) {
  const [message, ...notes] = text.split("\n").map((line) => line.trim().replace(/^(error|note): /, ""));
  const last = compiled.value ?? { language: "glsl", units: [], included: [], documents: [], watched: [], kernels: [] };
  const [messages, spots] = [
    [{ severity: /** @type {const} */ ("error"), message, marks: [], notes, text }],
    { files: [], lines: [], echoes: [] },
  ];
  return { ...last, built: false, messages, signature: null, spots, listings: {} };
}
