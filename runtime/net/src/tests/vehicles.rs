//! Driving and climbing are predicted.

use super::{Game, bad_link};

/// Holds forward, and right by so much. Returns the farthest that anything was drawn from where the client had it.
fn hold(game: &mut Game, right: f32, ticks: u32) -> f32 {
    let player = game.clients[0].player.unwrap();
    (game.clients[0].input.forward, game.clients[0].input.right) = (1.0, right);
    let start = game.position(player);
    game.run(5);
    assert!(game.clients[0].position(player).unwrap().distance(start) > 0.1, "the client does not wait for the server");
    assert!(game.position(player).distance(start) < 0.01);
    let mut worst = 0.0f32;
    for _ in 0..ticks {
        game.run(1);
        worst = worst.max(game.clients[0].offsets.iter().map(|(_, offset)| offset.length()).fold(0.0, f32::max));
    }
    worst
}

#[test]
fn a_driver_predicts_the_vehicle() {
    let mut game = Game::new("yard", &[]);
    let player = game.join(bad_link(100, 0.0));
    game.clients[0].follows = true;
    game.evaluate(r#"world.spawn("base:props/cart", { position = vec(200, 0, 0) }):send("use", world.players()[1])"#);
    game.run(200);
    let start = game.position(player);
    // A tick at full speed is 4 units, and a wrong guess adds to that.
    let worst = hold(&mut game, 0.3, 300);
    assert!(worst < 5.0 && game.position(player).distance(start) > 500.0, "{worst}");
    assert_eq!(game.clients[0].read("return vector.magnitude(me.position - me.vehicle.position) < 26"), "true");
}

#[test]
fn a_climber_predicts_the_ladder() {
    let mut game = Game::new("yard", &[]);
    let player = game.join(bad_link(100, 0.0));
    game.evaluate(
        r#"local me = world.players()[1]
        me.position, me.angles = vec(500, 0, 0), vector.zero
        world.spawn("base:props/block", { position = vec(560, 0, 0), props = {
            PhysicsComponent = { Ladder = true, RigidBodyTransform = { Scale = vec(32, 4000, 4000) } } } })"#,
    );
    game.run(200);
    let worst = hold(&mut game, 0.0, 250);
    assert!(worst < 3.0 && game.position(player).z > 250.0, "{worst} at {}", game.position(player));
}
