// The run pane and the lane view.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { until } from "./explorer.js";
import { SHADER, hasDecorations, scenario, shows, showsTexts } from "./suite.js";

const SAXPY = `#version 450
layout(local_size_x = 4) in;
layout(constant_id = 3) const float bias = 0.0;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float result[]; };
layout(push_constant) uniform P { uint n; vec2 factor; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n) result[i] = factor.y * x[i] + bias;
}
`;

const cells = (pane) => pane.locator(".results .row > span:not(.faint)");
const laneRow = (pane, name) =>
  pane
    .getByRole("row")
    .filter({ has: pane.page().getByRole("rowheader", { name, exact: true }) })
    .locator("td");

scenario("one click runs, and each field of the form counts", { files: { "a.comp": SAXPY } }, async (explorer) => {
  const pane = explorer.pane("Run");
  await pane.getByRole("button", { name: "Run", exact: true }).click();
  await shows(pane.getByRole("status"), "No findings");
  await explorer.settled();
  assert.equal(await pane.locator(".results .written").count(), 16);
  await pane.getByLabel("Workgroups").fill("1");
  await until(async () => (await pane.getByLabel("result", { exact: true }).inputValue()) === "zeros:16");
  await pane.getByLabel("x", { exact: true }).clear();
  await pane.getByLabel("x", { exact: true }).pressSequentially("f32:1,2,3,4", { delay: 20 });
  await pane.getByLabel("factor.y").fill("10");
  await pane.getByLabel("n", { exact: true }).fill("3");
  await pane.getByLabel("bias").fill("0.5");
  await showsTexts(cells(pane), ["10.5", "20.5", "30.5", "0"]);
  await pane.getByLabel("Runner").selectOption("agx");
  await shows(pane.getByRole("status"), "on agx");
  await showsTexts(cells(pane), ["10.5", "20.5", "30.5", "0"]);
  await pane.getByLabel("Type").selectOption("u32");
  await showsTexts(cells(pane).first(), [String(0x41280000)]);
  await pane.getByLabel("x", { exact: true }).fill("f32:1,two");
  await shows(pane.getByRole("status"), /the data of `x`.*two/);
});

scenario("results are also a plot and a heat map", {}, async (explorer) => {
  await explorer.example("Linked units");
  const [pane, canvas] = [explorer.pane("Run"), explorer.pane("Run").locator("canvas")];
  const colours = () =>
    canvas.evaluate((it) => {
      const copy = new OffscreenCanvas(it.width, it.height).getContext("2d");
      copy.drawImage(it, 0, 0);
      return new Set(new Uint32Array(copy.getImageData(0, 0, it.width, it.height).data.buffer)).size;
    });
  assert.ok((await colours()) > 200);
  await canvas.hover({ position: { x: 13, y: 10.5 } });
  await shows(pane.locator(".results .grow"), /^height\[[01]\] = /);
  await pane.getByRole("button", { name: "Plot" }).click();
  await canvas.hover();
  await shows(pane.locator(".results .grow"), /^height\[[345]\d\d\d\] = /);
  assert.ok((await colours()) > 2);
  assert.equal(await canvas.getAttribute("aria-label"), "A plot of height");
});

scenario("both sides of a race are marked until it is mended", {}, async (explorer, page) => {
  await explorer.example("race");
  await hasDecorations(page, "squiggly-error", [13, 15]);
  await shows(explorer.line("tile[here] = x[i]"), /data-race.*writes/);
  await shows(explorer.line("float right"), /data-race.*reads/);
  await explorer.pane("Run").getByRole("button", { name: "Step there" }).last().click();
  await shows(explorer.pane("Lanes").getByRole("status"), "race.comp:13");
  await showsTexts(explorer.pane("Lanes").locator("th.pointed"), ["1"]);
  await explorer.line("// barrier").click();
  await page.keyboard.press("Control+/");
  await shows(explorer.pane("Run").getByRole("status"), "No findings");
  await hasDecorations(page, "squiggly-error", []);
});

