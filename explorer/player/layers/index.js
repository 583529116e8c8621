// One module for each class in marks.py. A module exports:
//   smooth   the attributes that are blended between frames
//   stepped  (optional) those that are whole numbers
//   place(marks, space)      (optional) sets marks.px, .py and .r, in pixels, before anything is drawn
//   hit(marks, px, py)       (optional) the mark at a pixel, or -1; the default is the nearest within .r
//   draw(ctx, marks, space)
import * as arrows from "./arrows.js";
import * as dots from "./dots.js";
import * as halos from "./halos.js";
import * as heat from "./heat.js";
import * as hoppers from "./hoppers.js";
import * as lines from "./lines.js";
import * as prose from "./prose.js";
import * as rects from "./rects.js";
import * as texts from "./texts.js";

export const LAYERS = { arrows, dots, halos, heat, hoppers, lines, prose, rects, texts };
