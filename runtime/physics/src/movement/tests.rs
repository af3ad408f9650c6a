use std::sync::Arc;

use glam::vec3;

use super::*;
use crate::testing::*;
use crate::{Collider, Heightfield, Shape, Sweep};

const STANDING: Vec3 = vec3(-100.0, 0.0, 24.125);
const IDLE: MoveInput = MoveInput { forward: 0.0, right: 0.0, up: 0.0, yaw: 0.0, pitch: 0.0 };
const FORWARD: MoveInput = MoveInput { forward: 1.0, ..IDLE };
const JUMP: MoveInput = MoveInput { up: 1.0, ..IDLE };

fn ledge(height: f32) -> Level {
    Level::with_floor().solid(block([0.0, -512.0, 0.0], [1024.0, 512.0, height]))
}

#[test]
fn it_runs_crouches_and_stops_at_the_tuned_speeds() {
    let (space, mut character) = (Level::with_floor().space(), Character::at(STANDING));
    for (input, speed) in [
        (FORWARD, 320.0),
        (MoveInput { right: 1.0, ..FORWARD }, 320.0),
        (MoveInput { up: -1.0, ..FORWARD }, 80.0),
        (IDLE, 0.0),
    ] {
        character.run(&space, input, 150);
        assert_near(character.velocity.length(), speed, 4.0);
    }
}

#[test]
fn a_held_key_jumps_once_and_rounding_makes_the_jump_higher() {
    let (space, mut character) = (Level::with_floor().space(), Character::at(STANDING));
    assert!(character.run(&space, JUMP, 45)[0].jumped);
    assert_near(character.position.z - STANDING.z, 48.6, 0.2);
    let rest = character.run(&space, JUMP, 100);
    assert!(rest.iter().all(|outcome| !outcome.jumped));
    assert_near(rest.iter().find_map(|outcome| outcome.landed).unwrap(), 270.0, 2.0);
}

#[test]
fn a_straight_drop_from_any_height_comes_to_rest() {
    let space = Level::with_floor().space();
    for eighths in 1..200 {
        let mut character = Character::at(STANDING + Vec3::Z * (eighths as f32 / 8.0));
        character.run(&space, IDLE, 60);
        assert!(character.walker.ground.is_some() && character.velocity == Vec3::ZERO, "{eighths}: {character:?}");
    }
}

#[test]
fn strafe_jumping_gains_speed() {
    let (space, mut character) = (Level::with_floor().space(), Character::at(STANDING));
    character.run(&space, FORWARD, 60);
    for _ in 0..270 {
        let (along, speed) = (character.velocity.truncate(), character.velocity.truncate().length());
        let yaw = (along.to_angle() + (315.0 / speed).min(1.0).acos()).to_degrees();
        character.step(&space, MoveInput { yaw, up: f32::from(character.walker.ground.is_some()), ..FORWARD });
    }
    assert!(character.velocity.truncate().length() > 500.0, "{character:?}");
}

#[test]
fn it_climbs_steps_and_slopes_up_to_their_limits() {
    let ramp = |slope| Level::with_floor().ramp(slope);
    for (level, climbs) in [(ledge(18.0), true), (ledge(19.0), false), (ramp(1.0), true), (ramp(1.1), false)] {
        let (space, mut character) = (level.space(), Character::at(STANDING));
        character.run(&space, FORWARD, 130);
        assert_eq!(character.walker.ground.is_some() && character.position.z > 40.0, climbs, "{character:?}");
    }
}

#[test]
fn standing_up_needs_room() {
    let space = Level::with_floor().solid(block([-90.0, -64.0, 44.0], [0.0, 64.0, 64.0])).space();
    let mut character = Character::at(STANDING - Vec3::X * 20.0);
    character.run(&space, MoveInput { up: -1.0, ..FORWARD }, 60);
    character.run(&space, IDLE, 20);
    assert!(character.walker.crouched);
    character.run(&space, FORWARD, 250);
    assert!(!character.walker.crouched);
}

#[test]
fn a_swimmer_sinks_and_can_leap_onto_the_bank() {
    let space = ledge(208.0).filled(block([-512.0, -512.0, 0.0], [0.0, 512.0, 200.0]), Contents::WATER).space();
    let mut character = Character::at(vec3(-100.0, 0.0, 150.0));
    character.run(&space, IDLE, 100);
    assert_eq!((character.walker.water_level, character.walker.liquid), (3, Contents::WATER));
    assert!((-60.0..-30.0).contains(&character.velocity.z));
    character.run(&space, MoveInput { pitch: -45.0, ..FORWARD }, 300);
    assert_near(character.position.z, 232.125, 0.25);
}

#[test]
fn a_shove_carries_further_without_friction() {
    let space = Level::with_floor().space();
    let [gripping, slipping] = [0.0, 0.2].map(|seconds| {
        let mut character = Character { velocity: Vec3::X * 400.0, ..Character::at(STANDING) };
        character.walker.lose_friction(seconds);
        character.run(&space, IDLE, 200);
        character.position.x
    });
    assert_near(slipping - gripping, 400.0 * 0.2, 5.0);
}

