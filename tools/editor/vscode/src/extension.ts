// Starts `brushfire lsp` for the workspace's Lua and XML, and offers `brushfire debug`.

import * as path from "node:path";
import * as vscode from "vscode";
import { Client } from "./client";
import { registerDebugging } from "./debugging";
import { findProgram } from "./program";
import { registerWindows } from "./windows";

let client: Client | undefined;
/** Starts and stops wait for each other, so that two servers never run at once. */
let turn = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Brushfire", { log: true });
  const restart = () =>
    (turn = turn
      .then(stop)
      .then(() => start(log))
      .catch((error: unknown) => void complain(error, log)));
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("brushfire.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("brushfire") && restart()),
    ...registerWindows(),
    ...registerDebugging(locateProgram),
  );
  void restart();
}

export function deactivate(): Promise<void> {
  return turn.then(stop);
}

async function locateProgram(): Promise<string> {
  const manifests = await vscode.workspace.findFiles("**/mod.xml", undefined, 100);
  return findProgram({
    setting: vscode.workspace.getConfiguration("brushfire").get("path", "").trim(),
    workspace: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath,
    mods: manifests.map((file) => path.dirname(file.fsPath)).sort(),
    trusted: vscode.workspace.isTrusted,
    searchPath: process.env.PATH ?? "",
  });
}

async function start(log: vscode.LogOutputChannel): Promise<void> {
  const settings = vscode.workspace.getConfiguration("brushfire");
  const workspace = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const command = await locateProgram();
  const args = ["lsp", ...settings.get<string[]>("arguments", [])];
  log.info(`Starting ${[command, ...args].join(" ")}`);
  client = new Client({ command, args, options: { cwd: workspace } }, log);
  // Not awaited: a server that never answers must not hold up the restart that would replace it.
  client.start().catch((error: unknown) => {
    log.error(String(error));
    void complain(`"${command} lsp" did not start. Check brushfire.arguments, and that Brushfire is up to date.`, log);
  });
}

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  // Stopping throws unless the server runs and answers. Its process is ended either way.
  await old?.dispose().catch(() => undefined);
}

async function complain(problem: unknown, log: vscode.LogOutputChannel): Promise<void> {
  const message = problem instanceof Error ? problem.message : String(problem);
  log.error(message);
  const choice = await vscode.window.showErrorMessage(message, "Open Settings", "Show Log", "Try Again");
  if (choice === "Open Settings") await vscode.commands.executeCommand("workbench.action.openSettings", "brushfire.");
  if (choice === "Show Log") log.show();
  if (choice === "Try Again") await vscode.commands.executeCommand("brushfire.restart");
}
