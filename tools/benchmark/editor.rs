//! How long the language server takes to answer while someone types in a large mod.

use std::io::BufReader;
use std::process::{ChildStdin, ChildStdout, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::workshop::Workshop;
use crate::{Row, percentile};

const KEYSTROKES: usize = 50;

struct Connection {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Connection {
    fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        Ok(Message::from(Notification::new(method.into(), params)).write(&mut self.input)?)
    }

    fn receive<T>(&mut self, pick: impl Fn(Message) -> Option<T>) -> Result<T> {
        loop {
            if let Some(found) = pick(Message::read(&mut self.output)?.context("the server stopped")?) {
                return Ok(found);
            }
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        Message::from(Request::new(0.into(), method.into(), params)).write(&mut self.input)?;
        self.receive(|it| if let Message::Response(response) = it { response.response_result.ok() } else { None })
    }
}

fn script(number: usize, event: &str) -> String {
    let hooks = (0..10).map(|hook| {
        format!(
            "function Trait:step{hook}()\n\tself.state.count = (self.state.count or 0) + self.props.size\n\
             \tself:after(1, 'step{}')\nend\n",
            (hook + 1) % 10
        )
    });
    format!(
        "local Trait = behaviour('Trait{number}', {{ size = prop.number(1, 'Size') }})\nTrait:subscribe('killed')\n\
         function Trait:killed() self:step0() world.emit('{event}', {{}}) end\n{}",
        hooks.collect::<String>()
    )
}

pub fn rows() -> Result<Vec<Row>> {
    let workshop = Workshop::new()?;
    workshop.save("large/mod.xml", r#"<Mod id="large"><Requires mod="base"/></Mod>"#)?;
    for number in 0..100 {
        workshop.save(&format!("large/scripts/trait{number}.lua"), &script(number, "noted"))?;
        let xml = format!(r#"<Actor extends="base:weapons/railgun"><Trait{number} size="2"/></Actor>"#);
        workshop.save(&format!("large/actors/gun{number}.xml"), &xml)?;
    }
    let mut server = workshop.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (input, output) = server.stdin.take().zip(server.stdout.take()).context("no pipes")?;
    let mut editor = Connection { input, output: BufReader::new(output) };
    editor.request("initialize", json!({ "capabilities": {} }))?;
    editor.notify("initialized", json!({}))?;

    let uri = url::Url::from_file_path(workshop.path("large/scripts/trait0.lua")).ok().context("no address")?;
    let cursor = json!({ "textDocument": { "uri": uri.as_str() }, "position": { "line": 1, "character": 19 } });
    let (mut answers, mut findings) = (Vec::new(), Vec::new());
    for keystroke in 0..=KEYSTROKES {
        let (typed, mistake) = (Instant::now(), format!("wrold{keystroke}"));
        let text = format!("{}function Trait:tick() {mistake}.time() end", script(0, "noted"));
        editor.notify("textDocument/didOpen", json!({ "textDocument": { "uri": uri.as_str(), "text": text } }))?;
        let mut took = Vec::new();
        let mut ask = |editor: &mut Connection, method| {
            let asked = Instant::now();
            ensure!(!editor.request(&format!("textDocument/{method}"), cursor.clone())?.is_null(), "no {method}");
            took.push(asked.elapsed().as_secs_f64() * 1e3);
            Ok(())
        };
        editor.receive(|it| {
            matches!(it, Message::Notification(it) if it.params.to_string().contains(&mistake)).then_some(())
        })?;
        let found = typed.elapsed().as_secs_f64() * 1e3;
        editor
            .notify("textDocument/didOpen", json!({ "textDocument": { "uri": uri.as_str(), "text": text + " " } }))?;
        ["completion", "hover", "definition", "references"].into_iter().try_for_each(|it| ask(&mut editor, it))?;
        // The first has the mod's loading in it.
        if keystroke > 0 {
            answers.extend(took);
            findings.push(found);
        }
    }
    server.kill()?;
    server.wait()?;
    let slow_end = |samples: &[f64]| format!("{:.0} ms", percentile(samples, 0.95));
    Ok(vec![
        Row::new(
            "The language server's answer in a mod of 200 files, 95th percentile",
            slow_end(&answers),
            ["50 ms", ""],
        ),
        Row::new("From a keystroke there to its findings, 95th percentile", slow_end(&findings), ["", ""]),
    ])
}
