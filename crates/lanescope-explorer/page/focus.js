// The link between the panes. A spot is the number of a line of source, and -1 is none.

import { Signal } from "./signal.js";

const COLOURS = 10;

/** The spot under the mouse. */
export const hovered = new Signal(-1);

/**
 * The spot that was chosen last. Each view scrolls to it, but for the one that it was chosen in.
 * @type {Signal<{ spot: number, from: unknown }>}
 */
export const chosen = new Signal({ spot: -1, from: /** @type {unknown} */ (null) });

export function litSpot() {
  return hovered.value >= 0 ? hovered.value : chosen.value.spot;
}

/** Goes between spots and lines. */
export class SpotTable {
  /** @type {Map<string, Map<number, number>>} */
  #byFile = new Map();

  /** @param {Spots} spots */
  constructor(spots) {
    this.spots = spots;
    const lines = spots.files.map(() => new Map());
    spots.lines.forEach(([file, line], spot) => lines[file].set(line, spot));
    spots.echoes.forEach(([file, line, spot]) => lines[file].set(line, spot));
    spots.files.forEach((name, file) => this.#byFile.set(name, lines[file]));
  }

  /** @param {Place} place */
  at({ file, line }) {
    return this.#byFile.get(file)?.get(line) ?? -1;
  }

  /**
   * @param {number} spot
   * @param {string} [preferred] a file in which to take an echo of it, if there is one
   * @returns {Place | null}
   */
  place(spot, preferred) {
    const { files, lines, echoes } = this.spots;
    const found = echoes.find((echo) => echo[2] === spot && files[echo[0]] === preferred) ?? lines[spot];
    return found ? { file: files[found[0]], line: found[1] } : null;
  }

  /**
   * The class of its colour. That follows from the line, so an edit elsewhere does not change it.
   * @param {number} spot
   */
  colour(spot) {
    const found = this.spots.lines[spot];
    return found ? `c${(3 * found[1] + 5 * found[0]) % COLOURS}` : "";
  }
}
