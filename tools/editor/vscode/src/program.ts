// Finds the `brushfire` program.

import { accessSync, constants, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";

const NAME = process.platform === "win32" ? "brushfire.exe" : "brushfire";

export interface Clues {
  /** The value of `brushfire.path`. */
  setting: string;
  /** What a relative setting starts from. */
  workspace: string | undefined;
  /** The folders of the workspace's mods. */
  mods: string[];
  /** Whether the user trusts the workspace. If not, no file in it has a say. */
  trusted: boolean;
  /** The value of `PATH`. */
  searchPath: string;
}

/** The program's absolute path. Throws an error that tells the user what to do, if there is none. */
export function findProgram({ setting, workspace, mods, trusted, searchPath }: Clues): string {
  // A relative entry would be looked up in the workspace.
  const folders = searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const onPath = (name: string) => folders.map((folder) => path.join(folder, name));

  if (setting) {
    const written = setting.replace(/^~(?=[/\\])/, homedir);
    const places = path.basename(written) === written ? onPath(written) : [];
    if (path.isAbsolute(written)) places.push(written);
    else if (trusted && workspace) places.push(path.resolve(workspace, written));
    const found = places.flatMap((place) => [place, `${place}.exe`]).find(isProgram);
    if (!found) throw new Error(`The setting brushfire.path is "${setting}", and no program is there.`);
    return found;
  }

  const found = [...(trusted ? mods.flatMap(recorded) : []), ...onPath(NAME)].find(isProgram);
  if (found) return found;
  const remedy = trusted ? 'run "brushfire editor" on this mod' : "trust this folder";
  throw new Error(`Cannot find the brushfire program. Put it on your PATH, set brushfire.path, or ${remedy}.`);
}

/** The program that last set this mod up or checked it. */
function recorded(mod: string): string[] {
  const record = path.join(mod, ".brushfire", "program");
  try {
    const program = statSync(record).isFile() ? readFileSync(record, "utf8").trim() : "";
    return path.isAbsolute(program) ? [program] : [];
  } catch {
    return [];
  }
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
