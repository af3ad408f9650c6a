//! What users made with format 1 still opens whole. The fixtures are never edited to make these pass. The save and
//! the replay are opened by the tests of `brushfire-session`.

use std::fs;

use brushfire_app::SettingsFile;
use serde_json::{Value, json};

use crate::workshop::{Ran, Workshop, fixture};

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
