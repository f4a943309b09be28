// A benchmark, not a test: how soon the page follows a key, beside glslang's time for one small shader, and how a long
// listing scrolls. glslang has to be on the PATH, and LANESCOPE should name a release build.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Explorer, launchBrowser } from "./explorer.js";

const EDITS = 30;
const SMALL_SHADER = join(import.meta.dirname, "../../../examples/scale.comp");

const LISTINGS = ["AST", "SPIR-V", "glslang", "MLIR", "IR", "AGX"];
const LAYOUTS = {
  "SPIR-V, AGX, Functions, Run": ["SPIR-V", "AGX", "Functions", "Run"],
  "all six listings": LISTINGS,
  "all twelve panes": [...LISTINGS, "Flow", "Diff", "Functions", "Calls", "Run", "Lanes"],
};

const stage = (number) => `float stage${number}(float x, uint i) {
    float sum = 0.0;
    for (uint k = 0u; k < i % ${number + 2}u; k++) {
        float angle = x * ${number}.25 + float(k);
        if (angle > ${number}.5)
            sum += sqrt(angle) * 0.5;
        else
            sum -= floor(angle) / 3.0;
    }
    sum = clamp(sum, -4.0, 4.0);
    return x * 0.75 + sum;
}

`;

/** 200 lines, of which each call is inlined, so the machine code is one long function. */
function kernel(head, start) {
  const numbers = [...Array(14).keys()];
  const calls = numbers.map((number) => `    v = stage${number}(v, i);\n`).join("");
  return `${head}\n${numbers.map(stage).join("")}${start}\n    float v = x[i];\n${calls}    x[i] = v * 1.25;\n}\n`;
}

const KERNELS = {
  "a.comp": kernel(
    "#version 450\nlayout(local_size_x = 64) in; layout(binding = 0) buffer B { float x[]; };",
    "void main() { uint i = gl_GlobalInvocationID.x;",
  ),
  "a.metal": kernel(
    "#include <metal_stdlib>\nusing namespace metal;",
    "kernel void k(device float *x, uint i [[thread_position_in_grid]]) {",
  ).replace(/\d\.\d+/g, "$&f"),
};

/** In the page: from the next key to the end of the frame that shows its last consequence. */
function timeNextKey() {
  const isBusy = () =>
    document.body.dataset.phase === "busy" ||
    document.querySelector(".pane:not([hidden]) :is(.body, .graph)[aria-busy=true]");
  window.latency = new Promise((resolve) => {
    const watch = ({ timeStamp }) => {
      const observer = new MutationObserver(() => {
        if (isBusy()) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
      });
      observer.observe(document.body, { subtree: true, attributeFilter: ["data-phase", "aria-busy"] });
    };
    addEventListener("keydown", watch, { capture: true, once: true });
  });
}

function timeGlslang(folder) {
  const start = performance.now();
  execFileSync("glslang", ["--target-env", "vulkan1.1", "--quiet", SMALL_SHADER, "-o", join(folder, "small.spv")]);
  return performance.now() - start;
}

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

async function measureEdits(browser, name, layout) {
  const explorer = await Explorer.start(browser, { files: { [name]: KERNELS[name] } });
  const { page } = explorer;
  await explorer.panes(...LAYOUTS[layout]);
  await page.locator(".source .view-lines").click();
  const toDigit = ["Control+End", "ArrowUp", "ArrowUp", "End", "ArrowLeft", "ArrowLeft"];
  for (const key of [...(LAYOUTS[layout].includes("Run") ? ["Control+Enter"] : []), ...toDigit])
    await page.keyboard.press(key);
  const [ours, theirs] = [[], []];
  for (let edit = 0; edit < EDITS; edit++) {
    await page.waitForTimeout(400);
    theirs.push(timeGlslang(explorer.folder));
    await page.evaluate(timeNextKey);
    await page.keyboard.press(edit % 2 ? "Backspace" : "7");
    ours.push(await page.evaluate(() => window.latency));
    if ((await page.locator("body").getAttribute("data-phase")) !== "done")
      throw new Error("the edit does not compile");
  }
  const [median, slow, peer] = [quantile(ours, 0.5), quantile(ours, 0.9), quantile(theirs, 0.5)];
  const times = `${median.toFixed(0)} ms (9 in 10 within ${slow.toFixed(0)}), glslang ${peer.toFixed(0)} ms`;
  console.log(`${name}, ${layout}: ${(median / peer).toFixed(2)}, ${times}`);
  await explorer.stop();
}

/** In the page: the time between frames, while each moves the listing by so many rows. */
async function scrollFrames([listing, rows]) {
  const times = [];
  for (let frame = 0; frame < 240; frame++) {
    times.push(await new Promise(requestAnimationFrame));
    listing.scrollTop += 18 * rows;
  }
  return times.slice(1).map((time, index) => time - times[index]);
}

async function measureScrolling(browser) {
  const lines = Array.from({ length: 15_000 }, (_, at) => `x[${at}] ^= x[${at + 1}];\n`).join("");
  const source = `#version 450\nlayout(binding = 0) buffer B { uint x[]; };\nvoid main() {\n${lines}}\n`;
  const explorer = await Explorer.start(browser, { files: { "long.comp": source } });
  await explorer.panes("SPIR-V");
  const listing = await explorer.pane("SPIR-V").locator(".rows").elementHandle();
  const length = await listing.evaluate((it) => it.scrollHeight / 18);
  for (const rows of [5, 400]) {
    const frames = await explorer.page.evaluate(scrollFrames, [listing, rows]);
    const late = frames.filter((time) => time > 25).length;
    console.log(
      `${length} lines, ${rows} for each frame: ${quantile(frames, 0.5).toFixed(1)} ms a frame, ${late} of ${frames.length} late`,
    );
  }
  await explorer.stop();
}

const browser = await launchBrowser();
for (const name of Object.keys(KERNELS))
  for (const layout of Object.keys(LAYOUTS)) await measureEdits(browser, name, layout);
await measureScrolling(browser);
await browser.close();
