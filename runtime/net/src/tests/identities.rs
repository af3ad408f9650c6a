//! Invites, identities and bans.

use super::Game;
use crate::{Bans, SecretKey};

/// As scripts read it.
fn identity(game: &mut Game, key: &SecretKey) -> String {
    let index = game.connect(|joining| joining.own_key = key.clone());
    game.until("a player", |game| game.clients[index].player.is_some());
    game.sim.evaluate("me.identity", game.clients[index].player).unwrap()
}

#[test]
fn an_invite_refuses_an_impostor_before_telling_it_anything() {
    let (mut real, mut impostor) = (Game::new("yard", &[]), Game::new("yard", &[]));
    let key = Some(real.server.reach().key);
    assert!(impostor.refusal(|joining| joining.server_key = key).contains("not the server that the invite names"));
    impostor.run(20);
    assert!(!impostor.notes.iter().any(|note| note.contains("Guest")), "{:?}", impostor.notes);
    real.connect(|joining| joining.server_key = key);
    real.until("a player", |game| game.clients[0].player.is_some());
}

#[test]
fn an_identity_lasts_on_one_server_and_is_another_on_the_next() {
    let (server, player) = (SecretKey::random(), SecretKey::random());
    let start = || Game::with("yard", &[], Vec::new(), |hosting| hosting.key = server.clone());
    let mut game = start();
    let own = identity(&mut game, &player);
    assert!(own.len() == 32 && own != identity(&mut game, &SecretKey::random()), "{own}");
    game.edit("scripts/new.lua", b"");
    assert_eq!(game.evaluate("me.identity"), own);
    assert_eq!(game.clients[1].read("world.players()[1].identity"), "nil");
    assert_eq!(identity(&mut start(), &player), own);
    assert_ne!(identity(&mut Game::new("yard", &[]), &player), own);
}

#[test]
fn a_ban_outlasts_a_new_name_and_a_restart_until_it_is_lifted() {
    let (server, player, folder) = (SecretKey::random(), SecretKey::random(), tempfile::tempdir().unwrap());
    let bans = || Bans::kept_at(folder.path().join("bans.json")).unwrap();
    let start =
        || Game::with("yard", &[], Vec::new(), |hosting| (hosting.key, hosting.bans) = (server.clone(), bans()));
    let mut game = start();
    let own = identity(&mut game, &player);
    assert_eq!(game.server.ban("nobody"), Ok(None));
    assert_eq!(game.server.ban("guest").unwrap().unwrap().to_string(), own);
    game.until("the end", |game| game.clients[0].ended.is_some());

    let mut game = start();
    assert!(
        game.refusal(|joining| (joining.own_key, joining.name) = (player.clone(), "Other".into())).contains("banned")
    );
    identity(&mut game, &SecretKey::random());
    assert_eq!(game.server.hosting.bans.lift("Guest"), Ok(true));
    assert_eq!(identity(&mut game, &player), own);
}
