// What a button does was worked out for the view on screen. If an edit is still on its way to the server, as
// when a number is typed and a button clicked at once, the click waits for the view that includes the edit.

/** @import { Stage } from "../stage.js" */

/**
 * A box sends its text when it loses the focus, which a tap on a button need not take from it.
 * @param {Stage} stage
 */
export function sendTyping({ controls }) {
  for (const input of controls.element.querySelectorAll("input")) {
    if (input.type === "text") input.blur();
  }
}

/** @param {Stage} stage */
export function deferClicks(stage) {
  const { channel, controls } = stage;

  /** @param {MouseEvent} event */
  async function defer(event) {
    const button = /** @type {Element} */ (event.target).closest("button:not([data-setting])");
    if (!button) return;
    sendTyping(stage);
    if (!channel.pending) return;
    event.stopPropagation();
    const label = button.textContent;
    await channel.settled();
    const buttons = [...controls.element.querySelectorAll("button")];
    if (!stage.reply.error) buttons.find((other) => other.textContent === label)?.click();
  }

  controls.element.addEventListener("click", defer, { capture: true });
}
