// The Luau Language Server has one set of globals for a whole window, so a mod's screens get a window of their own.

import { existsSync } from "node:fs";
import * as vscode from "vscode";

export function registerScreens(): vscode.Disposable[] {
  let offered = false;
  const offer = async (editor: vscode.TextEditor | undefined) => {
    const mod = editor && /^(.*)\/scripts\/screens\/.*\.lua$/.exec(editor.document.uri.path)?.[1];
    if (offered || !mod || !vscode.extensions.getExtension("johnnymorganz.luau-lsp")) return;
    const workspace = workspaceOf(editor.document.uri.with({ path: mod }));
    if (!workspace || vscode.workspace.workspaceFile?.path === workspace.path) return;
    offered = true;
    const message = "In this window the Luau Language Server knows the logic's API, not that of screens.";
    if (await vscode.window.showInformationMessage(message, "Open a Window for Screens")) await open(workspace);
  };
  void offer(vscode.window.activeTextEditor);
  return [
    vscode.window.onDidChangeActiveTextEditor(offer),
    vscode.commands.registerCommand("brushfire.openScreens", async () => {
      const workspace = vscode.workspace.workspaceFolders?.map(({ uri }) => workspaceOf(uri)).find(Boolean);
      if (workspace) await open(workspace);
      else void vscode.window.showErrorMessage('Open a mod\'s folder, and run "brushfire editor" on it first.');
    }),
  ];
}

function workspaceOf(mod: vscode.Uri): vscode.Uri | undefined {
  const file = vscode.Uri.joinPath(mod, ".brushfire", "screens.code-workspace");
  return existsSync(file.fsPath) ? file : undefined;
}

async function open(workspace: vscode.Uri): Promise<void> {
  await vscode.commands.executeCommand("vscode.openFolder", workspace, { forceNewWindow: true });
}
