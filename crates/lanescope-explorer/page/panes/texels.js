// The numbers of an image, and the colours that stand for them.

import { NOT_FINITE } from "./charts.js";

const ARRAYS = {
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  u32: Uint32Array,
  i32: Int32Array,
  f32: Float32Array,
  f64: Float64Array,
};

/** One layer of one level. A level or a layer that the image lacks is its last. */
export class Texels {
  #numbers;
  #picture;

  /**
   * @param {Picture} picture
   * @param {string} base64
   * @param {number} level
   * @param {number} layer
   */
  constructor(picture, base64, level, layer) {
    const [text, levels] = [atob(base64), picture.levels.slice(0, level + 1)];
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    const [width, height, depth] = levels.pop() ?? [0, 0, 0];
    const first = levels.reduce((sum, [x, y, z]) => sum + x * y * z, Math.min(layer, depth - 1) * width * height);
    const all = new ARRAYS[picture.type](bytes.buffer);
    this.#numbers = all.subarray(first * picture.channels, (first + width * height) * picture.channels);
    this.#picture = picture;
    this.width = width;
    this.height = height;
  }

  get isBlank() {
    return this.#numbers.every((number) => number === 0);
  }

  /**
   * The stored numbers, as text.
   * @param {number} x
   * @param {number} y
   */
  at(x, y) {
    const { channels, type } = this.#picture;
    const first = (y * this.width + x) * channels;
    const spell = (/** @type {number} */ number) => String(type === "f32" ? Number(number.toPrecision(7)) : number);
    return [...this.#numbers.subarray(first, first + channels)].map(spell).join(" ");
  }

  /**
   * Fractions keep their scale. Other numbers go from black at 0 to white at 1, or further if they do.
   * @param {string} wanted `rgb`, `rgba` or one of those letters
   */
  paint(wanted) {
    const [numbers, { channels, one, type }] = [this.#numbers, this.#picture];
    const lone = wanted.length === 1 ? Math.min("rgba".indexOf(wanted), channels - 1) : channels === 1 ? 0 : -1;
    const sources = lone < 0 ? [0, 1, 2].slice(0, channels) : [lone, lone, lone];
    let [low, high] = [one && type.startsWith("i") ? -one : 0, one ?? 1];
    for (let first = 0; !one && first < numbers.length; first += channels) {
      for (const source of sources) {
        const number = numbers[first + source];
        if (number < low && number > -Infinity) low = number;
        if (number > high && number < Infinity) high = number;
      }
    }
    const pixels = new ImageData(this.width, this.height);
    const [{ data }, scale, hasAlpha] = [pixels, 255 / (high - low), wanted === "rgba" && channels === 4];
    const opaque = one ?? (type.startsWith("f") ? 1 : high);
    for (let first = 0, to = 0; first < numbers.length; first += channels, to += 4) {
      let isFinite = true;
      for (let index = 0; index < sources.length; index++) {
        isFinite &&= Number.isFinite(numbers[first + sources[index]]);
        data[to + index] = (numbers[first + sources[index]] - low) * scale;
      }
      if (!isFinite) data.set(NOT_FINITE, to);
      data[to + 3] = hasAlpha && isFinite ? (255 * numbers[first + 3]) / opaque : 255;
    }
    const isStretched = !one && (low !== 0 || high !== 1);
    return { pixels, range: isStretched ? [low, high] : null };
  }
}
