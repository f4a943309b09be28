// One step of a recording: its call stack, and each variable in each lane.

import { h } from "../dom.js";
import { baseName } from "../files.js";

const MOST_FRAMES = 50;
const MOST_VARIABLES = 200;

/**
 * @param {import("./replay.js").Replay} replay
 * @param {number} step
 * @param {number} shownCall
 * @param {(call: number, place: Place | null) => unknown} choose
 */
export function stackList(replay, step, shownCall, choose) {
  const frames = replay.stack(step);
  const buttons = frames.slice(0, MOST_FRAMES).map(({ call, name, place }) => {
    const where = place ? `${baseName(place.file)}:${place.line}` : "";
    const properties = {
      title: `${name} ${where}`,
      "aria-pressed": call === shownCall,
      onclick: () => choose(call, place),
    };
    return h("button", properties, h("span", "grow", name), h("span", "faint", place ? `:${place.line}` : ""));
  });
  return [
    h("h3", "faint", "Call stack"),
    ...buttons,
    frames.length > MOST_FRAMES && h("p", "faint", `and ${frames.length - MOST_FRAMES} more`),
  ];
}

export class LaneTable {
  #caption = h("caption", "faint");
  #head = h("thead");
  #body = h("tbody");
  element = h("table", {}, this.#caption, this.#head, this.#body);

  /**
   * @param {import("./replay.js").Replay} replay
   * @param {number} step
   * @param {number} call
   * @param {number} pointedLane
   */
  show(replay, step, call, pointedLane) {
    const { invocations, steps } = replay.recording;
    const isActive = (/** @type {number} */ lane) => (BigInt(steps[step].active) >> BigInt(lane)) & 1n;
    const states = invocations.map((_, lane) => (isActive(lane) ? "active" : "idle"));
    const classes = states.map((state, lane) => (lane === pointedLane ? `${state} pointed` : state));
    const heads = invocations.map((id, lane) => ({
      textContent: String(lane),
      className: classes[lane],
      title: `Invocation (${id.join(", ")}) is ${states[lane]}`,
    }));
    patch(this.#head, [[{ textContent: "lane", className: "", title: "" }, ...heads]]);
    const variables = replay.variables(call, step);
    const rows = variables.slice(0, MOST_VARIABLES).map(({ name, call, cells }) => [
      { textContent: name, className: call === null ? "faint" : "", title: name },
      ...cells.map((cell, lane) => ({
        textContent: brief(cell?.value ?? ""),
        className:
          classes[lane] +
          (cell?.step === step ? " written" : "") +
          (/^-?(nan|inf)/.test(cell?.value ?? "") ? " not-finite" : ""),
        title: cell ? `${cell.element ?? name} = ${cell.value}` : "",
      })),
    ]);
    patch(this.#body, rows);
    this.#caption.textContent =
      variables.length > rows.length ? `${variables.length - rows.length} more variables are not shown.` : "";
  }
}

/**
 * Changes only the cells that differ, since one step changes few of them.
 * @param {HTMLTableSectionElement} section
 * @param {{ textContent: string, className: string, title: string }[][]} rows
 */
function patch(section, rows) {
  while (section.rows.length > rows.length) section.deleteRow(-1);
  for (const [index, cells] of rows.entries()) {
    const row = section.rows[index] ?? section.insertRow();
    while (row.cells.length > cells.length) row.deleteCell(-1);
    for (const [column, wanted] of cells.entries()) {
      const scope = section.localName === "thead" ? "col" : column === 0 && "row";
      const cell = row.cells[column] ?? row.appendChild(scope ? h("th", { scope }) : h("td"));
      for (const name of /** @type {const} */ (["textContent", "className", "title"])) {
        if (cell[name] !== wanted[name]) cell[name] = wanted[name];
      }
    }
  }
}

/**
 * A float keeps four digits, so that many lanes fit. Its cell's title has all.
 * @param {string} value
 */
function brief(value) {
  return /^-?\d+\.\d{4,}(e.*)?$/.test(value) ? String(Number(Number(value).toPrecision(4))) : value;
}
