// The editor, its tabs and flags, and the ways to open something.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { until } from "./explorer.js";
import { SHADER, hasDecorations, scenario, shows, showsTexts } from "./suite.js";

const files = { "a.comp": SHADER };
const METAL = `kernel void one(device int *x) { *x = 11; }
kernel void two(device int *x) { *x = 22; }
`;

scenario("every example opens, has colours and compiles", {}, async (explorer, page) => {
  const titles = (await page.getByLabel("Examples").locator("option").allTextContents()).slice(1);
  for (const wanted of ["Recursion", "votes", "Linked units", "Function pointers", "race", "WGSL", "MLIR", "Apple"]) {
    assert.ok(
      titles.some((title) => title.includes(wanted)),
      wanted,
    );
  }
  for (const title of titles) {
    await explorer.example(title);
    assert.equal(await page.locator("body").getAttribute("data-phase"), "done", title);
    const colours = () =>
      page
        .locator(".source .view-line span span")
        .evaluateAll((all) => new Set(all.map((it) => getComputedStyle(it).color)).size);
    await until(async () => (await colours()) >= 4, `${title} has four colours`);
    assert.equal(await page.locator(".refusal:visible").count(), 0, title);
  }
});

scenario("an error is marked as it is typed, and the listings stay", { files }, async (explorer, page) => {
  await explorer.typeAfter("float root", " root += rooot;");
  await hasDecorations(page, "squiggly-error", [13]);
  await shows(page.getByRole("log"), /rooot[^]*a\.comp:13/);
  assert.ok(await explorer.row("SPIR-V", "OpFunction").isVisible());
  for (let count = 0; count < 3; count++) await page.keyboard.press("Backspace");
  await page.keyboard.type("t;");
  await hasDecorations(page, "squiggly-error", []);
  await shows(explorer.pane("AGX"), "fadd32");
});

scenario(
  "macros, the target and the entry change what is compiled",
  { files: { ...files, "b.metal": METAL } },
  async (explorer, page) => {
    await page.getByLabel("Macros").fill("'SCALE=(1.5 + 4.0)'");
    await shows(explorer.pane("AGX"), "5.5");
    await page.getByLabel("Target").selectOption("vulkan1.3");
    await explorer.settled();
    assert.match(await explorer.copied(explorer.pane("SPIR-V").getByLabel("Copy the listing")), /Version: 1\.6/);
    await page.getByLabel("Target").selectOption("");
    await page.getByRole("button", { name: "b.metal", exact: true }).click();
    const names = explorer.pane("Functions").locator("[data-row] > :first-child");
    await showsTexts(names, ["one", "two"]);
    await page.getByRole("combobox", { name: "Entry" }).fill("two");
    await showsTexts(names, ["two"]);
  },
);

scenario("a new tab is a unit of the program, and closing it can be undone", { files }, async (explorer, page) => {
  await explorer.typeAfter("#endif", "\nfloat far(float a);");
  await explorer.typeAfter("float root", " root = far(root);");
  await shows(page.getByRole("log"), "far");
  page.once("dialog", (dialog) => dialog.accept("far.comp"));
  await page.getByLabel("Add a file").click();
  await explorer.replaceAll("#version 450\nfloat far(float a) { return floor(a); }\n");
  await shows(explorer.pane("AGX"), "floor");
  await page.getByRole("button", { name: /^a\.comp/ }).click();
  await explorer.row("AGX", "floor").click();
  await showsTexts(page.locator(".tabs [aria-current=true]"), ["far.comp"]);
  await page.getByLabel("Close far.comp").click();
  await shows(page.getByRole("log"), "far");
  await page.getByRole("button", { name: "Undo" }).click();
  await page.getByRole("log").waitFor({ state: "hidden" });
});

