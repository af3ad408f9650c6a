import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { connect } from "node:net";
import * as path from "node:path";
import { test } from "node:test";
import { COUNTER, lineOf, open, said, Session, SIM, TEST } from "./session.fixture";

const WRITE = "self.state.count = after";

void test("a breakpoint shows the frame's locals, upvalues, state, properties and actor", async (t) => {
  const it = await open(t);
  await it.breakAt(WRITE);
  assert.equal((await it.begin(TEST)).reason, "breakpoint");
  const frames = await it.frames();
  assert.deepEqual(
    frames.map((frame) => [frame.name, frame.source?.path, frame.line]),
    [
      ["Counter:tick", it.file("scripts/counter.lua"), lineOf(WRITE)],
      ["function", it.file("tests/counts.lua"), 3],
    ],
  );
  assert.equal((await it.expand("Locals")).values.after, "2");
  assert.equal((await it.expand("Upvalues")).values.STEP, "2");
  assert.deepEqual((await it.expand("self.state")).values, { count: "0", list: "{}" });
  assert.deepEqual((await it.expand("self.props")).values, { fails_at: "0  (default)", size: "7  (counter.xml:3)" });
  assert.equal((await it.expand("Locals", "self", "actor")).values.position, "vec(0, 0, 0)");
  assert.equal((await it.expand("Locals", "self", "actor", "Health", "state")).values.health, "100");
  assert.equal(await it.value("grow(after, self.props.size)"), "9");
  assert.equal(await it.value("counter.id", 2), '"m:counter"');
});

void test("a breakpoint moves to a line that runs, and is hit every time", async (t) => {
  const it = await open(t);
  const placed = await it.breakAt(
    "function Counter:damaged",
    { text: "", line: 999 },
    { text: WRITE, hitCondition: "x" },
  );
  assert.deepEqual(
    placed.map((one) => one.line ?? one.verified),
    [lineOf("local place"), false, false],
  );
  it.write("scripts/counter.lua", COUNTER.replace("after == 6", "after >= 6"));
  let hits = 1;
  for (await it.begin(TEST); hits < 3; hits++) await it.go("continue");
  assert.equal((await it.go("continue", "exited")).exitCode, 0);
});

void test("conditions, hit counts and log messages", async (t) => {
  const it = await open(t);
  await it.breakAt(
    { text: "local before", logMessage: "at {self.state.count} of {({ 'a' })[1]}" },
    { text: "local after", hitCondition: "2" },
    { text: WRITE, condition: "after == 8" },
  );
  await it.begin(TEST);
  assert.equal(await it.value("before"), "2");
  await it.go("continue");
  assert.equal(await it.value("after"), "8");
  await it.go("continue", "terminated");
  assert.equal(it.printed.match(/at \d of a/g)?.join(), "at 0 of a,at 2 of a,at 4 of a,at 6 of a,at 8 of a");
});

void test("steps go in, over and out, and the stack runs through the hooks of other mods", async (t) => {
  const it = await open(t);
  await it.breakAt("local before", "self.state.hurt");
  await it.begin(TEST);
  const lines = [];
  for (const step of ["next", "stepIn", "next", "stepOut", "next"]) {
    await it.go(step);
    lines.push(await it.line());
  }
  assert.deepEqual(lines, ["local after", "local sum", "return sum", WRITE, 'print("count"'].map(lineOf));
  await it.breakAt("self.state.hurt");
  await it.go("continue");
  const frames = await it.frames();
  assert.match(frames.map((frame) => frame.name).join(" "), /^Counter:damaged Health:hurt .*damage.deal Counter:tick/);
  const source = frames[1]?.source;
  const text = source?.sourceReference
    ? (await it.sourceRequest({ sourceReference: source.sourceReference })).body.content
    : readFileSync(source?.path ?? "", "utf8");
  assert.match(text, /function Health:hurt/);
});

void test("an error stops with its frame alive, and the past before it can be seen", async (t) => {
  const it = await open(t);
  const stop = await it.begin(["test", "m", "--no-content", "--only", "it fails"]);
  assert.deepEqual([stop.reason, stop.text], ["exception", "attempt to index nil with 'field'"]);
  assert.deepEqual([await it.line(), await it.value("after")], [lineOf("missing.field"), "4"]);
  await it.breakAt(WRITE);
  await it.go("reverseContinue");
  await it.go("reverseContinue");
  assert.equal(await it.value("after"), "2");
  await it.breakAt();
  assert.equal((await it.go("continue")).reason, "exception");
  assert.equal((await it.go("continue", "exited")).exitCode, 1);
});