scenario(
  "the lane view steps forward and back through divergence and calls",
  { files: { "a.comp": SHADER } },
  async (explorer, page) => {
    await explorer.pane("Run").getByLabel("Workgroups").fill("1");
    await explorer.pane("Run").getByLabel("x", { exact: true }).fill("f32:0,1,4,9,16,1,36,0");
    await explorer.panes("Lanes");
    const pane = explorer.pane("Lanes");
    const step = async (name, line, active, stack) => {
      await (name.includes("Arrow")
        ? pane.getByRole("group", { name: "Lanes" }).press(name)
        : pane.getByRole("button", { name, exact: true }).click());
      await hasDecorations(page, "step-line", [line]);
      await showsTexts(pane.locator("thead .active"), [...active]);
      await showsTexts(pane.getByRole("group", { name: "Call stack" }).getByRole("button"), stack);
    };
    await showsTexts(laneRow(pane, "i"), [..."01234567"]);
    await step("Step", 13, "01234567", ["main:13"]);
    await showsTexts(laneRow(pane, "root"), [..."01234160"]);
    await step("ArrowRight", 14, "01234567", ["main:14"]);
    while (!(await pane.getByRole("status").textContent()).endsWith(":9")) await page.keyboard.press("ArrowRight");
    await showsTexts(pane.locator("thead .active"), [..."2346"]);
    await showsTexts(laneRow(pane, "return"), ["0", "0", "14", "21", "28", "0", "42", "0"]);
    await pane.getByRole("button", { name: /^main/ }).click();
    await showsTexts(laneRow(pane, "root"), [..."01234160"]);
    await step("Back", 8, "0157", ["scaled:8", "main:14"]);
    await showsTexts(laneRow(pane, "return"), ["0", "0", "", "", "", "0", "", "0"]);
    await page.keyboard.press("End");
    await shows(laneRow(pane, "x[..]"), "42");
  },
);

scenario("the lane view shows any subgroup of any workgroup, and a recursion's stack", {}, async (explorer, page) => {
  await explorer.panes("Lanes");
  const pane = explorer.pane("Lanes");
  await pane.getByLabel("Subgroup size").selectOption("4");
  await pane.getByLabel("Subgroup", { exact: true }).selectOption("3");
  await pane.getByLabel("Workgroup").fill("2");
  await showsTexts(laneRow(pane, "i"), ["140", "141", "142", "143"]);
  await explorer.settled();
  await pane.getByLabel("Step", { exact: true }).fill("60");
  assert.ok((await pane.getByRole("button", { name: /^steps/ }).count()) > 3);
  await pane.getByRole("group", { name: "Lanes" }).press("Home");
  for (let count = 0; count < 2; count++) await page.keyboard.press("Shift+ArrowRight");
  await showsTexts(laneRow(pane, "result[..]"), ["15", "15", "103", "103"]);
  await pane.getByLabel("Workgroup").fill("9");
  await shows(pane.locator(".refusal"), /workgroup/);
});

scenario("the lane view jumps to a finding and to the first NaN, in whichever subgroup", {}, async (explorer, page) => {
  await explorer.example("NaN");
  const pane = explorer.pane("Lanes");
  await explorer.pane("Run").getByLabel("counts").fill("u32:5,9,3,2,7,1,0,3");
  await pane.getByLabel("Subgroup size").selectOption("4");
  await explorer.settled();
  await pane.getByRole("button", { name: "First NaN" }).click();
  await hasDecorations(page, "step-line", [9]);
  await showsTexts(laneRow(pane, "return").and(pane.locator(".pointed")), ["nan"]);
  assert.equal(await pane.getByLabel("Subgroup", { exact: true }).inputValue(), "1");
  await pane.getByLabel("Go to a finding").selectOption({ index: 1 });
  await hasDecorations(page, "step-line", [8]);
  await showsTexts(laneRow(pane, "bits").and(pane.locator(".pointed")), ["inf"]);
});

const ENDLESS = "kernel void k(volatile device int *x) {\n    while (x[0] != 77) {}\n    x[1] = 5;\n}\n";
scenario(
  "an endless or a long run leaves all usable, and is cancelled",
  { files: { "a.metal": ENDLESS } },
  async (explorer, page) => {
    const pane = explorer.pane("Run");
    await pane.getByLabel("x", { exact: true }).fill("zeros:8");
    await page.keyboard.press("Control+Enter");
    await shows(pane.getByRole("status"), "step-limit");
    await pane.getByLabel("races").uncheck();
    await pane.getByLabel("Workgroups").fill("4000000");
    await explorer.replaceAll(ENDLESS.replace("while (x[0] != 77) {}", "for (int i = 0; i < 50000; i++) x[0] = i;"));
    const { pid } = explorer.server;
    const jobs = () => readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").trim();
    const longJob = () =>
      until(async () => {
        const before = jobs();
        await page.waitForTimeout(700);
        return jobs() === before && before;
      });
    const stale = await longJob();
    await page.getByLabel("Macros").fill("k=renamed");
    await shows(explorer.pane("Functions"), "renamed");
    await until(() => !jobs().includes(stale));
    await longJob();
    await pane.getByRole("button", { name: "Stop" }).click();
    await shows(pane.getByRole("status"), "The run was stopped");
    await until(() => !jobs());
  },
);
