// Every image of a run, before and after it.

import { chooser, fill, h, iconButton, offer } from "../dom.js";
import { download } from "../files.js";
import { option, setOption } from "../store.js";
import { short } from "./charts.js";
import { Texels } from "./texels.js";

const ZOOMS = [["", "fit"], ...[1, 2, 4, 8, 16, 32].map((zoom) => [String(zoom), `${zoom}×`])];
const CHANNELS = [["", "RGB"], ...["rgba", "r", "g", "b", "a"].map((name) => [name, name.toUpperCase()])];
/** The room around a picture, with its caption, and the least side that fitting gives it. In pixels. */
const [GAP, CAPTION, LEAST_SIDE] = [10, 32, 96];
/** Browsers draw no canvas with a longer side. */
const LONGEST_SIDE = 16384;

export class PictureView {
  /** @type {Result[]} */
  #results = [];
  /** @type {HTMLCanvasElement[]} */
  #canvases = [];
  #looks = "";

  #zoom = this.#chooser("Zoom", "zoom");
  #channels = this.#chooser("Channels", "channels");
  #level = this.#chooser("Level", "level");
  #layer = this.#chooser("Layer", "layer");
  tools = h("span", "picture-tools", this.#zoom, this.#channels, this.#level, this.#layer);
  #readout = h("span", "texel");
  #all = h("div", { className: "pictures", role: "group", "aria-label": "Pictures", tabIndex: 0 });
  element = h("div", "picture-frame", this.#all, this.#readout);

  constructor() {
    new ResizeObserver(() => this.#resize()).observe(this.element, { box: "border-box" });
  }

  /** @param {Result[]} results */
  show(results) {
    const sizes = results.flatMap(({ picture }) => (picture ? [picture.levels] : []));
    const level = this.#offerIndex(this.#level, "level", Math.max(...sizes.map((levels) => levels.length)));
    const layers = Math.max(...sizes.map((levels) => levels[Math.min(level, levels.length - 1)][2]));
    const layer = this.#offerIndex(this.#layer, "layer", Math.min(layers, LONGEST_SIDE));
    offer(this.#zoom, ZOOMS, option("zoom"));
    offer(this.#channels, CHANNELS, option("channels"));
    const looks = String([level, layer, this.#channels.value]);
    if (results !== this.#results || looks !== this.#looks) {
      [this.#results, this.#looks, this.#canvases] = [results, looks, []];
      // What the run has left alone is mostly its input, so that comes first.
      const ordered = results.toSorted((a, b) => Number(!!a.picture?.before) - Number(!!b.picture?.before));
      const { scrollLeft, scrollTop } = this.#all;
      fill(
        this.#all,
        ordered.flatMap(({ slot, picture }) => (picture ? this.#figures(slot, picture, level, layer) : [])),
      );
      this.#readout.textContent = "";
      this.#resize();
      this.#all.scrollTo(scrollLeft, scrollTop);
    }
    this.#resize();
  }

  /**
   * @param {string} label
   * @param {string} name
   */
  #chooser(label, name) {
    return chooser(label, (value) => {
      setOption(name, value);
      this.show(this.#results);
    });
  }

  /**
   * @param {HTMLSelectElement} select
   * @param {string} name
   * @param {number} count
   */
  #offerIndex(select, name, count) {
    const options = Array.from({ length: count }, (_, index) => [String(index || ""), `${name} ${index}`]);
    offer(select, options, option(name));
    select.hidden = count < 2;
    return Number(select.value);
  }

  /**
   * @param {string} slot
   * @param {Picture} picture
   * @param {number} level
   * @param {number} layer
   */
  #figures(slot, picture, level, layer) {
    const after = new Texels(picture, picture.after, level, layer);
    if (Math.max(after.width, after.height) > LONGEST_SIDE) return [h("p", "faint", `${slot} is too long to draw.`)];
    const before = picture.before ? new Texels(picture, picture.before, level, layer) : null;
    const figure = (/** @type {string} */ title, /** @type {Texels} */ texels) => {
      const { pixels, range } = texels.paint(this.#channels.value || "rgb");
      const canvas = h("canvas", { width: texels.width, height: texels.height, role: "img", "aria-label": title });
      canvas.getContext("2d")?.putImageData(pixels, 0, 0);
      canvas.onmousemove = ({ clientX, clientY }) => {
        const box = canvas.getBoundingClientRect();
        const index = (/** @type {number} */ share, /** @type {number} */ count) =>
          Math.max(0, Math.min(count - 1, Math.floor(share * count)));
        const x = index((clientX - box.left) / box.width, texels.width);
        const y = index((clientY - box.top) / box.height, texels.height);
        const was = before && before.at(x, y) !== texels.at(x, y) ? `, was ${before.at(x, y)}` : "";
        this.#readout.textContent = `${slot}(${x}, ${y}) = ${texels.at(x, y)}${was}`;
      };
      canvas.onmouseleave = () => (this.#readout.textContent = "");
      this.#canvases.push(canvas);
      const save = iconButton("save", `Save ${title} as it is shown, as PNG`, () =>
        canvas.toBlob((blob) => blob && download(`${title.replace(/\W+/g, "-")}.png`, blob)),
      );
      const scale = range ? `, ${short(range[0])} to ${short(range[1])}` : "";
      const facts = `${texels.width}×${texels.height} ${picture.format}${scale}`;
      const name = h("span", { title: `${title}: ${facts}` }, h("div", {}, title), h("div", "faint", facts));
      return h("figure", {}, h("figcaption", {}, name, save), canvas);
    };
    if (!before) return [figure(slot, after)];
    return [...(before.isBlank ? [] : [figure(`${slot} before`, before)]), figure(`${slot} after`, after)];
  }

  /** Fitting picks the number of columns that gives all pictures the most room. */
  #resize() {
    const [{ offsetWidth, offsetHeight }, count] = [this.element, this.#canvases.length];
    const cells = this.#canvases.map((_, index) => [
      (offsetWidth - 2 * GAP) / (index + 1) - GAP,
      (offsetHeight - GAP) / Math.ceil(count / (index + 1)) - CAPTION - GAP / 2,
    ]);
    const [across, down] = cells.reduce((best, cell) => (Math.min(...cell) > Math.min(...best) ? cell : best), [0, 0]);
    for (const { width, height, style } of this.#canvases) {
      const fitting = Math.min(Math.max(across, LEAST_SIDE) / width, Math.max(down, LEAST_SIDE) / height);
      const zoom = Number(this.#zoom.value) || (fitting > 4 ? Math.floor(fitting) : fitting);
      // A single row would be too thin to see.
      const rows = height === 1 ? Math.max(zoom, CAPTION) : zoom * height;
      Object.assign(style, {
        width: `${zoom * width}px`,
        height: `${rows}px`,
        imageRendering: zoom < 1 ? "auto" : "pixelated",
      });
    }
  }
}
