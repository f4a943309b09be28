// Looks an instruction up in the glossary.

/** @type {Glossary} */
export const glossary = { spirv: {}, extended: {}, mlir: {}, ir: {}, agx: {}, ast: {} };

/**
 * @param {Language} language
 * @param {string} operation the text of its token
 * @param {string} line
 * @returns {{ name: string, text: string } | null}
 */
export function explain(language, operation, line) {
  for (const [book, name] of keysOf(language, operation, line)) {
    if (Object.hasOwn(glossary[book], name)) return { name, text: glossary[book][name] };
  }
  return null;
}

/**
 * @param {Language} language
 * @param {string} operation
 * @param {string} line
 * @returns {[keyof Glossary, string][]} the best first
 */
function keysOf(language, operation, line) {
  const within = (/** @type {keyof Glossary} */ book, /** @type {string[]} */ names) =>
    names.map((name) => /** @type {[keyof Glossary, string]} */ ([book, name]));
  switch (language) {
    case "spirv":
      return within(operation.startsWith("Op") ? "spirv" : "extended", [operation]);
    case "glslang": {
      const extended = /\((\w+)\)/.exec(operation)?.[1];
      return extended ? within("extended", [extended]) : within("spirv", [`Op${operation}`]);
    }
    case "mlir": {
      const name = operation.replaceAll('"', "");
      const [last, ...vendor] = name.split(".").slice(1).reverse();
      const core = within("spirv", [`Op${last}${vendor.join("")}`]);
      return [...within("mlir", [name]), ...core, ...within("extended", [last])];
    }
    case "ast": {
      const words = line.slice(line.indexOf(operation, line.indexOf(" "))).split(" ", 12);
      const labels = prefixes(words, " ").flatMap((label) => [label, label.replace(/:$/, "")]);
      // Metal joins a member's name to its operator.
      return within("ast", [...labels, /^(\.|->)/.exec(operation)?.[0] ?? operation]);
    }
    default:
      return within(language === "ir" ? "ir" : "agx", prefixes(operation.split("."), "."));
  }
}

/**
 * @param {string[]} parts
 * @param {string} separator
 */
function prefixes(parts, separator) {
  return parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join(separator));
}
