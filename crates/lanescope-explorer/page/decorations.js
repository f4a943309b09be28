// What the editor shows beside its text: the colours of lines, errors, findings and the step of the lane view.

import { built, compiled } from "./compiler.js";
import { goToPlace, shownName } from "./files.js";
import { chosen, hovered, litSpot } from "./focus.js";
import { ROW_HEIGHT } from "./rows.js";
import { findings, stepPlace } from "./runner.js";

/** Monaco's `MarkerSeverity`. */
const SEVERITIES = { error: 8, warning: 4, note: 2 };

/**
 * @param {Monaco} monaco
 * @param {CodeEditor} editor
 * @param {Map<string, TextModel>} models
 */
export function decorate(monaco, editor, models) {
  const spotAt = (/** @type {number | undefined} */ line) =>
    (line && built.value?.table.at({ file: shownName(), line })) ?? -1;
  const [colours, notes] = [editor.createDecorationsCollection(), editor.createDecorationsCollection()];
  const paint = () => colours.set(lineColours(editor, spotAt));
  const annotate = () => {
    markMessages(monaco, models);
    notes.set(runNotes(editor.getModel()));
  };
  for (const signal of [built, hovered, chosen]) signal.listen(paint);
  for (const signal of [compiled, findings, stepPlace]) signal.listen(annotate);
  editor.onDidScrollChange(paint);
  editor.onDidLayoutChange(paint);
  editor.onDidChangeModel(() => [paint, annotate].forEach((show) => queueMicrotask(show)));

  editor.onMouseMove(({ target }) => {
    const isBelowText = target.type === monaco.editor.MouseTargetType.CONTENT_EMPTY && target.detail.isAfterLines;
    hovered.change(isBelowText ? -1 : spotAt(target.position?.lineNumber));
  });
  editor.onMouseLeave(() => hovered.change(-1));
  editor.onDidChangeCursorPosition(({ position }) => {
    if (!editor.hasTextFocus()) return;
    hovered.value = -1;
    chosen.set({ spot: spotAt(position.lineNumber), from: editor });
  });
  chosen.listen(({ spot, from }) => {
    const place = from === editor ? null : built.value?.table.place(spot, shownName());
    if (place) goToPlace(place);
  });
  paint();
  annotate();
}

/**
 * Only for the lines in sight, since a pasted listing may have very many.
 * @param {CodeEditor} editor
 * @param {(line: number) => number} spotAt
 * @returns {Decoration[]}
 */
function lineColours(editor, spotAt) {
  const [top, lines] = [editor.getScrollTop(), editor.getModel()?.getLineCount() ?? 0];
  const last = Math.min(lines, Math.ceil((top + innerHeight) / ROW_HEIGHT));
  const decorations = [];
  for (let line = Math.max(1, Math.floor(top / ROW_HEIGHT)); line <= last; line++) {
    const spot = spotAt(line);
    if (spot < 0) continue;
    const className = `${built.value?.table.colour(spot)}${spot === litSpot() ? " lit" : ""}`;
    decorations.push({ range: point(line, 1), options: { isWholeLine: true, className } });
  }
  return decorations;
}

/**
 * @param {Monaco} monaco
 * @param {Map<string, TextModel>} models
 */
function markMessages(monaco, models) {
  const errors = (compiled.value?.messages ?? []).flatMap(({ severity, message, notes, marks }) =>
    marks.map((mark, index) => ({
      mark,
      severity: index > 0 ? SEVERITIES.note : SEVERITIES[severity],
      message: (index > 0 ? [mark.text || message] : [message, mark.text, ...notes]).filter(Boolean).join("\n"),
    })),
  );
  const found = findings.value.flatMap(({ kind, message, notes, sides }) =>
    sides.flatMap(({ mark }) =>
      mark
        ? { mark, severity: SEVERITIES.error, message: [`${message} [${kind}]`, mark.text, ...notes].join("\n") }
        : [],
    ),
  );
  for (const [name, model] of models) {
    const own = [...errors, ...found].filter(({ mark }) => mark.file === name && mark.line > 0);
    const markers = own.map(({ mark, severity, message }) => ({ ...rangeOf(mark, model), severity, message }));
    monaco.editor.setModelMarkers(model, "lanescope", markers);
  }
}

/**
 * A mark counts characters, and the editor units of UTF-16.
 * @param {Mark} mark
 * @param {TextModel} model
 */
function rangeOf({ line, column, width }, model) {
  const number = Math.min(line, model.getLineCount());
  const text = model.getLineContent(number);
  const after = (/** @type {number} */ characters) => 1 + [...text].slice(0, characters).join("").length;
  const [startColumn, endColumn] = column
    ? [after(column - 1), after(column - 1 + Math.max(width, 1))]
    : [model.getLineFirstNonWhitespaceColumn(number) || 1, text.length + 1];
  return { startLineNumber: number, endLineNumber: number, startColumn, endColumn };
}

/**
 * @param {TextModel | null} model
 * @returns {Decoration[]}
 */
function runNotes(model) {
  /** @type {(place: Place | null, options: Decoration["options"]) => Decoration[]} */
  const note = (place, options) => {
    if (!model || place?.file !== shownName() || place.line < 1 || place.line > model.getLineCount()) return [];
    const end = model.getLineMaxColumn(place.line);
    return [{ range: point(place.line, end), options: { showIfCollapsed: true, ...options } }];
  };
  const sides = findings.value.flatMap(({ kind, sides }) =>
    sides.flatMap(({ mark }) => {
      const after = { content: `  ${kind}: ${mark?.text.replace(/\s/g, " ")}`, inlineClassName: "finding-note" };
      return note(mark, { after, linesDecorationsClassName: "finding-dot" });
    }),
  );
  return [
    ...sides,
    ...note(stepPlace.value, { isWholeLine: true, className: "step-line", linesDecorationsClassName: "step-arrow" }),
  ];
}

/**
 * @param {number} line
 * @param {number} column
 */
function point(line, column) {
  return { startLineNumber: line, endLineNumber: line, startColumn: column, endColumn: column };
}
