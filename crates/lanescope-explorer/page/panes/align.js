// Pairs the lines of two texts, by Myers's search for the shortest edit script.

/** @typedef {{ old: number, now: number, isSame: boolean }} Pair indices of lines, of which one may be -1 */

/** The search takes the square of this in memory. Texts that differ more are aligned in stretches. */
const MOST_EDITS = 1000;

/**
 * Removed and added lines that meet stand side by side.
 * @param {string[]} old
 * @param {string[]} now
 * @returns {Pair[]}
 */
export function align(old, now) {
  /** @type {Pair[]} */
  const pairs = [];
  let [x, y] = [0, 0];
  const differUpTo = (/** @type {number} */ endX, /** @type {number} */ endY) => {
    while (x < endX || y < endY) pairs.push({ old: x < endX ? x++ : -1, now: y < endY ? y++ : -1, isSame: false });
  };
  for (let start = [0, 0]; start[0] < old.length && start[1] < now.length;) {
    const { matches, end } = search(old, now, start);
    for (const [matchX, matchY] of matches) {
      differUpTo(matchX, matchY);
      pairs.push({ old: x++, now: y++, isSame: true });
    }
    start = end;
  }
  differUpTo(old.length, now.length);
  return pairs;
}

/**
 * The equal lines on the way to the end of both texts, or to the furthest point that so many edits reach.
 * @param {string[]} old
 * @param {string[]} now
 * @param {number[]} start
 */
function search(old, now, [startX, startY]) {
  /** @typedef {{ x: number, y: number, equal: number, before: Path | null }} Path ends in so many equal lines */
  /** @type {(x: number, y: number, before: Path | null) => Path} */
  const slide = (x, y, before) => {
    let equal = 0;
    while (x + equal < old.length && old[x + equal] === now[y + equal]) equal++;
    return { x: x + equal, y: y + equal, equal, before };
  };
  let best = slide(startX, startY, null);
  /** @type {(Path | null)[]} the furthest on each diagonal that this many edits lead to */
  let paths = [best];
  while (paths.length <= MOST_EDITS && best.x + best.y < old.length + now.length) {
    const last = paths;
    paths = Array.from({ length: last.length + 1 }, (_, diagonal) => {
      const [left, above] = [last[diagonal - 1], last[diagonal]];
      const [canRemove, canAdd] = [left && left.x < old.length, above && above.y < now.length];
      if (above && canAdd && !(left && canRemove && left.x >= above.x)) return slide(above.x, above.y + 1, above);
      return left && canRemove ? slide(left.x + 1, left.y, left) : null;
    });
    for (const path of paths) if (path && path.x + path.y > best.x + best.y) best = path;
  }
  const matches = [];
  for (let /** @type {Path | null} */ path = best; path; path = path.before) {
    for (let back = 1; back <= path.equal; back++) matches.push([path.x - back, path.y - back]);
  }
  return { matches: matches.reverse(), end: [best.x, best.y] };
}
