// @ts-check
// The colours of theme.py, in the viewer's light or dark mode.

/** @import { Palette } from "./types.js" */

const system = matchMedia("(prefers-color-scheme: dark)");

export class Theme {
  /** @type {string | null} */
  chosen = null;
  /** @type {Record<string, string>} */
  named = {};

  /** @param {HTMLElement} root @param {() => void} onchange */
  constructor(root, onchange) {
    this.root = root;
    this.onchange = onchange;
    system.addEventListener("change", () => this.switchTo(null));
  }

  get mode() {
    return this.chosen ?? (system.matches ? "dark" : "light");
  }

  toggle() {
    this.switchTo(this.mode === "dark" ? "light" : "dark");
  }

  /** @param {string | null} mode */
  switchTo(mode) {
    this.chosen = mode;
    this.use(this.palettes);
    this.onchange();
    this.root.dispatchEvent(new Event("themechange"));
  }

  /** @param {Record<string, Palette>} palettes */
  use(palettes) {
    const { inks, tables } = palettes[this.mode];
    this.palettes = palettes;
    this.named = { ...inks, ...Object.fromEntries(tables.map((colour, i) => [`table-${i}`, colour])) };
    this.inks = Object.values(inks);
    this.tables = tables;
    for (const [name, colour] of Object.entries(this.named)) this.root.style.setProperty(`--${name}`, colour);
    this.root.style.colorScheme = this.root.dataset.theme = this.mode;
  }

  /** @param {number} number */
  colour(number) {
    return number < 0 ? this.inks[-1 - number] : this.tables[number % this.tables.length];
  }
}

/** @param {string} hex */
export const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

const mixes = new Map();

/**
 * A colour part of the way from one to another, in twentieths.
 * @param {string} from
 * @param {string} to
 * @param {number} part
 */
export function mix(from, to, part) {
  const step = Math.round(Math.min(1, Math.max(0, part)) * 20);
  if (from === to || step === 20) return to;
  const key = from + to + step;
  if (!mixes.has(key)) {
    const end = channels(to);
    const mixed = channels(from).map((start, i) => Math.round(start + ((end[i] - start) * step) / 20));
    if (mixes.size > 5000) mixes.clear();
    mixes.set(key, `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`);
  }
  return mixes.get(key);
}

/**
 * Black or white, whichever reads better on a colour.
 * @param {string} hex
 */
export function inkOn(hex) {
  const [r, g, b] = channels(hex).map((value) => (value / 255) ** 2.2);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b > 0.27 ? "#10151d" : "#ffffff";
}
