// Keys for the whole page, including those that a presenter's clicker sends.
const TYPING = "input[type=text], textarea, select, .st-key-drawer *";

export function listen(stage) {
  const { clock, navigation, presenter } = stage;
  const toggle = () => (clock.playing ? clock.pause() : clock.play());
  const step = (by) => () => (presenter.on ? presenter.click(by) : clock.step(by));
  const actions = {
    PageDown: step(1),
    PageUp: step(-1),
    ArrowRight: step(1),
    ArrowLeft: step(-1),
    Home: () => clock.seek(0),
    End: () => clock.seek(clock.last),
    " ": toggle,
    ".": toggle,
    b: toggle,
    p: () => presenter.toggle(),
    Escape: () =>
      document.body.matches(".drawer-open") ? stage.openDrawer(false) : presenter.on && presenter.toggle(),
    "]": () => navigation.turn(1),
    "[": () => navigation.turn(-1),
  };
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || !(key in actions)) return;
    if (ownedBy(target, key)) return;
    event.preventDefault();
    actions[key]();
    stage.wake();
  });
}

/** Whether the focused control has its own use for a key. */
function ownedBy(target, key) {
  if (target.matches?.("dialog, dialog *")) return true;
  if (target.matches?.(TYPING))
    return key !== "Escape" && !(target.matches(".stage *") && key.startsWith("Page"));
  if (key === " ") return target.matches?.("button, summary, input:not([type=range])");
  return /^(Arrow|Home|End)/.test(key) && target.matches?.("input:not([type=checkbox])");
}
