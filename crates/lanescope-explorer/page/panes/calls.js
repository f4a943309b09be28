// The call graph.

import { listingOf, refusalOf } from "../compiler.js";
import { h } from "../dom.js";
import { option } from "../store.js";
import { chooseFunction, functionChosen } from "./functions.js";
import { GraphView } from "./graph.js";

/** Of a larger graph, only what the chosen function reaches is drawn. */
const MOST_DRAWN_WHOLE = 100;
const MOST_COLUMNS = 36;

/** @returns {Pane} */
export function callsPane() {
  const [graph, note] = [new GraphView("Call graph", true), h("span", "faint grow")];
  const update = () => {
    const listing = listingOf("spirv") ?? listingOf("agx");
    if (!listing) return graph.say(refusalOf("spirv"));
    const [{ functions }, all] = [listing, callEdges(listing)];
    const root = [
      (/** @type {ListedFunction} */ it) => it.name === option("function"),
      (/** @type {ListedFunction} */ it) => it.isKernel,
    ]
      .map((test) => functions.findIndex(test))
      .find((index) => index >= 0);
    const drawn = functions.length > MOST_DRAWN_WHOLE ? reached(root ?? 0, all) : [...functions.keys()];
    const positions = new Map(drawn.map((index, position) => [index, position]));
    const edges = all.filter(({ from }) => positions.has(from));
    const notes = [
      drawn.length < functions.length && `Only what ${functions[drawn[0]].name} reaches.`,
      edges.some(({ kind }) => kind) && "Dashed: may be called through a pointer.",
    ];
    note.textContent = note.title = notes.filter(Boolean).join(" ");
    graph.show(
      drawn.map((index) => node(functions[index])),
      edges.map(({ from, to, kind }) => ({ from: positions.get(from) ?? 0, to: positions.get(to) ?? 0, kind })),
    );
  };
  functionChosen.listen(() => graph.element.offsetParent && update());
  return { body: h("div", "body dims", graph.element), tools: [note, ...graph.tools], update };
}

/**
 * @param {Listing} listing
 * @returns {import("./graph.js").Edge[]} between indices of its functions
 */
function callEdges({ functions, calls }) {
  const starts = new Map(functions.map(({ first }, index) => [first, index]));
  const taken = [...functions.keys()].filter((index) => functions[index].isAddressTaken);
  let next = 0;
  return functions.flatMap(({ end, callsIndirectly }, from) => {
    /** @type {Map<number | undefined, string>} */
    const callees = new Map(callsIndirectly ? taken.map((to) => [to, "indirect"]) : []);
    while (next < calls.length && calls[next][0] < end) callees.set(starts.get(calls[next++][1]), "");
    return [...callees].flatMap(([to, kind]) => (to === undefined ? [] : { from, to, kind }));
  });
}

/**
 * @param {number} root
 * @param {import("./graph.js").Edge[]} edges
 */
function reached(root, edges) {
  const [found, byCaller] = [new Set([root]), Map.groupBy(edges, ({ from }) => from)];
  for (const caller of found) for (const { to } of byCaller.get(caller) ?? []) found.add(to);
  return [...found];
}

/** @param {ListedFunction} listed */
function node({ name, isKernel }) {
  const className = `node call${isKernel ? " t-title" : ""}${name === option("function") ? " current" : ""}`;
  const make = () => h("button", { className, title: name, onclick: () => chooseFunction(name) }, name);
  return { make, looks: [className, name], columns: Math.min(name.length, MOST_COLUMNS), rows: 1 };
}
