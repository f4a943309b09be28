// The script of an exported page. `src/export.rs` joins it with the modules that it imports.

import { button, chooser, h, offer } from "./dom.js";
import { glossary } from "./explain.js";
import { SpotTable, chosen } from "./focus.js";
import { ListingView, STAGE_TITLES } from "./listing.js";
import { themeButton } from "./theme.js";

/** @typedef {{ program: Program, panes: string[], compiled: Compiled, glossary: Glossary }} Exported */

/** @param {Exported} exported */
function showExported({ program, panes, compiled, glossary: books }) {
  Object.assign(glossary, books);
  const table = new SpotTable(compiled.spots);
  const stages = /** @type {Stage[]} */ (Object.keys(STAGE_TITLES));
  const listed = stages.filter((stage) => "text" in (compiled.listings[stage] ?? {}));
  const open = listed.some((stage) => panes.includes(stage)) ? panes : ["spirv", "agx"];
  const sections = stages.map((stage) => stageSection(stage, compiled, table));
  const toggles = stages.map((stage, index) => {
    const show = (/** @type {boolean} */ isOpen) => {
      sections[index].hidden = !isOpen;
      toggle.ariaPressed = String(isOpen);
    };
    const toggle = button(STAGE_TITLES[stage], "Show or hide this listing", () => show(!!sections[index].hidden));
    show(open.includes(stage) && listed.includes(stage));
    return toggle;
  });
  const name = h("span", "faint grow", program.tabs[program.main].name);
  document.body.append(
    h("header", "bar", h("h1", {}, "Lanescope"), h("div", "toggles", ...toggles), name, themeButton()),
    h("main", "shelf", sourceSection(program, compiled, table), ...sections),
  );
}

/**
 * @param {Stage} stage
 * @param {Compiled} compiled
 * @param {SpotTable} table
 */
function stageSection(stage, compiled, table) {
  const [listing, title] = [compiled.listings[stage], STAGE_TITLES[stage]];
  const view = new ListingView(stage, title);
  if (listing && "text" in listing) view.show(listing, table);
  const body = listing && "refusal" in listing ? h("pre", "refusal", listing.refusal.text) : view.element;
  return h("section", { className: "pane", "aria-label": title }, h("header", {}, h("h2", {}, title)), body);
}

/**
 * @param {Program} program
 * @param {Compiled} compiled
 * @param {SpotTable} table
 */
function sourceSection(program, compiled, table) {
  const tabs = program.tabs.filter((tab) => !tab.binary);
  const texts = new Map([...tabs.map(({ name, text }) => /** @type {const} */ ([name, text])), ...compiled.documents]);
  const main = program.tabs[program.main].name;
  const isListing = compiled.language === "spirv" || compiled.language === "agx";
  const show = (/** @type {string} */ file) => {
    const text = texts.get(file) ?? "";
    offer(
      files,
      [...texts.keys()].map((name) => [name]),
      file,
    );
    view.language = isListing && file !== main ? "metal" : compiled.language;
    view.show({ text, spots: text.split("\n").map((_, row) => table.at({ file, line: row + 1 })) }, table);
  };
  const files = chooser("File", show);
  // This must hear of a spot before the view does, which then finds it in the right file.
  chosen.listen(({ spot }) => {
    const file = table.place(spot, files.value)?.file;
    if (file !== undefined && file !== files.value && texts.has(file)) show(file);
  });
  const view = new ListingView(compiled.language, "Source");
  view.element.classList.add("numbered");
  show(main);
  return h("section", { className: "pane", "aria-label": "Source" }, h("header", {}, files), view.element);
}

showExported(JSON.parse(document.getElementById("data")?.textContent ?? ""));
