// A listing that is linked with all others. The explorer and an exported page both show theirs with it.

import { counted, h, prose, targetOf } from "./dom.js";
import { explain } from "./explain.js";
import { chosen, hovered, litSpot } from "./focus.js";
import { isDefinition, isLocalId, rowTokens, sameAs } from "./ids.js";
import { Rows } from "./rows.js";
import { coloured, widestOf } from "./tokens.js";
import { hideTooltip, showTooltip } from "./tooltip.js";

/** A bar is full at the listing's peak, or at this many 16-bit registers if that is more. */
const SMALLEST_SCALE = 16;

/** @typedef {Pick<Listing, "text" | "spots"> & Partial<Listing>} Shown */

export class ListingView {
  /** @type {Shown} */
  listing = { text: "", spots: [] };
  /** @type {string[]} */
  lines = [];
  /** @type {import("./focus.js").SpotTable | null} */
  #table = null;
  /** @type {Map<number, number>} */
  #links = new Map();
  /** @type {Set<number>} */
  #changed = new Set();
  #scale = SMALLEST_SCALE;
  #cursor = -1;
  /** @type {number[]} the rows that links were followed from */
  #trail = [];
  /** @type {{ is: (id: string) => boolean, first: number, end: number } | null} */
  #marked = null;

  /**
   * @param {Language} language
   * @param {string} label
   */
  constructor(language, label) {
    this.language = language;
    this.rows = new Rows(label, (row) => this.#render(row));
    this.element = this.rows.element;
    this.element.classList.add("listing");
    this.element.addEventListener("mouseover", (event) => this.#hover(event));
    this.element.addEventListener("mouseleave", (event) => this.#hover(event));
    this.element.addEventListener("scroll", hideTooltip, { passive: true });
    this.element.addEventListener("click", (event) => this.#click(event));
    this.element.addEventListener("keydown", (event) => this.#press(event));
    hovered.listen(() => this.#paintAll());
    chosen.listen(({ spot, from }) => {
      if (from !== this) this.#revealSpot(spot);
      this.#paintAll();
    });
  }

  /**
   * @param {Shown} listing
   * @param {import("./focus.js").SpotTable} table
   */
  show(listing, table) {
    if (listing.text !== this.listing.text) [this.#cursor, this.#trail, this.#marked] = [-1, [], null];
    [this.listing, this.#table, this.lines] = [listing, table, listing.text.replace(/\n$/, "").split("\n")];
    this.#links = new Map([...(listing.jumps ?? []), ...(listing.calls ?? [])]);
    this.#changed = new Set(listing.changed);
    this.#scale = (listing.live ?? []).reduce((most, live) => Math.max(most, live), SMALLEST_SCALE);
    const widest = widestOf(this.lines);
    const width = `${widest + (listing.live?.length ? 10 : 3)}ch`;
    this.rows.reset(this.lines.length, width, (row) => this.#looks(row));
    this.#paintAll();
  }

  /** @param {number} row */
  goTo(row) {
    this.#cursor = Math.max(0, Math.min(row, this.lines.length - 1));
    this.rows.reveal(this.#cursor);
    this.#paintAll();
  }

  /** @param {string} name */
  showFunction(name) {
    const first = this.listing.functions?.find((it) => it.name === name)?.first;
    if (first === undefined) return;
    this.rows.scrollTo(first);
    this.goTo(first);
  }

  /**
   * Goes to the next row that has the text, in any case.
   * @param {string} text
   * @param {number} step 1 or -1, or 0 to stay at a row that has it
   */
  find(text, step) {
    const [wanted, count] = [text.toLowerCase(), this.lines.length];
    for (let tried = 0; tried < count; tried++) {
      const row = (Math.max(0, this.#cursor + step) + (step < 0 ? -tried : tried) + count) % count;
      if (!this.lines[row].toLowerCase().includes(wanted)) continue;
      this.#choose(row);
      return true;
    }
    return false;
  }

  /** @param {number} row */
  #tokens(row) {
    return rowTokens(this.language, this.lines[row], this.listing.ids?.[row]);
  }

  /** @param {number} row */
  #looks(row) {
    const { live, ids } = this.listing;
    const colour = this.#table?.colour(this.#spot(row));
    const traits = [
      this.language,
      colour,
      this.#links.has(row),
      this.#changed.has(row),
      live?.[row],
      this.#scale,
      ids?.[row],
    ];
    return `${traits} ${this.lines[row]}`;
  }

  /** @param {number} row */
  #render(row) {
    const text = h("span", "text", ...coloured(this.lines[row], this.#tokens(row)));
    const element = h("div", `row ${this.#table?.colour(this.#spot(row))}`, this.#bar(row), text);
    element.dataset.line = String(row + 1);
    element.classList.toggle("link", this.#links.has(row));
    element.classList.toggle("changed", this.#changed.has(row));
    this.#paint(row, element);
    return element;
  }

  /** @param {number} row */
  #bar(row) {
    const halves = this.listing.live?.[row];
    if (halves === undefined) return null;
    const registers = Math.ceil(halves / 2);
    const title = halves ? `${counted(registers, "live register")} (${counted(halves, "16-bit unit")})` : "";
    const bar = h("span", { className: "live", title }, halves ? String(registers) : "");
    bar.style.setProperty("--full", `${(100 * halves) / this.#scale}%`);
    return bar;
  }

  /** @param {number} row */
  #spot(row) {
    return this.listing.spots[row] ?? -1;
  }

  #paintAll() {
    for (const [row, element] of this.rows.shown) this.#paint(row, element);
  }

  /**
   * @param {number} row
   * @param {HTMLElement} element
   */
  #paint(row, element) {
    element.classList.toggle("lit", this.#spot(row) >= 0 && this.#spot(row) === litSpot());
    element.classList.toggle("cursor", row === this.#cursor);
    const marked = this.#marked && row >= this.#marked.first && row < this.#marked.end ? this.#marked : null;
    for (const id of element.querySelectorAll(marked ? ".t-id" : ".use"))
      id.classList.toggle("use", !!marked?.is(id.textContent));
  }

  /** @param {number} spot */
  #revealSpot(spot) {
    const [first, end] = this.rows.inSight();
    if (spot < 0 || this.listing.spots.slice(first, end).includes(spot)) return;
    const row = this.listing.spots.indexOf(spot);
    if (row >= 0) this.rows.reveal(row);
  }

  /** @param {MouseEvent} event */
  #hover(event) {
    const row = Number(targetOf(event, ".row")?.dataset.row ?? -1);
    const [id, operation] = [targetOf(event, ".t-id"), targetOf(event, ".t-op")];
    this.#marked = id && this.#meaning(id.textContent, row);
    if (id) showTooltip(id, () => this.#aboutId(id.textContent, row));
    else if (operation) showTooltip(operation, () => this.#aboutOperation(operation.textContent, row));
    else hideTooltip();
    hovered.change(this.#spot(row));
    this.#paintAll();
  }

  /**
   * @param {string} id
   * @param {number} row
   */
  #meaning(id, row) {
    const home = this.listing.functions?.find(({ first, end }) => first <= row && row < end);
    const { first, end } = home && isLocalId(this.language, id) ? home : { first: 0, end: this.lines.length };
    return { is: sameAs(this.language, id), first, end };
  }

  /**
   * @param {string} id
   * @param {number} row
   */
  #usesOf(id, row) {
    const { is, first, end } = this.#meaning(id, row);
    // Most rows can be ruled out without being split into tokens.
    const parts = { agx: id.match(/[ru]\d+/g), glslang: id.match(/^\d+/) }[String(this.language)] ?? [id];
    let [definition, uses] = [-1, 0];
    for (let at = first; at < end; at++) {
      if (!parts.some((part) => this.lines[at].includes(part))) continue;
      const found = this.#tokens(at).filter((token) => token.kind === "id" && is(token.text));
      if (definition < 0 && found.some((token) => isDefinition(this.language, this.lines[at], token))) definition = at;
      else uses += Math.min(found.length, 1);
    }
    return { definition, uses };
  }

  /**
   * @param {string} id
   * @param {number} row
   */
  #aboutId(id, row) {
    const { definition, uses } = this.#usesOf(id, row);
    const line = definition >= 0 && definition !== row ? this.lines[definition].trim() : "";
    const quoted = line && h("div", "code", ...coloured(line, rowTokens(this.language, line, undefined)));
    return [quoted, h("div", "faint", `${id} is used in ${counted(uses, "line")}.`)];
  }

  /**
   * @param {string} operation
   * @param {number} row
   */
  #aboutOperation(operation, row) {
    const found = explain(this.language, operation, this.lines[row]);
    return found && [h("div", "code t-op", found.name), h("div", {}, ...prose(found.text))];
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const row = Number(targetOf(event, ".row")?.dataset.row ?? -1);
    if (row < 0 || !getSelection()?.isCollapsed) return;
    const id = targetOf(event, ".t-id")?.textContent;
    const link = targetOf(event, ".text") ? this.#links.get(row) : undefined;
    const target = link ?? (id ? this.#usesOf(id, row).definition : -1);
    if (target >= 0 && target !== row) this.#follow(row, target);
    else this.#choose(row);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const [first, end] = this.rows.inSight();
    const [row, page] = [this.#cursor < 0 ? first : this.#cursor, end - first];
    /** @type {Record<string, number>} */
    const moves = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity };
    const [move, target] = [moves[event.key], this.#links.get(row)];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    hideTooltip();
    if (move) this.#choose(this.#cursor < 0 && move === 1 ? row : row + move);
    else if (event.key === "Enter" && target !== undefined) this.#follow(row, target);
    else if (event.key === "Backspace") this.#choose(this.#trail.pop() ?? row);
    else if (event.key === " ") this.#explainRow(row);
    else return;
    event.preventDefault();
  }

  /** @param {number} row */
  #explainRow(row) {
    const operation = [...(this.rows.shown.get(row)?.querySelectorAll(".t-op") ?? [])].at(-1);
    if (operation) showTooltip(operation, () => this.#aboutOperation(operation.textContent, row));
  }

  /**
   * @param {number} row
   * @param {number} target
   */
  #follow(row, target) {
    this.#trail.push(row);
    this.goTo(target);
    // The title of a function may have no line of its own.
    const end = this.listing.functions?.find(({ first }) => first === target)?.end ?? target + 1;
    hovered.change(-1);
    chosen.set({ spot: this.listing.spots.slice(target, end).find((spot) => spot >= 0) ?? -1, from: this });
  }

  /** @param {number} row */
  #choose(row) {
    this.goTo(row);
    hovered.change(-1);
    chosen.set({ spot: this.#spot(this.#cursor), from: this });
  }
}

/** @type {Record<Stage, string>} */
export const STAGE_TITLES = { ast: "AST", spirv: "SPIR-V", glslang: "glslang", mlir: "MLIR", ir: "IR", agx: "AGX" };
