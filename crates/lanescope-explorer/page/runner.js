// The launch, which is the form from reflection under what the user has set, and what the editor shows of a run.

import { Latest, ask } from "./api.js";
import { built, compiled, whenBuilt } from "./compiler.js";
import { setBusy } from "./dom.js";
import { Signal } from "./signal.js";
import { onChange, own, state } from "./store.js";

/** @type {Signal<Finding[]>} those of the last run of the program as it is now */
export const findings = new Signal(/** @type {Finding[]} */ ([]));

/** @type {Signal<Place | null>} the line that the lane view is at */
export const stepPlace = new Signal(/** @type {Place | null} */ (null));

/** @type {Signal<{ workgroup: Triple, subgroup: number, finding: Finding, side: number } | null>} for the lane view to go to */
export const sought = new Signal(
  /** @type {{ workgroup: Triple, subgroup: number, finding: Finding, side: number } | null} */ (null),
);

/** @type {{ key: string, form: Promise<Form>, controller: AbortController } | null} */
let cached = null;

onChange(["program"], () => findings.value.length && findings.set([]));
onChange([], forgetForm);

/** Another body with the same interface may need other data. */
export function forgetForm() {
  cached = null;
}

/** It is asked for again only when the kernel's interface or the grid changes, so data does not change under an edit. */
export function currentForm() {
  const key = JSON.stringify([built.value?.compiled.signature, state.launch.groups, state.launch.local]);
  if (cached?.key !== key) {
    cached?.controller.abort();
    const controller = new AbortController();
    // The program in the state may be ahead of the signature, and have an error.
    const form = ask(
      "form",
      { program: built.value?.program ?? state.program, launch: state.launch },
      controller.signal,
    );
    form.catch(() => cached?.form === form && (cached = null));
    cached = { key, form, controller };
  }
  return cached.form;
}

/** The jobs of a pane that runs the program. Only the latest counts, and the pane's body is busy until that ends. */
export class Launcher {
  #latest = new Latest();
  #body;
  /** Whether a job has been started since the program or the launch last changed. */
  isCurrent = false;

  /** @param {HTMLElement} body */
  constructor(body) {
    this.#body = body;
    onChange(["program", "launch"], () => this.cancel());
    compiled.listen((answer) => answer?.built === false && this.cancel());
  }

  /**
   * Most edits leave the form as it is. So the job starts at once, beside the build, and again only if they do not.
   * @template T
   * @param {(launch: Launch, signal: AbortSignal) => Promise<T>} job
   * @param {(result: T, form: Form) => unknown} succeed
   * @param {(error: string) => unknown} fail
   */
  start(job, succeed, fail) {
    const work = async (/** @type {AbortSignal} */ signal) => {
      const [guessed, guess] = [built.value?.compiled.signature ? currentForm() : null, new AbortController()];
      const early = guessed?.then((form) => job(wholeLaunch(form), AbortSignal.any([signal, guess.signal])));
      early?.catch(() => {});
      await whenBuilt();
      signal.throwIfAborted();
      const form = currentForm();
      if (early && form === guessed) return { result: await early, form: await form };
      guess.abort();
      return { result: await job(wholeLaunch(await form), signal), form: await form };
    };
    const end = (/** @type {() => unknown} */ show) => {
      show();
      setBusy(this.#body, false);
    };
    this.isCurrent = true;
    setBusy(this.#body, true);
    this.#latest.start(
      work,
      ({ result, form }) => end(() => succeed(result, form)),
      (error) => end(() => fail(error)),
    );
  }

  cancel() {
    this.isCurrent = false;
    this.#latest.cancel();
    setBusy(this.#body, false);
  }
}

/**
 * Data that was set for a slot which the kernel no longer has is left out.
 * @param {Form} form
 * @returns {Launch}
 */
export function wholeLaunch(form) {
  const { launch } = state;
  const suggested = Object.fromEntries(form.slots.map(({ name, data }) => [name, own(launch.data, name) ?? data]));
  const isAgx = isEmulated();
  const hasSampler = (/** @type {string} */ name) => form.slots.some((slot) => slot.name === name && slot.sampler);
  return {
    groups: form.groups,
    local: form.isLocalOpen ? form.local : null,
    subgroup: isAgx ? null : launch.subgroup,
    runner: isAgx ? "agx" : "",
    checks: ["check", "robust", ...(isAgx ? [] : ["nan", "undefined"])].filter((check) =>
      launch.checks.includes(check),
    ),
    data: form.hasRegisters ? { ...launch.data, ...suggested } : suggested,
    samplers: Object.fromEntries(Object.entries(launch.samplers ?? {}).filter(([name]) => hasSampler(name))),
    files: launch.files,
    types: launch.types,
  };
}

export function isEmulated() {
  return state.launch.runner === "agx" || built.value?.compiled.language === "agx";
}

/**
 * One to three whole numbers, of which those that are left out are the least that is allowed.
 * @param {string} text
 * @param {number} least
 * @returns {Triple | null}
 */
export function parseTriple(text, least) {
  if (!/^\s*\d{1,9}(\s*[,x ]\s*\d{1,9}){0,2}\s*$/.test(text)) return null;
  const [x, y = least, z = least] = (text.match(/\d+/g) ?? []).map(Number);
  return Math.min(x, y, z) >= least ? [x, y, z] : null;
}
