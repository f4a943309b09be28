// Images in the run pane.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "./explorer.js";
import { scenario, shows } from "./suite.js";

const INVERT = `#version 450
layout(local_size_x = 2, local_size_y = 2) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba8) uniform image2D target;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec2 beside = (at + vec2(1.5, 0.5)) / imageSize(target);
    imageStore(target, at, vec4(1 - textureLod(source, beside, 0).rgb, 1));
}
`;

const LAYERS = `#version 450
layout(binding = 0, r32f) uniform image2DArray heights;
void main() { if (gl_GlobalInvocationID == uvec3(0)) imageStore(heights, ivec3(1, 0, 1), vec4(-4)); }
`;

const ARGUMENTS = `#include <metal_stdlib>
using namespace metal;
struct Inputs { texture2d<float> picture; sampler how; device const float* gains; };
kernel void shade(constant Inputs& inputs, texture2d<float, access::write> out, uint2 at [[thread_position_in_grid]]) {
    out.write(inputs.picture.sample(inputs.how, float2(at) / 64) * inputs.gains[at.x], at);
}
`;

const pixelsOf = (canvas) =>
  canvas.evaluate((it) => {
    const copy = new OffscreenCanvas(it.width, it.height).getContext("2d");
    copy.drawImage(it, 0, 0);
    return String(copy.getImageData(0, 0, it.width, it.height).data);
  });

const hasPixels = (canvas, wanted) =>
  until(async () => (await pixelsOf(canvas)) === String(wanted), `the pixels are ${wanted}`);

async function run(explorer) {
  const pane = explorer.pane("Run");
  await pane.getByRole("button", { name: "Run", exact: true }).click();
  await shows(pane.getByRole("status"), "No findings");
  await explorer.settled();
  return pane;
}

scenario("a picture of the user's is filtered, saved and shared", { files: { "a.comp": INVERT } }, async (explorer) => {
  let pane = await run(explorer);
  assert.equal(await pane.locator("figure").count(), 2);
  const given = "source=image:rgba8:2x2:u8:0,0,0,255,10,20,30,255,0,0,0,255,0,0,0,255";
  explorer.lanescope("run", "a.comp", "--bind", given, "--bind", "target=image:rgba8:2x2", "--save", "source=b.png");
  const choosing = explorer.page.waitForEvent("filechooser");
  await pane.getByTitle("Choose a picture for source").click();
  const buffer = readFileSync(join(explorer.folder, "b.png"));
  await (await choosing).setFiles({ name: "mine.png", mimeType: "image/png", buffer });
  const [tinted, white] = [
    [245, 235, 225, 255],
    [255, 255, 255, 255],
  ];
  const target = () => pane.getByRole("img", { name: "target after" });
  await hasPixels(target(), [tinted, tinted, white, white]);
  await pane.getByLabel("sampler of source").fill("sampler:repeat");
  await hasPixels(target(), [tinted, white, white, white]);
  await target().hover({ position: { x: 3, y: 3 } });
  await shows(pane.locator(".texel"), "target(0, 0) = 245 235 225 255, was 0 0 0 0");

  const saving = explorer.page.waitForEvent("download");
  await pane.getByRole("button", { name: "Save target after" }).click();
  await (await saving).saveAs(join(explorer.folder, "saved.png"));
  const flags = ["--bind", "source=b.png", "--bind", "source=sampler:repeat", "--bind", "target=image:rgba8:2x2"];
  explorer.lanescope("run", "a.comp", ...flags, "--expect", "target=saved.png");

  await explorer.open(await explorer.copied(explorer.page.getByRole("button", { name: "Share" })));
  pane = explorer.pane("Run");
  await hasPixels(target(), [tinted, white, white, white]);
  await explorer.drop("other.png", readFileSync(join(explorer.folder, "saved.png")));
  await hasPixels(pane.getByRole("img", { name: "source" }), [tinted, white, white, white]);
});

scenario("floats are stretched, in the chosen layer and level", { files: { "a.comp": LAYERS } }, async (explorer) => {
  const pane = await run(explorer);
  await pane.getByLabel("heights", { exact: true }).fill("image:r32f:2x1x2/2:f32:0,1,4,nan,0.2,1");
  const [after, grey] = [pane.getByRole("img", { name: "heights after" }), (value) => [value, value, value, 255]];
  await hasPixels(after, [grey(0), grey(255)]);
  await pane.getByLabel("Layer").selectOption("1");
  await hasPixels(after, [grey(255), grey(0)]);
  await hasPixels(pane.getByRole("img", { name: "heights before" }), [grey(255), [255, 40, 110, 255]]);
  await shows(pane.locator("figcaption"), "r32f, -4 to 4");
  await pane.getByLabel("Zoom").selectOption("16");
  assert.equal((await after.boundingBox()).width, 32);
  await pane.getByLabel("Layer").selectOption("");
  await pane.getByLabel("Level").selectOption("1");
  await hasPixels(after, grey(51));
});

scenario("an argument buffer's members have fields", { files: { "a.metal": ARGUMENTS } }, async (explorer) => {
  const pane = await run(explorer);
  const fields = await pane
    .locator(".form input:visible")
    .evaluateAll((all) => all.map((it) => it.value.split(":")[0]));
  assert.deepEqual(fields.slice(2).sort(), ["image", "image", "random", "sampler"]);
  await pane.getByRole("img", { name: "out after" }).waitFor();
  await shows(explorer.pane("AGX").locator(".refusal:not(.error)"), /image|texture/);
});
