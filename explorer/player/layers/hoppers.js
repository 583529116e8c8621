// Dots that leap over or duck under one another on the way to a new place, so that each can be followed.
import * as dots from "./dots.js";

/** @import { Marks } from "../types.js" */
/** @import { Space } from "./common/space.js" */

export const { smooth, draw } = dots;
export const stepped = ["place"];

/** @param {Marks} marks @param {Space} space */
export function place(marks, space) {
  dots.place(marks, space);
  for (let i = 0; i < marks.count; i++) {
    const way = i === marks.held ? 0 : marks.place[i] - marks.was.place[i];
    const room = (way > 0 ? marks.py[i] - space.top : space.bottom - marks.py[i]) - marks.r[i];
    marks.py[i] -=
      Math.sign(way) * room * Math.sqrt(Math.abs(way) / marks.count) * Math.sin(Math.PI * marks.mix);
  }
}