const including = {
  "a.comp": SHADER.replace("#ifndef", '#include "scale.h"\n#ifndef'),
  "scale.h": "#define SCALE 3.0\n",
};
scenario(
  "files that are saved elsewhere are read again, and none is written",
  { files: including, args: ["a.comp"] },
  async (explorer, page) => {
    explorer.write("scale.h", "#define SCALE 6.5\n");
    await shows(explorer.pane("AGX"), "6.5");
    explorer.write("a.tmp", SHADER.replace("sqrt", "floor"));
    renameSync(join(explorer.folder, "a.tmp"), join(explorer.folder, "a.comp"));
    await shows(explorer.pane("AGX"), "floor");
    await explorer.typeAfter("#endif", " // mine");
    const theirs = SHADER.replace("sqrt", "ceil");
    explorer.write("a.comp", theirs);
    await shows(page.locator(".notice"), "saved elsewhere");
    assert.ok(await explorer.line("// mine").isVisible());
    await page.getByRole("button", { name: "Load it" }).click();
    await shows(explorer.pane("AGX"), "ceil");
    await explorer.line("#endif").click();
    await page.keyboard.press("Control+Z");
    await explorer.line("// mine").waitFor();
    const download = page.waitForEvent("download");
    await page.keyboard.press("Control+S");
    assert.match(readFileSync(await (await download).path(), "utf8"), /\/\/ mine/);
    assert.deepEqual(readdirSync(explorer.folder), ["a.comp", "scale.h"]);
    assert.equal(readFileSync(join(explorer.folder, "a.comp"), "utf8"), theirs);
  },
);

scenario("a pasted listing opens, in the editor or beside it", { files }, async (explorer, page) => {
  const listing = (kind) => explorer.lanescope("compile", "a.comp", "--emit", kind, "-D", `SCALE=${kind.length}.5`);
  const language = page.getByLabel("Language").locator("option:checked");
  await explorer.replaceAll(`Here is what I get:\r\n\r\n${listing("spv-glslang").replaceAll("\n", "\r\n")}`);
  await shows(explorer.pane("AGX"), "11.5");
  await showsTexts(language, ["SPIR-V (found)"]);
  await explorer.replaceAll(listing("agx"));
  await shows(explorer.pane("AGX"), "3.5");
  await showsTexts(language, ["Apple GPU code (found)"]);
  await page.getByRole("heading", { name: "Lanescope" }).click();
  await explorer.paste(listing("spvasm"));
  await shows(explorer.pane("AGX"), "6.5");
  await showsTexts(page.locator(".tabs [aria-current=true]"), ["pasted.txt"]);
});

scenario("a dropped binary opens as a listing, of which a copy can be edited", { files }, async (explorer, page) => {
  for (const [kind, name] of [
    ["agx-bin", "b.bin"],
    ["spv", "b.spv"],
  ]) {
    explorer.lanescope("compile", "a.comp", "--emit", kind, "-o", name, "-D", `SCALE=${kind.length}.5`);
    await explorer.drop(name, readFileSync(join(explorer.folder, name)));
    await shows(explorer.pane("AGX"), `${kind.length}.5`);
    await explorer.row("AGX", `${kind.length}.5`).click();
    await explorer.line(`${kind === "spv" ? "OpFMul" : "7.5"}`).waitFor();
  }
  await page.getByLabel("Edit a copy of b.spv").click();
  await explorer.line("OpFMul").getByText("OpFMul").dblclick();
  await page.keyboard.type("OpFAdd");
  await shows(explorer.pane("AGX").locator(".row", { hasText: "3.5" }), "fadd32");
  await explorer.drop("noise.bin", Buffer.from([0, 1, 2, 3, 250, 251, 0, 0, 9]));
  await shows(page.getByRole("log"), "not SPIR-V");
  await page.getByLabel("Examples").selectOption("files");
  await explorer.line("float root").waitFor();
});

scenario("the text survives a reload and a lost server", { files, expected: /net::ERR_/ }, async (explorer, page) => {
  await explorer.typeAfter("#endif", " // first");
  await page.reload();
  await explorer.ready();
  await explorer.killServer();
  await explorer.typeAfter("// first", " and second");
  await explorer.typeAfter("float root", " root = floor(root);");
  await shows(page.locator(".notice"), "The server does not answer");
  await explorer.serve(["a.comp"], new URL(explorer.address).port);
  await shows(explorer.pane("AGX"), "floor");
  assert.equal(await page.locator(".notice").count(), 0);
  await page.close();
  await explorer.open(explorer.address);
  await explorer.line("// first and second").waitFor();
});

scenario(
  "a text that is too large for the browser's plain store survives a reload",
  { files },
  async (explorer, page) => {
    await explorer.replaceAll(`${SHADER}${`// ${"large ".repeat(100)}\n`.repeat(10_000)}`.replace("sqrt", "floor"));
    await shows(explorer.pane("AGX"), "floor");
    await page.waitForFunction(() => Object.values(sessionStorage).includes("elsewhere"));
    await page.reload();
    await explorer.line("floor(x[i])").waitFor();
  },
);
