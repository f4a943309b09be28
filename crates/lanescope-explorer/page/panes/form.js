// The fields of a launch.

import { button, chooser, fill, h, offer } from "../dom.js";
import { kernels } from "../flags.js";
import { givePicture } from "../pictures.js";
import { forgetForm, parseTriple } from "../runner.js";
import { own, setFlags, setLaunch, state } from "../store.js";

const DATA_FORMS = "f32:1,2,3 · zeros:BYTES · iota:TYPE:COUNT · random:TYPE:COUNT[:SEED] · a file beside the source";
const IMAGE_FORMS = "image:FORMAT:WxH[/LEVELS][:DATA] · a .png or .npy file beside the source";
const SAMPLER_FORMS = "sampler: and some of nearest, linear, clamp, repeat, mirror, border, unnormalized, compare=less";

export class FormView {
  element = h("div", { className: "form", role: "group", "aria-label": "Launch" });

  #looks = "";

  /** @param {Form | null} form */
  show(form) {
    const looks = JSON.stringify([
      form,
      state.launch.data,
      state.launch.samplers,
      state.program.flags.spec,
      kernels.value,
    ]);
    if (looks === this.#looks) return;
    this.#looks = looks;
    // The fields are made anew, and the user may be in one.
    const active = this.element.contains(document.activeElement) ? document.activeElement : null;
    const typing = active instanceof HTMLInputElement ? active : null;
    const fields = form ? this.#fields(form) : [];
    const label = typing?.ariaLabel;
    const [value, start, end] = [typing?.value, typing?.selectionStart, typing?.selectionEnd];
    fill(this.element, fields);
    const twin = [...this.element.querySelectorAll("input")].find((input) => input.ariaLabel === label);
    if (!twin || value === undefined) return;
    twin.value = value;
    twin.focus();
    twin.setSelectionRange(start ?? 0, end ?? 0);
  }

  /** @param {Form} form */
  #fields(form) {
    const added = form.hasRegisters
      ? Object.keys(state.launch.data).filter((name) => form.slots.every((slot) => slot.name !== name))
      : [];
    const reset = () => {
      forgetForm();
      this.#looks = "";
      setLaunch({ groups: null, local: null, data: {}, samplers: {}, files: {}, types: {} });
    };
    return [
      ...(kernels.value.length > 1 ? kernelField(form) : []),
      ...sizeField("Workgroups", form.groups, true, (groups) => setLaunch({ groups })),
      ...sizeField("Size of one", form.local, form.isLocalOpen, (local) => setLaunch({ local })),
      ...form.slots.flatMap((slot) => (slot.data.startsWith("image:") ? imageFields(slot) : slotFields(slot))),
      ...added.flatMap((name) =>
        row(
          name,
          "a register",
          field(name, state.launch.data[name], (data) => setData(name, data)),
        ),
      ),
      ...form.constants.flatMap(constantField),
      h(
        "div",
        "actions",
        form.hasRegisters && button("Add a register", "Give a register data, or only show it", addRegister),
        button("Reset", "Go back to the suggested data", reset),
      ),
    ];
  }
}

/**
 * @param {string} label
 * @param {string} title
 * @param {HTMLElement} control
 */
function row(label, title, control) {
  return [h("span", { className: "name", title: `${label}: ${title}` }, label), control];
}

/**
 * @param {string} label
 * @param {string} value
 * @param {(text: string) => unknown} change
 */
function field(label, value, change) {
  const input = h("input", { value, "aria-label": label, spellcheck: false, oninput: () => change(input.value) });
  return input;
}

/** @param {Form} form */
function kernelField({ kernel }) {
  const select = chooser("Kernel", (entry) => setFlags({ entry }));
  offer(
    select,
    kernels.value.map((name) => [name]),
    kernel ?? "",
  );
  return row("Kernel", "the entry point", select);
}

/**
 * @param {string} label
 * @param {Triple} sizes
 * @param {boolean} isOpen
 * @param {(sizes: Triple) => unknown} change
 */
