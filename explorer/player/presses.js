// What a button does was worked out for the view on screen. If an edit is still on its way to the server, as
// when a number is typed and a button pressed at once, the press waits for the view that includes the edit.

/** A box sends its text when it loses the focus, which a tap on a button need not take from it. */
export function sendTyping() {
  if (document.activeElement?.matches("input[type=text]")) document.activeElement.blur();
}

export function holdPresses(stage) {
  const { channel, controls } = stage;

  async function hold(event) {
    const button = event.target.closest("button:not([data-setting])");
    if (!button) return;
    sendTyping();
    if (!channel.pending) return;
    event.stopPropagation();
    const label = button.textContent;
    await channel.settled();
    const buttons = [...controls.element.querySelectorAll("button")];
    if (!stage.reply.error) buttons.find((other) => other.textContent === label)?.click();
  }

  controls.element.addEventListener("click", hold, { capture: true });
}
