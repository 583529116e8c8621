// @ts-check
/**
 * An element. Children that are strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} attributes
 * @param {...(Node | string | null)} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) Object.assign(element, { [name]: value ?? null });
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.filter(Boolean));
  return element;
}

/** @param {Element} element @param {string} text */
export function setText(element, text = "") {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Leaves the page alone when nothing has changed, which keeps focus and a drag in progress.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function setChildren(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, i) => {
    if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i] ?? null);
  });
}

/** Keeps objects from one view to the next, by key, and forgets those that a view did not use. */
export class Pool {
  kept = new Map();
  used = new Map();

  /**
   * @template Item
   * @param {string} key
   * @param {() => Item} make
   * @returns {Item}
   */
  take(key, make) {
    while (this.used.has(key)) key += "+";
    this.used.set(key, this.kept.get(key) ?? make());
    return this.used.get(key);
  }

  sweep() {
    for (const [key, item] of this.kept) if (!this.used.has(key)) item.dispose?.();
    [this.kept, this.used] = [this.used, new Map()];
  }
}

/** @param {"script" | "link"} tag @param {Record<string, any>} attributes */
export const load = (tag, attributes) =>
  new Promise((onload, onerror) => document.head.append(h(tag, { ...attributes, onload, onerror })));

/** @param {string} name @param {BlobPart} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {Record<string, string>} */
const ICONS = {
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  back: "M18 6l-8 6 8 6zM6 6v12",
  step: "M6 6l8 6-8 6zM18 6v12",
  restart: "M5 12a7 7 0 1 0 2.3-5.2M5 4v4h4",
  link: "M10 14a4 4 0 0 0 5.7 0l3-3A4 4 0 0 0 13 5.3l-1 1M14 10a4 4 0 0 0-5.7 0l-3 3A4 4 0 0 0 11 18.7l1-1",
  present: "M3 5h18v11H3zM12 16v4M8 20h8",
  theme: "M20 14.5A8 8 0 0 1 9.5 4 8 8 0 1 0 20 14.5z",
  next: "M5 12h14M13 6l6 6-6 6",
  close: "M6 6l12 12M18 6L6 18",
};

/** @param {string} name */
export function icon(name) {
  const holder = h("span", { class: `icon ${name}`, "aria-hidden": "true" });
  holder.innerHTML = `<svg viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg>`;
  return holder;
}

/** @param {string} name @param {string} label @param {() => void} [onclick] */
export const iconButton = (name, label, onclick) =>
  h("button", { class: "round", "aria-label": label, title: label, onclick }, icon(name));
