// The listings, their links, the graphs and the difference view.

import assert from "node:assert/strict";
import { until } from "./explorer.js";
import { SHADER, hasDecorations, scenario, shows, showsTexts } from "./suite.js";

const files = { "a.comp": SHADER };

/** For each pane, the operation that line 9 becomes. */
const PRODUCTS = {
  AST: "component-wise multiply",
  "SPIR-V": "OpFMul",
  glslang: "FMul",
  MLIR: "spirv.FMul",
  IR: "fmul",
  AGX: "fmul32",
};

const colourOf = (locator) => locator.evaluate((element) => [...element.classList].find((name) => /^c\d$/.test(name)));

scenario(
  "each pane is linked with the source in both directions, and explains its instructions",
  { files },
  async (explorer, page) => {
    for (const [title, operation] of Object.entries(PRODUCTS)) {
      await explorer.panes(title);
      await explorer.line("return a * SCALE").click();
      await explorer.line("uint i").hover();
      await hasDecorations(page, "lit", [12]);
      await explorer.line("return a * SCALE").hover();
      const row = explorer.pane(title).locator(".row.lit", { hasText: operation });
      await row.waitFor();
      await hasDecorations(page, "lit", [9]);
      assert.equal(await colourOf(row), await colourOf(page.locator(".source .view-overlays .lit")), title);
      const product = explorer.pane(title).locator(`[data-row="${await row.getAttribute("data-row")}"]`);
      await page.keyboard.press("ArrowUp");
      await hasDecorations(page, "lit", [8]);
      await product.locator(".t-op").hover();
      await hasDecorations(page, "lit", [9]);
      await shows(page.getByRole("tooltip"), /ultipl|product|times|a \* b/);
    }
  },
);

scenario("hovering over one listing lights the others", { files }, async (explorer) => {
  await explorer.line("float root").click();
  await explorer.line("uint i").click();
  await explorer.row("AGX", "rsqrt").hover();
  await shows(explorer.pane("SPIR-V").locator(".row.lit"), "Sqrt");
  await explorer.row("SPIR-V", "Sqrt").getByText("Sqrt").hover();
  await shows(explorer.page.getByRole("tooltip"), "square root");
});

scenario("an id or a register shows its uses", { files }, async (explorer, page) => {
  await explorer.pane("SPIR-V").getByLabel("Enlarge or restore").click();
  await explorer.row("SPIR-V", "OpStore %i").getByText("%i", { exact: true }).hover();
  await showsTexts(explorer.pane("SPIR-V").locator(".row .use"), ["%i", "%i", "%i", "%i"]);
  await shows(page.getByRole("tooltip"), /%i = OpVariable.*used in 4 lines/); // One is its OpName.
  await page.keyboard.press("Escape");
  await explorer.replaceAll(
    "get_sr r2, sr80\nmov r3l, r2h\niadd r4, r3, r20\ndevice_load 0, i32, xy, r1_r2, u0_u1, r4, unsigned\nstop\n",
  );
  await explorer.row("AGX", "r3l").waitFor();
  await explorer.row("AGX", "get_sr").getByText("r2", { exact: true }).hover();
  await showsTexts(explorer.pane("AGX").locator(".use"), ["r2", "r2h", "r1_r2"]);
  await explorer.line("iadd").getByText("iadd").hover();
  await shows(page.locator(".monaco-hover"), /iadd.+/);
});

scenario("a click on a call goes to the function, and Backspace goes back", { files }, async (explorer, page) => {
  await page.getByLabel("optnone").check();
  const calls = {
    AST: "Function Call",
    "SPIR-V": "OpFunctionCall",
    glslang: "FunctionCall",
    MLIR: "spirv.FunctionCall",
    IR: "call",
    AGX: "call",
  };
  for (const [title, call] of Object.entries(calls)) {
    await explorer.panes(title);
    await explorer.line("x[i] = scaled").click();
    await explorer.pane(title).locator(".row.link.lit .t-op", { hasText: call }).click();
    await shows(explorer.pane(title).locator(".row.cursor:not(.link)"), "scaled");
    await page.keyboard.press("Backspace");
    await shows(explorer.pane(title).locator(".row.cursor.link"), call);
    await hasDecorations(page, "lit", [14]);
  }
});

scenario("the IR can be seen after each pass", { files }, async (explorer) => {
  await explorer.panes("IR");
  const [pane, listing] = [
    explorer.pane("IR"),
    () => explorer.copied(explorer.pane("IR").getByLabel("Copy the listing")),
  ];
  assert.doesNotMatch(await listing(), /slot "root"/);
  await pane.getByLabel("Pass", { exact: true }).selectOption("lower");
  await explorer.settled();
  assert.match(await listing(), /slot "root"/);
  await pane.getByLabel("Pass", { exact: true }).selectOption("promote: main");
  await pane.locator(".row.changed").first().waitFor();
  assert.doesNotMatch(await listing(), /slot "root"/);
  await pane.getByLabel("The pass before").click();
  await explorer.settled();
  assert.match(await listing(), /slot "root"/);
});

