// The control-flow graph of one function.

import { built, listingOf, refusalOf, stageOption } from "../compiler.js";
import { chooser, counted, h, offer, targetOf } from "../dom.js";
import { chosen, hovered, litSpot } from "../focus.js";
import { rowTokens } from "../ids.js";
import { STAGE_TITLES } from "../listing.js";
import { option, setOption } from "../store.js";
import { coloured } from "../tokens.js";
import { chooseFunction, functionChosen } from "./functions.js";
import { GraphView } from "./graph.js";

/** @type {Stage[]} */
const STAGES = ["spirv", "ir", "agx"];
const [MOST_ROWS, LAST_ROWS, MOST_COLUMNS] = [12, 3, 44];

/** @returns {Pane} */
export function flowPane() {
  const graph = new GraphView("Control-flow graph", false);
  const functions = chooser("Function", chooseFunction);
  const stages = chooser("Stage", (stage) => {
    setOption("flow", stage);
    update();
  });
  const update = () => {
    const stage = built.value?.compiled.language === "agx" ? "agx" : stageOption("flow", "spirv");
    offer(
      stages,
      STAGES.map((name) => [name, STAGE_TITLES[name]]),
      stage,
    );
    const listing = listingOf(stage);
    const all = listing?.functions.filter(({ blocks }) => blocks.length) ?? [];
    const shown = all.find(({ name }) => name === option("function")) ?? all.find(({ isKernel }) => isKernel) ?? all[0];
    offer(
      functions,
      all.map(({ name }) => [name]),
      shown?.name ?? "",
    );
    if (!listing || !shown) return graph.say(listing ? "There is no function." : refusalOf(stage));
    const lines = listing.text.split("\n");
    // Structured SPIR-V must have a block after each construct, even one that no lane reaches.
    const reached = new Set([0]);
    for (const index of reached) shown.blocks[index].next.forEach((next) => reached.add(next));
    const positions = new Map([...reached].sort((a, b) => a - b).map((index, position) => [index, position]));
    const blocks = [...positions.keys()].map((index) => shown.blocks[index]);
    graph.show(
      blocks.map(({ first, end }) => block(stage, listing, lines, first, end)),
      blocks.flatMap(({ next }, from) => next.map((index) => edge(from, positions.get(index) ?? 0))),
    );
  };
  const spotOf = (/** @type {Event} */ event) => Number(targetOf(event, "[data-spot]")?.dataset.spot ?? -1);
  graph.element.onmouseover = graph.element.onmouseleave = (event) => hovered.change(spotOf(event));
  graph.element.onclick = (event) => spotOf(event) >= 0 && chosen.set({ spot: spotOf(event), from: graph });
  const paint = () => {
    for (const row of graph.element.querySelectorAll(".lit")) row.classList.remove("lit");
    for (const row of graph.element.querySelectorAll(`[data-spot="${litSpot()}"]`)) row.classList.add("lit");
  };
  hovered.listen(paint);
  chosen.listen(paint);
  functionChosen.listen(() => graph.element.offsetParent && update());
  return { body: h("div", "body dims", graph.element), tools: [stages, functions, ...graph.tools], update };
}

/**
 * @param {number} from
 * @param {number} to
 */
function edge(from, to) {
  return { from, to, kind: to <= from ? "back" : "" };
}

/**
 * A long block keeps its start and its end.
 * @param {Stage} stage
 * @param {Listing} listing
 * @param {string[]} lines
 * @param {number} first
 * @param {number} end
 */
function block(stage, listing, lines, first, end) {
  const rowsFrom = (/** @type {number} */ start, /** @type {number} */ count) =>
    lines.slice(start, start + count).map((line, index) => {
      const spot = listing.spots[start + index];
      return { text: line.trim(), spot, className: `row ${built.value?.table.colour(spot)}` };
    });
  const gap = { text: `… ${counted(end - first - MOST_ROWS + 1, "more line")}`, spot: -1, className: "row faint" };
  const rows =
    end - first > MOST_ROWS
      ? [...rowsFrom(first, MOST_ROWS - LAST_ROWS - 1), gap, ...rowsFrom(end - LAST_ROWS, LAST_ROWS)]
      : rowsFrom(first, end - first);
  const element = (/** @type {typeof gap} */ row) => {
    const { text, spot, className } = row;
    const properties = {
      className,
      title: text.length > MOST_COLUMNS ? text : "",
      ...(spot >= 0 && { "data-spot": spot }),
    };
    return h("div", properties, ...coloured(text, row === gap ? [] : rowTokens(stage, text, undefined)));
  };
  const columns = Math.min(MOST_COLUMNS, Math.max(...rows.map(({ text }) => text.length)));
  return { make: () => h("div", "node block", ...rows.map(element)), looks: rows, columns, rows: rows.length };
}
