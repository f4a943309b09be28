// A pane with the listing of one stage.

import { listingCommand } from "../command.js";
import { built, listingOf, refusalOf } from "../compiler.js";
import { checkbox, chooser, h, iconButton, offer } from "../dom.js";
import { explain } from "../explain.js";
import { ListingView, STAGE_TITLES } from "../listing.js";
import { copy } from "../sharing.js";
import { option, setOption } from "../store.js";
import { functionChosen } from "./functions.js";

/**
 * @param {Stage} stage
 * @returns {Pane}
 */
export function stagePane(stage) {
  const view = new ListingView(stage, `${STAGE_TITLES[stage]} listing`);
  const refusal = h("pre", "refusal");
  const extra = stage === "ir" ? passTools(view) : stage === "agx" ? byteTools() : null;
  functionChosen.listen((name) => view.showFunction(name));
  let isNew = true;
  return {
    body: h("div", "body dims", view.element, refusal),
    tools: [
      ...(extra?.tools ?? []),
      ...finder(view),
      iconButton("copy", "Copy the listing", () => copy(view.listing.text, "The listing is copied.")),
    ],
    command: () => listingCommand(stage),
    update() {
      const listing = listingOf(stage);
      refusal.textContent = refusalOf(stage);
      [view.element.hidden, refusal.hidden] = [!listing, !!listing];
      isNew ||= !listing;
      if (!listing || !built.value) return;
      view.show(listing, built.value.table);
      extra?.update(listing);
      // The declarations at the top are seldom what one has come for.
      if (isNew)
        view.rows.scrollTo(["spirv", "glslang", "mlir"].includes(stage) ? (listing.functions[0]?.first ?? 0) : 0);
      isNew = false;
    },
  };
}

/** @param {ListingView} view */
function finder(view) {
  const input = h("input", { className: "find", "aria-label": "Find in the listing", spellcheck: false, hidden: true });
  const find = (/** @type {number} */ step) => (input.ariaInvalid = String(!view.find(input.value, step)));
  const start = () => {
    input.hidden = false;
    input.select();
  };
  input.oninput = () => find(0);
  input.onblur = () => (input.hidden = true);
  input.onkeydown = ({ key, shiftKey }) => {
    if (key === "Enter") find(shiftKey ? -1 : 1);
    if (key === "Escape") view.element.focus();
  };
  // The browser's own search sees only the rows in sight.
  view.element.addEventListener("keydown", (event) => {
    if (event.key !== "/" && !(event.key === "f" && (event.ctrlKey || event.metaKey))) return;
    event.preventDefault();
    start();
  });
  return [input, iconButton("find", "Find (/)", start)];
}

function byteTools() {
  const bytes = checkbox("bytes", "Show each instruction's encoding", (isOn) => setOption("bytes", isOn ? "on" : ""));
  return { tools: [bytes.element], update: () => (bytes.input.checked = option("bytes") === "on") };
}

/** @param {ListingView} view */
function passTools(view) {
  const passes = chooser("Pass", (key) => setOption("pass", key));
  const step = (/** @type {number} */ by) =>
    setOption("pass", passes.options[passes.selectedIndex + by]?.value ?? passes.value);
  let shownKey = "";
  return {
    tools: [
      iconButton("previous", "The pass before", () => step(-1)),
      passes,
      iconButton("next", "The next pass", () => step(1)),
    ],
    update(/** @type {Listing} */ listing) {
      const { all, shown } = listing.passes ?? { all: [], shown: null };
      const options = all.map(({ key, name, function: subject }) => [key, subject ? `${name}: ${subject}` : name]);
      const pass = shown === null ? null : all[shown];
      offer(passes, [...options, ["", "after all passes"]], pass?.key ?? "");
      passes.title = explain("ir", `pass:${pass?.name}`, "")?.text ?? "Pass";
      if (passes.value !== shownKey && listing.changed.length) view.rows.reveal(listing.changed[0]);
      shownKey = passes.value;
    },
  };
}
