//! `brushfire lsp`, driven as an editor would. A `|` in a text is the cursor.

use std::io::BufReader;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::workshop::Workshop;

const GUN: &str = "<Actor extends='base:weapons/machinegun'>\n<Kick speed='7'/>\n</Actor>";
const KICK: &str = "local Kick = behaviour('Kick', { speed = prop.number(200, 'Of the push') })\n";

struct Editor {
    shop: Workshop,
    server: Child,
    messages: Receiver<Message>,
    requests: i32,
}

impl Editor {
    fn start() -> Self {
        let shop = Workshop::new();
        shop.add_mod("m é").write("m é/mod.xml", "<Mod id='m'><Requires mod='base'/></Mod>");
        shop.write("m é/actors/gun.xml", GUN).write("m é/scripts/kick.lua", KICK);
        let mut server =
            shop.command(&["lsp", "--no-content"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).unwrap()).all(|it| sender.send(it).is_ok())
        });
        let mut editor = Self { shop, server, messages, requests: 0 };
        editor.request("initialize", json!({ "capabilities": {} }));
        editor.notify("initialized", json!({}));
        editor
    }

    fn uri(&self, path: &str) -> String {
        url::Url::from_file_path(self.shop.path("m é").join(path)).unwrap().into()
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive<T>(&self, pick: impl Fn(Message) -> Option<T>) -> T {
        std::iter::repeat_with(|| self.messages.recv_timeout(Duration::from_secs(60)).unwrap()).find_map(pick).unwrap()
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.requests += 1;
        Message::from(Request::new(self.requests.into(), method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        self.receive(
            |it| if let Message::Response(response) = it { Some(response.response_result.unwrap()) } else { None },
        )
    }

    /// Puts unsaved text in a file, and returns the parameters of a request at its cursor.
    fn type_in(&mut self, path: &str, text: &str) -> Value {
        let (before, uri) = (text.split('|').next().unwrap(), self.uri(path));
        self.notify("textDocument/didOpen", json!({ "textDocument": { "uri": uri, "text": text.replace('|', "") } }));
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        json!({ "textDocument": { "uri": uri }, "position": position, "range": { "start": position, "end": position } })
    }

    fn ask(&mut self, method: &str, path: &str, text: &str) -> Value {
        let params = self.type_in(path, text);
        self.request(&format!("textDocument/{method}"), params)
    }

    /// Waits until a file has so many.
    fn diagnostics(&self, path: &str, count: usize) -> Vec<Value> {
        self.receive(|message| {
            let Message::Notification(Notification { params, .. }) = message else { return None };
            params["diagnostics"]
                .as_array()
                .filter(|all| params["uri"] == self.uri(path) && all.len() == count)
                .cloned()
        })
    }

    /// Each as the file's name, and the text of the line.
    fn places(&mut self, method: &str, path: &str, text: &str) -> Vec<String> {
        let (found, own) = (self.ask(method, path, text), self.uri(path));
        let show = |place: &Value| {
            let file = url::Url::parse(place["uri"].as_str().unwrap()).unwrap().to_file_path().unwrap();
            let text =
                if place["uri"] == own { text.replace('|', "") } else { std::fs::read_to_string(&file).unwrap() };
            let line = text.lines().nth(place["range"]["start"]["line"].as_u64().unwrap() as usize).unwrap();
            format!("{}: {}", file.file_name().unwrap().display(), line.trim())
        };
        found.as_array().unwrap().iter().map(show).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

#[test]
fn a_mistake_shows_before_it_is_saved_and_its_fix_clears_it() {
    let mut editor = Editor::start();
    let text = format!("{KICK}print('😀') Kick:subscribe('ki|led')\r\nfunction Kick:kiled() end");
    editor.type_in("scripts/kick.lua", &text);
    let found = editor.diagnostics("scripts/kick.lua", 1).remove(0);
    let span = |line, start, end| json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } });
    assert_eq!((&found["range"], &found["severity"]), (&span(1, 28, 33), &json!(2)));

    let fixes = editor.ask("codeAction", "scripts/kick.lua", &text);
    let edits = |index: usize| &fixes[index]["edit"]["changes"][editor.uri("scripts/kick.lua")];
    let renamed = [span(1, 28, 33), span(2, 14, 19)].map(|range| json!({ "range": range, "newText": "killed" }));
    assert_eq!((edits(0), &edits(1)[0]["newText"]), (&json!(renamed), &json!("-- brushfire-ignore: kiled\n")));
    editor.type_in("scripts/kick.lua", &text.replace('|', "").replace("kiled", "killed"));
    editor.diagnostics("scripts/kick.lua", 0);

    // Another program changes a file that is not open.
    editor.shop.write("m é/actors/gun.xml", GUN.replace("speed", "sped"));
    assert!(editor.diagnostics("actors/gun.xml", 1)[0]["message"].to_string().contains("did you mean `speed`?"));
    editor.shop.write("m é/actors/gun.xml", GUN);
    editor.diagnostics("actors/gun.xml", 0);
}

#[test]
fn half_typed_files_are_completed() {
    let mut editor = Editor::start();
    editor.ask("hover", "actors/gun.xml", &format!("|{GUN}"));
    let gun =
        |inside: &str| ("actors/gun.xml", format!("<Actor extends='base:weapons/machinegun'>\n{inside}\n</Actor>"));
    let kick = |rest: &str| ("scripts/kick.lua", format!("{KICK}{rest}"));
    for ((path, text), offered, withheld) in [
        (gun("<Ki|"), "Kick", "speed"),
        (gun("<Kick |"), "speed", "Kick"),
        (gun("<Weapon><Mode |"), "fires", "zoom"),
        (gun("<Weapon ammo=\"bu|"), "bullets", "cross"),
        (gun("<Weapon animation='|'/>"), "TORSO_ATTACK", "tag_flash"),
        (gun("<Weapon sounds='a.wav, sound/weapons/no|'/>"), "sound/weapons/noammo.wav", "icons/iconw_rocket"),
        (gun("<Launcher projectile='|'/>"), "base:projectiles/rocket", "base:effects/blood"),
        (("actors/new.xml", "<Actor extends='|".into()), "m:gun", "Kick"),
        (kick("Kick:subscribe('|"), "killed", "fire"),
        (kick("function Kick:|"), "may_fire", "bullets"),
        (kick("function Kick:fire(shot)\nprint(`{1}`, shot.|\nend"), "shooter", "amount"),
        (kick("function Kick:fire(shot)\nlocal x = self.actor.\nprint(self.props.|)\nend"), "speed", "interval"),
        (
            kick("function Kick:fire(shot) world.effect('base:effects/flash', { actor = self.actor, tag = '|' }) end"),
            "tag_flash",
            "tag_head",
        ),
        (kick("function Kick:fire(shot) world.effect(\"|"), "base:effects/blood", "m:gun"),
        (
            kick("local damage = require('@base/damage') function Kick:fire(shot) damage.deal(shot.gun, { at|"),
            "attacker",
            "shooter",
        ),
        (kick("function Kick:pressed(action) if action == '|' then end end"), "reload", "killed"),
        (kick("require('|')"), "@base/damage", "m:gun"),
    ] {
        let items = editor.ask("completion", path, &text)["items"].as_array().cloned().unwrap_or_default();
        let labels = Vec::from_iter(items.iter().map(|item| item["label"].as_str().unwrap()));
        assert!(labels.contains(&offered) && !labels.contains(&withheld), "{text}: {labels:?}");
    }
}

#[test]
fn hover_and_jumps_reach_into_base() {
    let mut editor = Editor::start();
    editor.shop.write("m é/actors/patch.xml", "<Patch actor='gun'><Weapon cost='2'/></Patch>");
    let hover =
        |editor: &mut Editor, path, text: &str| editor.ask("hover", path, text)["contents"]["value"].to_string();
    let of_speed = hover(&mut editor, "actors/gun.xml", &GUN.replace("speed", "sp|eed"));
    assert!(
        ["Of the push", "`7` in `m:gun`", "m:actors/gun.xml:2"].iter().all(|it| of_speed.contains(it)),
        "{of_speed}"
    );
    let of_weapon = hover(&mut editor, "actors/gun.xml", &GUN.replace("<Kick", "<Wea|pon/><Kick"));
    assert!(
        of_weapon.contains("| `cost` | `2` | `m:actors/patch.xml:1` |")
            && of_weapon.contains("base:actors/weapons/machinegun.xml"),
        "{of_weapon}"
    );

    let listening = format!("{KICK}Kick:subscribe('kil|led')\nfunction Kick:killed() end");
    assert!(hover(&mut editor, "scripts/kick.lua", &listening).contains("A blow has killed"));
    for (path, text, expected) in [
        ("actors/gun.xml", GUN.replace("Kick", "Ki|ck"), "kick.lua: local Kick = behaviour("),
        ("actors/gun.xml", GUN.replace("machine", "mach|ine"), "machinegun.xml: <Actor"),
        ("scripts/kick.lua", listening.clone(), "damage.lua: declare.event(\"killed\""),
        (
            "scripts/kick.lua",
            listening.replace("killed", "joined").replace("kil|led", "joi|ned"),
            "engine.md: ### joined",
        ),
    ] {
        let places = editor.places("definition", path, &text);
        assert!(places.len() == 1 && places[0].starts_with(expected), "{places:?}");
    }
    let hearers = editor.places("references", "scripts/kick.lua", &listening);
    assert!(hearers.contains(&"frags.lua: Frags:subscribe(\"killed\")".into()), "{hearers:?}");
    let users = editor.places("references", "actors/gun.xml", &GUN.replacen("Actor", "Act|or", 1));
    assert_eq!(users, ["patch.xml: <Patch actor='gun'><Weapon cost='2'/></Patch>"]);
}

#[test]
fn no_prefix_of_a_file_stops_it_and_it_exits_when_told() {
    let mut editor = Editor::start();
    let script = format!("{KICK}function Kick:fire(shot) --[[é]] print(`a{{shot.power}}`, {{ ['k'] = \"😀\" }}) end");
    for (path, text) in [
        ("actors/gun.xml", "<?xml?><!-- é --><Actor a = 'é'><Weapon><Mode cost=\"1\"/>x</Weapon></Actor>"),
        ("scripts/kick.lua", &script),
        ("mod.xml", "<Mod id='m'/>"),
    ] {
        for (end, _) in text.char_indices() {
            let params = editor.type_in(path, &format!("{}|", &text[..end]));
            for method in ["completion", "hover", "definition", "references"] {
                editor.request(&format!("textDocument/{method}"), params.clone());
            }
        }
    }
    editor.request("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}
