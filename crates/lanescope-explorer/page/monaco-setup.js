// Loads the editor's code, and teaches it our languages and colours.

import { explain } from "./explain.js";
import { ROW_HEIGHT } from "./rows.js";
import { theme } from "./theme.js";
import { tokenize } from "./tokens.js";

/** @type {Record<Language, string>} what starts a comment in each */
const COMMENTS = {
  glsl: "//",
  metal: "//",
  wgsl: "//",
  mlir: "//",
  spirv: ";",
  glslang: "//",
  agx: "#",
  ir: ";",
  ast: "//",
};

const KINDS = ["faint", "comment", "string", "number", "keyword", "type", "function", "directive", "op", "id"];

/** It is five megabytes, so the listings do not wait for it. Each call would make another Monaco. */
export async function loadMonaco() {
  const address = "./monaco.js";
  return prepare((await import(address)).monaco());
}

/** Ours must not meet those that Monaco has under the same names. */
export function languageId(/** @type {Language} */ language) {
  return `lanescope-${language}`;
}

/** @returns {import("monaco-editor").editor.IStandaloneEditorConstructionOptions} */
export function editorOptions() {
  return {
    automaticLayout: true,
    fixedOverflowWidgets: true,
    fontFamily: cssValue("mono"),
    fontSize: 12,
    lineHeight: ROW_HEIGHT,
    lineNumbersMinChars: 3,
    minimap: { enabled: false },
    folding: false,
    guides: { indentation: false },
    stickyScroll: { enabled: false },
    scrollBeyondLastLine: false,
    renderLineHighlight: "gutter",
    scrollbar: { verticalScrollbarSize: 9, horizontalScrollbarSize: 9 },
    unusualLineTerminators: "off",
    dropIntoEditor: { enabled: false },
    links: false,
    model: null,
    ariaLabel: "Source",
    occurrencesHighlight: "off",
    acceptSuggestionOnEnter: "off",
    readOnlyMessage: { value: "This text is not a tab. The pencil in its tab makes a copy that you can edit." },
  };
}

/** @param {Monaco} monaco */
function prepare(monaco) {
  for (const language of /** @type {Language[]} */ (Object.keys(COMMENTS))) addLanguage(monaco, language);
  const applyTheme = () => {
    const rules = KINDS.map((kind) => ({ token: kind, foreground: cssValue(kind) }));
    const [paper, ink, faint] = ["paper", "ink", "faint"].map(cssValue);
    const colors = {
      "editor.background": paper,
      "editor.foreground": ink,
      "editorLineNumber.foreground": faint,
    };
    monaco.editor.defineTheme("lanescope", {
      base: theme.value === "dark" ? "vs-dark" : "vs",
      inherit: true,
      rules,
      colors,
    });
    monaco.editor.setTheme("lanescope");
  };
  theme.listen(applyTheme);
  applyTheme();
  return monaco;
}

/**
 * @param {Monaco} monaco
 * @param {Language} language
 */
function addLanguage({ languages }, language) {
  const id = languageId(language);
  const pairs = ["()", "[]", "{}"].map(([open, close]) => ({ open, close }));
  languages.register({ id });
  languages.setLanguageConfiguration(id, {
    comments: { lineComment: COMMENTS[language] },
    brackets: pairs.map(({ open, close }) => [open, close]),
    autoClosingPairs: pairs,
    colorizedBracketPairs: [],
  });
  languages.setTokensProvider(id, {
    getInitialState: () => IN_CODE,
    tokenize(line, before) {
      const { tokens, endsInComment } = tokenize(language, line, before === IN_COMMENT);
      const edges = new Map([[0, ""]]);
      for (const { start, text, kind } of tokens) edges.set(start, kind).set(start + text.length, "");
      const parts = [...edges].map(([startIndex, scopes]) => ({ startIndex, scopes }));
      return { tokens: parts, endState: endsInComment ? IN_COMMENT : IN_CODE };
    },
  });
  languages.registerHoverProvider(id, {
    provideHover(model, { lineNumber, column }) {
      const line = model.getLineContent(lineNumber);
      const token = tokenize(language, line).tokens.find(
        ({ start, text }) => start < column && column <= start + text.length,
      );
      const found = token?.kind === "op" ? explain(language, token.text, line) : null;
      return found && { contents: [{ value: `\`${found.name}\`` }, { value: found.text }] };
    },
  });
}

/** @returns {import("monaco-editor").languages.IState} */
function lineState() {
  const state = { clone: () => state, equals: (/** @type {unknown} */ other) => other === state };
  return state;
}

const [IN_CODE, IN_COMMENT] = [lineState(), lineState()];

/** @param {string} name */
function cssValue(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
