import assert from "node:assert/strict";
import { test } from "node:test";
import { Clock } from "../../explorer/player/core/clock.js";

const timeline = (details) => ({ frames: 5, seconds: 1, key: "a", start: 0, autoplay: true, ...details });

function opened(details, { frame = null, growing = false } = {}) {
  const clock = new Clock();
  clock.load(timeline(details), { opening: true, frame, growing });
  return clock;
}

function update(clock, details, growing = false) {
  clock.load(timeline(details), { opening: false, frame: null, growing });
}

test("each frame takes its own time to reach, however the ticks fall", () => {
  for (const ticks of [1, 2, 8]) {
    const clock = opened({ seconds: [0, 0.5, 1, 2, 1] });
    for (let i = 0; i < ticks; i++) clock.tick(2 / ticks);
    assert.equal(clock.time, 2.25);
    assert.equal(clock.frame, 3);
  }
});

test("speed multiplies the time played", () => {
  const clock = opened();
  clock.speed = 4;
  clock.tick(0.5);
  assert.equal(clock.time, 2);
});

test("playing stops at the end, and Play then starts again", () => {
  const clock = opened();
  clock.tick(99);
  assert.deepEqual([clock.time, clock.playing, clock.moving], [4, false, false]);
  clock.play();
  assert.deepEqual([clock.time, clock.playing], [0, true]);
});

test("a loop goes round", () => {
  const clock = opened({ loop: true });
  clock.tick(4);
  clock.tick(1);
  assert.deepEqual([clock.time, clock.playing], [1, true]);
});

test("a pause comes to rest on the frame that was being approached", () => {
  const clock = opened();
  clock.tick(1.25);
  clock.pause();
  clock.tick(9);
  assert.deepEqual([clock.time, clock.moving], [2, false]);
});

test("quick steps add up, and there is none past either end", () => {
  const clock = opened({}, { frame: 0 });
  assert.equal(clock.step(-1), false);
  assert.deepEqual([clock.step(1), clock.step(1), clock.step(2), clock.step(1)], [true, true, true, false]);
  clock.tick(9);
  assert.equal(clock.time, 4);
});

test("a link's frame opens paused, and one past the end means the last", () => {
  const clock = opened({}, { frame: 2 });
  assert.deepEqual([clock.frame, clock.playing], [2, false]);
  assert.equal(opened({}, { frame: 99 }).frame, 4);
});

test("a link's frame is waited for while a run grows, and then held", () => {
  const clock = opened({ frames: 2 }, { frame: 6, growing: true });
  assert.equal(clock.frame, 1);
  for (const frames of [9, 20]) {
    update(clock, { frames }, true);
    assert.equal(clock.frame, 6);
  }
});

test("playing waits at the end of a growing run, and goes on with it", () => {
  const clock = opened({ frames: 2 }, { growing: true });
  clock.tick(5);
  update(clock, { frames: 9 }, true);
  clock.tick(2);
  assert.equal(clock.time, 3);
});

test("new settings keep the playhead, or keep it at the end, unless the key changes", () => {
  const clock = opened({}, { frame: 2 });
  update(clock, { frames: 9 });
  assert.equal(clock.frame, 2);
  clock.seek(8);
  update(clock, { frames: 12 });
  assert.equal(clock.frame, 11);
  update(clock, { key: "b" });
  assert.deepEqual([clock.time, clock.playing], [0, true]);
});

test("with reduced motion it opens on the last frame, and steps do not glide", (t) => {
  globalThis.matchingMedia.add("(prefers-reduced-motion: reduce)");
  t.after(() => globalThis.matchingMedia.clear());
  const clock = opened();
  assert.deepEqual([clock.time, clock.playing], [4, false]);
  clock.step(-1);
  assert.deepEqual([clock.time, clock.moving], [3, false]);
});
