import assert from "node:assert/strict";
import { test } from "node:test";
import { readNumber } from "../../explorer/player/core/controls/numbers.js";

function assertRead(whole, value, ...texts) {
  for (const text of texts) assert.deepEqual(readNumber(text, whole), { value }, text);
}

function assertRefused(whole, complaint, ...texts) {
  for (const text of texts) assert.deepEqual(readNumber(text, whole), { complaint }, text);
}

test("decimals may follow a point or a comma", () => {
  assertRead(false, 0.5, "0.5", "0,5", ".5", ",5", "0,500", " +0.50 ", "5e-1", "5E−1");
  assertRead(false, 1.125, "1.125", "1,1250");
  assertRead(false, -2, "-2", "−2", "–2", "-2.");
});

test("thousands may be grouped", () => {
  assertRead(false, 1000, "1 000", "1\u00a0000", "1\u202f000", "1'000", "1,000.0", "1.000,0", "1e3");
  assertRead(false, 1234567, "1,234,567", "1.234.567");
  assertRead(true, 1000, "1,000", "1.000", "1 000", "1e3", "1000.0", "1.000e3", "1 000,000");
});

test("a comma that could be either is not guessed at", () => {
  assertRefused(false, "could be 1000 or 1", "1,000");
  assertRefused(false, "could be 12345 or 12.345", "12,345");
});

test("a fraction is not rounded to a whole number", () => {
  assertRefused(true, "is not a whole number", "2.5", "2,5", "0,125", "1e-1");
});

test("nothing else is a number", () => {
  const junk = ["", ".", "-", "e3", "1e", "1 2", "1,2,3", "1..2", "0x10", "Infinity", "10³", "1/2", "--2"];
  for (const whole of [false, true]) assertRefused(whole, "is not a number", ...junk);
});

test("whatever the page writes is read back", () => {
  for (let value = 1.234e-9; value < 1e9; value *= 1.7) assertRead(false, value, String(value));
});
