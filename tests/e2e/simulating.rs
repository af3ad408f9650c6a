//! `sim`, `inspect` and `test`, and hot reload with no window.

use std::time::Duration;

use serde_json::json;

use crate::running::Running;
use crate::workshop::Workshop;

/// Runs `sim --watch` with the mod `m`.
fn start_watching(shop: &Workshop) -> Running {
    Running::start(shop.command(&["sim", "oa_dm1", "--watch", "--seconds", "600", "--mod", "m"]))
}

fn script(word: &str) -> String {
    format!(
        "local Beat = behaviour('Beat', {{ size = prop.number(0, 'Size') }})
         function Beat:spawn() self.state.beats = 0 self:every(0.1, 'beat') end
         function Beat:beat() self.state.beats += 1 print('{word}', self.props.size, self.state.beats) end"
    )
}

fn patch(size: u32) -> String {
    format!("<Patch actor='base:rules/deathmatch'><Beat size='{size}'/></Patch>")
}

fn beating_mod() -> Workshop {
    let shop = Workshop::new();
    shop.add_mod("m").write("m/scripts/beat.lua", script("first")).write("m/actors/patch.xml", patch(1));
    shop
}

#[test]
fn edits_apply_whole_or_not_at_all_and_the_state_carries_on() {
    let shop = beating_mod();
    let game = start_watching(&shop);
    let mut lines = game.until("first\t1\t2");
    shop.write("m/actors/patch.xml", patch(2));
    lines.extend(game.until("first\t2"));

    shop.write("m/scripts/beat.lua", script("second") + "\nerror('halfway')");
    lines.extend(game.until("beat.lua:4:1: error: halfway"));
    shop.write("m/actors/patch.xml", patch(3));
    lines.extend(game.until("error: halfway"));
    lines.extend(game.until("first\t2"));

    shop.write("m/scripts/beat.lua", script("second"));
    lines.extend(game.until("second\t3"));
    let beats = lines.iter().filter(|line| line.starts_with("first") || line.starts_with("second"));
    let counts: Vec<usize> = beats.map(|line| line.rsplit('\t').next().unwrap().parse().unwrap()).collect();
    assert_eq!(counts, Vec::from_iter(1..=counts.len()));
    assert!(!lines.iter().any(|line| line.starts_with("first\t3")), "{lines:#?}");
}

#[test]
fn a_script_saved_in_two_halves_loses_no_state() {
    let shop = beating_mod();
    let game = start_watching(&shop);
    let mut lines = game.until("first\t1\t2");
    let whole = script("second");
    shop.write("m/scripts/beat.lua", "");
    shop.write("m/scripts/beat.lua", &whole[..whole.find("function Beat:beat").unwrap()]);
    // This pause is the editor's, and what is being tested.
    std::thread::sleep(Duration::from_millis(150));
    shop.write("m/scripts/beat.lua", &whole);
    lines.extend(game.until("second\t1"));
    let count = lines.last().unwrap().rsplit('\t').next().unwrap();
    assert_eq!(count, (2..).zip(lines.iter().filter(|line| line.starts_with("first"))).last().unwrap().0.to_string());
}

#[test]
fn a_broken_manifest_does_not_unload_a_running_mod() {
    let shop = beating_mod();
    let game = start_watching(&shop);
    game.until("first\t1\t1");
    shop.write("m/mod.xml", "<Mod id='m' version='1.0.0'");
    game.until("Not reloaded");
    assert_ne!(game.until("first\t1").last().unwrap(), "first\t1\t1");
}

#[test]
fn a_mod_that_starts_broken_loads_once_it_is_fixed() {
    let shop = beating_mod();
    shop.write("m/actors/patch.xml", "<Patch actor='base:rules/deathmatch'>\n<Beat sise='1'/></Patch>");
    let game = start_watching(&shop);
    assert!(game.until("patch.xml:2:7").last().unwrap().contains("did you mean `size`"));
    shop.write("m/actors/patch.xml", patch(4));
    game.until("first\t4\t1");
}

