// Draws a graph that the server has laid out. Its nodes are elements, over a picture of its edges.

import { Latest, ask } from "../api.js";
import { button, fill, h, iconButton, setBusy, svg } from "../dom.js";
import { ROW_HEIGHT } from "../rows.js";

/** @typedef {{ make: () => HTMLElement, looks: unknown, columns: number, rows: number }} GraphNode sized in characters */
/** @typedef {{ from: number, to: number, kind: string }} Edge its kind is a class */

const [MARGIN, SCROLL_BAR] = [20, 12];
const [PADDING_X, PADDING_Y] = [20, 8];
const [SMALLEST_FITTED, SMALLEST, LARGEST] = [0.6, 0.1, 2];

export class GraphView {
  #canvas = h("div", "canvas");
  #latest = new Latest();
  /** @type {{ key: string, layout: Layout } | null} */
  #cached = null;
  #size = [1, 1];
  #room = [1, 1];
  #character = characterWidth();
  /** Of the nodes and edges that are drawn. */
  #looks = "";
  /** @type {number | null} null while the graph is fitted to its pane */
  #zoom = null;

  /**
   * @param {string} label
   * @param {boolean} sideways
   */
  constructor(label, sideways) {
    this.sideways = sideways;
    this.element = h("div", { className: "graph", tabIndex: 0, role: "group", "aria-label": label }, this.#canvas);
    this.tools = [
      h(
        "div",
        "toggles",
        iconButton("less", "Zoom out", () => this.#scale(0.8)),
        button("Fit", "Fit the graph to the pane", () => this.fit()),
        iconButton("more", "Zoom in", () => this.#scale(1.25)),
      ),
    ];
    this.element.onpointermove = ({ buttons, movementX, movementY }) =>
      buttons === 1 && this.element.scrollBy(-movementX, -movementY);
    this.element.onwheel = (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.#scale(event.deltaY < 0 ? 1.1 : 0.9);
    };
    new ResizeObserver(() => {
      this.#room = [this.element.offsetWidth - SCROLL_BAR, this.element.offsetHeight - SCROLL_BAR];
      this.#applyZoom();
    }).observe(this.element);
  }

  fit() {
    this.#zoom = null;
    this.#applyZoom();
  }

  /** @param {string} text */
  say(text) {
    this.#latest.cancel();
    setBusy(this.element, false);
    fill(this.element, [h("pre", "refusal", text)]);
  }

  /**
   * @param {GraphNode[]} nodes
   * @param {Edge[]} edges
   */
  show(nodes, edges) {
    // Widths are rounded up, so that most edits leave the shape as it is.
    const sizes = nodes.map(({ columns, rows }) => [
      Math.ceil(Math.ceil(columns / 4) * 4 * this.#character) + PADDING_X,
      rows * ROW_HEIGHT + PADDING_Y,
    ]);
    const shape = { nodes: sizes, edges: edges.map(({ from, to }) => [from, to]), sideways: this.sideways };
    const key = JSON.stringify(shape);
    const looks = JSON.stringify([key, edges, nodes.map((node) => node.looks)]);
    const draw = (/** @type {Layout} */ layout) => {
      this.#cached = { key, layout };
      if (looks !== this.#looks || !this.#canvas.isConnected) this.#draw(nodes, sizes, edges, layout);
      this.#looks = looks;
      setBusy(this.element, false);
    };
    this.#latest.cancel();
    setBusy(this.element, true);
    if (this.#cached?.key === key) draw(this.#cached.layout);
    else
      this.#latest.start(
        (signal) => ask("layout", shape, signal),
        draw,
        (error) => this.say(error),
      );
  }

  /**
   * @param {GraphNode[]} nodes
   * @param {number[][]} sizes
   * @param {Edge[]} edges
   * @param {Layout} layout
   */
  #draw(nodes, sizes, edges, layout) {
    const boxes = layout.nodes.map(([x, y], index) => {
      const [width, height] = sizes[index];
      return { left: x - width / 2, top: y - height / 2, width, height };
    });
    const routes = edges.map(({ from }, index) =>
      layout.edges[index].length ? layout.edges[index] : loop(boxes[from], this.sideways),
    );
    const corners = [
      ...routes.flat(),
      ...boxes.flatMap(({ left, top, width, height }) => [
        [left, top],
        [left + width, top + height],
      ]),
    ];
    const extent = [0, 1].map((axis) =>
      corners.reduce(([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])], [0, 0]),
    );
    const [x, y] = extent.map(([low]) => low - MARGIN);
    this.#size = extent.map(([low, high]) => high - low + 2 * MARGIN);
    const [width, height] = this.#size;
    const picture = svg("svg", { width, height, viewBox: `${x} ${y} ${width} ${height}` });
    for (const [index, route] of routes.entries()) {
      const edge = svg("g", { class: `edge ${edges[index].kind}` });
      edge.append(svg("path", { d: curve(route) }), svg("polygon", { points: arrowHead(route) }));
      picture.append(edge);
    }
    const elements = nodes.map(({ make }) => make());
    for (const [index, { left, top, width, height }] of boxes.entries()) {
      Object.assign(elements[index].style, {
        left: `${left - x}px`,
        top: `${top - y}px`,
        width: `${width}px`,
        height: `${height}px`,
      });
    }
    fill(this.#canvas, [picture, ...elements]);
    if (!this.#canvas.isConnected) fill(this.element, [this.#canvas]);
    this.#applyZoom();
  }

  /** @param {number} factor */
  #scale(factor) {
    this.#zoom = Math.max(SMALLEST, Math.min(LARGEST, Number(this.#canvas.style.zoom || 1) * factor));
    this.#applyZoom();
  }

  /** A tall graph is fitted only in its width, and none so far that it cannot be read. */
  #applyZoom() {
    const fitted = Math.min(1, this.#room[0] / this.#size[0], this.sideways ? this.#room[1] / this.#size[1] : 1);
    this.#canvas.style.zoom = String(this.#zoom ?? Math.max(SMALLEST_FITTED, fitted));
  }
}

function characterWidth() {
  const context = document.createElement("canvas").getContext("2d");
  if (context) context.font = `12px ${getComputedStyle(document.body).getPropertyValue("--mono")}`;
  return context?.measureText("0").width ?? 7.5;
}

/**
 * The way from a node back to itself, on a side that its other edges leave free.
 * @param {{ left: number, top: number, width: number, height: number }} box
 * @param {boolean} sideways
 */
function loop({ left, top, width, height }, sideways) {
  const [x, y] = [left + width / 2, top + height / 2];
  const turn = [
    [-9, 0],
    [-14, 22],
    [14, 22],
    [9, 0],
  ];
  return turn.map(([along, out]) => (sideways ? [x + along, top - out] : [left + width + out, y - along]));
}

/**
 * Through the middle of each stretch, bent towards the points between.
 * @param {number[][]} points
 */
function curve(points) {
  const bends = points.slice(1, -1).map(([x, y], index) => {
    const [nextX, nextY] = points[index + 2];
    return `Q${x},${y} ${(x + nextX) / 2},${(y + nextY) / 2}`;
  });
  return `M${points[0]} ${bends.join(" ")} L${points.at(-1)}`;
}

/** @param {number[][]} points */
function arrowHead(points) {
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX);
  const barbs = [-0.42, 0.42].map((turn) => [x - 9 * Math.cos(angle + turn), y - 9 * Math.sin(angle + turn)]);
  return [[x, y], ...barbs].join(" ");
}
