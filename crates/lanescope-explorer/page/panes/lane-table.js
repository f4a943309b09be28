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

/**
 * @param {import("./replay.js").Replay} replay
 * @param {number} step
 * @param {number} call
 * @param {number} pointedLane
 */
export function laneTable(replay, step, call, pointedLane) {
  const { invocations, steps } = replay.recording;
  const mask = BigInt(steps[step].active);
  const states = invocations.map(
    (_, lane) => ((mask >> BigInt(lane)) & 1n ? "active" : "idle") + (lane === pointedLane ? " pointed" : ""),
  );
  const heads = invocations.map((id, lane) =>
    h(
      "th",
      {
        className: states[lane],
        scope: "col",
        title: `Invocation (${id.join(", ")}) is ${states[lane].split(" ")[0]}`,
      },
      String(lane),
    ),
  );
  const variables = replay.variables(call, step);
  const rows = variables.slice(0, MOST_VARIABLES).map(({ name, call, cells }) => {
    const values = cells.map((cell, lane) => {
      const text = cell ? brief(cell.value) : "";
      const element = h(
        "td",
        { className: states[lane], title: cell ? `${cell.element ?? name} = ${cell.value}` : "" },
        text,
      );
      element.classList.toggle("written", cell?.step === step);
      element.classList.toggle("not-finite", /^-?(nan|inf)/i.test(text));
      return element;
    });
    return h(
      "tr",
      {},
      h("th", { scope: "row", title: name, className: call === null ? "faint" : "" }, name),
      ...values,
    );
  });
  const more =
    variables.length > MOST_VARIABLES &&
    h("caption", "faint", `${variables.length - MOST_VARIABLES} more variables are not shown.`);
  return h("table", {}, more, h("thead", {}, h("tr", {}, h("th", {}, "lane"), ...heads)), h("tbody", {}, ...rows));
}

/**
 * A float keeps four digits, so that many lanes fit. Its cell's title has all.
 * @param {string} value
 */
function brief(value) {
  return /^-?\d+\.\d{4,}(e.*)?$/.test(value) ? String(Number(Number(value).toPrecision(4))) : value;
}
