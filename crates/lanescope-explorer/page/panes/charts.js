// Numbers as a plot or a heat map. Each drawing gives a function from a point of the canvas to the index there.

/** @typedef {(x: number, y: number) => number} Picker */

/** From low to high, in even steps of lightness. */
const HEAT = [
  [38, 22, 92],
  [44, 88, 160],
  [32, 152, 150],
  [112, 200, 96],
  [250, 232, 80],
];
export const NOT_FINITE = [255, 40, 110];

const [LEFT, RIGHT, TOP, BOTTOM] = [64, 12, 10, 20];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} values
 * @returns {Picker}
 */
export function drawPlot(canvas, values) {
  const { context, width, height, colour } = prepare(canvas);
  const [low, high] = range(values);
  const [across, up] = [width - LEFT - RIGHT, height - TOP - BOTTOM];
  const x = (/** @type {number} */ index) => LEFT + (across * (index + 0.5)) / values.length;
  const y = (/** @type {number} */ value) => TOP + up * (1 - share(value, low, high));
  for (const level of new Set([low, low / 2 + high / 2, high])) {
    context.fillStyle = colour("edge");
    context.fillRect(LEFT, Math.round(y(level)), across, 1);
    label(context, short(level), LEFT - 6, y(level), "right", colour("faint"));
  }
  label(context, "0", LEFT, height - 8, "left", colour("faint"));
  label(context, String(values.length - 1), LEFT + across, height - 8, "right", colour("faint"));
  context.beginPath();
  values.forEach((value, index) => {
    if (!Number.isFinite(value)) {
      context.fillStyle = `rgb(${NOT_FINITE})`;
      context.fillRect(x(index) - 1, TOP, 2, up);
      return;
    }
    context[Number.isFinite(values[index - 1]) ? "lineTo" : "moveTo"](x(index), y(value));
    context.fillStyle = colour("accent");
    if (values.length * 4 < across) context.fillRect(x(index) - 1.5, y(value) - 1.5, 3, 3);
  });
  // A wide or round pen takes seconds for a long line.
  Object.assign(context, {
    strokeStyle: colour("accent"),
    lineWidth: values.length < 4096 ? 1.25 : 1 / devicePixelRatio,
    lineJoin: "bevel",
  });
  context.stroke();
  return (at) => Math.floor(((at - LEFT) / across) * values.length);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} values
 * @param {number} columns
 * @returns {Picker}
 */
export function drawHeatMap(canvas, values, columns) {
  const { context, width, height, colour } = prepare(canvas);
  const [[low, high], rows] = [range(values), Math.ceil(values.length / columns)];
  const pixels = new ImageData(columns, rows);
  values.forEach((value, index) =>
    pixels.data.set([...(Number.isFinite(value) ? heat(share(value, low, high)) : NOT_FINITE), 255], 4 * index),
  );
  const picture = new OffscreenCanvas(columns, rows);
  picture.getContext("2d")?.putImageData(pixels, 0, 0);
  const [room, tall] = [width - LEFT - 2 * RIGHT - 24, height - 2 * TOP];
  // Cells are square, unless the picture would be a mere line.
  const cell = Math.min(room / columns, tall / rows);
  const [across, down] = [Math.max(cell * columns, Math.min(room, 24)), Math.max(cell * rows, Math.min(tall, 24))];
  context.imageSmoothingEnabled = false;
  context.drawImage(picture, RIGHT, TOP, across, down);
  const legend = RIGHT + across + 14;
  for (let at = 0; at < tall; at++) {
    context.fillStyle = `rgb(${heat(1 - at / tall)})`;
    context.fillRect(legend, TOP + at, 10, 2);
  }
  label(context, short(high), legend + 16, TOP + 5, "left", colour("faint"));
  label(context, short(low), legend + 16, TOP + tall - 5, "left", colour("faint"));
  return (x, y) => {
    const [column, row] = [Math.floor(((x - RIGHT) / across) * columns), Math.floor(((y - TOP) / down) * rows)];
    return column >= 0 && column < columns ? row * columns + column : -1;
  };
}

/** @param {HTMLCanvasElement} canvas */
function prepare(canvas) {
  const [width, height, style] = [canvas.clientWidth, canvas.clientHeight, getComputedStyle(canvas)];
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, { font: `11px ${style.getPropertyValue("--mono")}`, textBaseline: "middle" });
  const colours = new Map(["edge", "faint", "accent"].map((name) => [name, style.getPropertyValue(`--${name}`)]));
  return { context, width, height, colour: (/** @type {string} */ name) => colours.get(name) ?? "" };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {CanvasTextAlign} textAlign
 * @param {string} fillStyle
 */
function label(context, text, x, y, textAlign, fillStyle) {
  Object.assign(context, { textAlign, fillStyle }).fillText(text, x, y);
}

/** @param {number[]} values */
function range(values) {
  const finite = values.filter(Number.isFinite);
  return finite.length ? [finite.reduce((a, b) => Math.min(a, b)), finite.reduce((a, b) => Math.max(a, b))] : [0, 0];
}

/**
 * Halves cannot overflow.
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function share(value, low, high) {
  return low === high ? 0.5 : (value / 2 - low / 2) / (high / 2 - low / 2);
}

/** @param {number} level from 0 to 1 */
function heat(level) {
  const stop = Math.min(HEAT.length - 2, Math.floor(level * (HEAT.length - 1)));
  const beyond = level * (HEAT.length - 1) - stop;
  return HEAT[stop].map((part, channel) => Math.round(part + beyond * (HEAT[stop + 1][channel] - part)));
}

/** @param {number} value */
export function short(value) {
  const size = Math.abs(value);
  return size >= 1e7 || (size > 0 && size < 1e-3)
    ? value.toExponential(1)
    : String(Number(value.toPrecision(size < 1000 ? 3 : 7)));
}
