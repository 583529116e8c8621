// @ts-check
// The bar across the top: the pages, and the tools that every page shares.
import { h, icon, iconButton } from "./dom.js";
import { Takeaway } from "./takeaway.js";

/** @import { Stage } from "./stage.js" */
/** @import { Page, Reply } from "./types.js" */

export const LOGO = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 44 26" aria-hidden="true"><path d="M22 14C21 3 8 3 7 13M37 14C36 -3 7 -3 5.5 13" fill="none"
  stroke="#7b8594" stroke-width="1.8"/><circle cx="6" cy="19" r="5.5" fill="#1a86c8"/><circle cx="22" cy="19"
  r="5.5" fill="#e69f00"/><circle cx="37" cy="19" r="5.5" fill="#009e73"/></svg>`;

export class Navigation {
  /** @type {Page | null} */
  page = null;
  list = h("nav", { "aria-label": "Scenes" });
  next = iconButton("next", "Next page", () => this.turn(1));
  tools = h("div", { class: "tools" });

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    const brand = h("span", { class: "brand" });
    brand.innerHTML = `${LOGO}<span>ddCRP <b>Explorer</b></span>`;
    if (stage.channel) {
      this.takeaway = new Takeaway(stage);
      this.tools.append(
        h("button", { class: "share", onclick: () => this.takeaway.open() }, icon("link"), "Share"),
        this.takeaway.element,
      );
    }
    this.tools.append(
      stage.presenter.button,
      iconButton("theme", "Switch between light and dark", () => stage.theme.toggle()),
    );
    this.element = h("header", { class: "bar" }, brand, this.list, this.tools);
  }

  /** @param {Reply} reply */
  update({ page, pages }) {
    if (page.name === this.page?.name) return;
    this.page = page;
    this.pages = pages;
    document.title = `${page.title} · ddCRP Explorer`;
    if (!this.stage.channel) return;
    if (!this.list.children.length) this.list.append(...pages.map((other) => this.anchor(other)), this.next);
    this.next.disabled = page.name === pages.at(-1).name;
    for (const [i, { name }] of pages.entries())
      this.list.children[i].ariaCurrent = name === page.name ? "page" : null;
    this.list.querySelector("[aria-current]").scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {Page} page */
  anchor({ name, title, number }) {
    /** @param {MouseEvent} event */
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.stage.channel.visit(`scene=${name}`);
    };
    const attributes = {
      href: `?scene=${name}`,
      title,
      "aria-label": number ? `${number} ${title}` : title,
      onclick,
    };
    return h("a", attributes, number ? h("b", {}, String(number)) : null, h("span", {}, title));
  }

  /**
   * The name of the next page, or of the one before.
   * @param {number} by
   */
  beside(by) {
    return this.pages[this.pages.findIndex(({ name }) => name === this.page.name) + by]?.name;
  }

  /** @param {number} by */
  turn(by) {
    const name = this.beside(by);
    if (name) this.stage.channel?.visit(`scene=${name}`);
  }
}
