//! Loads every XML and Lua example in the manual, a mod to each page.

use std::fs;

use crate::workshop::{REPOSITORY, Workshop};

/// Each block of XML or Lua, with its language.
fn examples(page: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(format!("{REPOSITORY}/{page}")).unwrap();
    let blocks = text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    blocks
        .filter(|(language, _)| ["xml", "lua", "wgsl"].contains(language))
        .map(|(a, b)| (a.into(), b.into()))
        .collect()
}

/// The files that a reader would make of an example.
fn files(language: &str, code: &str, name: &str) -> Vec<(String, String)> {
    let begins = |start: &str| code.lines().any(|line| line.starts_with(start));
    let path = match language {
        "wgsl" => code.lines().next().unwrap().trim_start_matches("// ").into(),
        "xml" if begins("<Mod ") => "mod.xml".into(),
        "xml" if begins("<World") => format!("maps/{name}.xml"),
        "xml" if begins("<Layer") => format!("maps/layers/{name}.xml"),
        "xml" if begins("<Actor") || begins("<Patch") => format!("actors/{name}.xml"),
        // Components, one to a line.
        "xml" => {
            let actor = |(row, line)| (format!("actors/{name}_{row}.xml"), format!("<Actor>{line}</Actor>"));
            return code.lines().enumerate().map(actor).collect();
        }
        _ if begins("test(") => format!("tests/{name}.lua"),
        // Lines for the console.
        _ if begins("me.") || begins("me:") => {
            let lines: String =
                code.lines().map(|line| format!("{}\n", line.replacen("me:", "local _ = me:", 1))).collect();
            return vec![(
                format!("tests/{name}.lua"),
                format!("test('it', function(t)\nlocal me = t:add_player()\n{lines}end)"),
            )];
        }
        _ if code.lines().next().is_some_and(|it| it.ends_with(".view.lua")) => format!("scripts/{name}.view.lua"),
        _ if code.contains("= screen(") || code.contains("= widget(") => format!("scripts/screens/{name}.lua"),
        _ => format!("scripts/{name}.lua"),
    };
    vec![(path, code.into())]
}

#[test]
fn every_example_in_the_manual_loads() {
    let docs = fs::read_dir(format!("{REPOSITORY}/docs")).unwrap().map(|it| it.unwrap().file_name());
    let docs = docs.map(|name| format!("docs/{}", name.display())).filter(|page| page.ends_with(".md"));
    // The tutorial's build on each other, and a test of its own follows them.
    let pages = docs.chain(["README.md".into(), "CHANGELOG.md".into()]).filter(|page| page != "docs/tutorial.md");
    let mut loaded = 0;
    for page in pages {
        let mut shown = examples(&page);
        loaded += shown.len();
        if shown.is_empty() {
            continue;
        } else if page == "docs/xml.md" {
            // It says so: its first actor has the first behaviour of the page on Lua.
            shown.push(examples("docs/lua.md").remove(0));
        }
        let shop = Workshop::new();
        shop.add_mod("seeker");
        let named =
            shown.iter().zip(1..).flat_map(|((language, code), at)| files(language, code, &format!("example{at}")));
        let named: Vec<_> = named.collect();
        named.iter().for_each(|(path, code)| _ = shop.write(&format!("seeker/{path}"), code));

        let found = shop.run(&["check", "seeker", "--no-content", "--json"]).json();
        let is_about_art = |it: &&serde_json::Value| {
            it["severity"] == "warning"
                && [".md3", ".glb", ".ogg", ".wav", ".png"].iter().any(|art| it["message"].to_string().contains(art))
        };
        // An example of a behaviour seldom shows its actor too.
        let is_unused = |it: &&serde_json::Value| it["message"].to_string().contains("no actor has the behaviour");
        assert_eq!(found.iter().find(|it| !is_about_art(it) && !is_unused(it)), None, "{page}");
        let worlds = named.iter().filter_map(|(path, _)| path.strip_prefix("maps/")?.strip_suffix(".xml"));
        for world in worlds.filter(|name| !name.starts_with("layers/")) {
            shop.succeed(&["sim", world, "--mod", "seeker", "--no-content", "--bots", "1", "--seconds", "1"]);
        }
        if named.iter().any(|(path, _)| path.starts_with("tests/")) {
            shop.succeed(&["test", "seeker", "--no-content"]);
        }
    }
    assert!(loaded >= 15, "only {loaded} examples were found");
}
