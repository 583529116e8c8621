// A small shape in a table's colour, for a legend or a row.
import { shapeOf } from "../../layers/dots.js";
import { html } from "../dom.js";

/** @import { Theme } from "../theme.js" */

/** @param {Theme} theme @param {number} colour */
export function swatch(theme, colour) {
  const corners = shapeOf(colour).map(([x, y]) => `${50 + x * 42}% ${50 + y * 42}%`);
  const outline = corners.length ? `polygon(${corners})` : "circle(42%)";
  return html("span", {
    class: "swatch",
    "data-colour": colour,
    style: `background:${theme.colour(colour)};clip-path:${outline}`,
  });
}
