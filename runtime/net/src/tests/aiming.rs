//! Scripts and the player's hand, turning the aim at the same time.

use brushfire_sim::ActorId;
use glam::Vec2;

use super::{Game, bad_link};

/// Holding fire turns the player up and to the left in each of its first 100 ticks.
fn with_recoil(predicted: bool, lag: u64) -> (Game, ActorId) {
    let script = format!(
        r#"local Recoil = behaviour("Recoil", {{}}, {{ predicted = {predicted} }})
        function Recoil:tick()
            if self.actor:holding("fire") and (self.state.kicks or 0) < 100 then
                self.state.kicks = (self.state.kicks or 0) + 1
                self.actor.angles += vec(-0.3, 0.05, 0)
            end
        end"#
    );
    let patch = r#"<Patch actor="base:players/player"><Recoil/></Patch>"#;
    let mut game = Game::new("yard", &[("scripts/recoil.lua", &script), ("actors/recoil.xml", patch)]);
    let player = game.join(bad_link(lag, 0.05));
    game.clients[0].follows = true;
    (game, player)
}

/// Pitch and yaw, on the server and in the view.
fn aims(game: &Game, player: ActorId) -> [Vec2; 2] {
    let input = game.clients[0].input;
    [game.sim.world().get(player).unwrap().actor.angles.truncate(), Vec2::new(input.pitch, input.yaw)]
}

#[test]
fn recoil_and_the_mouse_both_count_once() {
    for (predicted, lag) in [(false, 0), (false, 400), (true, 200)] {
        let (mut game, player) = with_recoil(predicted, lag);
        game.clients[0].hold("fire", true);
        for _ in 0..200 {
            let input = &mut game.clients[0].input;
            (input.pitch, input.yaw) = (input.pitch + 0.1, input.yaw + 0.4);
            game.frame();
        }
        let sum = Vec2::new(200.0 * 0.1 - 100.0 * 0.3, 200.0 * 0.4 + 100.0 * 0.05);
        let is_there = |game: &Game| aims(game, player).iter().all(|aim| aim.distance(sum) < 0.02);
        game.until("the sum of both", is_there);
        game.run(125);
        assert!(is_there(&game), "{:?}, at {lag} ms", aims(&game, player));
    }
}

#[test]
fn a_teleport_sets_the_aim_whatever_movement_is_on_its_way() {
    let (mut game, player) = with_recoil(false, 300);
    for teleport in
        ["me.position += vec(500, 0, 0) me.angles = vec(5, 70, 0)", "me.angles = vec(5, 70, 0) me.position *= 2"]
    {
        game.clients[0].input.yaw += 40.0;
        game.run(3);
        game.evaluate(teleport);
        game.run(150);
        game.until("the exit's angles", |game| {
            aims(game, player).iter().all(|aim| aim.distance(Vec2::new(5.0, 70.0)) < 0.02)
        });
    }
}