#[test]
fn the_same_sim_twice_gives_the_same_hash() {
    let shop = Workshop::new();
    let run = |seed| {
        shop.succeed(&["sim", "oa_dm1", "--seconds", "10", "--bots", "4", "--seed", seed, "--json"])
            .json()
            .pop()
            .unwrap()
    };
    let (first, again, other) = (run("7"), run("7"), run("8"));
    assert_eq!(first, again);
    assert_ne!(first["hash"], other["hash"]);
    assert_eq!((&first["ticks"], &first["errors"]), (&json!(1250), &json!(0)));
    let players = first["players"].as_array().unwrap();
    assert_eq!(players.len(), 4);
    assert!(players.iter().all(|it| it["name"].is_string() && it["frags"].is_i64() && it["deaths"].is_u64()));
}

#[test]
fn sim_and_test_follow_a_change_of_map_with_the_same_players() {
    let shop = beating_mod();
    shop.write(
        "m/scripts/beat.lua",
        script("beat").replace("print(", "if world.map() == 'arena' then world.request_map('range') end print("),
    );
    let ran = shop.run(&["sim", "arena", "--seconds", "1", "--bots", "2", "--mod", "m", "--json"]);
    let last: serde_json::Value = serde_json::from_str(ran.out.lines().last().unwrap()).unwrap();
    assert_eq!(
        (&last["map"], &last["ticks"], &last["players"][1]["name"]),
        (&json!("range"), &json!(125), &json!("Bot 2"))
    );

    let test = "test('on', function(t)
        t:load_map('arena') t:add_player { name = 'Ada' } t:wait(0.2)
        t:equal({ world.map(), world.players()[1].name }, { 'range', 'Ada' })
    end)";
    let ran = shop.write("m/tests/maps.lua", test).run(&["test", "m"]);
    assert_eq!(ran.code, Some(0), "{}", ran.err);
}

#[test]
fn a_script_error_is_counted_and_the_match_goes_on() {
    let shop = beating_mod();
    shop.write(
        "m/scripts/beat.lua",
        "local Beat = behaviour('Beat', { size = prop.number(0, 'Size') })\nfunction Beat:tick() error('oops') end",
    );
    let ran = shop.run(&["sim", "oa_dm1", "--seconds", "1", "--mod", "m", "--json"]);
    assert_eq!((ran.code, &ran.json()[0]["errors"], &ran.json()[0]["ticks"]), (Some(1), &json!(1), &json!(125)));
    assert!(ran.err.contains("beat.lua:2:1: error: oops"), "{}", ran.err);
}

#[test]
fn bad_arguments_and_files_get_a_message_and_the_right_status() {
    let shop = Workshop::new();
    shop.write("cut.bsp", b"IBSP\x2e\0\0\0\x90\0").write("old.bsp", [&[29, 0, 0, 0][..], &[0; 200]].concat());
    for (arguments, code, words) in [
        ("sim oa_dm1", 2, "--seconds"),
        ("sim oa_dm1 --seconds nan", 2, "a number of seconds"),
        ("sim oa_dm1 --seconds 1 --bots 9999", 2, "--bots"),
        ("sim oa_dn1 --seconds 1", 1, "did you mean `oa_dm1`"),
        ("sim oa_dm1 --seconds 1 --mode duell", 1, "did you mean `duel`"),
        ("sim oa_dm1 --seconds 1 --content nowhere", 1, "nowhere"),
        ("sim oa_dm1 --seconds 1 --no-content", 1, "there is no map"),
        ("sim cut.bsp --seconds 1", 1, "cut.bsp"),
        ("inspect old.bsp", 1, "Quake"),
        ("inspect base:projectiles/rockt", 1, "projectiles/rocket"),
        ("test nowhere", 1, "nowhere"),
    ] {
        let ran = shop.run(&arguments.split(' ').collect::<Vec<_>>());
        assert!(ran.code == Some(code) && ran.err.contains(words), "{arguments}: {ran:?}");
    }
}

