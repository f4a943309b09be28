// Splits a line of any language into tokens. The editor and the listings both get their colours from here.

import { VOCABULARY } from "./keywords.js";
import { h } from "./dom.js";

/** What follows in a longer line is left plain. */
const MOST_TOKENIZED = 2000;

const STRING = /"(?:[^"\\]|\\.)*"?/y;
const NUMBER = /-?(?:0x[\da-f.]+(?:p[+-]?\d+)?|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)[a-z]*/iy;
const WORD = /[\p{L}_][\p{L}\w]*/uy;
const DOTTED_WORD = /[a-z_][\w.]*/iy;

/** @typedef {[pattern: RegExp, kind: string][]} Rules */

/** @type {Rules} */
const SOURCE_RULES = [
  [/\/\/.*|\/\*.*?(?:\*\/|$)/y, "comment"],
  [STRING, "string"],
  [/(?<=#\s*include\s*)<[^>]*>/y, "string"],
  [/#\s*\w+|@\w+|\[\[[^\]]*\]\]/y, "directive"],
  [WORD, "name"],
  [/(?:0x[\da-f.]+(?:p[+-]?\d+)?|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)[a-z]*/iy, "number"],
];

/**
 * The first rule that matches counts. A line's first `first` is its operation, and any later one a plain word.
 * @type {Record<Language, Rules>}
 */
const RULES = {
  glsl: SOURCE_RULES,
  metal: SOURCE_RULES,
  wgsl: SOURCE_RULES,
  spirv: [
    [/;.*/y, "comment"],
    [STRING, "string"],
    [/%[\w.]+/y, "id"],
    [/Op[A-Z][a-zA-Z]\w*|(?<=OpExtInst +\S+ +\S+ +)[A-Za-z]\w*/y, "op"],
    [NUMBER, "number"],
    [DOTTED_WORD, "word"],
  ],
  glslang: [
    [/\/\/.*/y, "comment"],
    [STRING, "string"],
    [/(?<=ExtInst \S+ )\d+\(\w+\)/y, "op"],
    [/\d+\(\S*\)/y, "id"],
    [/case\b/y, "word"],
    [NUMBER, "number"],
    [DOTTED_WORD, "first"],
  ],
  mlir: [
    [/\/\/.*/y, "comment"],
    [/"spirv\.[\w.]+"|spirv\.[\w.]+/y, "op"],
    [/[%^@][\w.$]+|@"[^"]*"/y, "id"],
    [STRING, "string"],
    [/[!#][\w.]+|(?:[su]?i|b?f)\d+\b|vector\b|\d+x\w+/y, "type"],
    [NUMBER, "number"],
    [DOTTED_WORD, "word"],
  ],
  ir: [
    [STRING, "string"],
    [/(?<=: |-> \(.*)(?:[if]\d+|bool|ptr)\b/y, "type"],
    [/[vbfgs]\d+\b/y, "id"],
    [NUMBER, "number"],
    [DOTTED_WORD, "first"],
  ],
  agx: [
    [/#.*/y, "comment"],
    [/^ *[\da-f]+: (?:(?:[\da-f]{4})+ +)?/y, "faint"],
    [/^\S[^#]*:(?=\s*(?:#|$))/y, "title"],
    [/\$?[ru]\d+[lh]?(?:_[ru]\d+[lh]?)*\b/y, "id"],
    [NUMBER, "number"],
    [DOTTED_WORD, "first"],
  ],
  ast: [
    [/^(?:\d+:[\d?]+|\d+ )/y, "faint"],
    [/'[^']*'/y, "id"],
    [/\((?: |layout|const).*/y, "faint"],
    [NUMBER, "number"],
    [/\w+(?=: direct index)/y, "word"],
    [/direct index for structure/y, "op"],
    [/(?<=^(?:\d+:[\d?]+|\d+) +)(?:[A-Za-z_][\w -]*?(?=:| \(|$)|\S+)/y, "first"],
    [WORD, "word"],
  ],
};

/**
 * @param {Language} language
 * @param {string} line
 * @param {boolean} [startsInComment]
 * @returns {{ tokens: Token[], endsInComment: boolean }} the tokens, without the blanks and signs between them
 */
export function tokenize(language, line, startsInComment = false) {
  /** @type {Token[]} */
  const tokens = [];
  let [start, isInComment, hasOperation] = [0, startsInComment, false];
  if (isInComment) {
    isInComment = !line.includes("*/");
    start = isInComment ? line.length : line.indexOf("*/") + 2;
    tokens.push({ start: 0, text: line.slice(0, start), kind: "comment" });
  }
  while (start < Math.min(line.length, MOST_TOKENIZED)) {
    const token = start > 0 && line[start] === " " ? null : tokenAt(RULES[language], line, start);
    start += token?.text.length ?? 1;
    if (!token) continue;
    if (token.kind === "first") token.kind = hasOperation ? "word" : "op";
    if (token.kind === "name") token.kind = kindOfName(language, token.text, line[start]);
    hasOperation ||= token.kind === "op";
    isInComment = token.kind === "comment" && token.text.startsWith("/*") && !token.text.slice(2).endsWith("*/");
    tokens.push(token);
  }
  return { tokens, endsInComment: isInComment };
}

/**
 * @param {Rules} rules
 * @param {string} line
 * @param {number} start
 * @returns {Token | null}
 */
function tokenAt(rules, line, start) {
  for (const [pattern, kind] of rules) {
    pattern.lastIndex = start;
    const text = pattern.exec(line)?.[0];
    if (text) return { start, text, kind };
  }
  return null;
}

/**
 * @param {Language} language
 * @param {string} name
 * @param {string | undefined} next
 */
function kindOfName(language, name, next) {
  const { keywords, types } = VOCABULARY[language === "metal" || language === "wgsl" ? language : "glsl"];
  if (keywords.has(name)) return "keyword";
  if (types.test(name)) return "type";
  return next === "(" || name.startsWith("gl_") ? "function" : "word";
}

/**
 * @param {string} line
 * @param {Token[]} tokens
 */
export function coloured(line, tokens) {
  /** @type {(Node | string)[]} */
  const parts = [];
  let end = 0;
  for (const { start, text, kind } of tokens) {
    if (kind === "word" || start + text.length > MOST_TOKENIZED) continue;
    parts.push(line.slice(end, start), h("span", `t-${kind}`, text));
    end = start + text.length;
  }
  return [...parts, line.slice(end, MOST_TOKENIZED) + (line.length > MOST_TOKENIZED ? "…" : "")];
}

/**
 * The characters in the longest of these lines, as far as it is shown.
 * @param {string[]} lines
 */
export function widestOf(lines) {
  const widest = lines.reduce((most, line) => Math.max(most, line.length), 0);
  return Math.min(widest, MOST_TOKENIZED + 1);
}
