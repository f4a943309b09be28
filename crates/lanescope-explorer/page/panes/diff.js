// The difference between a pinned baseline and the program as it is now.

import { Latest, ask } from "../api.js";
import { built, compiled, listingOptions, stageOption } from "../compiler.js";
import { button, checkbox, chooser, counted, fill, h, iconButton, offer, setBusy } from "../dom.js";
import { STAGE_TITLES } from "../listing.js";
import { changed, isOpen, option, setOption, state } from "../store.js";
import { DiffView } from "./diff-view.js";

/** @typedef {import("./diff-view.js").Side} Side */

/** @type {Record<Stage, RegExp>} what one more instruction changes in all that follow it */
const NUMBERING = {
  ast: /^\d+(:[\d?]+)? */g,
  spirv: /^ +|(?<=%)\d+\b/g,
  glslang: /^ +|(?<!Constant )\b\d+\b| +(?= )/g,
  mlir: /(?<=%|\^bb)\d+\b/g,
  ir: /(?<=\b[vb])\d+\b/g,
  agx: /^ *[\da-f]+: |(?<=(?:call|jmp_\w+) )0x\w+/g,
};

/** @returns {Pane} */
export function diffPane() {
  const [view, summary, latest] = [
    new DiffView(),
    h("div", { className: "summary faint", role: "status" }),
    new Latest(),
  ];
  const body = h("div", "body", summary, view.element);
  const choose = (/** @type {string} */ name, /** @type {string} */ value) => {
    setOption(name, value);
    update();
  };
  const stages = chooser("Compare", (stage) => choose("diff", stage));
  const exact = checkbox("numbers", "Also compare offsets and the numbers of ids", (isOn) =>
    choose("exact", isOn ? "on" : ""),
  );
  const pin = () => {
    state.baseline = structuredClone(state.program);
    changed.set("baseline");
    update();
  };
  /** @type {{ key: string, program: Program, answer: Compiled } | null} */
  let cached = null;

  function update() {
    const [now, stage, program] = [built.value?.compiled, stageOption("diff", "agx"), state.baseline];
    const isSource = option("diff") === "source";
    offer(stages, [["source", "Source"], ...Object.entries(STAGE_TITLES)], isSource ? "source" : stage);
    exact.input.checked = option("exact") === "on";
    if (!now?.listings[stage]) return;
    if (!program) return pin();
    const wanted = {
      stages: [stage, /** @type {Stage} */ ("agx")],
      ...listingOptions(),
    };
    const key = JSON.stringify(wanted);
    const baseline = async (/** @type {AbortSignal} */ signal) => {
      if (cached?.key === key && cached.program === program) return cached.answer;
      cached = { key, program, answer: await ask("compile", { program, wanted }, signal) };
      return cached.answer;
    };
    const say = (/** @type {import("../dom.js").Child[]} */ ...parts) => {
      fill(summary, parts);
      setBusy(body, false);
    };
    const show = (/** @type {Compiled} */ before) => {
      const [removed, added] = isSource
        ? view.show(now.language, sourceOf(program), sourceOf(state.program))
        : view.show(stage, listed(before, stage), listed(now, stage));
      say(h("b", "bad", `−${removed} `), h("b", "good", `+${added} `), summarize(program, before, now));
    };
    setBusy(body, true);
    latest.start(baseline, show, say);
  }
  // The source can be compared even while it does not compile.
  compiled.listen((answer) => answer?.built === false && isOpen("diff") && update());
  const skips = [
    iconButton("previous", "The difference before", () => view.skip(-1)),
    iconButton("next", "The next difference", () => view.skip(1)),
  ];
  return {
    body,
    tools: [stages, button("Pin", "Make the program as it is now the baseline", pin), exact.element, ...skips],
    update,
    close: () => latest.cancel(),
  };
}

/**
 * @param {Compiled} answer
 * @param {Stage} stage
 * @returns {Side}
 */
function listed({ listings, messages }, stage) {
  const listing = listings[stage];
  if (!listing || "refusal" in listing) return plain((listing?.refusal ?? messages[0])?.text ?? "");
  const side = { ...plain(listing.text), spots: listing.spots };
  return option("exact") === "on"
    ? side
    : { ...side, compared: side.lines.map((line) => line.replace(NUMBERING[stage], "")) };
}

/** @param {Program} program */
function sourceOf({ tabs }) {
  const title = (/** @type {string} */ name) => (tabs.length > 1 ? `// ${name}\n` : "");
  return plain(tabs.map(({ name, text, binary }) => title(name) + (binary ? "(a binary)" : text)).join("\n"));
}

/**
 * @param {string} text
 * @returns {Side}
 */
function plain(text) {
  const lines = text.trimEnd().split("\n");
  return { lines, compared: lines, spots: [] };
}

/**
 * @param {Program} baseline
 * @param {Compiled} before
 * @param {Compiled} now
 */
function summarize(baseline, before, now) {
  const spelled = (/** @type {unknown} */ value) =>
    typeof value === "boolean" ? (value ? "on" : "off") : String(value) || "none";
  const flags = Object.entries(state.program.flags).flatMap(([name, value]) => {
    const old = spelled(baseline.flags[/** @type {keyof Flags} */ (name)]);
    return old === spelled(value) ? [] : `${name}: ${old} → ${spelled(value)}`;
  });
  const isEdited =
    baseline.tabs.length !== state.program.tabs.length ||
    baseline.tabs.some(({ text }, index) => text !== state.program.tabs[index].text);
  const causes = [...(isEdited ? ["source edited"] : []), ...flags];
  if (!causes.length) return "This is the baseline. Now edit the source, or change a macro or optnone.";
  const [old, current] = [before, now].map(({ listings: { agx } }) => (agx && "functions" in agx ? agx.functions : []));
  const count = (/** @type {ListedFunction[]} */ all) => all.reduce((sum, { instructions }) => sum + instructions, 0);
  const registers = (/** @type {ListedFunction[]} */ all) =>
    all.reduce((most, { cost }) => Math.max(most, cost?.registers ?? 0), 0);
  const costs = `AGX: ${count(old)} → ${counted(count(current), "instruction")}, ${registers(old)} → ${counted(registers(current), "register")}`;
  return [...causes, ...(old.length && current.length ? [costs] : [])].join(" · ");
}
