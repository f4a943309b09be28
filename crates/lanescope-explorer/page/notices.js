// Messages that belong to no pane.

import { button, h, iconButton, prose } from "./dom.js";

const BRIEF_MS = 4000;

export const notices = h("div", { className: "notices", role: "status" });

/**
 * It stays until it is dismissed, or replaced by another on its topic.
 * @param {string} topic
 * @param {string} text
 * @param {Record<string, () => unknown>} [actions]
 */
export function notify(topic, text, actions = {}) {
  dismiss(topic);
  const buttons = Object.entries(actions).map(([label, action]) =>
    button(label, label, () => {
      notice.remove();
      action();
    }),
  );
  const close = iconButton("close", "Dismiss", () => notice.remove());
  const notice = h(
    "div",
    { className: "notice", "data-topic": topic },
    h("span", {}, ...prose(text)),
    ...buttons,
    close,
  );
  notice.classList.toggle("error", /(^|: )error: /.test(text));
  notices.append(notice);
  return notice;
}

/**
 * @param {string} topic
 * @param {string} text
 * @param {Record<string, () => unknown>} [actions]
 */
export function notifyBriefly(topic, text, actions) {
  const notice = notify(topic, text, actions);
  setTimeout(() => notice.remove(), actions ? 2 * BRIEF_MS : BRIEF_MS);
}

/** @param {string} topic */
export function dismiss(topic) {
  for (const notice of notices.querySelectorAll("div")) if (notice.dataset.topic === topic) notice.remove();
}
