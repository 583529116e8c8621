// Pictures and charts, as they are on screen, saved as one PNG or SVG.
import { html } from "../core/dom.js";
import { FONT } from "../layers/common/space.js";
import { shapeOf, traceShape } from "../layers/dots.js";
import { SvgContext } from "./svg.js";

/** @import { Panel } from "../core/panels/panel.js" */
/** @import { Theme } from "../core/theme.js" */

const PNG_WIDTH = 2400;

/** @param {Panel[]} panels @param {Theme} theme @param {string} format */
export async function drawFigure(panels, theme, format) {
  const boxes = panels.map(({ element }) => element.getBoundingClientRect());
  const left = Math.min(...boxes.map((box) => box.left));
  const top = Math.min(...boxes.map((box) => box.top));
  const right = Math.max(...boxes.map((box) => box.right));
  const bottom = Math.max(...boxes.map((box) => box.bottom));
  const [width, height] = [Math.ceil(right - left), Math.ceil(bottom - top)];
  const scale = PNG_WIDTH / Math.max(width, height);
  const canvas = html("canvas", { width: Math.round(width * scale), height: Math.round(height * scale) });
  /** @type {any} An SvgContext takes only those calls of a canvas that the layers make. */
  const ctx = format === "svg" ? new SvgContext(width, height) : canvas.getContext("2d");
  ctx.scale?.(scale, scale);
  ctx.fillStyle = theme.named.paper;
  ctx.fillRect(0, 0, width + 1, height + 1);
  ctx.translate(-left, -top);
  for (const panel of panels) {
    drawHeader(ctx, panel, theme);
    await drawBody(ctx, panel.body);
  }
  return format === "svg" ? String(ctx) : new Promise((resolve) => canvas.toBlob(resolve));
}

/** @param {CanvasRenderingContext2D} ctx @param {Panel} panel @param {Theme} theme */
function drawHeader(ctx, { title, legend }, theme) {
  /** @param {Element} element @param {number} x */
  const write = (element, x) => {
    const { fontSize, fontWeight } = getComputedStyle(element);
    ctx.font = `${fontWeight} ${fontSize} ${FONT}`;
    ctx.fillStyle = theme.named.ink;
    ctx.textAlign = "left";
    ctx.fillText(element.textContent, x, element.getBoundingClientRect().top + parseFloat(fontSize));
  };
  write(title, title.getBoundingClientRect().left);
  for (const swatch of legend.querySelectorAll(".swatch")) {
    const { left, top, right, width } = swatch.getBoundingClientRect();
    const colour = Number(swatch.getAttribute("data-colour"));
    ctx.fillStyle = theme.colour(colour);
    ctx.strokeStyle = theme.colour(colour);
    ctx.lineWidth = 1.5;
    if (swatch.classList.contains("outlined")) {
      ctx.strokeRect(left + 0.15 * width, top + 0.15 * width, 0.7 * width, 0.7 * width);
    } else {
      traceShape(ctx, shapeOf(colour), left + width / 2, top + width / 2, width * 0.42);
      ctx.fill();
    }
    write(swatch.parentElement, right + width * 0.3);
  }
}

/** @param {CanvasRenderingContext2D} ctx @param {Panel["body"]} body */
async function drawBody(ctx, body) {
  const { left, top, width, height } = body.element.getBoundingClientRect();
  ctx.save();
  ctx.translate(left, top);
  ctx.beginPath();
  ctx.rect(0, 0, width, height);
  ctx.clip();
  if ("paint" in body) body.paint(ctx);
  else if ("image" in body) await drawSvg(ctx, await body.image(), width, height);
  ctx.restore();
}

/**
 * @param {CanvasRenderingContext2D | SvgContext} ctx
 * @param {string} src
 * @param {number} width
 * @param {number} height
 */
async function drawSvg(ctx, src, width, height) {
  if (ctx instanceof SvgContext) return ctx.embed(src);
  const image = html("img", { src });
  await image.decode();
  ctx.drawImage(image, 0, 0, width, height);
}
