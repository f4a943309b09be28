// Ids and registers in a listing: which tokens mean the same, and where one is defined.

import { tokenize } from "./tokens.js";

/**
 * The tokens of a row. In glslang's style only the server knows which numbers are ids.
 * @param {Language} language
 * @param {string} line
 * @param {number[] | undefined} ids
 */
export function rowTokens(language, line, ids) {
  const { tokens } = tokenize(language, line);
  for (const token of ids ? tokens : []) {
    if (token.kind === "number" && ids?.includes(Number(token.text))) token.kind = "id";
  }
  return tokens;
}

/**
 * @param {Language} language
 * @param {string} id
 * @returns {(other: string) => boolean} for registers, whether they overlap
 */
export function sameAs(language, id) {
  if (language === "glslang") return (other) => parseInt(other) === parseInt(id);
  if (language !== "agx") return (other) => other === id;
  const own = halvesOf(id);
  return (other) => halvesOf(other).some((half) => own.includes(half));
}

/** @param {string} registers such as `r3l` or `u0_u1` */
function halvesOf(registers) {
  const names = registers.match(/[ru]\d+[lh]?/g) ?? [];
  return names.flatMap((name) => (/[lh]$/.test(name) ? [name] : [`${name}l`, `${name}h`]));
}

/**
 * Whether the name means something else in the next function.
 * @param {Language} language
 * @param {string} id
 */
export function isLocalId(language, id) {
  return { ir: /^[vbs]/, mlir: /^[%^]/, agx: /^\$?r/, ast: /^/ }[String(language)]?.test(id) ?? false;
}

/**
 * @param {Language} language
 * @param {string} line
 * @param {Token} token
 */
export function isDefinition(language, line, { start, text }) {
  if (language === "agx" || language === "ast") return false;
  const [before, after] = [line.slice(0, start), line.slice(start + text.length)];
  const isDeclared = /^\s*(function|spirv\.(func|GlobalVariable|SpecConstant\w*)) $/.test(before);
  return isDeclared || /^(, %[\w.$]+)* = |^:|^\(.*\):$/.test(after);
}
