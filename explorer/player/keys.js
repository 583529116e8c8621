// Keys for the whole page, including those that a presenter's clicker sends.
const TYPING = "input[type=text], textarea, select, [contenteditable], .st-key-drawer *";

export function listen(stage) {
  const { clock, navigation } = stage;
  const toggle = () => (clock.playing ? clock.pause() : clock.play());
  const step = (by) => () => clock.step(by) || (stage.presenting && navigation.turn(by));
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
    "]": () => navigation.turn(1),
    "[": () => navigation.turn(-1),
  };
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || !(key in actions)) return;
    if (target.matches?.(TYPING) || ownedBy(target, key)) return;
    event.preventDefault();
    actions[key]();
    stage.wake();
  });
}

/** Whether the focused control has its own use for a key. */
function ownedBy(target, key) {
  if (key === " ") return target.matches?.("button, summary, input:not([type=range])");
  return /^(Arrow|Home|End)/.test(key) && target.matches?.("input:not([type=checkbox])");
}
