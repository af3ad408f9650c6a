//! `compare`, with a railgun for everyone.

use std::process::Command;

use serde_json::Value;

use crate::workshop::Workshop;

const GUN: &str = "m:<b>&gun";

fn version(shop: &Workshop, folder: &str, damage: u32) {
    shop.write(&format!("{folder}/mod.xml"), r#"<Mod id="m"><Requires mod="base"/></Mod>"#);
    let gun = format!(
        r#"<Actor extends="base:weapons/railgun"><Weapon loadout="true" cost="0" interval="300ms" slot="9"/>
        <Hitscan damage="{damage}"/></Actor>"#
    );
    shop.write(&format!("{folder}/actors/<b>&gun.xml"), gun);
}

fn compare(shop: &Workshop, old: &str, new: &str, more: &[&str]) -> Vec<Value> {
    let arguments =
        ["compare", old, new, "arena", "--no-content", "--matches", "8", "--seconds", "20", "--bots", "6", "--json"];
    shop.succeed(&[&arguments, more].concat()).json().pop().unwrap()["weapons"].as_array().unwrap().clone()
}

#[test]
fn an_edit_since_a_revision_is_found_and_the_page_keeps_names_as_text() {
    let shop = Workshop::new();
    version(&shop, "work/m", 8);
    for line in ["init -q", "add .", "-c user.name=Test -c user.email=test@localhost commit -qm First"] {
        assert!(Command::new("git").args(line.split(' ')).current_dir(shop.path("work")).status().unwrap().success());
    }
    let same = compare(&shop, "work/m@HEAD", "work/m", &[]);
    assert!(
        same.len() > 1
            && same.iter().all(|it| it["kills"]["before"] == it["kills"]["after"] && it["kills"]["changed"] == false)
    );

    version(&shop, "work/m", 200);
    let weapons = compare(&shop, "work/m@HEAD", "work/m", &["--html", "page.html"]);
    let kills = &weapons.iter().find(|it| it["id"] == GUN).unwrap()["kills"];
    let [before, after, low, high] = ["before", "after", "low", "high"].map(|it| kills[it].as_f64().unwrap());
    assert!(kills["changed"] == true && 0.0 < low && low < after - before && after - before < high, "{kills}");
    let page = shop.read("page.html");
    assert!(page.contains("m:&lt;b&gt;&amp;gun") && !page.contains("<b>") && !page.contains("http://"));
    assert_eq!(page.matches("data:image/png").count(), 2);
}

#[test]
fn a_version_that_cannot_be_had_is_named() {
    let shop = Workshop::new();
    version(&shop, "m", 8);
    shop.write("broken/mod.xml", r#"<Mod id="m"/>"#).write("broken/scripts/a.lua", "local");
    for (old, words) in [("gone", "gone"), ("m@nowhere", "from git"), ("broken", "a.lua:1")] {
        let ran = shop.run(&["compare", old, "m", "arena", "--no-content"]);
        assert!(ran.code == Some(1) && ran.err.contains(words), "{ran:?}");
    }
}
