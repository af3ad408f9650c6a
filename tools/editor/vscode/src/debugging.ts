// F5, "Debug" on each test, and replays, all through `brushfire debug`.

import { existsSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { findTests } from "./tests";

const TYPE = "brushfire";
const TESTS: vscode.DocumentSelector = { scheme: "file", pattern: "**/tests/**/*.lua" };

export function registerDebugging(locateProgram: () => Promise<string>): vscode.Disposable[] {
  return [
    vscode.debug.registerDebugAdapterDescriptorFactory(TYPE, {
      createDebugAdapterDescriptor: async () => new vscode.DebugAdapterExecutable(await locateProgram(), ["debug"]),
    }),
    vscode.debug.registerDebugConfigurationProvider(TYPE, { resolveDebugConfiguration: complete }),
    vscode.languages.registerCodeLensProvider(TESTS, { provideCodeLenses: lensesOf }),
    vscode.commands.registerCommand("brushfire.debugTest", (file: vscode.Uri, name: string, noDebug: boolean) =>
      launch(file, name, ["test", ".", `--only=${name}`], noDebug),
    ),
    vscode.commands.registerCommand("brushfire.debugReplay", async (replay?: vscode.Uri) => {
      replay ??= (await vscode.window.showOpenDialog({ filters: { Replays: ["replay"] } }))?.[0];
      if (replay) await launch(replay, "Replay", ["replay", replay.fsPath, "--mod", "."], false);
    }),
    vscode.commands.registerCommand("brushfire.attach", () =>
      vscode.debug.startDebugging(undefined, { type: TYPE, request: "attach", name: "Attach" }),
    ),
  ];
}

/** The folder of the mod that holds a file, or else of the one that is being edited. */
function modFolder(file?: vscode.Uri): string | undefined {
  const starts = [file, vscode.window.activeTextEditor?.document.uri, vscode.workspace.workspaceFolders?.[0]?.uri];
  for (const start of starts) {
    for (let folder = start?.fsPath; folder && folder !== path.dirname(folder); folder = path.dirname(folder)) {
      if (existsSync(path.join(folder, "mod.xml"))) return folder;
    }
  }
  return undefined;
}

/** With no launch.json, F5 brings an empty configuration. */
function complete(
  folder: vscode.WorkspaceFolder | undefined,
  given: vscode.DebugConfiguration,
): vscode.DebugConfiguration {
  if (given.request === "attach") return given;
  const mod = modFolder();
  const cwd = given.request ? (folder?.uri.fsPath ?? mod) : mod;
  const play = { type: TYPE, request: "launch", name: "Play", args: ["play", "--mod", "."], cwd };
  const full = { ...play, ...given, type: TYPE };
  const extra = vscode.workspace.getConfiguration("brushfire").get<string[]>("arguments", []);
  return { ...full, args: Array.isArray(full.args) ? [...extra, ...full.args] : full.args };
}

async function launch(file: vscode.Uri, name: string, args: string[], noDebug: boolean): Promise<void> {
  const configuration = { type: TYPE, request: "launch", name, args, cwd: modFolder(file), noDebug };
  await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(file), configuration, { noDebug });
}

function lensesOf(document: vscode.TextDocument): vscode.CodeLens[] {
  return findTests(document.getText()).flatMap(({ line, name }) =>
    ["Run", "Debug"].map((title) => {
      const command = { title, command: "brushfire.debugTest", arguments: [document.uri, name, title === "Run"] };
      return new vscode.CodeLens(document.lineAt(line).range, command);
    }),
  );
}
