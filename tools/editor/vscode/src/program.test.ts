import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";
import { type Clues, findProgram } from "./program";

const root = mkdtempSync(path.join(tmpdir(), "brushfire-"));
after(() => {
  rmSync(root, { recursive: true });
});

function write(name: string, text = ""): string {
  const file = path.join(root, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: 0o755 });
  return file;
}

const [chosen, recorded, installed] = [write("mod/own/brushfire"), write("game/brushfire"), write("bin/brushfire")];
write("mod/.brushfire/program", `${recorded}\n`);
write("moved/.brushfire/program", path.join(root, "gone/brushfire"));
const mod = path.join(root, "mod");
const usual = { setting: "", workspace: mod, mods: [mod], trusted: true, searchPath: path.dirname(installed) };
const find = (clues: Partial<Clues>) => findProgram({ ...usual, ...clues });

void test("the setting comes first, then the mod's record, then the path", () => {
  assert.equal(find({ setting: chosen }), chosen);
  assert.equal(find({ setting: "own/brushfire" }), chosen);
  assert.equal(find({ setting: "brushfire" }), installed);
  assert.equal(find({}), recorded);
  assert.equal(find({ mods: [path.join(root, "moved"), root] }), installed);
});

void test("a folder that is not trusted has no say", () => {
  assert.equal(find({ trusted: false }), installed);
  assert.throws(() => find({ trusted: false, setting: "own/brushfire" }), /no program is there/);
  const searchPath = path.relative(process.cwd(), path.dirname(chosen));
  assert.throws(() => find({ trusted: false, searchPath }), /trust this folder/);
});

void test("a wrong setting is reported, not passed over", () => {
  assert.throws(() => find({ setting: mod }), /brushfire.path is ".*mod"/);
  assert.throws(() => find({ mods: [], searchPath: "" }), /Cannot find/);
});
