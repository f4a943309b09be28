// The one module of the page that has an algorithm to itself. It needs no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { align } from "../page/panes/align.js";

function randomLines(seed, length, kinds) {
  return Array.from({ length }, () => String((seed = (seed * 48271) % 0x7fffffff) % kinds));
}

function longestCommon(old, now) {
  let row = Array(now.length + 1).fill(0);
  for (const line of old) {
    const above = row;
    row = [0];
    now.forEach((other, at) => row.push(line === other ? above[at] + 1 : Math.max(row[at], above[at + 1])));
  }
  return row.at(-1);
}

/** The number of equal pairs, once each line is known to come once and in order. */
function sameLines(old, now) {
  const pairs = align(old, now);
  assert.deepEqual(
    pairs.map((pair) => pair.old).filter((index) => index >= 0),
    [...old.keys()],
  );
  assert.deepEqual(
    pairs.map((pair) => pair.now).filter((index) => index >= 0),
    [...now.keys()],
  );
  const same = pairs.filter(({ isSame }) => isSame);
  assert.ok(same.every((pair) => old[pair.old] === now[pair.now]));
  return same.length;
}

test("as many lines are paired as can be", () => {
  for (let seed = 1; seed < 500; seed++) {
    const [old, now] = [
      randomLines(seed, seed % 23, 2 + (seed % 5)),
      randomLines(seed + 977, seed % 31, 2 + (seed % 5)),
    ];
    assert.equal(sameLines(old, now), longestCommon(old, now));
  }
});

test("texts with thousands of edits are aligned in stretches", () => {
  const old = randomLines(1, 30_000, 1e9);
  assert.equal(
    sameLines(
      old,
      old.map((line, at) => (at % 10 ? line : "changed")),
    ),
    27_000,
  );
});
