// The edge between two panes, which the mouse or the arrow keys can move.

import { h } from "./dom.js";

const KEY_STEP = 24;

/**
 * @param {HTMLElement} element what follows the edge, in a flex box
 * @param {"width" | "height"} size
 */
export function splitter(element, size) {
  const isUpright = size === "width";
  const handle = h("div", {
    className: `splitter ${size}`,
    tabIndex: 0,
    role: "separator",
    "aria-orientation": isUpright ? "vertical" : "horizontal",
    "aria-label": "Resize",
  });
  const move = (/** @type {number} */ distance) => {
    const all = /** @type {HTMLElement[]} */ ([...(element.parentElement?.children ?? [])]);
    const before = all.slice(0, all.indexOf(element)).findLast((it) => !it.hidden && it !== handle);
    if (!before) return;
    const [first, second] = [before, element].map((it) => it.getBoundingClientRect()[size]);
    const both = Number(getComputedStyle(before).flexGrow) + Number(getComputedStyle(element).flexGrow);
    const share = Math.max(0.1, Math.min(0.9, (first + distance) / (first + second)));
    before.style.flexGrow = String(both * share);
    element.style.flexGrow = String(both * (1 - share));
  };
  handle.onpointerdown = (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  };
  handle.onpointermove = (event) => {
    const { left, top } = element.getBoundingClientRect();
    if (handle.hasPointerCapture(event.pointerId)) move(isUpright ? event.clientX - left : event.clientY - top);
  };
  handle.onkeydown = ({ key }) => {
    const direction = (isUpright ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"]).indexOf(key);
    if (direction >= 0) move(direction ? KEY_STEP : -KEY_STEP);
  };
  return handle;
}
