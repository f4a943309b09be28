// Links, commands and exported pages.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { BINARY } from "./explorer.js";
import { SHADER, scenario, shows, showsTexts } from "./suite.js";

const files = { "a.comp": SHADER };
const STORED = readFileSync(join(import.meta.dirname, "../tests/stored/version-1.link"), "utf8").trim();
const openPanes = (page) => page.locator("nav [aria-pressed=true]");

scenario("a link brings back the whole state", { files }, async (explorer, page) => {
  await explorer.pane("Run").getByLabel("x", { exact: true }).fill("iota:f32:32");
  await explorer.panes("Diff", "IR", "Lanes");
  await explorer.typeAfter("#endif", " // größer 🙂");
  await page.getByLabel("Macros").fill("SCALE=5.5");
  await explorer.pane("IR").getByLabel("Pass", { exact: true }).selectOption("lower");
  await explorer.settled();
  await explorer.pane("Lanes").getByRole("button", { name: "Step", exact: true }).click();
  const seen = (page) =>
    Promise.all([".lane-table", ".position", ".summary"].map((part) => page.locator(part).textContent()));
  const [before, link] = [await seen(page), await explorer.copied(page.getByRole("button", { name: "Share" }))];
  assert.ok(link.startsWith(`${explorer.address}#v1.`));
  await explorer.example("Recursion");
  await explorer.open(link);
  await explorer.line("// größer 🙂").waitFor();
  await showsTexts(openPanes(explorer.page), ["IR", "Diff", "Lanes"]);
  await shows(explorer.page.locator(".summary"), "SCALE=5.5");
  assert.deepEqual(await seen(explorer.page), before);
  assert.equal(await explorer.pane("IR").getByLabel("Pass", { exact: true }).inputValue(), "lower");
});

scenario("the stored link opens", { hash: new URL(STORED).hash }, async (explorer, page) => {
  await showsTexts(page.locator(".tab > :first-child"), ["n.h", "a.comp", "a.spv"]);
  await showsTexts(openPanes(page), ["IR", "Lanes"]);
  await explorer.line("#define N 2.0").waitFor();
  assert.equal(await page.getByLabel("Macros").inputValue(), "A=1 B");
});

scenario("a damaged link gets a message, and loses nothing", { files }, async (explorer, page) => {
  await explorer.typeAfter("#endif", " // mine");
  await page.goto(explorer.address + new URL(STORED).hash.slice(0, -20));
  await shows(page.locator(".notice"), "this link is damaged: it has been cut or changed");
  await explorer.line("// mine").waitFor();
  await page.goto(explorer.address + new URL(STORED).hash);
  await explorer.line("#define N").waitFor();
  await page.reload();
  await explorer.example("race");
  await explorer.example("votes");
  await page.getByLabel("Examples").selectOption("previous");
  await explorer.line("// mine").waitFor();
});

scenario(
  "a copied command prints what its pane shows",
  { files: { "it's a $(file).comp": SHADER } },
  async (explorer, page) => {
    const inShell = async (pane) => {
      const command = await explorer.copied(pane.getByLabel("Copy as command"));
      return execSync(command, { cwd: explorer.folder, encoding: "utf8", env: { PATH: dirname(BINARY) } });
    };
    await page.getByLabel("Macros").fill('"SCALE=(1.0 + 4.5)"');
    await page.getByLabel("Target").selectOption("vulkan1.2");
    await page.getByLabel("optnone").check();
    for (const title of ["AST", "SPIR-V", "glslang", "MLIR"]) {
      await explorer.panes(title);
      assert.equal(
        await inShell(explorer.pane(title)),
        await explorer.copied(explorer.pane(title).getByLabel("Copy the listing")),
      );
    }
    await explorer.panes("AGX", "Run");
    assert.match(await inShell(explorer.pane("AGX")), /l_scaled:[^]*5\.5/);
    await explorer.pane("Run").getByLabel("Workgroups").fill("1");
    await explorer.pane("Run").getByLabel("x", { exact: true }).fill("f32:4, 9, 16, 1, 1, 1, 1, 1");
    assert.match(await inShell(explorer.pane("Run")), /11 +16\.5 +22 +0/);
  },
);

const MARKUP = "</script><img src=x onerror=console.error(1)>";
const marked = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "${MARKUP}"
OpExecutionMode %main LocalSize 1 1 1
OpName %main "${MARKUP}"
OpName %x "${MARKUP}"
%void = OpTypeVoid
%type = OpTypeFunction %void
%int = OpTypeInt 32 1
%one = OpConstant %int 1
%pointer = OpTypePointer Function %int
%main = OpFunction %void None %type
%start = OpLabel
%x = OpVariable %pointer Function
OpStore %x %one
OpReturn
OpFunctionEnd
`;
scenario(
  "names stay text in every pane and in an exported page",
  { files: { "<img src=x>.spvasm": marked } },
  async (explorer, page) => {
    await explorer.panes(
      "SPIR-V",
      "glslang",
      "MLIR",
      "IR",
      "AGX",
      "Flow",
      "Diff",
      "Functions",
      "Calls",
      "Run",
      "Lanes",
    );
    for (const title of ["Functions", "Calls", "IR", "AGX", "Lanes"])
      await shows(explorer.pane(title), "</script><img src=x");
    assert.equal(await page.locator("main img, main script").count(), 0);
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "Export" }).click();
    await (await download).saveAs(join(explorer.folder, "page.html"));
    await explorer.open(pathToFileURL(join(explorer.folder, "page.html")).href);
    await shows(explorer.pane("Source"), MARKUP);
    assert.equal(await explorer.page.locator("img").count(), 0);
    assert.equal(await explorer.page.title(), "<img src=x>.spvasm · Lanescope");
  },
);

const units = {
  "a.comp": SHADER.replace("sqrt", "far").replace("#endif", "#endif\nfloat far(float a);"),
  "b.comp": "#version 450\nfloat far(float a) { return floor(a); }\n",
};
scenario(
  "an exported page links its listings with no server, and opens in the explorer",
  { files: units },
  async (explorer, page) => {
    explorer.lanescope("compile", "a.comp", "b.comp", "--emit", "html", "-o", "page.html");
    await explorer.example("Recursion");
    await explorer.drop("page.html", readFileSync(join(explorer.folder, "page.html")));
    await explorer.line("float far").waitFor();
    await page.close();
    await explorer.killServer();
    await explorer.open(pathToFileURL(join(explorer.folder, "page.html")).href);
    await explorer.row("Source", "return a * SCALE").click();
    await shows(explorer.pane("SPIR-V").locator(".lit"), "OpFMul");
    await shows(explorer.pane("AGX").locator(".lit"), "7.0");
    await explorer.row("AGX", "floor").locator(".t-op").click();
    await shows(explorer.pane("Source").locator(".lit"), "return floor(a)");
    await shows(explorer.page.getByRole("tooltip"), /floor.+/);
    await explorer.page.getByRole("button", { name: "MLIR" }).click();
    await shows(explorer.pane("MLIR"), "spirv.module");
  },
);
