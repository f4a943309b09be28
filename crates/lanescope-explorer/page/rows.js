// A list of any length, of which only the rows in sight exist.

import { h } from "./dom.js";

/** As `--row` in theme.css. */
export const ROW_HEIGHT = 18;
const SPARE_ROWS = 10;

export class Rows {
  #space = h("div", "rows-space");
  #render;
  count = 0;
  /** @type {Map<number, HTMLElement>} */
  shown = new Map();

  /**
   * @param {string} label
   * @param {(row: number) => HTMLElement} render
   * @param {HTMLElement} [header] stays at the top, and is one row high
   */
  constructor(label, render, header) {
    this.#render = render;
    this.element = h(
      "div",
      { className: "rows", tabIndex: 0, role: "group", "aria-label": label },
      header,
      this.#space,
    );
    this.element.addEventListener("scroll", () => this.#fill(), { passive: true });
    new ResizeObserver(() => this.#fill()).observe(this.element);
  }

  /**
   * Makes the rows anew, and keeps the place.
   * @param {number} count
   * @param {string} [width] the least, in any unit of CSS
   */
  reset(count, width = "0") {
    this.count = count;
    Object.assign(this.#space.style, { height: `${count * ROW_HEIGHT}px`, minWidth: width });
    this.#space.replaceChildren();
    this.shown.clear();
    this.#fill();
  }

  /** The first row that is wholly in sight, and the one after the last. */
  inSight() {
    const { scrollTop, clientHeight } = this.element;
    return [Math.ceil(scrollTop / ROW_HEIGHT), Math.floor((scrollTop + clientHeight) / ROW_HEIGHT)];
  }

  /**
   * Does nothing if the row is in sight, and scrolls no further than it must if the row is next to those.
   * @param {number} row
   */
  reveal(row) {
    const [first, end] = this.inSight();
    if (row >= first && row < end) return;
    const isNext = row === first - 1 || row === end;
    this.scrollTo(isNext ? first + (row < first ? -1 : 1) : row - Math.floor((end - first) / 4));
  }

  /** @param {number} row */
  scrollTo(row) {
    this.element.scrollTop = row * ROW_HEIGHT;
    this.#fill();
  }

  #fill() {
    const sight = this.inSight();
    const [first, end] = [Math.max(0, sight[0] - SPARE_ROWS), Math.min(this.count, sight[1] + SPARE_ROWS)];
    for (const [row, element] of this.shown) {
      if (row >= first && row < end) continue;
      element.remove();
      this.shown.delete(row);
    }
    // They stay in their order, so that a selection copies as it reads.
    /** @type {HTMLElement | null} */
    let next = null;
    for (let row = end - 1; row >= first; row--) {
      let element = this.shown.get(row);
      if (!element) {
        element = this.#render(row);
        element.dataset.row = String(row);
        element.style.top = `${row * ROW_HEIGHT}px`;
        this.#space.insertBefore(element, next);
        this.shown.set(row, element);
      }
      next = element;
    }
  }
}
