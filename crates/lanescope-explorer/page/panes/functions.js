// Every function, with what it costs.

import { listingCommand } from "../command.js";
import { built, listingOf, refusalOf } from "../compiler.js";
import { counted, h, targetOf } from "../dom.js";
import { chosen } from "../focus.js";
import { Rows } from "../rows.js";
import { Signal } from "../signal.js";
import { option, setOption } from "../store.js";

/** The name of the function that every pane is to show. */
export const functionChosen = new Signal("");

/** @typedef {{ name: string, isKernel: boolean, cells: (number | string)[] }} Entry */

const COLUMNS = [
  ["SPIR-V", "Instructions of SPIR-V"],
  ["AGX", "Instructions of Apple GPU code"],
  ["Bytes", "Bytes of Apple GPU code"],
  ["Regs", "The highest 32-bit register, plus one"],
  ["Live", "The most 32-bit registers that are live at once"],
  ["Stack", "Bytes of stack for each thread, without its callees"],
  ["Threads", "The threads that one core can hold with so many registers"],
];

/** @param {string} name */
export function chooseFunction(name) {
  setOption("function", name);
  const listing = listingOf("spirv") ?? listingOf("agx");
  const found = listing?.functions.find((it) => it.name === name);
  chosen.set({
    spot: listing?.spots.slice(found?.first ?? 0, found?.end ?? 0).find((spot) => spot >= 0) ?? -1,
    from: null,
  });
  functionChosen.set(name);
}

/** @returns {Pane} */
export function functionsPane() {
  /** @type {Entry[]} */
  let entries = [];
  const header = h(
    "div",
    "cells head",
    h("span", {}, "Function"),
    ...COLUMNS.map(([label, title]) => h("span", { title }, label)),
  );
  const rows = new Rows("Functions", (row) => entryElement(entries[row]), header);
  const [summary, refusal] = [h("span", "faint grow"), h("pre", "refusal")];
  const choose = (/** @type {number} */ row) => {
    if (!entries[row]) return;
    chooseFunction(entries[row].name);
    rows.reveal(row);
  };
  rows.element.onclick = (event) => choose(Number(targetOf(event, "[data-row]")?.dataset.row));
  rows.element.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    choose(entries.findIndex(({ name }) => name === option("function")) + step);
  };
  const show = () => rows.reset(entries.length, "65ch", (row) => JSON.stringify([entries[row], option("function")]));
  functionChosen.listen(show);
  return {
    body: h("div", "body dims", rows.element, refusal),
    tools: [summary],
    command: () => [...listingCommand("agx"), "--stats"],
    update() {
      entries = allEntries();
      const code = listingOf("agx")?.functions ?? [];
      const bytes = code.reduce((sum, { cost }) => sum + (cost?.bytes ?? 0), 0);
      const isOurs = built.value?.compiled.language !== "agx" || built.value.compiled.kernels.length > 0;
      const size = code.length
        ? `, ${counted(bytes, "byte")} of code${isOurs ? " from our compiler, not Apple's" : ""}`
        : "";
      summary.textContent = summary.title = counted(entries.length, "function") + size;
      refusal.textContent = refusalOf("agx");
      refusal.hidden = !refusal.textContent;
      show();
    },
  };
}

/** @returns {Entry[]} */
function allEntries() {
  const [spirv, agx] = [listingOf("spirv"), listingOf("agx")];
  const machineCells = (/** @type {ListedFunction} */ { instructions, cost, first, end }) => {
    const halves = agx?.live.slice(first, end).reduce((most, live) => Math.max(most, live), 0) ?? 0;
    return cost ? [instructions, cost.bytes, cost.registers, Math.ceil(halves / 2), cost.stackBytes, cost.threads] : [];
  };
  const code = Map.groupBy(agx?.functions ?? [], ({ name }) => name);
  const fromSpirv = (spirv?.functions ?? []).map(({ name, isKernel, instructions, blocks }) => {
    const twin = code.get(name)?.shift();
    const absence = blocks.length ? (isKernel || !agx ? [] : ["inlined"]) : ["imported"];
    return { name, isKernel, cells: [instructions, ...(twin ? machineCells(twin) : absence)] };
  });
  const rest = [...code.values()]
    .flat()
    .map((it) => ({ name: it.name, isKernel: it.isKernel, cells: ["", ...machineCells(it)] }));
  return [...fromSpirv, ...rest];
}

/** @param {Entry} entry */
function entryElement({ name, isKernel, cells }) {
  const label = h("span", { title: name, className: isKernel ? "t-title" : "" }, name);
  const numbers = cells.map((cell) => h("span", typeof cell === "string" ? "faint" : "", String(cell)));
  return h("div", name === option("function") ? "cells current" : "cells", label, ...numbers);
}
