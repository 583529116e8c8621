// Loads Plotly's bundle when a page first has a chart. An exported file holds it already.
import { html } from "../core/dom.js";

// Plotly takes a second to parse, so it waits until the pictures have been painted.
const DELAY_MS = 60;

/** @type {Promise<void> | null} */
let loading = null;

export async function loadPlotly() {
  if (!globalThis.Plotly) {
    loading ??= addScript();
    await loading;
  }
  return globalThis.Plotly;
}

async function addScript() {
  await new Promise((resolve) => setTimeout(resolve, DELAY_MS));
  const src = new URL("../plotly.min.js", import.meta.url);
  try {
    await new Promise((onload, onerror) => document.head.append(html("script", { src, onload, onerror })));
  } catch {
    // The connection was lost, so the next view asks again.
    loading = null;
  }
}