#[test]
fn modes_change_what_input_does() {
    let space = ledge(512.0).space();
    let after = |mode| {
        let mut character = Character::at(STANDING + Vec3::Z * 100.0);
        character.walker.mode = mode;
        character.run(&space, FORWARD, 200);
        character.position.round()
    };
    assert_eq!(after(Mode::Frozen), vec3(-100.0, 0.0, 124.0));
    assert_eq!(after(Mode::Dead), vec3(-100.0, 0.0, 24.0));
    assert_eq!(after(Mode::Fly), vec3(-15.0, 0.0, 124.0));
    assert!(after(Mode::Noclip).x > 200.0);
}

#[test]
fn the_seams_of_a_wall_are_not_ledges() {
    let courses =
        (0..32).map(|course| block([0.0, -512.0, course as f32 * 16.0], [64.0, 512.0, course as f32 * 16.0 + 16.0]));
    let space = courses.fold(Level::with_floor(), Level::solid).space();
    for yaw in [0.0, 17.0, -45.0] {
        let mut character = Character::at(vec3(-16.0, 0.0, 400.0));
        while character.step(&space, MoveInput { yaw, ..FORWARD }).landed.is_none() {}
        assert_near(character.position.z, STANDING.z, 0.25);
    }
}

#[test]
fn a_character_put_into_something_gets_free() {
    let mut crowded = Level::with_floor().space();
    crowded.set(1, Collider::new(Shape::Box(crate::testing::QUAKE.bounds), STANDING, Contents::BODY));
    for (space, start) in [
        (ledge(512.0).space(), vec3(-15.0, 0.0, 24.0)),
        (ledge(512.0).space(), vec3(-9.0, 0.0, 14.0)),
        (crowded, STANDING),
    ] {
        let mut character = Character::at(start);
        character.run(&space, MoveInput { yaw: 135.0, ..FORWARD }, 100);
        assert!(character.position.distance(start) > 150.0 && character.walker.ground.is_some(), "{character:?}");
    }
}

#[test]
fn a_character_put_into_a_curve_stays_above_it() {
    let (space, mut character) = (Level::default().bowl().space(), Character::at(Vec3::Z * 20.0));
    character.run(&space, IDLE, 100);
    assert!(character.position.z >= 19.0 && character.walker.ground.is_some(), "{character:?}");
}

#[test]
fn a_character_wedged_between_steep_slopes_can_jump() {
    let mut space = Level::default().ramp(2.0).space();
    let opposite = Collider::new(Level::default().ramp(2.0).shape(), Vec3::ZERO, Contents::empty());
    space.set(1, Collider { rotation: glam::Quat::from_rotation_z(std::f32::consts::PI), ..opposite });
    let mut character = Character::at(vec3(5.0, 0.0, 100.0));
    character.run(&space, IDLE, 200);
    assert!(character.walker.ground.is_none());
    assert!(character.run(&space, JUMP, 10).iter().any(|outcome| outcome.jumped));
}

/// Runs and jumps at random. The character must never be inside a brush, cross a surface, or be unable to move.
fn roam(space: &Space, start: Vec3, seed: u64) {
    let (mut character, mut random) = (Character::at(start), fastrand::Rng::with_seed(seed));
    character.run(space, IDLE, 2);
    for _ in 0..30 {
        let input = MoveInput { yaw: random.f32() * 360.0, up: [0.0, 0.0, 1.0, -1.0][random.usize(0..4)], ..FORWARD };
        for _ in 0..50 {
            let before = character.position;
            character.step(space, input);
            let nudge =
                Sweep { from: Vec3::ZERO, to: Vec3::Z * 0.01, bounds: character.bounds(), mask: Contents::MASK_PLAYER };
            assert!(!space.trace(&nudge, NOBODY).start_solid, "seed {seed}: inside a brush: {character:?}");
            let path = Sweep::ray(before, character.position, Contents::MASK_PLAYER);
            assert!(!space.trace(&path, NOBODY).is_blocked(), "seed {seed}: went through: {character:?}");
        }
        let can_move = (0..8).any(|turn| {
            let mut trial = character.clone();
            trial.run(space, MoveInput { yaw: turn as f32 * 45.0, ..FORWARD }, 20);
            trial.position.distance(character.position) > 2.0
        });
        assert!(can_move, "seed {seed}: stuck: {character:?}");
    }
}

#[test]
fn roaming_real_maps_with_curves_never_sticks_or_falls_through() {
    for name in ["oa_dm5", "kaos2", "oa_shine", "wrackdm17"] {
        let bsp = real_map(name);
        let space = space_of(&bsp);
        for (seed, start) in (0..12).zip(spawn_points(&bsp).into_iter().cycle()) {
            roam(&space, start, seed);
        }
    }
}

#[test]
fn roaming_a_bowl_and_hills_never_sticks_or_falls_through() {
    let mut hills = Space::new();
    let field = Heightfield::from_noise(5, 65, 65, 64.0, 400.0, 800.0);
    hills.set(LEVEL, Collider::new(Shape::Terrain(Arc::new(field)), Vec3::ZERO, Contents::SOLID));
    for seed in 0..6 {
        roam(&Level::default().bowl().space(), Vec3::Z * 64.0, seed);
        roam(&hills, Vec3::Z * 430.0, seed);
    }
}
