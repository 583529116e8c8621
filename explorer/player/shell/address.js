// Keeps the address bar and the browser's history in step with a stage.

/** @import { Stage } from "../core/stage.js" */

// Browsers limit how often a page may rewrite its address.
const WRITE_DELAY_MS = 300;

/** @param {Stage} stage */
export function syncAddress(stage) {
  /** @type {number | null} */
  let timer = null;

  function write() {
    clearTimeout(timer);
    timer = null;
    if (stage.channel.idle && location.search !== stage.link()) history.replaceState(null, "", stage.link());
  }

  stage.addEventListener("paint", () => {
    timer ??= setTimeout(write, WRITE_DELAY_MS);
  });
  stage.addEventListener("visit", (event) => {
    // Back then returns to the page as it was left.
    write();
    history.pushState(null, "", `?${/** @type {CustomEvent<string>} */ (event).detail}`);
  });
  addEventListener("popstate", () => stage.channel.open(location.search.slice(1)));
}
