//! What users made with each format still opens whole. The fixtures are never edited to make these pass. The saves and
//! replays of the tiny game are opened by the tests of `brushfire-session`.

use std::fs;

use brushfire_app::SettingsFile;
use brushfire_content::{BaseLocation, Home, Scanner, Setup};
use brushfire_session::{LocalMatch, Runner};
use brushfire_sim::Program;
use serde_json::{Value, json};

use crate::workshop::{REPOSITORY, Ran, Workshop, fixture};

#[track_caller]
fn succeed(shop: &Workshop, arguments: &[&str]) -> Ran {
    let ran = Ran::of(shop.tiny(arguments));
    assert_eq!((ran.code, &*ran.err), (Some(0), ""), "{}", ran.out);
    ran
}

#[test]
fn a_mod_of_the_first_api_is_clean_and_means_what_it_did() {
    let (shop, belfry) = (Workshop::new(), fixture("format-1/mod"));
    assert_eq!(succeed(&shop, &["check", &belfry]).out, "");
    assert_eq!(succeed(&shop, &["test", &belfry, "--json"]).json().pop(), Some(json!({ "passed": 2, "failed": 0 })));
    let shot = Ran::of(shop.tiny(&["shot", "tower", "--mod", &belfry, "--size", "64x48", "-o", "tower.png"]));
    assert_eq!((shot.code, &*shot.out), (Some(0), "2 bells\n"), "{}", shot.err);
}

#[test]
fn the_first_list_of_disabled_mods_still_switches_one_off() {
    let shop = Workshop::new();
    succeed(&shop, &["install", &fixture("format-1/mod")]);
    let plays = || Ran::of(shop.tiny(&["sim", "tower", "--seconds", "0"])).code == Some(0);
    assert!(plays());
    fs::copy(fixture("format-1/disabled.xml"), shop.path("home/mods/disabled.xml")).unwrap();
    assert!(!plays());
}

#[test]
fn a_mod_or_a_list_of_the_next_version_is_refused_as_newer() {
    let shop = Workshop::new();
    shop.write("later/mod.xml", format!("<Mod id='later' api='{}'/>", brushfire_content::API_VERSION + 1));
    let checked = Ran::of(shop.tiny(&["check", "later"]));
    assert!(checked.code == Some(1) && checked.out.contains("update Brushfire"), "{checked:?}");
    succeed(&shop, &["install", &fixture("format-1/mod")]);
    shop.write("home/mods/disabled.xml", "<Disabled format='2'/>");
    let switched = Ran::of(shop.tiny(&["mods", "disable", "belfry"]));
    assert!(switched.code == Some(1) && switched.err.contains("a newer Brushfire"), "{switched:?}");
    assert_eq!(shop.read("home/mods/disabled.xml"), "<Disabled format='2'/>");
}

#[test]
fn the_first_settings_file_keeps_every_value() {
    let path = fixture("format-1/settings.json");
    let (_, settings, warning) = SettingsFile::open(path.clone().into());
    assert_eq!((warning, &*settings.name, settings.fov), (None, "Zoë", 105.0));
    let written: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    for (name, value) in written.as_object().unwrap().iter().filter(|(name, _)| *name != "version") {
        assert_eq!(settings.get(name), *value, "{name}");
    }
}

/// With a player's folder from the stock game.
fn with_home() -> (Workshop, Home) {
    let shop = Workshop::new();
    shop.copy(fixture("format-2/home").as_ref(), "home");
    let home = Home::at(shop.path("home"));
    (shop, home)
}

#[test]
fn a_players_folder_keeps_its_mods_storage_settings_and_lists() {
    let (shop, home) = with_home();
    let mods = shop.succeed(&["mods", "--json"]).json();
    let states = Vec::from_iter(mods.iter().map(|it| json!([it["id"], it["status"]])));
    assert_eq!(json!(states), json!([["diary", "enabled"], ["homing", "enabled"], ["vampire", "disabled"]]));
    let played = shop.succeed(&["sim", "range", "--seconds", "0", "--no-content", "--storage", "home/storage"]);
    assert!(played.out.starts_with("diary\t4\tZoë's\t1, 2, 3\n"), "{played:?}");

    let (_, settings, warning) = SettingsFile::open(home.settings());
    assert_eq!((warning, &*settings.quality, settings.get("render_scale")), (None, "low", json!(0.75)));
    let origins = brushfire_index::Origins::load(&home).unwrap();
    assert_eq!(Vec::from_iter(origins.indexes().map(|it| it.as_str())), ["http://127.0.0.1:8741/"]);
    let bans = brushfire_net::Bans::kept_at(home.bans()).unwrap();
    assert_eq!(Vec::from_iter(bans.iter().map(|(_, name)| &**name)), ["Troll"]);
    let servers = brushfire_view::ServerList::open(home.recent_servers());
    assert_eq!(json!(servers.entries())[0]["map"], "range");
}

#[test]
fn its_save_and_its_replay_play_on() {
    let (shop, home) = with_home();
    let replayed = shop.run(&["replay", "fight", "--no-content", "--json"]).json().pop().unwrap();
    assert_eq!(json!([replayed["ticks"], replayed["end"], replayed["errors"]]), json!([500, "whole", 0]));

    let setup = Setup { home: Some(home.clone()), ..Setup::new(BaseLocation::Folder(REPOSITORY.into())) };
    let program = Program::build(Scanner::new(setup).scan_at_once()).unwrap_or_else(|errors| panic!("{errors:?}"));
    let mut local = LocalMatch::new(Runner::empty(program).unwrap());
    local.load(&home.saves().join("fight.save"), true).unwrap();
    let facts =
        "local list = {} for _, it in world.players() do table.insert(list, `{it.name} {it:tally('deaths')}`) end
        return table.concat(list, ', ')";
    assert_eq!(local.runner.sim.evaluate(facts, None).unwrap(), "Zoë 2, Bot 1 4, Bot 2 0, Bot 3 1");
    local.run(500, |_| Default::default());
    assert_eq!(local.runner.sim.take_diagnostics(), []);
}
