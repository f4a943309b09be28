// A list of any length, of which only the rows in sight exist.

import { h } from "./dom.js";

/** As `--row` in theme.css. */
export const ROW_HEIGHT = 18;
const SPARE_ROWS = 6;

export class Rows {
  #space = h("div", "rows-space");
  #render;
  /** @type {((row: number) => string) | undefined} */
  #keyOf;
  /** @type {WeakMap<HTMLElement, string>} */
  #keys = new WeakMap();
  /** Asking the element for these two would have the page laid out once for each pane. */
  #top = 0;
  #height = 0;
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
    this.element.addEventListener("scroll", () => this.#measure(), { passive: true });
    new ResizeObserver(() => this.#measure()).observe(this.element);
  }

  /**
   * Makes the rows anew, and keeps the place.
   * @param {number} count
   * @param {string} width the least, in any unit of CSS
   * @param {(row: number) => string} [keyOf] tells how a row looks. One that looks as before is kept, as most are.
   */
  reset(count, width, keyOf) {
    [this.count, this.#keyOf] = [count, keyOf];
    Object.assign(this.#space.style, { height: `${count * ROW_HEIGHT}px`, minWidth: width });
    for (const [row, element] of this.shown) {
      if (!keyOf || row >= count || keyOf(row) !== this.#keys.get(element)) this.#remove(row);
    }
    this.#fill();
  }

  /** The first row that is wholly in sight, and the one after the last. */
  inSight() {
    return [Math.ceil(this.#top / ROW_HEIGHT), Math.floor((this.#top + this.#height) / ROW_HEIGHT)];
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
    this.#measure();
  }

  #measure() {
    [this.#top, this.#height] = [this.element.scrollTop, this.element.clientHeight];
    this.#fill();
  }

  /** @param {number} row */
  #remove(row) {
    this.shown.get(row)?.remove();
    this.shown.delete(row);
  }

  #fill() {
    const sight = this.inSight();
    const [first, end] = [Math.max(0, sight[0] - SPARE_ROWS), Math.min(this.count, sight[1] + SPARE_ROWS)];
    for (const row of this.shown.keys()) if (row < first || row >= end) this.#remove(row);
    // They stay in their order, so that a selection copies as it reads.
    /** @type {HTMLElement | null} */
    let next = null;
    for (let row = end - 1; row >= first; row--) {
      let element = this.shown.get(row);
      if (!element) {
        element = this.#render(row);
        element.dataset.row = String(row);
        element.style.top = `${row * ROW_HEIGHT}px`;
        this.#keys.set(element, this.#keyOf?.(row) ?? "");
        this.#space.insertBefore(element, next);
        this.shown.set(row, element);
      }
      next = element;
    }
  }
}
