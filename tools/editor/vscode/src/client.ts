import type * as vscode from "vscode";
import { CloseAction, type ErrorHandler, type Executable, LanguageClient, State } from "vscode-languageclient/node";

/**
 * A client that leaves a failed start to its caller. The library would try five times, and show so many messages that
 * VS Code hides them all.
 */
export class Client extends LanguageClient {
  private hasRun = false;

  /** With no transport named, `server` is spoken to on standard input and output, and is given no `--stdio`. */
  constructor(server: Executable, log: vscode.LogOutputChannel) {
    super("brushfire", "Brushfire", server, {
      // By name, since a file's language depends on the other extensions: Lua may be `lua`, `luau` or plain text.
      documentSelector: [{ scheme: "file", pattern: "**/*.{lua,xml,LUA,XML}" }],
      outputChannel: log,
      initializationFailedHandler: () => false,
    });
    this.onDidChangeState(({ newState }) => (this.hasRun ||= newState === State.Running));
  }

  override createDefaultErrorHandler(maxRestartCount?: number): ErrorHandler {
    const usual = super.createDefaultErrorHandler(maxRestartCount);
    return {
      error: (...details) => usual.error(...details),
      closed: () => (this.hasRun ? usual.closed() : { action: CloseAction.DoNotRestart, handled: true }),
    };
  }

  override error(message: string, data?: unknown, show?: boolean | "force"): void {
    super.error(message, data, this.hasRun && show);
  }
}