for (const args of [TEST, [...SIM, "0.04"]]) {
  void test(`${args[0] ?? ""} steps back and forth, and prints nothing twice`, async (t) => {
    const it = await open(t);
    await it.breakAt({ text: "if after == self", condition: "after == 8" });
    await it.begin(args);
    const seen = [];
    for (const step of ["stepBack", "stepBack", "stepBack", "stepIn", "stepOut", "next", "next", "next"]) {
      await it.go(step);
      seen.push([await it.line(), await it.value("world.first({ with = 'Counter' }):state('Counter').count")]);
    }
    const wanted = [
      ['print("count"', 8],
      [WRITE, 6],
      ["local after", 6],
      ["local sum", 6],
      [WRITE, 6],
      ['print("count"', 8],
      ["if after == self", 8],
      ["if after == 6", 8],
    ] as const;
    assert.deepEqual(
      seen,
      wanted.map(([text, count]) => [lineOf(text), String(count)]),
    );
    await it.breakAt("self.state.flag");
    await it.go("reverseContinue");
    assert.equal(await it.value("after"), "6");
    assert.equal((await it.go("reverseContinue")).reason, "entry");
    await it.breakAt();
    assert.equal((await it.go("continue", "exited")).exitCode, 0);
    assert.equal(
      it.printed.match(/count\t\d+/g)?.join(" "),
      [2, 4, 6, 8, 10].map((n) => `count\t${String(n)}`).join(" "),
    );
  });
}

void test("a data breakpoint finds the line that changes a value, forwards and backwards", async (t) => {
  const it = await open(t);
  await it.breakAt({ text: "local before", hitCondition: "300" });
  await it.begin([...SIM, "3"]);
  await it.breakAt();
  await it.watch("count", "self.state");
  assert.equal(
    (await it.go("continue")).text,
    `counter.lua:${String(lineOf(WRITE))} changed Counter.count from 598 to 600`,
  );
  await it.watch("flag", "self.state");
  assert.equal((await it.go("reverseContinue")).reason, "data breakpoint");
  assert.deepEqual([await it.line(), await it.value("after")], [lineOf("self.state.flag"), "6"]);
  await it.watch("velocity", "Locals", "self", "actor");
  await it.go("continue");
  assert.equal(await it.line(), lineOf("self.actor.velocity"));
  await it.watch("position", "Locals", "self", "actor");
  assert.match((await it.go("continue")).text ?? "", /^the engine \(motion\) changed position/);
});

void test("no expression changes the game", async (t) => {
  const it = await open(t);
  const plain = await said(it.run(...SIM, "0.04"), "hash");
  await it.breakAt({ text: WRITE, condition: "math.random() < 2 and after == 4" });
  await it.begin([...SIM, "0.04"]);
  for (const change of [
    "table.insert(self.state.list, 1)",
    "rawset(self.state, 'count', 9)",
    "self:spawn()",
    "self.actor:remove()",
    "self:after(0, 'spawn')",
    "world.spawn('counter')",
    "damage.deal(self.actor, { amount = 5 })",
  ]) {
    await assert.rejects(it.value(change), /cannot change the game/, change);
  }
  await assert.rejects(it.value("(function() while true do end end)()"), /budget/);
  await assert.rejects(it.value("self.state.count = 1"));
  await it.value("(function() self.actor.position = vec(1, 2, 3) after = 0 print('x') end)()");
  await it.go("continue", "terminated");
  assert.equal(it.printed, plain);
});

void test("view scripts and screens stop too", async (t) => {
  const it = await open(t);
  for (const [file, line] of Object.entries({ "scripts/glow.view.lua": 3, "scripts/screens/clock.lua": 4 })) {
    await it.setBreakpointsRequest({ source: { path: it.file(file) }, breakpoints: [{ line }] });
  }
  await it.begin(TEST);
  assert.deepEqual((await it.expand("self.props")).values, { width: "3  (default)" });
  assert.equal(await it.value("self.actor.is_player"), "true");
  await assert.rejects(it.stepBackRequest({ threadId: 1 }), /only the logic/);
  await it.go("continue");
  assert.equal(await it.value("text"), '"noon"');
  await assert.rejects(it.value("world.order('a')"), /cannot change the game/);
});

void test("a saved file keeps its breakpoints, and the game goes on in the new code", async (t) => {
  const it = await open(t);
  await it.breakAt(WRITE);
  await it.begin([...SIM, "600", "--watch"]);
  it.write("scripts/counter.lua", COUNTER.replace("STEP = 2", "STEP = 1001"));
  assert.ok((await it.frames())[0]?.source?.sourceReference, "the frame shows the text that is running");
  await it.breakAt({ text: WRITE, condition: "STEP == 1001" });
  await it.go("continue");
  await it.breakAt(WRITE);
  await it.go("reverseContinue");
  assert.equal(await it.value("STEP"), "2");
});

