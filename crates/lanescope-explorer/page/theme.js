// Light or dark: as the system has it, until the user chooses.

import { iconButton } from "./dom.js";
import { Signal } from "./signal.js";

const THEME_KEY = "lanescope-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export const theme = new Signal("light");

export function themeButton() {
  const apply = (/** @type {string | null} */ chosen) => {
    document.documentElement.dataset.theme = chosen ?? (systemIsDark.matches ? "dark" : "light");
    theme.set(document.documentElement.dataset.theme);
  };
  apply(storedTheme());
  systemIsDark.addEventListener("change", () => apply(storedTheme()));
  return iconButton("theme", "Switch between light and dark", () =>
    apply(storedTheme(theme.value === "dark" ? "light" : "dark")),
  );
}

/** @param {string} [chosen] */
function storedTheme(chosen) {
  try {
    if (chosen) localStorage.setItem(THEME_KEY, chosen);
    return localStorage.getItem(THEME_KEY);
  } catch {
    // The browser keeps nothing for this page, so the choice lasts until it is closed.
    return chosen ?? null;
  }
}
