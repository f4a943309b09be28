// The difference between a pinned baseline and the program as it is now.

import { Latest, ask } from "../api.js";
import { built, compiled, stageOption } from "../compiler.js";
import { button, checkbox, chooser, counted, h, offer } from "../dom.js";
import { STAGE_TITLES } from "../listing.js";
import { commonOptions, languageId, loadMonaco } from "../monaco-setup.js";
import { changed, option, setOption, state } from "../store.js";

/** @type {Record<Stage, RegExp>} what one more instruction changes in all that follow it */
const NUMBERING = {
  ast: /^\d+(:[\d?]+)? */gm,
  spirv: /^ +|(?<=%)\d+\b/gm,
  glslang: /^ +|\d+(?=[:(])/gm,
  mlir: /(?<=%|\^bb)\d+\b/g,
  ir: /(?<=\b[vb])\d+\b/g,
  agx: /^ *[\da-f]+: |(?<=(?:call|jmp_\w+) )0x\w+/gm,
};

/** @returns {Pane} */
export function diffPane() {
  const [host, summary] = [h("div", "editor"), h("div", "summary faint")];
  const editor = loadMonaco().then((monaco) => diffEditor(monaco, host));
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
  const latest = new Latest();
  /** @type {{ key: string, program: Program, answer: Compiled } | null} */
  let cached = null;

  function update() {
    const [now, stage] = [built.value?.compiled, stageOption("diff", "agx")];
    const isSource = option("diff") === "source";
    offer(stages, [["source", "Source"], ...Object.entries(STAGE_TITLES)], isSource ? "source" : stage);
    exact.input.checked = option("exact") === "on";
    const program = state.baseline;
    if (!now?.listings[stage]) return;
    if (!program) return pin();
    const wanted = {
      stages: [stage, /** @type {Stage} */ ("agx")],
      pass: option("pass") || undefined,
      bytes: option("bytes") === "on",
    };
    const key = JSON.stringify(wanted);
    const baseline = async (/** @type {AbortSignal} */ signal) => {
      if (cached?.key !== key || cached.program !== program)
        cached = { key, program, answer: await ask("compile", { program, wanted }, signal) };
      return { before: cached.answer, show: await editor };
    };
    latest.start(
      baseline,
      ({ before, show }) => {
        summary.textContent = summarize(program, before, now);
        if (isSource) show(now.language, sourceOf(program), sourceOf(state.program));
        else show(stage, listed(before, stage), listed(now, stage));
      },
      (error) => (summary.textContent = error),
    );
  }
  // The source can be compared even while it does not compile.
  compiled.listen((answer) => answer && !answer.built && host.offsetParent && update());
  return {
    body: h("div", "body", summary, host),
    tools: [stages, button("Pin", "Make the program as it is now the baseline", pin), exact.element],
    update,
    close: () => latest.cancel(),
  };
}

/**
 * @param {Monaco} monaco
 * @param {HTMLElement} host
 */
function diffEditor(monaco, host) {
  const editor = monaco.editor.createDiffEditor(host, {
    ...commonOptions(),
    readOnly: true,
    lineNumbers: "off",
    glyphMargin: false,
    occurrencesHighlight: "off",
    renderGutterMenu: false,
    renderMarginRevertIcon: false,
    renderOverviewRuler: false,
    renderSideBySideInlineBreakpoint: 640,
  });
  const [original, modified] = [monaco.editor.createModel(""), monaco.editor.createModel("")];
  editor.setModel({ original, modified });
  return (/** @type {Language} */ language, /** @type {string[]} */ ...texts) => {
    for (const [index, model] of [original, modified].entries()) {
      monaco.editor.setModelLanguage(model, languageId(language));
      if (model.getValue() !== texts[index])
        model.applyEdits([{ range: model.getFullModelRange(), text: texts[index] }]);
    }
  };
}

/**
 * @param {Compiled} answer
 * @param {Stage} stage
 */
function listed({ listings, messages }, stage) {
  const listing = listings[stage];
  if (!listing || "refusal" in listing) return (listing?.refusal ?? messages[0])?.text ?? "";
  if (option("exact") === "on") return listing.text;
  return listing.text.replace(NUMBERING[stage], (found) => (/\s/.test(found) || stage === "ast" ? "" : "_"));
}

/** @param {Program} program */
function sourceOf({ tabs }) {
  return tabs
    .map(({ name, text, binary }) => (tabs.length > 1 ? `// ${name}\n` : "") + (binary ? "(a binary)" : text))
    .join("\n");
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
