import assert from "node:assert/strict";
import { test } from "node:test";
import { findTests } from "./tests";

void test("a test is found by the longest plain part of its name", () => {
  const text = [
    'test("it\'s plain", f)',
    "-- test('no')",
    "\ttest(`the {name} fires often`, f)",
    "test('a \\'quoted one', f)",
  ];
  assert.deepEqual(findTests(text.join("\r\n")), [
    { line: 0, name: "it's plain" },
    { line: 2, name: " fires often" },
    { line: 3, name: "quoted one" },
  ]);
});
