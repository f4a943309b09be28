// The run pane: a form, and what came of it.

import { Latest, ask } from "../api.js";
import { runCommand } from "../command.js";
import { built, compiled, isBroken } from "../compiler.js";
import { button, checkbox, chooser, counted, fill, h, offer } from "../dom.js";
import { messageElement, placeButton } from "../problems.js";
import { Launcher, currentForm, findings, isEmulated, sought, wholeLaunch } from "../runner.js";
import { Signal } from "../signal.js";
import { changed, isOpen, option, setLaunch, setOption, state } from "../store.js";
import { FormView } from "./form.js";
import { ResultsView } from "./results.js";

export const runRequested = new Signal(null);

const CHECKS = [
  ["check", "races", "Also find data races, uninitialized reads and reads of inactive lanes (--check)"],
  ["nan", "NaN", "Name the first operation that makes a NaN or an infinity (--nan)"],
  ["undefined", "undefined", "Name operations whose result is undefined (--undefined)"],
  ["robust", "robust", "Let a read outside a buffer or an image give 0, and drop such a write (--robust)"],
];

/** @returns {Pane} */
export function runPane() {
  const [form, results, report] = [
    new FormView(),
    new ResultsView(),
    h("div", { className: "report", role: "status" }),
  ];
  const body = h("div", "body across", form.element, h("div", "outcome dims", report, results.element));
  const [forms, runs, settings] = [new Latest(), new Launcher(body), settingTools()];
  const start = button("Run", "Run the kernel, and again after each change (Ctrl+Enter)", () => runRequested.set(null));
  const stop = button("Stop", "End this run, and start none after a change", halt);
  start.className = "primary";

  function say(/** @type {HTMLElement} */ message) {
    fill(report, [message]);
    results.show([], 0);
    findings.set([]);
  }

  function fail(/** @type {string} */ error) {
    say(h("pre", "refusal error", error));
  }

  function halt() {
    if (body.ariaBusy === "true") say(h("p", "faint", "The run was stopped."));
    runs.cancel();
    setOption("live", "");
    stop.disabled = true;
  }

  function run() {
    const show = (/** @type {Ran} */ ran, /** @type {Form} */ { groups, local }) => {
      fill(report, reportOf(ran));
      results.show(ran.results, groups[1] * local[1] > 1 ? groups[0] * local[0] : 0);
      findings.set(ran.findings);
    };
    runs.start((launch, signal) => ask("run", { program: state.program, launch }, signal), show, fail);
  }

  function update() {
    settings.update();
    stop.disabled = option("live") !== "on";
    if (!built.value?.compiled.signature) {
      forms.cancel();
      form.show(null);
      return say(h("p", "faint", compiled.value?.built === false ? "The program does not compile." : ""));
    }
    forms.start(currentForm, (found) => form.show(found), fail);
    if (stop.disabled) say(h("p", "faint", "The form is filled from the kernel's own declarations. Press Run."));
    else if (!runs.isCurrent && !isBroken()) run();
  }

  runRequested.listen(() => {
    setOption("live", "on");
    stop.disabled = false;
    if (isBroken()) say(h("p", "faint", "The program does not compile. It will run when it does."));
    else run();
  });
  changed.listen((part) => {
    if (part === "program" && isOpen("run") && option("live") === "on") run();
    if (part === "launch" && isOpen("run")) update();
  });
  return {
    body,
    tools: [start, stop, ...settings.tools],
    update,
    close() {
      runs.cancel();
      findings.set([]);
    },
    command: () => currentForm().then((found) => runCommand(found, wholeLaunch(found))),
  };
}

function settingTools() {
  const runner = chooser("Runner", (runner) => setLaunch({ runner }));
  const subgroup = subgroupChooser();
  const boxes = CHECKS.map(([name, label, title]) =>
    checkbox(label, title, (isOn) =>
      setLaunch({ checks: [...state.launch.checks.filter((it) => it !== name), ...(isOn ? [name] : [])] }),
    ),
  );
  const update = () => {
    offer(
      runner,
      [
        ["", "CPU engine"],
        ["agx", "AGX emulator"],
      ],
      isEmulated() ? "agx" : "",
    );
    runner.disabled = built.value?.compiled.language === "agx";
    subgroup.update(isEmulated());
    boxes.forEach(({ input }, index) => {
      input.disabled = ["nan", "undefined"].includes(CHECKS[index][0]) && isEmulated();
      input.checked = !input.disabled && state.launch.checks.includes(CHECKS[index][0]);
    });
  };
  return { tools: [runner, subgroup.element, ...boxes.map(({ element }) => element)], update };
}

export function subgroupChooser() {
  const element = chooser("Subgroup size", (size) => setLaunch({ subgroup: size ? Number(size) : null }));
  const sizes = [4, 8, 16, 32, 64, 128].map((size) => [String(size), `${size} lanes`]);
  const update = (/** @type {boolean} */ isFixed) => {
    offer(element, [["", "default lanes"], ...sizes], isFixed ? "32" : String(state.launch.subgroup ?? ""));
    element.disabled = isFixed;
  };
  return { element, update };
}

/** @param {Ran} ran */
function reportOf({ description, seconds, warnings, findings, findingCount, printed, printCount }) {
  const verdict = h(
    "b",
    findingCount ? "bad" : "good",
    findingCount ? counted(findingCount, "finding") : "No findings",
  );
  const shown = printed.length < printCount ? `, of which the first ${printed.length} are shown` : "";
  return [
    h("p", {}, verdict, h("span", "faint", ` ${description}, in ${(1000 * seconds).toPrecision(3)} ms`)),
    ...warnings.map((warning) => messageElement(warning, "warning", [])),
    ...findings.map(findingElement),
    printCount > 0 &&
      h(
        "details",
        { open: true },
        h("summary", {}, counted(printCount, "printed line") + shown),
        h("pre", {}, printed.join("\n")),
      ),
  ];
}

/** @param {Finding} finding */
function findingElement(finding) {
  const element = messageElement({ ...finding, notes: [] }, finding.kind, []);
  for (const [side, { mark, workgroup, subgroup }] of finding.sides.entries()) {
    const step = button("Step there", "Show this in the lane view", () => {
      if (!isOpen("lanes")) state.view.panes.push("lanes");
      changed.set("view");
      sought.set({ workgroup, subgroup, finding, side });
    });
    step.className = "place";
    element.append(
      h(
        "div",
        "note",
        mark && placeButton(mark),
        ` ${mark?.text ?? ""} `,
        built.value?.compiled.language !== "agx" && step,
      ),
    );
  }
  element.append(h("details", "note faint", h("summary", {}, finding.notes.at(-1)), h("pre", {}, finding.text)));
  return element;
}
