// Imports run one way, from shell/ to core/ to layers/, and only shell/ touches the page.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const PLAYER = new URL("../../explorer/player/", import.meta.url);

/** The address and the source of each module in a folder. */
function modules(folder) {
  const root = new URL(folder, PLAYER);
  const names = readdirSync(root, { recursive: true }).filter((name) => name.endsWith(".js"));
  return names.map((name) => new URL(name, root)).map((url) => ({ url, source: readFileSync(url, "utf8") }));
}

/** The player's top-level files and folders that a folder imports from, for code or for types. */
function importedBy(folder) {
  const imported = new Set();
  for (const { url, source } of modules(folder)) {
    for (const [, path] of source.matchAll(/\b(?:from |import |import\()"([^"]+)"/g)) {
      const inPlayer = new URL(path, url).href.replace(PLAYER.href, "");
      imported.add(inPlayer.split("/")[0]);
    }
  }
  return [...imported].sort();
}

const PAGE_GLOBALS = [
  /(?<![.\w])(window|globalThis|location|history|localStorage|sessionStorage|navigator|Plotly)\.\w+/g,
  /(?<![.\w])(addEventListener|fetch)\(/g,
  /\bdocument\.(?!createElement|fonts)\w+/g,
];

function pageGlobalsIn(folder) {
  const sources = modules(folder).map(({ source }) => source);
  return sources.flatMap((source) => PAGE_GLOBALS.flatMap((pattern) => source.match(pattern) ?? []));
}

test("each folder imports only from itself and from those below it", () => {
  assert.deepEqual(importedBy("layers/"), ["layers", "types.js"]);
  assert.deepEqual(importedBy("core/"), ["core", "layers", "types.js"]);
  assert.deepEqual(importedBy("shell/"), ["core", "layers", "shell", "types.js"]);
});

test("only the shell names the page's globals", () => {
  assert.deepEqual(pageGlobalsIn("layers/"), []);
  assert.deepEqual(pageGlobalsIn("core/"), []);
  for (const name of ["document.title", "history.pushState", "localStorage.getItem", "addEventListener("]) {
    assert.ok(pageGlobalsIn("shell/").includes(name), name);
  }
});
