//! Setting a mod up for an editor, and edits to the mods and maps of a running server.

use std::fs;

use serde_json::{Value, json};

use crate::running::Running;
use crate::workshop::Workshop;

fn serve(shop: &Workshop, arguments: &[&str]) -> Running {
    let options = ["--no-content", "--bind", "127.0.0.1:0"];
    let server = Running::start(shop.command(&[&["serve"], arguments, &options].concat()));
    server.until("127.0.0.1:");
    server
}

#[track_caller]
fn ask(server: &mut Running, lua: &str) -> String {
    server.type_line(&format!("print('answer', (function() {lua} end)())"));
    server.until("answer\t").pop().unwrap().split_once('\t').unwrap().1.into()
}

#[test]
fn an_installed_mod_leaves_a_match_only_when_the_player_says_so() {
    let shop = Workshop::new();
    let script = "local Count = behaviour('Count') function Count:spawn() self.state.count = 0 end";
    shop.add_mod("a").write("a/scripts/count.lua", script).write("a/actors/counter.xml", "<Actor><Count/></Actor>");
    fs::create_dir_all(shop.path("home/mods")).unwrap();
    fs::rename(shop.path("a"), shop.path("home/mods/a")).unwrap();
    let mut server = serve(&shop, &["range"]);
    ask(&mut server, "world.spawn('a:counter'):state('Count').count = 7 return 1");
    let count = "local it = world.first { with = 'a.Count' } return it and it:state('a.Count').count";

    fs::rename(shop.path("home/mods/a"), shop.path("a")).unwrap();
    assert!(server.until("Not reloaded").concat().contains("the mod `a` is no longer here"));
    assert_eq!(ask(&mut server, count), "7");
    fs::rename(shop.path("a"), shop.path("home/mods/a")).unwrap();
    server.until("Reloaded");

    // The update is an archive, so it does not lie where the running copy does.
    shop.add_mod("a").write("a/scripts/count.lua", "error('broken')");
    shop.succeed(&["install", "a"]);
    assert!(server.until("Not reloaded").concat().contains("broken"));
    assert_eq!(ask(&mut server, count), "7");

    shop.succeed(&["mods", "remove", "a"]);
    assert!(server.until("an edit removed").concat().contains("1 of `a:counter`"));
    assert_eq!(ask(&mut server, count), "nil");
}

fn entity(class: &str, origin: &str, more: &str) -> String {
    format!("{{\n\"classname\" \"{class}\"\n\"origin\" \"{origin}\"\n{more}}}\n")
}

#[test]
fn an_edit_of_a_map_resets_only_the_entities_that_it_touches() {
    let shop = Workshop::new();
    shop.succeed(&["new", "map", "hall", "--no-content"]);
    let source = shop.read("hall/maps/hall.map");
    let save = |light: &str, delay: &str| {
        let lit = source.replacen("\"worldspawn\"", &format!("\"worldspawn\"\n\"_ambient\" \"{light}\""), 1);
        let relay = entity("target_relay", "0 0 64", "\"targetname\" \"first\"\n\"target\" \"second\"\n");
        let delay = entity("target_delay", "0 0 64", &format!("\"targetname\" \"second\"\n\"wait\" \"{delay}\"\n"));
        let lamp = entity("light", "0 0 64", &format!("\"light\" \"{light}\"\n"));
        shop.write("hall/maps/hall.map", [lit, relay, delay, lamp].concat());
    };
    save("10", "1");
    let mut server = serve(&shop, &["hall", "--mod", "hall"]);
    ask(&mut server, "for _, it in world.find() do it:tally('old', 1) end return 1");
    let fresh = "local names = {}
        for _, it in world.find() do if it:tally('old') == 0 then table.insert(names, it.name or it.id) end end
        table.sort(names) return table.concat(names, ' ')";
    for (light, delay, expected) in [("20", "1", ""), ("20", "2", "first second"), ("30", "1", "")] {
        save(light, delay);
        server.until("Reloaded");
        assert_eq!(ask(&mut server, &fresh.replace('\n', " ")), expected);
    }
}

#[test]
fn check_and_a_match_name_the_line_of_each_mistake_in_a_maps_entities() {
    let shop = Workshop::new();
    shop.succeed(&["new", "map", "hall", "--no-content"]);
    let mistakes = [
        ("target_delay", "\"wait\" \"soon\"", "the key `wait` is ignored"),
        ("target_delay", "\"wait\" \"0,5\"", "read as `0.5`"),
        ("target_delay", "\"wiat\" \"2\"", "did you mean `wait`?"),
        ("target_relay", "\"target\" \"nobody\"", "no entity has that `targetname`"),
        ("target_relay", "\"angles\" \"0 90\"", "should be three numbers"),
        ("target_relay", "\"classname\" \"weapon_shotgn\"", "did you mean `weapon_shotgun`?"),
        ("light", "\"light\" \"1,000\"", "should be a number"),
    ];
    let mut source = shop.read("hall/maps/hall.map");
    let mut expected = Vec::new();
    for (class, key, message) in mistakes {
        source += &entity(class, "0 0 64", &format!("{key}\n"));
        expected.push((format!("hall.map:{}: warning", source.lines().count() - 1), message));
    }
    shop.write("hall/maps/hall.map", source);
    let checked = shop.succeed(&["check", "hall", "--no-content"]).out;
    let played = shop.succeed(&["sim", "hall", "--mod", "hall", "--no-content", "--seconds", "0.1"]).err;
    for said in [checked, played] {
        for (place, message) in &expected {
            assert!(
                said.lines().any(|line| line.contains(place) && line.contains(message)),
                "{place} {message}\n{said}"
            );
        }
        assert_eq!(said.matches("warning").count(), expected.len(), "{said}");
    }
}