void test("it attaches to a server only with the token, and lets it run on", async (t) => {
  const it = await open(t);
  await assert.rejects(it.attachRequest({}), /no game is waiting/);
  const server = it.run("serve", "yard", "--mod", "m", "--no-content", "--bind", "127.0.0.1:0");
  const address = /127\.0\.0\.1:\d+/.exec(await said(server, "Ctrl+C"))?.[0] ?? "";
  const ticket = path.join(it.folder, "home", "debug", `${String(server.pid)}.json`);
  assert.ok(!existsSync(ticket), "it listens only when asked");
  server.stdin.write("debug\n");
  await said(server, "can now attach");
  assert.equal(statSync(ticket).mode & 0o77, 0);
  const { port } = JSON.parse(readFileSync(ticket, "utf8")) as { port: number };
  const stranger = connect(port, "127.0.0.1").on("data", () => assert.fail("a stranger was answered"));
  stranger.write("0".repeat(64));
  await once(stranger, "close");

  const client = it.run("join", address, "--headless", "--no-content", "--seconds", "600");
  await said(server, "connected from");
  await it.attachRequest({});
  await it.breakAt({ text: WRITE, condition: "#world.players() > 0", hitCondition: "200" });
  const told = said(client, "stopped the game in a debugger");
  await it.go("configurationDone");
  await told;
  const count = Number(await it.value("after"));
  await it.go("stepBack");
  assert.equal(await it.value("before"), String(count - 2));
  it.adapter.stdin.end();
  await said(server, `count\t${String(count + 100)}\n`);
  assert.equal(client.exitCode, null);
});

void test("pause stops a game that is running", async (t) => {
  const it = await open(t);
  await it.begin([...SIM, "600", "--watch"], "output");
  await assert.rejects(it.stackTraceRequest({ threadId: 1 }), /not stopped/);
  assert.equal((await it.go("pause")).reason, "pause");
  await it.go("terminate", "terminated");
});

void test("a launched game runs to its end when the editor vanishes", async (t) => {
  const it = await open(t);
  await it.breakAt(WRITE);
  await it.begin([...SIM, "0.04"]);
  const ended = it.waitForEvent("terminated");
  it.adapter.stdin.end();
  await ended;
  assert.match(it.printed, /5 ticks, 0 errors/);
});

void test("malformed and out-of-order requests get error responses", async (t) => {
  const it = new Session(t);
  await assert.rejects(it.customRequest("launch", { args: TEST }), /initialize/);
  await it.initializeRequest();
  const refusal = said(it.adapter, "not JSON");
  it.adapter.stdin.write("Content-Length: 3\r\n\r\n{{{");
  await refusal;
  for (const [command, given, words] of [
    ["initialize", {}, /already/],
    ["next", { threadId: 1 }, /no game/],
    ["dance", {}, /no request/],
    ["setBreakpoints", { source: 5 }, /arguments/],
    ["launch", { args: "test" }, /arguments/],
    ["launch", { args: ["pack", "m"] }, /command line/],
    ["launch", { args: ["sim", "--nonsense"] }, /--nonsense/],
  ] as const) {
    await assert.rejects(it.customRequest(command, given), words);
  }
  await it.breakAt(WRITE);
  await it.begin(TEST);
  await assert.rejects(it.customRequest("launch", { args: TEST }), /already/);
  await assert.rejects(it.scopesRequest({ frameId: 99 }), /no such frame/);
  await assert.rejects(it.variablesRequest({ variablesReference: 99 }), /no such variable/);
  await assert.rejects(it.customRequest("evaluate", { expression: 1 }), /arguments/);
  assert.equal(await it.value("after"), "2");
});

void test("a window frees the mouse while it is stopped, and plays on afterwards", async (t) => {
  const server = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"]);
  const display = { DISPLAY: `:${(await said(server, "\n")).trim()}`, WAYLAND_DISPLAY: "" };
  const it = await open(t, { ...display, ALSA_CONFIG_PATH: "/dev/null" });
  t.after(() => server.kill());
  await it.breakAt({ text: WRITE, condition: "after == 100" });
  await it.begin(["play", "yard", "--mod", "m", "--no-content", "--size", "320x240"]);
  await it.go("stepBack");
  const move = ["mousemove", "700", "500", "getmouselocation"];
  assert.match(execFileSync("xdotool", move, { env: { ...process.env, ...display } }).toString(), /^x:700 y:500/);
  await it.breakAt({ text: WRITE, condition: "after == 200" });
  await it.go("continue");
  assert.equal(await it.value("before"), "198");
});
