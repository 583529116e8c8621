// A small shape in a table's colour, for a legend or a row.
import { shapeOf } from "../../layers/dots.js";
import { html } from "../dom.js";

/** @import { Theme } from "../theme.js" */

/** @param {Theme} theme @param {number} colour */
export function swatch(theme, colour, outlined = false) {
  const corners = shapeOf(colour).map(([x, y]) => `${50 + x * 42}% ${50 + y * 42}%`);
  const shape = corners.length ? `polygon(${corners})` : "circle(42%)";
  const ink = theme.colour(colour);
  return html("span", {
    class: outlined ? "swatch outlined" : "swatch",
    "data-colour": colour,
    style: outlined ? `color:${ink}` : `background:${ink};clip-path:${shape}`,
  });
}