#[test]
fn a_maps_keys_are_read_as_the_mapper_meant_them() {
    let shop = Workshop::new();
    shop.succeed(&["new", "map", "hall", "--no-content"]);
    let keys = "\"targetname\" \"it\"\n\"angles\" \"0, 22,5, 0\"\n\"message\" \"Run!\\nNow\"\n";
    shop.write("hall/maps/hall.map", shop.read("hall/maps/hall.map") + &entity("target_print", "10,5 -8,25 64", keys));
    let test = "test('keys', function(t)
        t:load_map('hall')
        local it = world.first { name = 'it' }
        t:equal({ it.position, it.angles, it:key('angles') }, { vec(10.5, -8.25, 64), vec(0, 22.5, 0), '0 22.5 0' })
        t:equal(it:props('Print').message, 'Run!\\nNow')
    end)";
    shop.write("hall/tests/keys.lua", test).succeed(&["test", "hall", "--no-content", "--only", "keys"]);
}

fn read_json(shop: &Workshop, path: &str) -> Value {
    serde_json::from_str(&shop.read(path)).unwrap()
}

#[test]
fn aliases_lead_to_fresh_copies_of_what_a_mod_requires() {
    let shop = Workshop::new();
    let needing = |id: &str, other: &str| format!("<Mod id='{id}' version='1.0.0'><Requires mod='{other}'/></Mod>");
    shop.add_mod("kit").write("kit/scripts/Tools.lua", "return 1").write("kit/scripts/old/gone.lua", "return 2");
    shop.write("kit/scripts/parts.lua", "return 3").write("kit/scripts/parts/gear.lua", "return 4");
    shop.write("m/mod.xml", needing("m", "kit"));
    shop.write("m/.luaurc", r#"{ "languageMode": "strict", "aliases": { "mine": "./lib" } }"#);
    shop.succeed(&["editor", "m", "--mod", "kit", "--no-content"]);
    let aliases = json!({ "mine": "./lib", "m": "./scripts", "kit": "./.brushfire/modules/kit" });
    assert_eq!(read_json(&shop, "m/.luaurc"), json!({ "languageMode": "strict", "aliases": aliases }));
    assert_eq!(read_json(&shop, "m/.brushfire/modules/.luaurc")["aliases"]["base"], "./base");
    assert!(shop.read("m/.brushfire/modules/base/damage.lua").contains("deal"));
    assert_eq!(shop.read("m/.brushfire/modules/kit/Tools.lua"), "return 1");
    assert_eq!(shop.read("m/.brushfire/modules/kit/parts/init.lua"), "return 3");

    fs::remove_dir_all(shop.path("kit/scripts/old")).unwrap();
    let checked =
        shop.write("kit/scripts/Tools.lua", "return 5").succeed(&["check", "m", "--mod", "kit", "--no-content"]);
    assert_eq!(checked.out + &checked.err, "");
    assert_eq!(shop.read("m/.brushfire/modules/kit/Tools.lua"), "return 5");
    assert!(!shop.path("m/.brushfire/modules/kit/old").exists());

    shop.add_mod("m").succeed(&["check", "m", "--no-content"]);
    let aliases = json!({ "mine": "./lib", "m": "./scripts", "base": "./.brushfire/modules/base" });
    assert_eq!(read_json(&shop, "m/.luaurc")["aliases"], aliases);
    assert!(!shop.path("m/.brushfire/modules/kit").exists());

    shop.succeed(&["pack", "m", "-o", "m.pk3", "--no-content"]);
    let packed = zip::ZipArchive::new(fs::File::open(shop.path("m.pk3")).unwrap()).unwrap();
    assert_eq!(packed.file_names().count(), 1);
}

#[test]
fn screens_have_stubs_and_a_workspace_of_their_own() {
    let shop = Workshop::new();
    shop.add_mod("m").succeed(&["editor", "m", "--no-content"]);
    let stubs = |settings: &Value| {
        shop.read(&format!("m/{}", settings["luau-lsp.types.definitionFiles"]["@brushfire"].as_str().unwrap()))
    };
    let logic = stubs(&read_json(&shop, "m/.vscode/settings.json"));
    let screens = stubs(&read_json(&shop, "m/.brushfire/screens.code-workspace")["settings"]);
    for (text, in_logic) in [("declare ui:", false), ("\tplayer: ()", false), ("request_map:", true)] {
        assert_eq!((logic.contains(text), screens.contains(text)), (in_logic, !in_logic), "{text}");
    }
}

#[test]
fn a_users_editor_settings_are_never_lost() {
    let (shop, own) = (Workshop::new(), "{ // mine\n}");
    shop.add_mod("m").write("m/.luaurc", own).write("m/.vscode/settings.json", own);
    let said = shop.succeed(&["editor", "m", "--no-content"]).err;
    assert_eq!([shop.read("m/.vscode/settings.json"), shop.read("m/.luaurc")], [own; 2]);
    assert!(said.contains(".luaurc is kept") && said.contains("./.brushfire/modules/base"), "{said}");
}

#[test]
#[cfg(unix)]
fn the_editors_files_are_neither_written_nor_removed_through_links() {
    let shop = Workshop::new();
    shop.add_mod("m").write("outside/kept.json", "{}").write("m/.brushfire/modules/stale.lua", "");
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(shop.path(target), shop.path(name)).unwrap();
    link("outside/kept.json", "m/.luaurc");
    link("outside", "m/.brushfire/modules/other");
    shop.succeed(&["editor", "m", "--no-content"]);
    assert!(!shop.path("m/.brushfire/modules/stale.lua").exists());

    fs::remove_dir_all(shop.path("m/.brushfire/modules")).unwrap();
    link("outside", "m/.brushfire/modules");
    assert!(shop.run(&["editor", "m", "--no-content"]).err.contains("is a link"));
    assert_eq!(fs::read_dir(shop.path("outside")).unwrap().count(), 1);
    assert_eq!(shop.read("outside/kept.json"), "{}");
}

#[test]
fn new_offers_the_extension_and_records_the_program_for_it() {
    let downloads = Workshop::new();
    let program = fs::canonicalize(downloads.path("")).unwrap().join("brushfire");
    // Another process copies it: a file that this one has open for writing may be too busy to run.
    let copied = std::process::Command::new("cp").arg(env!("CARGO_BIN_EXE_brushfire")).arg(&program).status();
    assert!(copied.unwrap().success());
    let shop = Workshop::running(program.clone());
    assert!(shop.succeed(&["new", "weapon", "one", "--no-content"]).out.contains("in a release archive"));
    assert_eq!(shop.read("one/.brushfire/program").trim(), program.to_str().unwrap());

    downloads.write("brushfire.vsix", "");
    let command = format!("code --install-extension {}.vsix", program.display());
    assert!(shop.succeed(&["new", "weapon", "two", "--no-content"]).out.contains(&command));
    assert!(shop.succeed(&["editor", "one", "--no-content"]).out.contains(&command));
}

#[test]
fn a_save_is_checked_and_only_the_modders_own_mods_are() {
    let shop = Workshop::new();
    let script = "local Kick = behaviour('Kick')\n";
    for folder in ["m", "home/mods/other"] {
        let manifest = format!("<Mod id='{}'><Requires mod='base'/></Mod>", folder.rsplit('/').next().unwrap());
        shop.write(&format!("{folder}/mod.xml"), manifest)
            .write(&format!("{folder}/actors/a.xml"), "<Actor><Kick/></Actor>");
        shop.write(&format!("{folder}/scripts/kick.lua"), format!("{script}function Kick:tikc() end"));
    }
    let server =
        Running::start(shop.command(&["sim", "range", "--watch", "--seconds", "600", "--no-content", "--mod", "m"]));
    assert!(server.until("`tikc`").pop().unwrap().starts_with("m/scripts/kick.lua:2"));

    shop.write("m/scripts/kick.lua", format!("{script}function Kick:tikc() end\nfunction Kick:fier() end"));
    let said = server.until("`fier`").join("\n");
    assert!(said.contains("Reloaded.") && !said.contains("`tikc`"), "{said}");

    shop.write("home/mods/other/scripts/kick.lua", format!("{script}function Kick:spwan() end"));
    server.until("`spwan`");
}

#[test]
fn check_finds_a_wrong_name_in_a_maps_key_at_its_line() {
    let shop = Workshop::new();
    shop.succeed(&["new", "map", "room"]);
    let exit = "{\n\"classname\" \"trigger_changelevel\"\n\"map\" \"rooom\"\n}\n";
    let text = shop.read("room/maps/room.map") + exit + &exit.replace("rooom", "room");
    let line = text.lines().position(|line| line.contains("rooom")).unwrap() + 1;
    let found = shop.write("room/maps/room.map", text).run(&["check", "room", "--json"]).json();
    let is_right =
        |it: &serde_json::Value| it["line"] == line && it["message"].to_string().contains("did you mean `room`?");
    assert!(matches!(&found[..], [only] if is_right(only)), "{found:?}");
}
