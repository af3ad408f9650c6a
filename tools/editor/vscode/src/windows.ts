// The Luau Language Server has one set of globals for a whole window, so screens and view scripts each get their own.

import { existsSync } from "node:fs";
import * as vscode from "vscode";

interface Realm {
  title: string;
  command: string;
  workspace: string;
  /** Matches the path of such a script. Its first group is the mod's folder. */
  path: RegExp;
}

const REALMS: Realm[] = [
  {
    title: "Screens",
    command: "brushfire.openScreens",
    workspace: "screens.code-workspace",
    path: /^(.*)\/scripts\/screens\/.*(?<!\.view)\.lua$/,
  },
  {
    title: "View Scripts",
    command: "brushfire.openViewScripts",
    workspace: "view.code-workspace",
    path: /^(.*)\/scripts\/.*\.view\.lua$/,
  },
];

export function registerWindows(): vscode.Disposable[] {
  return REALMS.flatMap(register);
}

function register(realm: Realm): vscode.Disposable[] {
  let offered = false;
  const offer = async (editor: vscode.TextEditor | undefined) => {
    const mod = editor && realm.path.exec(editor.document.uri.path)?.[1];
    if (offered || !mod || !vscode.extensions.getExtension("johnnymorganz.luau-lsp")) return;
    const workspace = workspaceOf(editor.document.uri.with({ path: mod }), realm);
    if (!workspace || vscode.workspace.workspaceFile?.path === workspace.path) return;
    offered = true;
    const message = `In this window the Luau Language Server does not know the API of ${realm.title.toLowerCase()}.`;
    if (await vscode.window.showInformationMessage(message, `Open a Window for ${realm.title}`)) await open(workspace);
  };
  void offer(vscode.window.activeTextEditor);
  return [
    vscode.window.onDidChangeActiveTextEditor(offer),
    vscode.commands.registerCommand(realm.command, async () => {
      const workspace = vscode.workspace.workspaceFolders?.map(({ uri }) => workspaceOf(uri, realm)).find(Boolean);
      if (workspace) await open(workspace);
      else void vscode.window.showErrorMessage('Open a mod\'s folder, and run "brushfire editor" on it first.');
    }),
  ];
}

function workspaceOf(mod: vscode.Uri, realm: Realm): vscode.Uri | undefined {
  const file = vscode.Uri.joinPath(mod, ".brushfire", realm.workspace);
  return existsSync(file.fsPath) ? file : undefined;
}

async function open(workspace: vscode.Uri): Promise<void> {
  await vscode.commands.executeCommand("vscode.openFolder", workspace, { forceNewWindow: true });
}
