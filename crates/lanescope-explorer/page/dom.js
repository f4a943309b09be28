// Makes elements. Text only ever becomes text nodes.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * A name with a dash, or `role`, is an attribute, and any other a property.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string | Record<string, unknown>} [properties] a string is the class
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof properties === "string" ? { className: properties } : properties)) {
    if (name.includes("-") || name === "role" || name === "list") element.setAttribute(name, String(value));
    else Object.assign(element, { [name]: value });
  }
  fill(element, children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  const all = document.createDocumentFragment();
  for (const child of children) if (child) all.append(child);
  element.replaceChildren(all);
}

/**
 * @param {string} label
 * @param {string} title
 * @param {() => unknown} action
 */
export function button(label, title, action) {
  return h("button", { type: "button", title, onclick: action }, label);
}

/** Strokes on a grid of 16. Not every font has such signs. */
const ICONS = {
  close: "M4 4l8 8M12 4l-8 8",
  command: "M2.5 4.5l4 3.5-4 3.5M8.5 12h5",
  copy: "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
  edit: "M3 13l.7-3L11 2.7 13.3 5 6 12.3z",
  enlarge: "M9.5 3H13v3.5M13 3L3 13M3 9.5V13h3.5",
  find: "M7 2.5a4.5 4.5 0 1 0 .01 0M10.3 10.3l3.5 3.5",
  help: "M5.5 5.5a2.5 2.5 0 1 1 3.7 2.2C8.4 8.2 8 8.7 8 9.7M8 12.7v.1",
  less: "M3.5 8h9",
  more: "M3.5 8h9M8 3.5v9",
  next: "M6 3.5L10.5 8 6 12.5",
  previous: "M10 3.5L5.5 8l4.5 4.5",
  save: "M8 2.5v8M4.5 7L8 10.5 11.5 7M3 13.5h10",
  skip: "M3.5 3.5L8 8l-4.5 4.5M8.5 3.5L13 8l-4.5 4.5",
  "skip-back": "M12.5 3.5L8 8l4.5 4.5M7.5 3.5L3 8l4.5 4.5",
  theme: "M13.5 9.5A5.7 5.7 0 1 1 6.5 2.5a4.7 4.7 0 0 0 7 7z",
};

/**
 * @param {keyof typeof ICONS} icon
 * @param {string} title
 * @param {() => unknown} action
 */
export function iconButton(icon, title, action) {
  const picture = svg("svg", { viewBox: "0 0 16 16" });
  picture.append(svg("path", { d: ICONS[icon] }));
  return h("button", { type: "button", className: "icon", title, "aria-label": title, onclick: action }, picture);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/**
 * @param {string} label
 * @param {(value: string) => unknown} choose
 */
export function chooser(label, choose) {
  const select = h("select", { "aria-label": label, title: label, onchange: () => choose(select.value) });
  return select;
}

/**
 * Keeps the options if they are the same, since new ones would close a list that is open.
 * @param {HTMLSelectElement} select
 * @param {string[][]} options each is a value and its label, or a value that is its own label
 * @param {string} chosen
 */
export function offer(select, options, chosen) {
  const key = JSON.stringify(options);
  if (select.dataset.options !== key) {
    select.dataset.options = key;
    fill(
      select,
      options.map(([value, label]) => h("option", { value }, label ?? value)),
    );
  }
  select.value = chosen;
  if (select.selectedIndex < 0) select.selectedIndex = 0;
}

/**
 * @param {string} label
 * @param {string} title
 * @param {(isOn: boolean) => unknown} change
 */
export function checkbox(label, title, change) {
  const input = h("input", { type: "checkbox", onchange: () => change(input.checked) });
  return { input, element: h("label", { title, className: "check" }, input, label) };
}

/**
 * Leaves a field alone while the user types in it.
 * @param {HTMLInputElement} input
 * @param {string} value
 */
export function showValue(input, value) {
  if (document.activeElement !== input) input.value = value;
}

/**
 * A sentence in which backticks mark code.
 * @param {string} text
 */
export function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The innermost element of an event's target that matches.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function targetOf(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

const FADE_DELAY_MS = 300;
/** @type {WeakMap<Element, number>} */
const fadeTimers = new WeakMap();

/**
 * What is out of date fades, but not for the moment that a job usually takes.
 * @param {Element} element
 * @param {boolean} isStale
 */
export function setStale(element, isStale) {
  if (isStale && fadeTimers.has(element)) return;
  clearTimeout(fadeTimers.get(element));
  fadeTimers.delete(element);
  element.classList.remove("stale");
  if (isStale)
    fadeTimers.set(
      element,
      setTimeout(() => element.classList.add("stale"), FADE_DELAY_MS),
    );
}

/**
 * @param {Element} element
 * @param {boolean} isBusy
 */
export function setBusy(element, isBusy) {
  element.ariaBusy = String(isBusy);
  setStale(element, isBusy);
}
