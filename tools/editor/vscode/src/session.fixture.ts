// A scratch mod, and the built program's debug adapter, for the tests to drive.

import { DebugClient } from "@vscode/debugadapter-testsupport";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import type { TestContext } from "node:test";

export const COUNTER = `local damage = require("@base/damage")
local STEP = 2
local Counter = behaviour("Counter", { size = prop.number(1, "Size"), fails_at = prop.number(0, "When") })
Counter:subscribe("damaged")

local function grow(count, by)
  local sum = count + by
  return sum
end

function Counter:spawn()
  self.state.count, self.state.list = 0, {}
end

function Counter:tick()
  local before = self.state.count
  local after = grow(before, STEP)
  self.state.count = after
  print("count", after)
  if after == self.props.fails_at then
    local missing = nil
    print(missing.field)
  end
  if after == 6 then
    self.state.flag = true
    self.actor.velocity = vec(100, 0, 0)
    damage.deal(self.actor, { amount = 1 })
  end
end

function Counter:damaged(blow)
  local place = blow.position
  self.state.hurt = place or blow.amount
end
`;

const FILES = {
  "mod.xml": '<Mod id="m"><Requires mod="base"/></Mod>',
  "scripts/counter.lua": COUNTER,
  "scripts/glow.view.lua": `local Glow = behaviour("Glow", { width = prop.number(3, "Width") }, { implied = "player" })
function Glow:frame(dt)
  self.state.age = dt
end`,
  "scripts/screens/clock.lua": `local Clock = widget("clock", { slot = "top_left" })
function Clock:draw()
  local text = "noon"
  ui.text(text)
end`,
  "actors/counter.xml": '<Actor>\n<Health/><MotionComponent mask="none"/>\n<Counter size="7"/>\n</Actor>',
  "maps/yard.xml": '<World><Actor resource="counter"/></World>',
  "tests/counts.lua": `test("it counts", function(t)
  local counter = world.spawn("m:counter")
  t:tick(5)
  t:camera(t:add_player())
  t:equal(counter:state("Counter").count, 10)
end)
test("it fails", function(t)
  world.spawn("m:counter"):set("Counter.fails_at", 4)
  t:tick(5)
end)`,
};

export const TEST = ["test", "m", "--no-content", "--only", "it counts"];
export const SIM = ["sim", "yard", "--mod", "m", "--no-content", "--seconds"];

export class Session extends DebugClient {
  readonly folder = mkdtempSync(path.join(tmpdir(), "brushfire-"));
  readonly adapter: ChildProcessWithoutNullStreams;
  printed = "";
  private readonly processes: ChildProcessWithoutNullStreams[] = [];

  constructor(
    context: TestContext,
    private readonly variables: NodeJS.ProcessEnv = {},
  ) {
    super("", "", "brushfire");
    this.defaultTimeout = 60_000;
    Object.entries(FILES).forEach(([name, text]) => {
      this.write(name, text);
    });
    this.adapter = this.run("debug");
    this.connect(this.adapter.stdout, this.adapter.stdin);
    this.on("output", (event: DebugProtocol.OutputEvent) => (this.printed += event.body.output));
    context.after(async () => {
      if (this.adapter.stdin.writable) await this.disconnectRequest();
      this.processes.forEach((it) => it.kill());
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
    });
  }

  write(name: string, text: string): void {
    mkdirSync(path.dirname(this.file(name)), { recursive: true });
    writeFileSync(this.file(name), text);
  }

  file(name: string): string {
    return path.join(this.folder, "m", name);
  }

  run(...args: string[]): ChildProcessWithoutNullStreams {
    const env = { ...process.env, ...this.variables, BRUSHFIRE_HOME: path.join(this.folder, "home") };
    const started = spawn(process.env.BRUSHFIRE_PROGRAM ?? "brushfire", args, { cwd: this.folder, env });
    this.processes.push(started);
    return started;
  }

  /** Each is on the line of the counter's script that has this text. */
  async breakAt(...all: (string | ({ text: string } & Partial<DebugProtocol.SourceBreakpoint>))[]) {
    const breakpoints = all.map((it) => (typeof it === "string" ? { text: it } : it));
    const source = { path: this.file("scripts/counter.lua") };
    const placed = breakpoints.map((it) => ({ line: lineOf(it.text), ...it }));
    return (await this.setBreakpointsRequest({ source, breakpoints: placed })).body.breakpoints;
  }

  /** Launches a game, and waits for the event. */
  async begin(args: string[], event = "stopped") {
    await this.customRequest("launch", { args, cwd: this.folder });
    return this.go("configurationDone", event);
  }

  /** Sends a request that lets the game run, and returns the body of the event that follows. */
  async go(command: string, event = "stopped") {
    const [happened] = await Promise.all([this.waitForEvent(event), this.customRequest(command, { threadId: 1 })]);
    return happened.body as DebugProtocol.StoppedEvent["body"] & { exitCode?: number };
  }

  async frames() {
    return (await this.stackTraceRequest({ threadId: 1 })).body.stackFrames;
  }

  async line() {
    return (await this.frames())[0]?.line;
  }

  async value(expression: string, frameId = 1) {
    return (await this.evaluateRequest({ expression, frameId })).body.result;
  }

  /** Follows names from the innermost frame's scopes, and returns the reference and the children that they lead to. */
  async expand(...names: string[]) {
    let rows: { name: string; variablesReference: number; value?: string }[];
    let reference = 0;
    rows = (await this.scopesRequest({ frameId: 1 })).body.scopes;
    for (const name of names) {
      reference = rows.find((it) => it.name === name)?.variablesReference ?? 0;
      rows = (await this.variablesRequest({ variablesReference: reference })).body.variables;
    }
    return { reference, values: Object.fromEntries(rows.map((it) => [it.name, it.value])) };
  }

  async watch(name: string, ...parent: string[]) {
    const variablesReference = (await this.expand(...parent)).reference;
    const dataId = (await this.dataBreakpointInfoRequest({ name, variablesReference })).body.dataId ?? "";
    await this.setDataBreakpointsRequest({ breakpoints: [{ dataId }] });
  }
}

export function lineOf(text: string): number {
  return COUNTER.split("\n").findIndex((line) => line.includes(text)) + 1;
}

export async function open(context: TestContext, variables?: NodeJS.ProcessEnv): Promise<Session> {
  const session = new Session(context, variables);
  await session.initializeRequest();
  return session;
}

/** Waits for a process to write this, on either of its outputs, and returns all that it has written. */
export function said(process: ChildProcessWithoutNullStreams, words: string): Promise<string> {
  let all = "";
  return new Promise((resolve, reject) => {
    const read = (bytes: Buffer) => {
      all += bytes.toString();
      if (all.includes(words)) resolve(all);
    };
    process.stdout.on("data", read);
    process.stderr.on("data", read);
    process.on("close", () => {
      reject(new Error(`it ended without saying "${words}": ${all}`));
    });
  });
}
