//! From an author's folder of packs to a player's mods, through a web server on loopback.

#[path = "../../fixtures/static_host.rs"]
mod static_host;

use crate::workshop::Workshop;

fn publish(author: &Workshop, id: &str, version: &str, requires: &str) {
    let about = "description='A \u{9b}31m&lt;b>gun'";
    let manifest = format!("<Mod id='{id}' version='{version}' {about}><Requires mod='{requires}'/></Mod>");
    author.write(&format!("{id}/mod.xml"), manifest);
    author.succeed(&["pack", id, "--no-content", "--mod", "lib", "-o", &format!("site/{id}-{version}.pk3")]);
    author.succeed(&["index", "site"]);
}

fn installed(player: &Workshop) -> Vec<String> {
    let mods = player.succeed(&["mods", "--json"]).json();
    mods.iter().map(|it| format!("{} {}", it["id"].as_str().unwrap(), it["version"].as_str().unwrap())).collect()
}

#[test]
fn a_player_finds_installs_and_updates_a_mod_with_what_it_requires() {
    let (author, player) = (Workshop::new(), Workshop::new());
    publish(&author, "lib", "1.0.0", "base");
    publish(&author, "gun", "1.0.0", "lib");
    let (address, _) = static_host::serve(author.path("site"));
    let found = player.succeed(&["mods", "search", "gun", "--from", &address]).out;
    assert!(found.contains("brushfire install gun --from") && !found.contains('\u{9b}'), "{found}");
    assert!(player.succeed(&["install", "gun", "--from", &address]).err.contains("Fetching lib 1.0.0"));
    assert_eq!(installed(&player), ["lib 1.0.0", "gun 1.0.0"]);

    publish(&author, "lib", "1.1.0", "base");
    publish(&author, "gun", "1.1.0", "lib");
    let whole = std::fs::read(author.path("site/gun-1.1.0.pk3")).unwrap();
    author.write("site/gun-1.1.0.pk3", &whole[1..]);
    let failed = player.run(&["mods", "update"]);
    assert!(failed.code == Some(1) && failed.err.contains("gun-1.1.0.pk3 was cut short"), "{failed:?}");
    assert_eq!(installed(&player), ["lib 1.0.0", "gun 1.0.0"]);
    author.write("site/gun-1.1.0.pk3", whole);
    player.succeed(&["mods", "update"]);
    assert_eq!(installed(&player), ["lib 1.1.0", "gun 1.1.0"]);

    let other = Workshop::new();
    other.succeed(&["install", &format!("{address}gun-1.0.0.pk3")]);
    assert_eq!(installed(&other), ["lib 1.1.0", "gun 1.0.0"]);
}
