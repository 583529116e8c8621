// Lets Node load the player's modules, which are written for a browser.
import { register } from "node:module";

register("./modules.js", import.meta.url);

/** The media queries that match. A test may add to them. */
globalThis.matchingMedia = new Set();
globalThis.matchMedia = (query) => ({ matches: globalThis.matchingMedia.has(query) });
