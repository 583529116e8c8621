import assert from "node:assert/strict";
import { test } from "node:test";
import { Tween } from "../../explorer/player/core/panels/tween.js";

const row = (...values) => Float64Array.from(values);
const dots = (attributes) => ({ kind: "dots", id: "dots", opacity: 1, colour: 0, y: 0, ...attributes });
// Easing ends at 0.8 of the way to a frame, so a mark is halfway at 0.4.
const HALFWAY = 0.4;
const ARRIVED = 1;

test("a mark is exactly where each frame puts it, and moves one way in between", () => {
  const tween = new Tween(dots({ x: [row(0, 10), row(4, 2)] }));
  assert.deepEqual(tween.at(0, ARRIVED).x, row(0, 10));
  assert.deepEqual(tween.at(HALFWAY, ARRIVED).x, row(2, 6));
  assert.deepEqual(tween.at(0.8, ARRIVED).x, row(4, 2));
  assert.deepEqual(tween.at(1, ARRIVED).x, row(4, 2));
  const path = Array.from({ length: 9 }, (_, i) => tween.at(i / 10, ARRIVED).x[0]);
  assert.ok(path.every((x, i) => i === 0 || x > path[i - 1]));
});

test("one number stands for every mark, and the last row for every later frame", () => {
  const marks = new Tween(dots({ x: row(1, 2, 3), y: [row(5), row(7)] })).at(9, ARRIVED);
  assert.deepEqual([marks.count, marks.y, marks.opacity], [3, row(7, 7, 7), row(1, 1, 1)]);
  assert.equal(new Tween(dots({ x: row() })).count, 0);
});

test("a colour is never blended into the number of another colour", () => {
  const marks = new Tween(dots({ x: row(0), colour: [row(0), row(4)] })).at(HALFWAY, ARRIVED);
  assert.deepEqual([marks.was.colour, marks.colour, marks.mix], [row(0), row(4), 0.5]);
});

test("a mark grows on the way to the frame of its birth", () => {
  const tween = new Tween(dots({ x: row(0, 1, 2), born: row(0, 1, 2) }));
  assert.deepEqual(tween.at(HALFWAY, ARRIVED).grown, row(1, 0.5, 0));
});

test("a mark that had no place appears at its new one", () => {
  assert.deepEqual(new Tween(dots({ x: [row(NaN), row(3)] })).at(HALFWAY, ARRIVED).x, row(3));
});

test("a new view starts from the marks on show, and its extra marks grow in place", () => {
  const shown = new Tween(dots({ x: row(0), colour: 2 })).at(0, ARRIVED);
  const tween = new Tween(dots({ x: row(8, 5), colour: 3 }), shown);
  const marks = tween.at(0, 0.25);
  assert.deepEqual([marks.x, marks.grown, marks.was.colour], [row(2, 5), row(1, 0.25), row(2, 3)]);
  assert.deepEqual(tween.at(0, ARRIVED).x, row(8, 5));
});

test("a line does not start from one of another length, nor from another kind of mark", () => {
  const line = (x) => dots({ kind: "lines", x });
  for (const old of [line(row(0, 0, 0)), dots({ x: row(0, 0) })]) {
    const shown = new Tween(old).at(0, ARRIVED);
    assert.deepEqual(new Tween(line(row(8, 4)), shown).at(0, 0.25).x, row(8, 4));
  }
});

test("only a layer that differs between frames is animated", () => {
  assert.equal(new Tween(dots({ x: row(1, 2), names: ["A", "B"] })).animated, false);
  assert.equal(new Tween(dots({ x: [row(1), row(2)] })).animated, true);
  assert.equal(new Tween(dots({ x: row(1), born: row(1) })).animated, true);
});