function sizeField(label, sizes, isOpen, change) {
  const input = field(label, sizes.join(", "), (text) => {
    const parsed = parseTriple(text, 1);
    input.ariaInvalid = String(!parsed);
    if (parsed) change(parsed);
  });
  input.disabled = !isOpen;
  return row(label, isOpen ? "X, Y, Z" : "the program states it", input);
}

/**
 * A small block has a field for each of its numbers.
 * @param {FormSlot} slot
 */
function slotFields({ name, title, layout, data: suggested, fields }) {
  const [label, data] = [name || "push", own(state.launch.data, name) ?? suggested];
  const values = fields.length ? valuesOf(data, fields) : null;
  if (!values) {
    const input = field(label, data, (text) => setData(name, text));
    input.title = suggested.startsWith("sampler:") ? SAMPLER_FORMS : DATA_FORMS;
    return [...row(label, title, input), h("span", { className: "faint layout", title: layout }, layout)];
  }
  const spell = () =>
    fields.map(({ type }, index) => (type === fields[index - 1]?.type ? "" : `${type}:`) + values[index]).join(",");
  return fields.flatMap(({ name: member, type }, index) => {
    if (member === null) return [];
    const input = field(member || label, values[index], (text) => {
      input.ariaInvalid = String(/[,:]|^\s*$/.test(text));
      if (input.ariaInvalid === "true") return;
      values[index] = text.trim();
      setData(name, spell());
    });
    return row(member || label, `${type} in ${title}`, h("span", "typed", input, h("span", "faint", type)));
  });
}

/** @param {FormSlot} slot */
function imageFields({ name, title, layout, data, sampler }) {
  const input = field(name, own(state.launch.data, name) ?? data, (text) => setData(name, text));
  input.title = IMAGE_FORMS;
  const choose = () => {
    const chooser = h("input", { type: "file", accept: "image/png" });
    chooser.onchange = () => chooser.files?.[0] && givePicture(chooser.files[0], name);
    chooser.click();
  };
  const fields = [
    ...row(name, title, h("span", "typed", input, button("PNG", `Choose a picture for ${name}`, choose))),
    h("span", "faint layout", layout),
  ];
  if (!sampler) return fields;
  const second = field(`sampler of ${name}`, own(state.launch.samplers ?? {}, name) ?? sampler, (text) =>
    setLaunch({ samplers: { ...state.launch.samplers, [name]: text } }),
  );
  second.title = SAMPLER_FORMS;
  return [...fields, ...row("its sampler", title, second)];
}

/**
 * @param {string} data
 * @param {FormSlot["fields"]} fields
 * @returns {string[] | null} null unless the data is a list of just these types
 */
function valuesOf(data, fields) {
  let type = "";
  const values = data.split(",").map((item, index) => {
    const parts = item.split(":");
    if (parts.length > 1) type = parts[0].trim();
    return parts.length <= 2 && type === fields[index]?.type ? (parts.at(-1) ?? "") : null;
  });
  return values.length === fields.length && values.every((value) => value !== null) ? values : null;
}

/**
 * @param {string} name
 * @param {string} data
 */
function setData(name, data) {
  setLaunch({ data: { ...state.launch.data, [name]: data } });
}

/** @param {Form["constants"][number]} constant */
function constantField({ key, type, default: standard }) {
  const isOwn = (/** @type {string} */ given) => given.startsWith(`${key}=`);
  const input = field(key, state.program.flags.spec.find(isOwn)?.slice(key.length + 1) ?? "", (text) => {
    const others = state.program.flags.spec.filter((given) => !isOwn(given));
    setFlags({ spec: text.trim() ? [...others, `${key}=${text.trim()}`] : others });
  });
  input.placeholder = standard ?? "not set";
  return row(key, `a constant of type ${type}`, h("span", "typed", input, h("span", "faint", type)));
}

function addRegister() {
  const name = prompt("A register, such as r3, u2 or u0_u1. With no data it is only shown.", "r1")?.trim();
  if (name) setData(name, "");
}
