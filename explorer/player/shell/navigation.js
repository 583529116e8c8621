// The list of pages in the bar.
import { html } from "../core/dom.js";
import { iconButton } from "../core/icons.js";

/** @import { Stage } from "../core/stage.js" */
/** @import { Page } from "../types.js" */

export class Navigation {
  element = html("nav", { "aria-label": "Scenes" });
  next = iconButton("next", "Next page", () => this.turn(1));

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** Marks the page that has been opened. An exported file has no other pages to list. */
  update() {
    const { element } = this;
    const { page, pages } = this.stage.reply;
    if (!this.stage.channel || page.name === this.markedName) return;
    /** @type {string} */
    this.markedName = page.name;
    if (!element.children.length) element.append(...pages.map((other) => this.anchor(other)), this.next);
    this.next.disabled = page.name === pages.at(-1).name;
    for (const [i, { name }] of pages.entries()) {
      element.children[i].ariaCurrent = name === page.name ? "page" : null;
    }
    element.querySelector("[aria-current]").scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {Page} page */
  anchor({ name, title, number }) {
    /** @param {MouseEvent} event */
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.stage.visit(`scene=${name}`);
    };
    const attributes = {
      href: `?scene=${name}`,
      title,
      "aria-label": number ? `${number} ${title}` : title,
      onclick,
    };
    return html("a", attributes, number ? html("b", {}, String(number)) : null, html("span", {}, title));
  }

  /**
   * The name of the next page, or of the one before.
   * @param {number} by
   */
  beside(by) {
    const { page, pages } = this.stage.reply;
    const here = pages.findIndex(({ name }) => name === page.name);
    return pages[here + by]?.name;
  }

  /** @param {number} by */
  turn(by) {
    const name = this.beside(by);
    if (name && this.stage.channel) this.stage.visit(`scene=${name}`);
  }
}
