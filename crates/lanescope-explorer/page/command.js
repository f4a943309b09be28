// The command lines that give what a pane shows.

import { compiled } from "./compiler.js";
import { links, mainTab, state } from "./store.js";

/** @type {Record<Stage, string>} */
const KINDS = { ast: "ast", spirv: "spvasm", glslang: "spv-glslang", mlir: "mlir", ir: "ir", agx: "agx" };

/** @param {Stage} stage */
export function listingCommand(stage) {
  const { language, kernels = [] } = compiled.value ?? {};
  const { entry, optnone, debug, spec } = state.program.flags;
  if (language === "agx") return ["dis", ...inputs()];
  const isOfKernels = stage === "ir" || stage === "agx";
  const takesEntry = isOfKernels || (language !== "glsl" && language !== "spirv");
  return [
    "compile",
    ...inputs(),
    ...(takesEntry ? flag("--entry", entry || (stage === "ir" && kernels.length > 1 ? kernels[0] : "")) : []),
    ...(stage === "ast" ? [] : spec.flatMap((constant) => flag("--spec", constant))),
    ...(optnone && isOfKernels ? ["--optnone"] : []),
    ...(debug && language !== "spirv" ? ["-g"] : []),
    ...flag("--emit", KINDS[stage]),
  ];
}

/**
 * @param {Form} form
 * @param {Launch} launch with all its data
 */
export function runCommand(form, launch) {
  const { entry, optnone, spec } = state.program.flags;
  const sizes = (/** @type {Triple | null} */ triple) => triple?.join(",").replace(/(,1)+$/, "") ?? "";
  const isShown = (/** @type {string} */ name) =>
    form.hasRegisters || form.slots.some((it) => it.name === name && it.isWritable);
  const data = Object.entries(launch.data);
  const typed = (/** @type {string} */ name) =>
    Object.hasOwn(launch.types, name) ? `${name}:${launch.types[name]}` : name;
  return [
    "run",
    ...inputs(),
    ...flag("--entry", entry || ((compiled.value?.kernels.length ?? 0) > 1 ? (form.kernel ?? "") : "")),
    ...spec.flatMap((constant) => flag("--spec", constant)),
    ...(optnone ? ["--optnone"] : []),
    ...flag("--on", launch.runner),
    ...flag("--groups", sizes(launch.groups)),
    ...flag("--local", sizes(launch.local)),
    ...flag("--subgroup", String(launch.subgroup ?? "")),
    ...data.flatMap(([name, text]) => (name ? flag("--bind", text && `${name}=${text}`) : flag("--push", text))),
    ...Object.entries(launch.samplers ?? {}).flatMap(([name, text]) => flag("--bind", text && `${name}=${text}`)),
    ...data.flatMap(([name]) => (name && isShown(name) ? flag("--print", typed(name)) : [])),
    ...launch.checks.map((check) => `--${check}`),
  ];
}

/** The files, and the flags that say how to read them. */
function inputs() {
  const { language, defines, include, target } = state.program.flags;
  const hasIncludes = compiled.value?.language === "glsl" || compiled.value?.language === "metal";
  return [
    ...(compiled.value?.units ?? [mainTab().name]).map((name) => (name.startsWith("-") ? `./${name}` : name)),
    ...flag(language === "agx" ? "--isa" : "--lang", language),
    ...defines.flatMap((definition) => flag("-D", definition)),
    ...(hasIncludes ? include.flatMap((folder) => flag("-I", folder)) : []),
    ...flag("--target-env", target),
  ];
}

/**
 * @param {string} name
 * @param {string} value if it is empty, the flag is left out
 */
function flag(name, value) {
  if (value.startsWith("-")) return [`${name}=${value}`];
  return value ? [name, value] : [];
}

/**
 * For a POSIX shell. The words may come from a stranger's link, so nothing in them can be more than an argument.
 * @param {string[]} words
 */
export function commandLine(words) {
  const quoted = (/** @type {string} */ word) =>
    /^[\w.,:/+-][\w.,:/+=-]*$/.test(word) ? word : `'${word.replace(/\p{Cc}/gu, " ").replace(/['\\]/g, "'\\$&'")}'`;
  return ["lanescope", ...words].map(quoted).join(" ");
}

/** The tabs that a command would not find on the disk as they are here. */
export function unsavedTabs() {
  const used = [...(compiled.value?.units ?? []), ...(compiled.value?.included ?? [])];
  return state.program.tabs
    .map(({ name }) => name)
    .filter((name) => used.includes(name) && links.get(name)?.isEdited !== false);
}
