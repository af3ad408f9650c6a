//! A server with every example on, through a seeded run of edits, joins, leavings and changes of map.

use std::path::Path;
use std::time::Instant;

use fastrand::Rng;

use super::{Game, bad_link};

const MOST_CLIENTS: usize = 2;

fn rocket(speed: u32) -> String {
    format!("<Patch actor='base:projectiles/rocket'><Projectile speed='{speed}'/></Patch>")
}

struct Soak {
    game: Game,
    random: Rng,
    steps: u32,
}

impl Soak {
    fn new(seed: u64) -> Self {
        let mut game = Game::new("arena", &[]);
        let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").read_dir().unwrap();
        game.mods.extend(examples.map(|it| it.unwrap().path().display().to_string()));
        game.mods.sort();
        game.edit("actors/rocket.xml", rocket(900).as_bytes());
        game.join(bad_link(60, 0.02));
        Self { game, random: Rng::with_seed(seed), steps: 0 }
    }

    fn step(&mut self) {
        self.steps += 1;
        let (game, random, step) = (&mut self.game, &mut self.random, self.steps);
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
        game.clients.iter_mut().for_each(|client| (client.events, client.notes) = Default::default());
        game.notes.clear();
    }
}

#[test]
fn clients_come_to_agree_with_the_server_after_each_upset() {
    let mut soak = Soak::new(1);
    (0..12).for_each(|_| soak.step());
}

#[test]
#[ignore = "runs for SOAK_MINUTES, or an hour"]
fn a_long_run_agrees_throughout_and_keeps_memory_flat() {
    let minutes = std::env::var("SOAK_MINUTES").map_or(60, |it| it.parse().unwrap());
    let (mut soak, start, mut pages) = (Soak::new(2), Instant::now(), Vec::new());
    while start.elapsed().as_secs() < minutes * 60 {
        soak.step();
        let resident = std::fs::read_to_string("/proc/self/statm").unwrap();
        pages.push(resident.split(' ').nth(1).unwrap().parse::<u64>().unwrap());
    }
    let [earlier, later] = [&pages[..pages.len() / 2], &pages[pages.len() / 2..]].map(|it| *it.iter().max().unwrap());
    println!("{} steps; at most {earlier} pages in the first half, and {later} in the second", pages.len());
    assert!(later < earlier * 11 / 10);
}
