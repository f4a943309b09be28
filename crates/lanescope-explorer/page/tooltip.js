// The one tooltip.

import { fill, h } from "./dom.js";

const TOOLTIP_DELAY_MS = 200;
const TOOLTIP_MARGIN = 6;

const tooltip = h("div", { className: "tooltip", role: "tooltip", hidden: true });
let tooltipTimer = 0;

/**
 * @param {Element} anchor
 * @param {() => import("./dom.js").Child[] | null} content called only if the mouse rests long enough
 */
export function showTooltip(anchor, content) {
  hideTooltip();
  tooltipTimer = setTimeout(() => {
    const children = anchor.isConnected ? content() : null;
    if (!children) return;
    fill(tooltip, children);
    document.body.append(tooltip);
    Object.assign(tooltip.style, { left: "0", top: "0" });
    tooltip.hidden = false;
    const { left, top, bottom } = anchor.getBoundingClientRect();
    const { width, height } = tooltip.getBoundingClientRect();
    const fitsBelow = bottom + height + 2 * TOOLTIP_MARGIN < innerHeight;
    tooltip.style.left = `${Math.max(TOOLTIP_MARGIN, Math.min(left, innerWidth - width - TOOLTIP_MARGIN))}px`;
    tooltip.style.top = `${fitsBelow ? bottom + TOOLTIP_MARGIN : top - height - TOOLTIP_MARGIN}px`;
  }, TOOLTIP_DELAY_MS);
}

export function hideTooltip() {
  clearTimeout(tooltipTimer);
  tooltip.hidden = true;
}
