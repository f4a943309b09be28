// Two texts with their differences: side by side, or one above the other in a narrow pane.

import { h, targetOf } from "../dom.js";
import { chosen, hovered, litSpot } from "../focus.js";
import { Rows } from "../rows.js";
import { coloured, tokenize, widestOf } from "../tokens.js";
import { align } from "./align.js";

/** @typedef {{ lines: string[], compared: string[], spots: number[] }} Side `compared` has each line as it counts */

const LEAST_WIDTH_FOR_TWO = 620;

export class DiffView {
  /** @type {Language} */
  #language = "agx";
  /** @type {Side[]} */
  #sides = [];
  /** @type {import("./align.js").Pair[]} */
  #pairs = [];
  /** @type {import("./align.js").Pair[]} one for each row */
  #shown = [];
  #isSplit = true;
  #rows = new Rows("Differences", (row) => this.#render(row));
  element = this.#rows.element;

  constructor() {
    new ResizeObserver(([{ contentRect }]) => {
      if (!contentRect.width || this.#isSplit === contentRect.width >= LEAST_WIDTH_FOR_TWO) return;
      this.#isSplit = !this.#isSplit;
      this.#lay();
    }).observe(this.element);
    const spotOf = (/** @type {Event} */ event) => this.#spot(Number(targetOf(event, "[data-row]")?.dataset.row));
    this.element.onmouseover = this.element.onmouseleave = (event) => hovered.change(spotOf(event));
    this.element.onclick = (event) => chosen.set({ spot: spotOf(event), from: this });
    hovered.listen(() => this.#paint());
    chosen.listen(() => this.#paint());
  }

  /**
   * @param {Language} language
   * @param {Side} old
   * @param {Side} now
   * @returns the numbers of removed and added lines
   */
  show(language, old, now) {
    [this.#language, this.#sides, this.#pairs] = [language, [old, now], align(old.compared, now.compared)];
    this.#lay();
    const [first, end] = this.#rows.inSight();
    const change = this.#shown.findIndex(({ isSame }) => !isSame);
    if (change >= 0 && this.#shown.slice(first, end).every(({ isSame }) => isSame)) this.#rows.reveal(change);
    const same = this.#pairs.filter(({ isSame }) => isSame).length;
    return [old.lines.length - same, now.lines.length - same];
  }

  /**
   * Brings the next difference to the top, or the one before.
   * @param {number} direction
   */
  skip(direction) {
    const starts = (/** @type {number} */ row) => !this.#shown[row].isSame && (this.#shown[row - 1]?.isSame ?? true);
    let row = this.#rows.inSight()[0] + 1 + direction;
    while (this.#shown[row] && !starts(row)) row += direction;
    if (this.#shown[row]) this.#rows.scrollTo(row - 1);
  }

  #lay() {
    this.#shown = this.#isSplit ? this.#pairs : unified(this.#pairs);
    const widest = widestOf(this.#sides.flatMap(({ lines }) => lines));
    const looks = (/** @type {number} */ row) =>
      JSON.stringify([this.#language, this.#isSplit, this.#shown[row].isSame, this.#texts(row)]);
    this.#rows.reset(this.#shown.length, this.#isSplit ? "0" : `${widest + 4}ch`, looks);
    this.#paint();
  }

  /** @param {number} row */
  #texts(row) {
    const { old, now } = this.#shown[row];
    return [this.#sides[0].lines[old], this.#sides[1].lines[now]];
  }

  /** @param {number} row */
  #spot(row) {
    return this.#sides[1]?.spots[this.#shown[row]?.now] ?? -1;
  }

  #paint() {
    for (const [row, element] of this.#rows.shown)
      element.classList.toggle("current", litSpot() >= 0 && this.#spot(row) === litSpot());
  }

  /** @param {number} row */
  #render(row) {
    const [texts, { isSame }] = [this.#texts(row), this.#shown[row]];
    const halves = texts.map((text, side) => {
      if (text === undefined) return h("div", "row absent");
      const className = `row ${["old", "now"][side]}${isSame ? "" : " differs"}`;
      const half = h(
        "div",
        { className, title: this.#isSplit ? text.trim() : "" },
        ...coloured(text, tokenize(this.#language, text).tokens),
      );
      const other = isSame ? undefined : texts[1 - side];
      const known = new Set(tokenize(this.#language, other ?? "").tokens.map((token) => token.text));
      for (const token of other === undefined ? [] : half.querySelectorAll("span:not(.t-faint)")) {
        token.classList.toggle("novel", !known.has(token.textContent));
      }
      return half;
    });
    return h("div", "pair", ...(this.#isSplit ? halves : [halves[texts[1] === undefined ? 0 : 1]]));
  }
}

/**
 * In each run of differences, the removed lines come before the added ones.
 * @param {import("./align.js").Pair[]} pairs
 */
function unified(pairs) {
  /** @type {import("./align.js").Pair[][]} */
  const [rows, added] = [[], []];
  for (const pair of pairs) {
    if (pair.isSame)
      added
        .splice(0)
        .concat(pair)
        .forEach((row) => rows.push(row));
    if (!pair.isSame && pair.old >= 0) rows.push({ ...pair, now: -1 });
    if (!pair.isSame && pair.now >= 0) added.push({ ...pair, old: -1 });
  }
  return rows.concat(added);
}
