// The colours of view/theme.py, in the viewer's light or dark mode.

/** @import { Palette } from "../types.js" */

export class Theme {
  system = matchMedia("(prefers-color-scheme: dark)");
  /** @type {string | null} */
  chosen = null;
  /** @type {Record<string, string>} */
  named = {};

  /**
   * @param {HTMLElement} root The colours are set on this element alone.
   * @param {() => void} onchange
   * @param {AbortSignal} signal Ends the watch on the system's mode.
   */
  constructor(root, onchange, signal) {
    this.root = root;
    this.onchange = onchange;
    this.system.addEventListener("change", () => this.switchTo(null), { signal });
  }

  get mode() {
    return this.chosen ?? (this.system.matches ? "dark" : "light");
  }

  toggle() {
    this.switchTo(this.mode === "dark" ? "light" : "dark");
  }

  /** @param {string | null} mode */
  switchTo(mode) {
    this.chosen = mode;
    if (this.palettes) this.use(this.palettes);
    this.onchange();
  }

  /** @param {Record<string, Palette>} palettes */
  use(palettes) {
    const { inks, tables } = palettes[this.mode];
    this.palettes = palettes;
    this.named = { ...inks, ...Object.fromEntries(tables.map((colour, i) => [`table-${i}`, colour])) };
    this.inks = Object.values(inks);
    this.tables = tables;
    for (const [name, colour] of Object.entries(this.named)) this.root.style.setProperty(`--${name}`, colour);
    this.root.style.colorScheme = this.mode;
    this.root.dataset.theme = this.mode;
  }

  /** @param {number} number */
  colour(number) {
    return number < 0 ? this.inks[-1 - number] : this.tables[number % this.tables.length];
  }
}