#[test]
fn inspect_says_where_each_value_came_from() {
    let shop = Workshop::new();
    shop.add_mod("m")
        .write("m/actors/slow.xml", "<Patch actor='base:projectiles/rocket'>\n<Projectile speed='600'/></Patch>");
    let lines = shop
        .succeed(&[
            "inspect",
            "base:projectiles/rocket",
            "models/weapons2/rocketl/rocketl.md3",
            "smokePuff",
            "--mod",
            "m",
            "--json",
        ])
        .json();
    let projectile = &lines[0]["components"]["Projectile"];
    assert_eq!((&projectile["speed"]["value"], &projectile["fuse"]["value"]), (&json!(600), &json!(15)));
    assert!(projectile["speed"]["source"].as_str().unwrap().contains("slow.xml:2"));
    assert!(projectile["fuse"]["source"].as_str().unwrap().contains("rocket.xml"));
    assert!(lines[1]["tags"].as_array().unwrap().contains(&json!("tag_flash")));
    assert!(lines[2]["source"].as_str().unwrap().contains(".shader:"));
}

#[test]
fn test_fails_on_an_assertion_a_script_error_and_an_endless_loop() {
    let shop = beating_mod();
    shop.write("m/scripts/bad.lua", "local Bad = behaviour('Bad') function Bad:tick() error('oops') end")
        .write("m/actors/bad.xml", "<Actor><Bad/></Actor>");
    shop.write(
        "m/tests/all.lua",
        "test('passes', function(t) t:equal({ 1, 2 }, { 1, 2 }) for _ = 1, 2e7 do end end)
         test('asserts', function(t) t:near(1, 2, 0.5) end)
         test('errs', function(t) world.spawn('bad') t:tick(1) end)
         test('spins', function(t) while true do pcall(function() while true do end end) end end)",
    );
    let ran = shop.run(&["test", "m", "--time-limit", "4"]);
    assert_eq!(ran.code, Some(1));
    for line in ["ok     passes", "FAILED asserts", "FAILED errs", "FAILED spins", "1 passed, 3 failed"] {
        assert!(ran.out.contains(line), "{ran:?}");
    }
    for message in [
        "all.lua:2:10: error: expected 2 within 0.5, got 1",
        "bad.lua:1:1: error: oops",
        "all.lua:4:10: error: it ran past the time limit",
    ] {
        assert!(ran.err.contains(message), "{ran:?}");
    }
}

#[test]
fn test_draws_screens_afresh_each_time_and_fails_on_their_errors() {
    let shop = Workshop::new();
    let widget = "local Count = widget('count', { slot = 'left' })
        function Count:rung(event) self.state.note = event.note end
        function Count:draw() return ui.text(`bell {(self.state.note or 'silent'):upper()}`, { shadow = true }) end";
    shop.add_mod("m").write("m/scripts/screens/count.lua", widget).write(
        "m/tests/all.lua",
        "local function bells(t, note)
             local player = t:add_player()
             if note then world.emit('rung', { note = note }) end
             for _, text in t:draw(player) do if text:find('bell') then print(text) end end
         end
         test('hears', function(t) bells(t, 'high') end)
         test('forgets', function(t) bells(t) end)
         test('errs', function(t) bells(t, 3) end)",
    );
    let ran = shop.run(&["test", "m", "--no-content"]);
    assert_eq!(ran.out, "bell HIGH\nok     hears\nbell SILENT\nok     forgets\nFAILED errs\n2 passed, 1 failed\n");
    assert!(ran.err.contains("count.lua:3:9: error: attempt to index number with 'upper'"), "{ran:?}");
    assert!(shop.run(&["test", "m", "--only", "zzz"]).err.contains("no test has `zzz` in its name"));
}

#[test]
fn the_written_copy_of_base_plays_as_the_embedded_one_does() {
    let shop = Workshop::new();
    shop.succeed(&["base", "copy"]);
    let arguments = ["sim", "arena", "--no-content", "--bots", "4", "--seconds", "5"];
    let copied = shop.command(&arguments).env("BRUSHFIRE_BASE", "copy").output().unwrap();
    assert_eq!((String::from_utf8(copied.stdout).unwrap(), copied.stderr), (shop.succeed(&arguments).out, Vec::new()));

    shop.write("copy/mod.xml", "mine");
    assert_eq!((shop.run(&["base", "copy"]).code, shop.read("copy/mod.xml")), (Some(1), "mine".into()));
}
