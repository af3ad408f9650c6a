//! A server with every example on, through a seeded run of edits, joins, leavings and changes of map.

use std::path::Path;

use super::{Game, bad_link};

const STEPS: u32 = 12;
const MOST_CLIENTS: usize = 2;

#[test]
fn clients_come_to_agree_with_the_server_after_each_upset() {
    let (mut game, mut random) = (Game::new("arena", &[]), fastrand::Rng::with_seed(1));
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").read_dir().unwrap();
    game.mods.extend(examples.map(|it| it.unwrap().path().display().to_string()));
    game.mods.sort();
    let rocket = |speed| format!("<Patch actor='base:projectiles/rocket'><Projectile speed='{speed}'/></Patch>");
    game.edit("actors/rocket.xml", rocket(900).as_bytes());
    game.join(bad_link(60, 0.02));
    for step in 1..=STEPS {
        match random.u8(..4) {
            0 | 1 => game.edit("actors/rocket.xml", rocket(random.u32(300..2000)).as_bytes()),
            2 => game.change_map(random.choice(["arena", "range", "keeps"]).unwrap()),
            _ if game.clients.len() == MOST_CLIENTS => drop(game.clients.remove(0)),
            _ => drop(game.join(bad_link(random.u64(..120), 0.05))),
        }
        game.until("the players", |game| game.sim.world().players().len() >= game.clients.len());
        // The server's answer arrives after all that went before it.
        game.evaluate(&format!("for _, it in world.players() do it:tally('step', {step} - it:tally('step')) end"));
        game.until("the news", |game| {
            game.clients.iter().all(|it| {
                let step_of =
                    |(sim, id): (&brushfire_sim::Sim, _)| sim.world().get(id)?.actor.tallies.get("step").copied();
                it.sim.as_ref().zip(it.player).and_then(step_of) == Some(f64::from(step))
            })
        });
        for is_busy in [true, false] {
            for client in &mut game.clients {
                client.hold(random.choice(["next_weapon", "cloak", "flashlight"]).unwrap(), is_busy);
                client.hold("fire", is_busy);
                (client.input.forward, client.input.yaw) = (f32::from(is_busy), random.f32() * 360.0);
            }
            game.run(100);
        }
        let is_in_place = |game: &Game, it: &super::TestClient| {
            it.player.is_some_and(|id| it.position(id).is_some_and(|at| at.distance(game.position(id)) < 0.01))
        };
        game.until("each player's place", |game| game.clients.iter().all(|it| is_in_place(game, it)));
        let facts = "world.map(), world.definition('base:projectiles/rocket', 'Projectile').speed";
        let truth = game.evaluate(facts);
        game.clients.iter_mut().for_each(|client| assert_eq!(client.read(facts), truth, "at step {step}"));
    }
}
