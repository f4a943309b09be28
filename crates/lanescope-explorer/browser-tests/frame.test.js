// Themes, the keyboard and the layout.

import assert from "node:assert/strict";
import { until } from "./explorer.js";
import { SHADER, hasDecorations, scenario, shows } from "./suite.js";

const files = { "a.comp": SHADER };

scenario("the theme follows the system until one is chosen", { colorScheme: "dark" }, async (explorer, page) => {
  const areAll = (isDark) =>
    until(async () => {
      const parts = await page
        .locator("body, .pane.spirv, .source .monaco-editor")
        .evaluateAll((all) => all.map((it) => getComputedStyle(it).backgroundColor));
      return parts.length === 3 && parts.every((colour) => Number(/\d+/.exec(colour)[0]) < 64 === isDark);
    });
  await areAll(true);
  await page.getByLabel("Switch between light and dark").click();
  await areAll(false);
  await page.reload();
  await explorer.ready();
  await areAll(false);
});

scenario("all can be reached with the keyboard", { files }, async (explorer, page) => {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const focused = () => page.evaluate(() => document.activeElement.closest(".pane")?.ariaLabel);
  await press("Alt+Shift+2", "Alt+Shift+F", "Alt+Shift+R", "Alt+Shift+L", "F6", "F6");
  assert.equal(await focused(), "Source");
  await press("Control+Home", "End");
  await page.keyboard.type(" core");
  await explorer.line("#version 450 core").waitFor();
  await press("Control+Enter");
  await shows(explorer.pane("Run").getByRole("status"), "on cpu");
  await press("F6");
  assert.equal(await focused(), "AGX");
  await press("End", "ArrowUp", "ArrowUp", "Space");
  await hasDecorations(page, "lit", [14]);
  await shows(page.getByRole("tooltip"), "device_store");
  await explorer.settled();
  await press("F6", "F6", "ArrowRight");
  assert.equal(await focused(), "Lanes");
  await hasDecorations(page, "step-line", [13]);
  await page.getByLabel("Keys and help").press("Enter");
  await shows(page.getByRole("dialog"), "F6");
});

scenario("each example fits into 1280 pixels, and panes can be resized", {}, async (explorer, page) => {
  for (const title of (await page.getByLabel("Examples").locator("option").allTextContents()).slice(1)) {
    await explorer.example(title);
    const overflowing = await page
      .locator("body, body > .bar, .shelf, .pane > header")
      .evaluateAll((all) =>
        all
          .filter((it) => it.scrollWidth > it.clientWidth || (it.matches(".bar") && it.offsetHeight > 40))
          .map((it) => it.className),
      );
    assert.deepEqual(overflowing, [], title);
  }
  await explorer.panes("AGX");
  const width = async () => Math.round((await explorer.pane("AGX").boundingBox()).width);
  await explorer.pane("AGX").getByRole("separator").hover();
  await page.mouse.down();
  await page.mouse.move(380, 300);
  await page.mouse.up();
  assert.ok(Math.abs((await width()) - 900) <= 2);
  await explorer.pane("AGX").getByLabel("Enlarge or restore").click();
  assert.equal(await width(), 1280);
  await page.keyboard.press("Escape");
  assert.ok((await width()) < 1000);
});
