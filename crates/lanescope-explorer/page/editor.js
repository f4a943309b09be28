// The editor, with a model for each text. It follows the state, and the state follows its edits.

import { built, compiled } from "./compiler.js";
import { decorate } from "./decorations.js";
import { languageOf, revealed, shownName, texts } from "./files.js";
import { editorOptions, languageId, loadMonaco } from "./monaco-setup.js";
import { changed, edit, tabNamed } from "./store.js";

/** @param {HTMLElement} host */
export async function startEditor(host) {
  const monaco = await loadMonaco();
  const editor = monaco.editor.create(host, editorOptions());
  const models = new Models(monaco, editor);
  changed.listen((part) => {
    if (part === "all") models.clear();
    models.follow();
  });
  compiled.listen(() => models.follow());
  built.listen(() => models.follow());
  const reveal = () => {
    if (!revealed.value || revealed.value.file !== shownName()) return;
    const position = { lineNumber: revealed.value.line, column: revealed.value.column || 1 };
    editor.revealLineInCenterIfOutsideViewport(position.lineNumber, monaco.editor.ScrollType.Immediate);
    if (!revealed.value.takesFocus) return;
    editor.setPosition(position);
    editor.focus();
  };
  revealed.listen(reveal);
  models.follow();
  decorate(monaco, editor, models.byName);
  reveal();
  return editor;
}

class Models {
  /** @type {Map<string, TextModel>} */
  byName = new Map();
  /** @type {Map<TextModel, string>} the text of the state that each was last in step with */
  #texts = new Map();
  /** @type {WeakMap<TextModel, import("monaco-editor").editor.ICodeEditorViewState | null>} */
  #views = new WeakMap();
  #isFollowing = false;

  /**
   * @param {Monaco} monaco
   * @param {CodeEditor} editor
   */
  constructor(monaco, editor) {
    this.monaco = monaco;
    this.editor = editor;
  }

  clear() {
    for (const name of [...this.byName.keys()]) this.#drop(name);
  }

  follow() {
    const all = texts();
    for (const name of [...this.byName.keys()]) if (!all.some((text) => text.name === name)) this.#drop(name);
    for (const text of all) {
      const model = this.byName.get(text.name) ?? this.#add(text);
      if (this.#texts.get(model) !== text.text) this.#replace(model, text.text);
      const language = languageId(languageOf(text));
      if (model.getLanguageId() !== language) this.monaco.editor.setModelLanguage(model, language);
      if (text.name === shownName()) this.#show(model, text.isEditable);
    }
  }

  /** @param {import("./files.js").Text} text */
  #add(text) {
    const model = this.monaco.editor.createModel(text.text, languageId(languageOf(text)));
    model.setEOL(this.monaco.editor.EndOfLineSequence.LF);
    model.onDidChangeContent(() => {
      const tab = tabNamed(text.name);
      if (this.#isFollowing || !tab) return;
      const edited = model.getValue();
      this.#texts.set(model, edited);
      edit(tab, edited);
    });
    this.byName.set(text.name, model);
    this.#texts.set(model, text.text);
    return model;
  }

  /**
   * As an edit, so that it can be undone.
   * @param {TextModel} model
   * @param {string} text
   */
  #replace(model, text) {
    const view = this.editor.getModel() === model ? this.editor.saveViewState() : null;
    this.#texts.set(model, text);
    this.#isFollowing = true;
    model.pushStackElement();
    model.pushEditOperations(null, [{ range: model.getFullModelRange(), text }], () => null);
    model.pushStackElement();
    this.#isFollowing = false;
    this.editor.restoreViewState(view);
  }

  /**
   * @param {TextModel} model
   * @param {boolean} isEditable
   */
  #show(model, isEditable) {
    const before = this.editor.getModel();
    this.editor.updateOptions({ readOnly: !isEditable });
    if (before === model) return;
    if (before) this.#views.set(before, this.editor.saveViewState());
    this.editor.setModel(model);
    this.editor.restoreViewState(this.#views.get(model) ?? null);
  }

  /** @param {string} name */
  #drop(name) {
    const model = this.byName.get(name);
    if (!model) return;
    this.byName.delete(name);
    this.#texts.delete(model);
    if (this.editor.getModel() === model) this.editor.setModel(null);
    model.dispose();
  }
}
