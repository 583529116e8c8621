// Pictures and charts, as they are on screen, saved as one PNG or SVG.
import { h } from "./dom.js";
import { shapeOf, trace } from "./layers/dots.js";
import { FONT } from "./space.js";
import { SvgContext } from "./svg.js";

const PNG_WIDTH = 2400;

export async function figure(panels, theme, format) {
  const boxes = panels.map(({ element }) => element.getBoundingClientRect());
  const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])));
  const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])));
  const [width, height] = [Math.ceil(right - left), Math.ceil(bottom - top)];
  const scale = PNG_WIDTH / Math.max(width, height);
  const canvas = h("canvas", { width: Math.round(width * scale), height: Math.round(height * scale) });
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

function drawHeader(ctx, { title, legend }, theme) {
  const write = (element, x) => {
    const { fontSize, fontWeight } = getComputedStyle(element);
    [ctx.font, ctx.fillStyle, ctx.textAlign] = [`${fontWeight} ${fontSize} ${FONT}`, theme.named.ink, "left"];
    ctx.fillText(element.textContent, x, element.getBoundingClientRect().top + parseFloat(fontSize));
  };
  write(title, title.getBoundingClientRect().left);
  for (const swatch of legend.querySelectorAll(".swatch")) {
    const { left, top, right, width } = swatch.getBoundingClientRect();
    const colour = Number(swatch.dataset.colour);
    trace(ctx, shapeOf(colour), left + width / 2, top + width / 2, width * 0.42);
    ctx.fillStyle = theme.colour(colour);
    ctx.fill();
    write(swatch.parentNode, right + width * 0.3);
  }
}

async function drawBody(ctx, body) {
  const { left, top, width, height } = body.element.getBoundingClientRect();
  ctx.save();
  ctx.translate(left, top);
  ctx.beginPath();
  ctx.rect(0, 0, width, height);
  ctx.clip();
  if (body.paint) body.paint(ctx);
  else {
    const src = await body.image();
    if (ctx.embed) ctx.embed(src);
    else
      ctx.drawImage(
        await new Promise((resolve) => h("img", { src, onload: ({ target }) => resolve(target) })),
        0,
        0,
        width,
        height,
      );
  }
  ctx.restore();
}
