// @ts-check
// Keys for the whole page, including those that a presenter's clicker sends.

/** @import { Stage } from "./stage.js" */

const TYPING = "input[type=text], textarea, select, .st-key-drawer *";
const STEP_KEYS = ["ArrowLeft", "ArrowRight", " "];

/** @param {Stage} stage */
export function listen(stage) {
  const { clock, navigation, presenter } = stage;
  const toggle = () => (clock.playing ? clock.pause() : clock.play());
  const step = (/** @type {1 | -1} */ by) => () => (presenter.on ? presenter.click(by) : clock.step(by));
  /** @type {Record<string, () => void>} */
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
  const isOurs = (/** @type {KeyboardEvent} */ { key, ctrlKey, metaKey, altKey }) =>
    key in actions && !(ctrlKey || metaKey || altKey);

  /** @param {KeyboardEvent} event */
  function act(event) {
    event.preventDefault();
    actions[event.key]();
    stage.wake();
  }

  // A presenter who clicks a control goes on with the lesson. One who tabs to it means to work it by key.
  let tabbed = false;

  /** @param {KeyboardEvent} event */
  function takeFromClickedControl(event) {
    const { key, target } = event;
    tabbed ||= key === "Tab";
    if (!presenter.on || tabbed || !(target instanceof HTMLElement)) return;
    if (!target.matches(".stage *") || target.matches("dialog, dialog *")) return;
    if (target.matches("input[type=text]")) {
      if (key === "Enter") target.blur();
      if (target.dataset.typing || !STEP_KEYS.includes(key)) return;
    }
    if (!isOurs(event)) return;
    event.stopPropagation();
    target.blur();
    act(event);
  }

  addEventListener("pointerdown", () => (tabbed = false), { capture: true });
  addEventListener("keydown", takeFromClickedControl, { capture: true });
  addEventListener("keydown", (event) => {
    if (isOurs(event) && !event.defaultPrevented && !ownedBy(event.target, event.key)) act(event);
  });
}

/**
 * Whether the focused control has its own use for a key.
 * @param {EventTarget | null} target
 * @param {string} key
 */
function ownedBy(target, key) {
  if (!(target instanceof Element)) return false;
  if (target.matches("dialog, dialog *")) return true;
  if (target.matches(TYPING))
    return key !== "Escape" && !(target.matches(".stage *") && key.startsWith("Page"));
  if (key === " ") return target.matches("button, summary, input:not([type=range])");
  return /^(Arrow|Home|End)/.test(key) && target.matches("input:not([type=checkbox])");
}