scenario("functions have their statistics, graphs and live registers", {}, async (explorer, page) => {
  await explorer.panes("AGX", "Flow", "Functions", "Calls");
  const source = await page.evaluate(
    async () => (await (await fetch("api/start")).json()).examples[0].state.program.tabs[0].text,
  );
  explorer.write("a.metal", source);
  const stats = JSON.parse(explorer.lanescope("compile", "a.metal", "--stats", "--json")).functions[0];
  const steps = explorer.pane("Functions").locator("[data-row]", { hasText: "steps(unsigned int)" });
  const [, , instructions, bytes, registers, live, stack] = (await steps.locator("span").allTextContents()).map(Number);
  assert.deepEqual(
    [instructions, bytes, registers, stack],
    [stats.instructions, stats.bytes, stats.registers, stats.stack_bytes],
  );
  const bars = (await explorer.pane("AGX").locator(".live").allTextContents()).slice(1, 1 + instructions).map(Number);
  assert.ok(Math.max(...bars) === live && Math.min(...bars) > 0 && Math.min(...bars) < live, String(bars));

  const [calls, flow] = [explorer.pane("Calls"), explorer.pane("Flow")];
  await showsTexts(calls.locator(".node"), ["collatz", "steps(unsigned int)", "next(unsigned int)"]);
  assert.equal(await calls.locator(".edge").count(), 3);
  assert.equal(await flow.locator(".node").count(), 1);
  await steps.click();
  await until(async () => (await flow.locator(".node").count()) === 3);
  assert.equal(await flow.locator(".edge").count(), 2);
  await flow.locator(".row", { hasText: "OpULessThanEqual" }).hover();
  await hasDecorations(page, "lit", [13]);
  await flow.getByLabel("Stage").selectOption("agx");
  await shows(flow.locator(".node"), "if_icmp");
  await calls.getByRole("button", { name: "collatz" }).click();
  await shows(flow.locator(".node"), "device_store");

  await explorer.example("Function pointers");
  await until(async () => (await calls.locator(".edge.indirect").count()) === 3);
});

scenario("the difference view shows an edit, a macro and optnone", { files }, async (explorer, page) => {
  await explorer.panes("Diff");
  const pane = explorer.pane("Diff");
  const differs = async (summary, old, now) => {
    await shows(pane.getByRole("status"), summary);
    await shows(pane.locator(".now.differs"), now);
    if (old) await shows(pane.locator(".old.differs"), old);
    assert.equal(await pane.locator(".old", { hasText: now }).count(), 0);
    await pane.getByRole("button", { name: "Pin" }).click();
    await shows(pane.getByRole("status"), "−0 +0 This is the baseline");
    assert.equal(await pane.locator(".differs").count(), 0);
  };
  await shows(pane.locator(".summary"), "This is the baseline");
  await page.getByLabel("Macros").fill("SCALE=5.5");
  await differs("−1 +1 defines: none → SCALE=5.5", "7.0", "5.5");
  await explorer.typeAfter("float root", " root = floor(root);");
  await differs("source edited", null, "floor");
  await page.getByLabel("optnone").check();
  await differs(/optnone: off → on · AGX: \d+ → \d+ instructions/, null, "l_scaled:");
  await explorer.panes("Diff", "AST");
  await pane.getByLabel("Compare").selectOption("source");
  await explorer.typeAfter("#endif", " // note");
  await showsTexts(pane.locator(".pair > .differs:only-child"), ["#endif", "#endif // note"]);
});

const long = `#version 450\nlayout(binding = 0) buffer B { uint x[]; };\nvoid main() {\n${Array.from({ length: 15_000 }, (_, at) => `x[${at}] ^= x[${at + 1}];\n`).join("")}}\n`;
scenario(
  "a listing of 100,000 lines has only the rows in sight",
  { files: { "long.comp": long } },
  async (explorer, page) => {
    await explorer.panes("SPIR-V");
    const [pane, lines] = [explorer.pane("SPIR-V"), explorer.lanescope("compile", "long.comp").trimEnd().split("\n")];
    assert.ok(lines.length > 100_000);
    await pane.locator(".rows").hover();
    await page.mouse.wheel(0, 18 * 50_000);
    const rows = () =>
      pane.locator(".row").evaluateAll((all) => all.map((row) => [Number(row.dataset.row), row.textContent]));
    await until(async () => (await rows())[0][0] > 50_000);
    assert.ok((await rows()).length < 80 && (await rows()).every(([row, text]) => lines[row] === text));
    await pane.locator(".rows").press("/");
    await page.keyboard.type("%int_14999\n\n");
    await explorer.line("x[14999]").first().waitFor();
    await page.keyboard.press("Escape");
    await page.keyboard.press("End");
    await showsTexts(pane.locator(".row.cursor"), ["OpFunctionEnd"]);
  },
);

scenario("every operation of the examples is explained", {}, async (explorer, page) => {
  const [unexplained, count] = await page.evaluate(async () => {
    const [{ ask, request }, { explain }, { tokenize }] = await Promise.all(
      ["api", "explain", "tokens"].map((name) => import(`/${name}.js`)),
    );
    const [missing, stages] = [new Set(), ["spirv", "glslang", "mlir", "ir", "agx"]];
    let count = 0;
    for (const { state } of (await request("start")).examples) {
      const { listings } = await ask("compile", { program: state.program, wanted: { stages } });
      for (const stage of stages) {
        for (const line of listings[stage].text?.split("\n") ?? []) {
          const operations = tokenize(stage, line).tokens.filter(({ kind }) => kind === "op");
          count += operations.length;
          for (const { text } of operations) if (!explain(stage, text, line)) missing.add(`${stage}: ${line}`);
        }
      }
    }
    return [[...missing], count];
  });
  assert.deepEqual(unexplained, []);
  assert.ok(count > 1000);
});
