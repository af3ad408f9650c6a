//! How long a step back takes, and how often `compare` cries wolf.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::workshop::Workshop;
use crate::{Row, percentile};

const STEPS: usize = 100;
const COMPARISONS: u32 = 200;
const CLOCK: &str = "local Clock = behaviour('Clock')\nfunction Clock:tick()\n\tself.state.now = world.time()\nend";
const MUTATOR: &str = r#"<Actor><RulesComponent default="true"/><Clock/></Actor>"#;

struct Editor {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Editor {
    fn send(&mut self, command: &str, arguments: Value) -> Result<()> {
        let body = json!({ "seq": 1, "type": "request", "command": command, "arguments": arguments }).to_string();
        Ok(write!(self.input, "Content-Length: {}\r\n\r\n{body}", body.len())?)
    }

    fn await_stop(&mut self) -> Result<()> {
        loop {
            let mut header = String::new();
            (0..2).try_for_each(|_| self.output.read_line(&mut header).map(drop))?;
            let mut body = vec![0; header.trim().rsplit(' ').next().context("no header")?.parse()?];
            self.output.read_exact(&mut body)?;
            let message: Value = serde_json::from_slice(&body)?;
            ensure!(message["success"] != false && message["event"] != "terminated", "{message}");
            if message["event"] == "stopped" {
                return Ok(());
            }
        }
    }
}

pub fn rows() -> Result<Vec<Row>> {
    let mut workshop = Workshop::new()?;
    workshop.save("clock/mod.xml", r#"<Mod id="clock"><Requires mod="base"/></Mod>"#)?;
    workshop.save("clock/scripts/clock.lua", CLOCK)?;
    workshop.save("clock/actors/clock.xml", MUTATOR)?;
    workshop.use_mod("clock");
    let mut adapter = workshop.command("debug").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (input, output) = adapter.stdin.take().zip(adapter.stdout.take()).context("no pipes")?;
    let mut editor = Editor { input, output: BufReader::new(output) };
    editor.send("initialize", json!({}))?;
    // Late in a second, which is as far as can be from the last snapshot.
    let breakpoints = json!([{ "line": 3, "hitCondition": (30 * 125 - 1).to_string() }]);
    let source = json!({ "path": workshop.path("clock/scripts/clock.lua") });
    editor.send("setBreakpoints", json!({ "source": source, "breakpoints": breakpoints }))?;
    editor.send("launch", json!({ "args": ["sim", "oa_dm4", "--bots", "16", "--seconds", "60", "--mod", "clock"] }))?;
    editor.send("configurationDone", json!({}))?;
    editor.await_stop()?;
    let step = |_| {
        let began = Instant::now();
        editor.send("stepBack", json!({ "threadId": 1 })).and_then(|()| editor.await_stop())?;
        Ok(began.elapsed().as_secs_f64() * 1e3)
    };
    let times = (0..STEPS).map(step).collect::<Result<Vec<_>>>()?;
    editor.send("disconnect", json!({}))?;
    adapter.wait()?;
    let result = format!("{:.0} ms; the slowest {:.0} ms", percentile(&times, 0.5), percentile(&times, 1.0));
    Ok(vec![Row::new("A step back in a 16-bot match, median", result, ["200 ms", ""])])
}

pub fn compare_rows() -> Result<Vec<Row>> {
    let workshop = Workshop::new()?;
    for (folder, hook) in [("old", ""), ("new", "math.random()")] {
        workshop.save(&format!("{folder}/mod.xml"), r#"<Mod id="dice"><Requires mod="base"/></Mod>"#)?;
        workshop
            .save(&format!("{folder}/scripts/dice.lua"), &format!("behaviour('Dice').spawn = function() {hook} end"))?;
        workshop.save(&format!("{folder}/actors/dice.xml"), r#"<Patch actor="base:players/player"><Dice/></Patch>"#)?;
    }
    let mut flagged = 0;
    for seed in 0..COMPARISONS {
        let line = format!("compare old new arena --no-content --json --matches 6 --seconds 20 --bots 6 --seed {seed}");
        let summary: Value = serde_json::from_str(&workshop.run(&line)?.output)?;
        let weapons = summary["weapons"].as_array().context("no weapons")?;
        ensure!(weapons.iter().any(|it| it["damage"]["before"] != it["damage"]["after"]), "the edit disturbed nothing");
        flagged +=
            u32::from(weapons.iter().flat_map(|it| it.as_object()).flatten().any(|(_, it)| it["changed"] == true));
    }
    let result = format!("{flagged} of {COMPARISONS}");
    Ok(vec![Row::new(
        "Runs of `compare` that flag an edit which only disturbs the random numbers",
        result,
        ["under 5%", ""],
    )])
}
