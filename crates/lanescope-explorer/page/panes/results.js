// What the buffers hold after a run.

import { button, chooser, counted, h, offer } from "../dom.js";
import { Rows } from "../rows.js";
import { option, own, setLaunch, setOption, state } from "../store.js";
import { theme } from "../theme.js";
import { drawHeatMap, drawPlot } from "./charts.js";
import { PictureView } from "./picture-view.js";

/** The first that a run has is the default. */
const CHARTS = [
  ["pictures", "Pictures"],
  ["table", "Table"],
  ["plot", "Plot"],
  ["heat", "Heat map"],
];
const TYPES = "u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64".split(" ");
/** A row of a table has no more cells, and a heat map no longer side. */
const [MOST_CELLS, LONGEST_SIDE] = [256, 8192];

export class ResultsView {
  /** @type {Result[]} */
  #results = [];
  /** @type {Result | undefined} */
  #shown;
  /** The invocations in a row of a grid that has several, or 0. */
  #gridRow = 0;
  #columns = 1;
  #cellWidth = 1;
  #room = 0;
  /** @type {import("./charts.js").Picker} */
  #pick = () => -1;

  #slots = chooser("Buffer", (slot) => this.#choose("slot", slot));
  #types = chooser("Type", (type) => this.#setType(type));
  #charts = CHARTS.map(([name, label]) => button(label, label, () => this.#choose("chart", name)));
  #width = h("input", {
    className: "narrow",
    "aria-label": "Columns",
    title: "Columns",
    oninput: () => this.#choose("columns", this.#width.value),
  });
  #readout = h("span", "faint grow");
  #table = new Rows("Values", (row) => this.#row(row));
  #pictures = new PictureView();
  #canvas = h("canvas", { role: "img" });
  element = h(
    "div",
    "results",
    h(
      "div",
      "bar",
      this.#slots,
      this.#types,
      h("div", "toggles", ...this.#charts),
      this.#width,
      this.#pictures.tools,
      this.#readout,
    ),
    this.#table.element,
    this.#canvas,
    this.#pictures.element,
  );

  constructor() {
    new ResizeObserver(() => {
      this.#room = this.element.clientWidth;
      this.#draw();
    }).observe(this.element);
    theme.listen(() => this.#draw());
    this.#canvas.onmousemove = ({ offsetX, offsetY }) => this.#tell(this.#pick(offsetX, offsetY));
    this.#canvas.onmouseleave = () => this.#tell(-1);
    this.element.hidden = true;
  }

  /**
   * @param {Result[]} results
   * @param {number} gridRow
   */
  show(results, gridRow) {
    [this.#results, this.#gridRow] = [results, gridRow];
    this.element.hidden = results.length === 0;
    this.#draw();
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  #choose(name, value) {
    setOption(name, value);
    this.#draw();
  }

  /** @param {string} type */
  #setType(type) {
    const others = Object.entries(state.launch.types).filter(([slot]) => slot !== this.#slots.value);
    setLaunch({ types: Object.fromEntries(type ? [...others, [this.#slots.value, type]] : others) });
  }

  #draw() {
    const all = this.#results;
    const result = all.find(({ slot }) => slot === option("slot")) ?? all.find(({ before }) => before) ?? all[0];
    this.#shown = result;
    if (!result || !this.#room) return;
    const charts = CHARTS.slice(all.some(({ picture }) => picture) ? 0 : 1).map(([name]) => name);
    const chart = charts.includes(option("chart")) ? option("chart") : charts[0];
    const [stated, hasPictures] = [own(state.launch.types, result.slot), chart === "pictures"];
    this.#charts.forEach((toggle, index) => {
      toggle.ariaPressed = String(CHARTS[index][0] === chart);
      toggle.hidden = !charts.includes(CHARTS[index][0]);
    });
    for (const part of [this.#pictures.tools, this.#pictures.element]) part.hidden = !hasPictures;
    for (const part of [this.#slots, this.#types]) part.hidden = hasPictures;
    this.#width.hidden = hasPictures || chart === "plot";
    [this.#table.element.hidden, this.#canvas.hidden] = [chart !== "table", hasPictures || chart === "table"];
    if (hasPictures) {
      this.#readout.textContent = "";
      return this.#pictures.show(all);
    }
    offer(
      this.#slots,
      all.map(({ slot, before }) => [slot, before ? `${slot} (written)` : slot]),
      result.slot,
    );
    offer(
      this.#types,
      [["", stated ? "own type" : result.type], ...TYPES.map((type) => [type, `as ${type}`])],
      stated ?? "",
    );
    this.#cellWidth = 2 + result.values.reduce((most, value) => Math.max(most, value.length), 1);
    this.#columns = this.#columnsFor(result, chart);
    this.#width.placeholder = String(this.#columns);
    if (document.activeElement !== this.#width) this.#width.value = option("columns");
    this.#canvas.ariaLabel = `A ${chart === "plot" ? "plot" : "heat map"} of ${result.slot}`;
    this.#tell(-1);
    if (chart === "table") return this.#drawTable(result);
    const numbers = result.values.map((value) => Number(value.replace("inf", "Infinity")));
    if (numbers.length)
      this.#pick =
        chart === "plot" ? drawPlot(this.#canvas, numbers) : drawHeatMap(this.#canvas, numbers, this.#columns);
  }

  /** @param {Result} result */
  #drawTable({ slot, values, before, names }) {
    const [columns, width] = [this.#columns, this.#cellWidth];
    const looks = (/** @type {number} */ row) =>
      String([
        slot,
        columns,
        width,
        ...[values, before, names].map((all) => all?.slice(row * columns, (row + 1) * columns)),
      ]);
    this.#table.reset(Math.ceil(values.length / columns), `${9 + columns * width}ch`, looks);
  }

  /**
   * @param {Result} result
   * @param {string} chart
   */
  #columnsFor({ shape, values, names, picture }, chart) {
    const wanted = Math.floor(Number(option("columns")));
    const powerOfTwo = (/** @type {number} */ most) => 2 ** Math.floor(Math.log2(Math.max(1, most)));
    const row = (shape.length > 1 && shape.at(-1)) || (values.length % this.#gridRow === 0 ? this.#gridRow : 0);
    if (chart === "heat") {
      const texelRow = picture ? picture.levels[0][0] * picture.channels : 0;
      const columns = wanted > 0 ? wanted : texelRow || row || powerOfTwo(Math.sqrt(2 * values.length));
      return Math.min(Math.max(columns, Math.ceil(values.length / LONGEST_SIDE)), LONGEST_SIDE);
    }
    // A struct or a vector gets a row of its own.
    const members = names.findIndex((name) => /^[^[]*\[1\]/.test(name));
    const fitting = powerOfTwo((this.#room / 7.3 - 11) / this.#cellWidth);
    return Math.min(MOST_CELLS, wanted > 0 ? wanted : (members > 1 && members <= 16 ? members : row) || fitting);
  }

  /** @param {number} index */
  #describe(index) {
    const { slot = "", names = [], values = [], before } = this.#shown ?? {};
    const was = before && before[index] !== values[index] ? `, was ${before[index]}` : "";
    return `${names[index] ?? `${slot}[${index}]`} = ${values[index]}${was}`;
  }

  /** @param {number} index */
  #tell(index) {
    const { values = [], count = 0 } = this.#shown ?? {};
    const size =
      counted(count, "value") + (values.length < count ? `, of which the first ${values.length} are shown` : "");
    this.#readout.textContent = values[index] === undefined ? size : this.#describe(index);
  }

  /** @param {number} row */
  #row(row) {
    const [{ values = [], before } = {}, first] = [this.#shown, row * this.#columns];
    const cells = values.slice(first, first + this.#columns).map((value, column) => {
      const cell = h("span", { title: this.#describe(first + column) }, value.padStart(this.#cellWidth));
      cell.classList.toggle("written", !!before && before[first + column] !== value);
      cell.classList.toggle("not-finite", /nan|inf/i.test(value));
      return cell;
    });
    return h("div", "row", h("span", "faint", `[${first}]`.padStart(7)), ...cells);
  }
}
