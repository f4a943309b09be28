// The bar with the flags of `compile`.

import { built, compiled, progress } from "./compiler.js";
import { checkbox, chooser, fill, h, offer, setStale, showValue } from "./dom.js";
import { Signal } from "./signal.js";
import { changed, setFlags, state } from "./store.js";

const LANGUAGES = { glsl: "GLSL", metal: "Metal", wgsl: "WGSL", mlir: "MLIR", agx: "Apple GPU code" };
const TARGETS = [0, 1, 2, 3, 4]
  .map((minor) => `vulkan1.${minor}`)
  .concat([0, 1, 2, 3, 4, 5, 6].map((minor) => `spirv1.${minor}`));

/** @type {Signal<string[]>} With an entry chosen, a compiler sees no other kernel, so they are remembered. */
export const kernels = new Signal(/** @type {string[]} */ ([]));

export function flagBar() {
  const language = chooser("Language", (language) => setFlags({ language }));
  const target = chooser("Target", (target) => setFlags({ target }));
  const entry = field("all kernels", (entry) => setFlags({ entry }));
  const defines = field("N=4 FAST", (text) =>
    setFlags({
      defines: words(text)
        .map((word) => word.replace(/^-D/, ""))
        .filter(Boolean),
    }),
  );
  const spec = field("ID=VALUE", (text) => setFlags({ spec: words(text) }));
  const optnone = checkbox("optnone", "Keep every call, and fuse no arithmetic (--optnone)", (optnone) =>
    setFlags({ optnone }),
  );
  const debug = checkbox("-g", "Show the debug information in SPIR-V and MLIR", (debug) => setFlags({ debug }));
  const known = h("datalist", { id: "kernels" });
  entry.setAttribute("list", known.id);
  kernels.listen((names) =>
    fill(
      known,
      names.map((value) => h("option", { value })),
    ),
  );
  built.listen((last) => {
    const [found, kept] = [last?.compiled.kernels ?? [], last && state.program.flags.entry ? kernels.value : []];
    const all = [...new Set([...kept, ...found])];
    if (String(all) !== String(kernels.value)) kernels.set(all);
  });
  const show = () => {
    const { flags } = state.program;
    const found = { ...LANGUAGES, spirv: "SPIR-V" }[String(compiled.value?.language)];
    offer(
      language,
      [["", found && !flags.language ? `${found} (found)` : "Find it"], ...Object.entries(LANGUAGES)],
      flags.language,
    );
    offer(
      target,
      [["", "lowest"], ...[...new Set([...TARGETS, flags.target])].filter(Boolean).map((name) => [name])],
      flags.target,
    );
    showValue(entry, flags.entry);
    showValue(defines, flags.defines.map(quoted).join(" "));
    showValue(spec, flags.spec.map(quoted).join(" "));
    [optnone.input.checked, debug.input.checked] = [flags.optnone, flags.debug];
  };
  changed.listen(show);
  compiled.listen(show);
  const labelled = Object.entries({
    Language: language,
    Entry: entry,
    Macros: defines,
    Constants: spec,
    Target: target,
  });
  const labels = labelled.map(([label, control]) => h("label", {}, h("span", "faint", label), control));
  return h("div", "bar flags", ...labels, known, optnone.element, debug.element, status());
}

function status() {
  const element = h("span", "grow faint status");
  progress.listen(({ phase, milliseconds }) => {
    document.body.dataset.phase = phase;
    setStale(document.body, phase !== "done" && built.value !== null);
    if (phase !== "busy") element.classList.toggle("failed", phase === "failed");
    if (phase !== "busy")
      element.textContent = phase === "done" ? `${Math.round(milliseconds)} ms` : "does not compile";
  });
  return element;
}

/**
 * @param {string} placeholder
 * @param {(text: string) => unknown} change
 */
function field(placeholder, change) {
  const input = h("input", { placeholder, spellcheck: false, oninput: () => change(input.value) });
  return input;
}

/**
 * Splits at blanks, but not within quotes, as a shell does.
 * @param {string} text
 */
function words(text) {
  const all = text.match(/(?:[^\s"']|"[^"]*"?|'[^']*'?)+/g) ?? [];
  return all.map((word) => word.replace(/"([^"]*)"?|'([^']*)'?/g, "$1$2"));
}

/** @param {string} word */
function quoted(word) {
  return /[\s"']/.test(word) ? `'${word.replaceAll("'", `'"'"'`)}'` : word;
}
