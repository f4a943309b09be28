import js from "@eslint/js";
import globals from "globals";

// Users' text must stay text, so nothing may turn a string into markup.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "srcdoc"].map((property) => ({ property }));

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["page/**"],
    languageOptions: { globals: globals.browser },
    rules: { "no-restricted-properties": ["error", ...markup] },
  },
  { files: ["browser-tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
