// The sheet that holds a scene's own Streamlit widgets. Streamlit draws it, and styles/drawer.css shows it.
import { html } from "../core/dom.js";
import { iconButton } from "../core/icons.js";

export class Drawer {
  backdrop = html(
    "div",
    { class: "drawer-close", onclick: () => this.close() },
    iconButton("close", "Close"),
  );

  get isOpen() {
    return document.body.classList.contains("drawer-open");
  }

  open() {
    document.body.classList.add("drawer-open");
    /** @type {HTMLElement | null} */
    const firstWidget = document.querySelector(".st-key-drawer :is(button, input, textarea)");
    firstWidget?.focus();
  }

  close() {
    document.body.classList.remove("drawer-open");
  }
}
