//! A player's own projectiles, which leave before the server has heard of the shot.

use brushfire_sim::ActorId;
use glam::Vec3;

use super::{Game, bad_link};

fn armed(weapon: &str, lag: u64, loss: f64, files: &[(&str, &str)]) -> Game {
    let patch = format!(r#"<Patch actor="base:weapons/{weapon}"><Weapon loadout="true"/></Patch>"#);
    let mut game = Game::new("yard", &[&[("actors/loadout.xml", &*patch)], files].concat());
    game.join(bad_link(lag, loss));
    game
}

/// Each projectile that the client has, by the key that a view knows it by, where it is drawn.
fn drawn(game: &Game) -> Vec<(ActorId, Vec3)> {
    let client = &game.clients[0];
    let world = client.sim.as_ref().unwrap().world();
    let offset = |id| client.offsets.iter().find(|it| it.0 == id).map_or(Vec3::ZERO, |it| it.1);
    let projectiles = world.actors().filter(|live| live.archetype.id().contains("projectiles/"));
    projectiles.map(|live| (live.lasting_id(), live.actor.position + offset(live.id))).collect()
}

/// Clicks, and returns in the frame that shows the flash.
fn shoot(game: &mut Game) {
    game.clients[0].hold("fire", true);
    game.until("a flash", |game| game.clients[0].count("_flash") > 0);
    game.clients[0].hold("fire", false);
}

#[test]
fn it_leaves_with_the_flash_and_hands_over_with_no_jump_and_no_double() {
    for (weapon, speed) in [("rocket_launcher", 900.0), ("grenade_launcher", 700.0), ("plasma_gun", 2000.0)] {
        for loss in [0.0, 0.1] {
            let mut game = armed(weapon, 200, loss, &[]);
            game.clients[0].input.pitch = -30.0;
            game.run(30);
            shoot(&mut game);
            assert_eq!(game.evaluate("#world.find { with = 'Projectile' }"), "0");
            let [(key, mut before)] = drawn(&game)[..] else { panic!("{weapon}: {:?}", drawn(&game)) };
            assert!(before.distance(game.clients[0].drawn) < 64.0, "{weapon} starts at {before}");
            for frame in 0..80 {
                game.frame();
                let [(same, now)] = drawn(&game)[..] else { panic!("{weapon}, {frame}: {:?}", drawn(&game)) };
                let pace = now.distance(before) / (speed * 0.008);
                assert!(same == key && (0.5..1.5).contains(&pace), "{weapon}, {loss}, {frame}: {pace}");
                before = now;
            }
            assert_eq!(game.evaluate("#world.find { with = 'Projectile' }"), "1");
        }
    }
}

#[test]
fn its_explosion_shows_once() {
    let mut game = armed("rocket_launcher", 200, 0.0, &[]);
    for pitch in [20.0, 2.0] {
        game.clients[0].events.clear();
        game.clients[0].input.pitch = pitch;
        shoot(&mut game);
        game.until("its end", |game| drawn(game).is_empty());
        assert_eq!(game.clients[0].count("explosion"), 1, "in the frame in which it hits");
        game.run(200);
        assert_eq!((game.clients[0].count("explosion"), drawn(&game).len()), (1, 0));
    }
}

#[test]
fn one_that_the_server_refuses_vanishes() {
    let jam = r#"local Jam = behaviour("Jam")
        function Jam:may_fire() return false end"#;
    let patch = r#"<Patch actor="base:weapons/rocket_launcher"><Jam/></Patch>"#;
    let mut game = armed("rocket_launcher", 200, 0.0, &[("scripts/jam.lua", jam), ("actors/jam.xml", patch)]);
    shoot(&mut game);
    assert_eq!(drawn(&game).len(), 1);
    game.run(50);
    assert_eq!(drawn(&game), []);
}
