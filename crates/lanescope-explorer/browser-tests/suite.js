// What every file of tests shares.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Explorer, launchBrowser, until } from "./explorer.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser?.close());

export const SHADER = `#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { float x[]; };
#ifndef SCALE
#define SCALE 7.0
#endif
float scaled(float a) {
    if (a < 2.0) return 0.0;
    return a * SCALE;
}
void main() {
    uint i = gl_LocalInvocationID.x;
    float root = sqrt(x[i]);
    x[i] = scaled(root);
}
`;

/** `options.expected` matches the console errors that the test brings about on purpose. */
export function scenario(name, options, steps) {
  test(name, async () => {
    const explorer = await Explorer.start(browser, options);
    try {
      await steps(explorer, explorer.page);
      const unexpected = explorer.complaints.filter((text) => !options.expected?.test(text));
      assert.deepEqual(unexpected, []);
    } catch (error) {
      error.message += explorer.complaints.map((text) => `\nin the console: ${text}`).join("");
      throw error;
    } finally {
      await explorer.stop();
    }
  });
}

/** Waits until the texts of all that the locator finds are these. */
export async function showsTexts(locator, wanted) {
  const texts = async () => (await locator.allTextContents()).map((text) => text.replace(/\s+/g, " ").trim());
  await until(async () => String(await texts()) === String(wanted)).catch(() => {});
  assert.deepEqual(await texts(), wanted);
}

export function shows(locator, text) {
  return locator.filter({ hasText: text }).first().waitFor();
}

/** The lines of the editor that have a decoration of this class. */
export function decoratedLines(page, className) {
  return page.evaluate((className) => {
    const top = document.querySelector(".source .view-lines").getBoundingClientRect().top;
    const marks = [...document.querySelectorAll(`.source .view-overlays .${className}`)];
    return [...new Set(marks.map((mark) => 1 + Math.floor((mark.getBoundingClientRect().top - top + 1) / 18)))].sort(
      (a, b) => a - b,
    );
  }, className);
}

export function hasDecorations(page, className, lines) {
  return until(
    async () => String(await decoratedLines(page, className)) === String(lines),
    `${className} is on lines ${lines}`,
  );
}
