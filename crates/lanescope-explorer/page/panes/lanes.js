// The lane view: records one subgroup, and steps through that in both directions.

import { ask } from "../api.js";
import { built, isBroken } from "../compiler.js";
import { button, chooser, fill, h, iconButton, offer, showValue, targetOf } from "../dom.js";
import { baseName, goToPlace } from "../files.js";
import { chosen } from "../focus.js";
import { Launcher, parseTriple, sought, stepPlace } from "../runner.js";
import { changed, isOpen, option, setOption, state } from "../store.js";
import { LaneTable, stackList } from "./lane-table.js";
import { Replay } from "./replay.js";
import { subgroupChooser } from "./run.js";

/** @typedef {(recording: Recording) => (number | null)[] | null} Goal finds a step and a lane */

const GIVES_NAN = / gives nan /i;

/** @returns {Pane} */
export function lanesPane() {
  return new LanesPane();
}

class LanesPane {
  /** @type {Replay | null} */
  #replay = null;
  #step = 0;

  #workgroup = h("input", {
    className: "narrow",
    "aria-label": "Workgroup",
    title: "Workgroup: X, Y, Z",
    oninput: () => this.#typeWorkgroup(),
  });
  #subgroup = chooser("Subgroup", (index) => this.#visit(this.#chosenWorkgroup(), Number(index), () => [0]));
  #size = subgroupChooser();
  #findings = chooser("Go to a finding", (value) => this.#goToListed(value));
  #nan = button("First NaN", "Go to where the first NaN is made", () => this.#goToNan());
  #slider = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Step",
    oninput: () => this.#goTo(Number(this.#slider.value)),
  });
  #position = h("span", { className: "faint position", role: "status" });
  #stack = h("div", { className: "stack", role: "group", "aria-label": "Call stack" });
  #cells = new LaneTable();
  #table = h(
    "div",
    { className: "lane-table", tabIndex: 0, role: "group", "aria-label": "Lanes" },
    this.#cells.element,
  );
  #refusal = h("pre", "refusal");
  #stepper = h(
    "div",
    "bar",
    h(
      "div",
      "toggles",
      iconButton("skip-back", "Step back over calls (Shift+←)", () => this.#move(-1, true)),
      button("Back", "Step back (←)", () => this.#move(-1, false)),
      button("Step", "Step forward (→)", () => this.#move(1, false)),
      iconButton("skip", "Step over calls (Shift+→)", () => this.#move(1, true)),
    ),
    this.#slider,
    this.#position,
  );
  #view = h("div", "body dims", this.#stepper, h("div", "body across", this.#stack, this.#table));
  body = h("div", "body", this.#view, this.#refusal);
  #launcher = new Launcher(this.body);
  tools = [
    h("label", {}, h("span", "faint", "Group"), this.#workgroup),
    this.#subgroup,
    this.#size.element,
    this.#findings,
    this.#nan,
  ];

  constructor() {
    this.body.onkeydown = (event) => {
      const direction = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
      if (!direction || targetOf(event, "input") || event.altKey) return;
      event.preventDefault();
      this.#move(direction, event.shiftKey && Number.isFinite(direction));
    };
    changed.listen((part) => {
      if (part === "program" || part === "all") stepPlace.change(null);
      if ((part === "program" || part === "launch") && isOpen("lanes")) this.#record(null);
    });
    sought.listen((wanted) => wanted && this.#goToFinding(wanted.finding, wanted.side));
  }

  update() {
    if (!built.value) this.#say("");
    if (!this.#launcher.isCurrent) this.#record(null);
  }

  close() {
    this.#launcher.cancel();
    stepPlace.change(null);
  }

  /** @param {Goal | null} goal without one, the step stays */
  #record(goal) {
    const [workgroup, subgroup] = [this.#chosenWorkgroup(), Math.abs(Number(option("subgroup")) | 0)];
    showValue(this.#workgroup, workgroup.join(",").replace(/(,0)+$/, ""));
    this.#size.update(false);
    if (isBroken()) return this.#say("The program does not compile.");
    const job = (/** @type {Launch} */ whole, /** @type {AbortSignal} */ signal) => {
      // It runs on the CPU engine, whatever the run pane does.
      const launch = { ...whole, subgroup: state.launch.subgroup, checks: [...state.launch.checks, "nan"] };
      return ask("lanes", { program: state.program, launch, workgroup, subgroup }, signal);
    };
    const show = (/** @type {Recording} */ recording) => {
      if (!recording.steps.length) return this.#say("This subgroup has run no line of the source.");
      this.#take(recording, subgroup);
      const [step, lane] = goal?.(recording) ?? [];
      if (goal) this.#goTo(step ?? Infinity, lane ?? -1);
      else this.#show(Number(option("step")) | 0, -1);
    };
    const fail = (/** @type {string} */ error) => {
      offer(
        this.#subgroup,
        [...new Set([0, subgroup])].map((index) => [String(index), `subgroup ${index}`]),
        String(subgroup),
      );
      this.#say(error);
    };
    this.#launcher.start(job, show, fail);
  }

  /** @param {string} text */
  #say(text) {
    stepPlace.change(null);
    [this.#replay, this.#refusal.textContent] = [null, text];
    [this.#view.hidden, this.#refusal.hidden, this.#findings.hidden, this.#nan.disabled] = [true, false, true, true];
  }

  /**
   * @param {Recording} recording
   * @param {number} subgroup
   */
  #take(recording, subgroup) {
    [this.#replay, this.#view.hidden, this.#refusal.hidden] = [new Replay(recording), false, true];
    this.#slider.max = String(recording.steps.length - 1);
    offer(
      this.#subgroup,
      Array.from({ length: recording.subgroups }, (_, index) => [String(index), `subgroup ${index}`]),
      String(subgroup),
    );
    const sides = recording.findings.flatMap(({ finding }, index) =>
      finding.sides.map(({ mark }, side) => [`${index} ${side}`, `${finding.kind}, line ${mark?.line}: ${mark?.text}`]),
    );
    offer(this.#findings, [["", "Findings"], ...sides], "");
    this.#findings.hidden = sides.length === 0;
    this.#nan.disabled = !recording.firstNan && !this.#nanFinding();
  }

  #chosenWorkgroup() {
    return parseTriple(option("workgroup"), 0) ?? /** @type {Triple} */ ([0, 0, 0]);
  }

  #typeWorkgroup() {
    const workgroup = parseTriple(this.#workgroup.value, 0);
    this.#workgroup.ariaInvalid = String(!workgroup);
    if (workgroup) this.#visit(workgroup, Number(this.#subgroup.value), null);
  }

  /**
   * @param {Triple} workgroup
   * @param {number} subgroup
   * @param {Goal | null} goal
   */
  #visit(workgroup, subgroup, goal) {
    setOption("workgroup", workgroup.join(","));
    setOption("subgroup", String(subgroup));
    this.#record(goal);
  }

  /** @param {string} value */
  #goToListed(value) {
    const [index, side] = value.split(" ").map(Number);
    const finding = this.#replay?.recording.findings[index]?.finding;
    this.#findings.value = "";
    if (value && finding) this.#goToFinding(finding, side);
  }

  /**
   * @param {Finding} wanted
   * @param {number} side
   */
  #goToFinding(wanted, side) {
    const { workgroup, subgroup } = wanted.sides[side];
    this.#visit(workgroup, subgroup, (recording) => stepOf(wanted, side, recording));
  }

  /** The run's first result that is not finite, if that is a NaN or one follows it. It may be in another subgroup. */
  #nanFinding() {
    const tellsOfNan = (/** @type {Finding} */ { kind, message, marks }) =>
      kind === "not-finite" && [message, ...marks.map(({ text }) => text)].some((text) => GIVES_NAN.test(text));
    return this.#replay?.recording.findings.find(({ finding }) => tellsOfNan(finding))?.finding;
  }

  #goToNan() {
    const [own, finding] = [this.#replay?.recording.firstNan, this.#nanFinding()];
    if (own && !GIVES_NAN.test(finding?.message ?? "")) return this.#goTo(...own);
    if (!finding) return;
    const { workgroup, subgroup } = finding.sides[0];
    this.#visit(workgroup, subgroup, (recording) => recording.firstNan ?? stepOf(finding, 0, recording));
  }

  /**
   * @param {number} direction
   * @param {boolean} skipsCalls
   */
  #move(direction, skipsCalls) {
    if (this.#replay) this.#goTo(skipsCalls ? this.#replay.over(this.#step, direction) : this.#step + direction);
  }

  /**
   * Every other pane follows.
   * @param {number} step
   * @param {number} [lane]
   */
  #goTo(step, lane = -1) {
    this.#show(step, lane);
    setOption("step", String(this.#step));
    this.#point(stepPlace.value);
    this.#table.querySelector("th.pointed")?.scrollIntoView({ block: "nearest", inline: "center" });
  }

  /** @param {Place | null} place */
  #point(place) {
    if (!place) return;
    chosen.set({ spot: built.value?.table.at(place) ?? -1, from: this });
    goToPlace(place);
  }

  /**
   * @param {number} wanted
   * @param {number} lane
   * @param {number} [shownCall] by default the innermost
   */
  #show(wanted, lane, shownCall) {
    if (!this.#replay) return;
    const { steps, isCutShort } = this.#replay.recording;
    const step = (this.#step = Math.max(0, Math.min(wanted, steps.length - 1)));
    const { place, call } = steps[step];
    const choose = (/** @type {number} */ other, /** @type {Place | null} */ at) => {
      this.#show(step, lane, other);
      this.#point(at);
      this.#table.focus();
    };
    this.#slider.value = String(step);
    const where = place ? `, after ${baseName(place.file)}:${place.line}` : "";
    this.#position.textContent = `Step ${step + 1} of ${isCutShort ? "the first " : ""}${steps.length}${where}`;
    fill(this.#stack, stackList(this.#replay, step, shownCall ?? call, choose));
    this.#cells.show(this.#replay, step, shownCall ?? call, lane);
    stepPlace.set(place);
  }
}

/**
 * The step and the lane of one side of a finding.
 * @param {Finding} wanted
 * @param {number} side
 * @param {Recording} recording
 */
function stepOf({ kind, message, sides }, side, { findings, steps }) {
  const { mark, lane } = sides[side];
  const twin = findings.find(
    ({ finding }) =>
      finding.kind === kind && finding.message === message && finding.sides[side]?.mark?.line === mark?.line,
  );
  // A finding of the emulator may have no twin here, and then its line must do.
  const atLine = steps.findIndex(({ place }) => place?.file === mark?.file && place?.line === mark?.line);
  return [twin ? twin.steps[side] : atLine < 0 ? null : atLine, lane];
}
