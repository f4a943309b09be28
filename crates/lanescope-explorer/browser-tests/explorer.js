// Starts the real server and a real browser. Every test fails on a console error or a request to another address.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const BINARY = resolve(process.env.LANESCOPE ?? join(import.meta.dirname, "../../../target/debug/lanescope"));

const PATIENCE_MS = 30_000;

export function launchBrowser() {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert.ok(executablePath, "these tests need `chromium` on the PATH, or its path in CHROMIUM");
  const offline = ["--disable-background-networking", "--disable-component-update"];
  // The page needs no GPU, and an emulated one is slow.
  return chromium.launch({ executablePath, args: [...offline, "--disable-gpu", "--disable-software-rasterizer"] });
}

export class Explorer {
  folder = mkdtempSync(join(tmpdir(), "lanescope-"));
  complaints = [];

  /** `files` are written to a scratch folder, in which the server runs with these arguments. */
  static async start(browser, { files = {}, args = Object.keys(files), colorScheme = "light", hash = "" } = {}) {
    const explorer = new Explorer();
    for (const [name, text] of Object.entries(files)) explorer.write(name, text);
    await explorer.serve(args, 0);
    const permissions = ["clipboard-read", "clipboard-write"];
    explorer.context = await browser.newContext({ viewport: { width: 1280, height: 800 }, colorScheme, permissions });
    explorer.context.setDefaultTimeout(PATIENCE_MS);
    explorer.context.on(
      "console",
      (it) => ["error", "warning"].includes(it.type()) && explorer.complaints.push(it.text()),
    );
    explorer.context.on("weberror", (it) => explorer.complaints.push(it.error().stack));
    explorer.context.on("request", (request) => {
      const isOwn = [explorer.address, "blob:", "data:", "file:"].some((start) => request.url().startsWith(start));
      if (!isOwn) explorer.complaints.push(`a request to ${request.url()}`);
    });
    await explorer.open(explorer.address + hash);
    return explorer;
  }

  async serve(args, port) {
    const stdio = ["ignore", "pipe", "inherit"];
    this.server = spawn(BINARY, ["explore", "--no-open", "--port", String(port), ...args], { cwd: this.folder, stdio });
    [this.address] = await once(createInterface(this.server.stdout), "line", {
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
  }

  async killServer() {
    if (this.server.kill()) await once(this.server, "exit");
  }

  /** In a new tab of the browser. */
  async open(address) {
    this.page = await this.context.newPage();
    await this.page.goto(address);
    if (address.startsWith("http")) await this.ready();
  }

  async ready() {
    await this.page.locator(".source .view-line").first().waitFor();
    await this.settled();
  }

  async stop() {
    await this.context?.close();
    await this.killServer();
    rmSync(this.folder, { recursive: true });
  }

  write(name, text) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), text);
  }

  /** The command line's own answer. */
  lanescope(...args) {
    return execFileSync(BINARY, args, { cwd: this.folder, encoding: "utf8", maxBuffer: 1 << 28 });
  }

  /** Until nothing has been busy for three frames. What depends on a pane's size is drawn a frame after the pane. */
  settled() {
    const isIdle = async () => {
      const busy = "body[data-phase=busy], .pane:not([hidden]) :is(.body, .graph)[aria-busy=true]";
      for (let frame = 0; frame < 3; frame++) {
        await new Promise(requestAnimationFrame);
        if (document.querySelector(busy)) return false;
      }
      return true;
    };
    return until(() => this.page.evaluate(isIdle), "the page settles");
  }

  pane(title) {
    return this.page.getByRole("region", { name: title, exact: true });
  }

  /** Opens just these. */
  async panes(...titles) {
    for (const toggle of await this.page.getByRole("navigation").getByRole("button").all()) {
      const isOpen = (await toggle.getAttribute("aria-pressed")) === "true";
      if (isOpen !== titles.includes(await toggle.textContent())) await toggle.click();
    }
    await this.settled();
  }

  async example(title) {
    const menu = this.page.getByLabel("Examples");
    await menu.selectOption(await menu.locator("option", { hasText: title }).getAttribute("value"));
    await this.settled();
  }

  line(text) {
    return this.page.locator(".source .view-line", { hasText: text }).first();
  }

  row(title, text) {
    return this.pane(title).locator(".row", { hasText: text }).first();
  }

  /** Clicks behind a line and types there. */
  async typeAfter(text, typed) {
    await this.line(text).click();
    await this.page.keyboard.press("End");
    await this.page.keyboard.type(typed);
    await this.settled();
  }

  async replaceAll(text) {
    await this.page.locator(".source .view-lines").click();
    await this.page.keyboard.press("Control+A");
    await this.paste(text);
  }

  async paste(text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("Control+V");
  }

  /** What a button puts on the clipboard. */
  async copied(button) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await button.click();
    return until(() => this.page.evaluate(() => navigator.clipboard.readText()));
  }

  async drop(name, bytes) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      [name, [...bytes]],
    );
    await this.page.locator(".source .view-lines").dispatchEvent("drop", { dataTransfer });
  }
}

/** The first answer that is true. */
export async function until(ask, what = String(ask)) {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await new Promise((done) => setTimeout(done, 25))) {
    const answer = await ask();
    if (answer) return answer;
  }
  assert.fail(`this never held: ${what}`);
}
