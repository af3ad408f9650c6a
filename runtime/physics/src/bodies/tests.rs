use std::sync::Arc;

use glam::vec3;

use super::*;
use crate::movement::MoveInput;
use crate::testing::*;
use crate::{Aabb, Collider, Contents, Heightfield};

fn cube(half: f32) -> Shape {
    Shape::OrientedBox(Aabb::around(Vec3::ZERO, Vec3::splat(half)))
}

fn ball(radius: f32) -> Shape {
    Shape::Sphere { center: Vec3::ZERO, radius }
}

fn pine(shape: Shape) -> BodySpec {
    BodySpec { shape, density: 0.5, restitution: 0.25, friction: 0.5, gravity: 800.0 }
}

#[derive(Clone)]
struct Bench {
    space: Space,
    bodies: Bodies,
}

impl Bench {
    fn new(space: Space) -> Self {
        Self { space, bodies: Bodies::default() }
    }

    fn add(&mut self, id: Id, spec: BodySpec, position: Vec3, velocity: Vec3) {
        self.bodies.set(id, &spec, BodyState { position, velocity, ..BodyState::default() });
        self.space.set(id, Collider::new(spec.shape, position, Contents::PROP));
    }

    fn run(&mut self, ticks: usize) -> Vec<StepReport> {
        let step = |_| {
            let report = self.bodies.step(&self.space, &[], &[], DT);
            report.moved.iter().for_each(|(id, pose)| self.space.place(*id, pose.position, pose.rotation));
            report
        };
        (0..ticks).map(step).collect()
    }

    fn position(&self, id: Id) -> Vec3 {
        self.bodies.pose(id).unwrap().position
    }
}

#[test]
fn boxes_stack_and_sleep_until_their_support_goes() {
    let mut bench = Bench::new(Level::with_floor().space());
    for id in 1..=5 {
        bench.add(id, pine(cube(16.0)), vec3(id as f32, 0.0, id as f32 * 34.0 - 16.0), Vec3::ZERO);
    }
    assert_near(bench.bodies.mass(1).unwrap(), 268.5, 0.5);
    bench.run(500);
    assert_near(bench.position(5).z, 144.0, 1.0);
    bench.bodies.set(5, &pine(cube(16.0)), bench.bodies.pose(5).unwrap());
    assert!(bench.run(600).iter().all(|report| *report == StepReport::default()));
    assert!((1..=5).all(|id| bench.bodies.is_asleep(id)));
    bench.space.remove(LEVEL);
    bench.run(100);
    assert!(bench.position(5).z < 0.0);
}

#[test]
fn a_fall_is_reported_once_with_its_speed_and_bounces_by_its_material() {
    let mut bench = Bench::new(Level::with_floor().space());
    bench.add(1, BodySpec { restitution: 0.5, ..pine(ball(8.0)) }, Vec3::Z * 108.0, Vec3::ZERO);
    let contacts: Vec<Contact> = bench.run(94).into_iter().flat_map(|report| report.contacts).collect();
    let [contact] = contacts[..] else { panic!("{contacts:?}") };
    assert_eq!((contact.a, contact.b, contact.normal.round()), (1, LEVEL, Vec3::Z));
    assert_near(contact.speed, 400.0, 10.0);
    assert_near(bench.position(1).z, 8.0 + 25.0, 4.0);
}

#[test]
fn bodies_come_to_rest_on_curves_and_terrain() {
    let field = Arc::new(Heightfield::from_noise(2, 65, 65, 64.0, 100.0, 900.0));
    let mut hills = Space::new();
    hills.set(LEVEL, Collider::new(Shape::Terrain(field), Vec3::ZERO, Contents::SOLID));
    for space in [Level::default().bowl().space(), hills] {
        let mut bench = Bench::new(space);
        bench.add(1, pine(ball(8.0)), vec3(100.0, 30.0, 300.0), Vec3::ZERO);
        bench.add(2, pine(cube(8.0)), vec3(-100.0, 60.0, 300.0), Vec3::ZERO);
        bench.run(900);
        for id in [1, 2] {
            let down = crate::Sweep::ray(bench.position(id), bench.position(id) - Vec3::Z * 100.0, Contents::SOLID);
            assert_near(bench.space.trace(&down, &|id| id != LEVEL).fraction * 100.0, 8.5, 1.5);
        }
        assert!(bench.bodies.is_asleep(2));
    }
}

#[test]
fn fast_bodies_do_not_tunnel() {
    let sheet = block([-512.0, -512.0, -1.0], [512.0, 512.0, 0.0]);
    let mut slab = Bench::new(Space::new());
    slab.add(9, BodySpec { gravity: 0.0, density: 1e4, ..pine(Shape::OrientedBox(sheet)) }, Vec3::ZERO, Vec3::ZERO);
    for empty in [Bench::new(Level::default().solid(sheet).space()), Bench::new(Level::default().bowl().space()), slab]
    {
        for (shape, speed) in [(ball(2.0), 3000.0), (cube(2.0), 3000.0), (ball(4.0), 12000.0), (cube(4.0), 12000.0)] {
            let mut bench = empty.clone();
            bench.add(1, pine(shape), vec3(20.0, 9.0, 333.0), Vec3::NEG_Z * speed);
            bench.run(20);
            assert!(bench.position(1).z > 0.0, "at {speed}: {}", bench.position(1));
        }
    }
}

#[test]
fn a_walking_character_pushes_a_light_box_but_not_a_heavy_one() {
    for (density, moves) in [(0.5, true), (50.0, false)] {
        let mut bench = Bench::new(Level::with_floor().space());
        bench.add(1, BodySpec { density, ..pine(cube(16.0)) }, Vec3::Z * 16.0, Vec3::ZERO);
        bench.run(150);
        let mut character = Character::at(vec3(-100.0, 0.0, 24.125));
        for _ in 0..300 {
            character.step(&bench.space, MoveInput { forward: 1.0, ..MoveInput::default() });
            let shape = Shape::Box(crate::testing::QUAKE.bounds);
            bench.space.set(Character::ID, Collider::new(shape, character.position, Contents::BODY));
            bench.run(1);
        }
        let pushed = bench.position(1).x;
        assert!(if moves { pushed > 100.0 } else { pushed < 2.0 }, "density {density}: pushed {pushed}");
    }
}

#[test]
fn moving_brushes_push_and_lift_sleeping_bodies() {
    for (start, direction) in [(vec3(-80.0, 0.0, 32.0), Vec3::X), (vec3(0.0, 0.0, -60.0), Vec3::Z)] {
        let mut bench = Bench::new(Level::with_floor().space());
        bench.add(1, pine(cube(8.0)), Vec3::Z * 8.0, Vec3::ZERO);
        bench.run(150);
        assert!(bench.bodies.is_asleep(1));
        let brush = Level::default().solid(block([-32.0; 3], [32.0; 3])).shape();
        bench.space.set(2, Collider::new(brush, start, Contents::empty()));
        for tick in 1..=200 {
            bench.space.place(2, start + direction * tick as f32, Quat::IDENTITY);
            bench.run(1);
        }
        assert_near(bench.position(1).dot(direction), start.dot(direction) + 240.0, 4.0);
    }
}

#[test]
fn a_clone_and_a_saved_copy_continue_bit_for_bit() {
    let bsp = real_map("oa_dm5");
    let (mut bench, mut random) = (Bench::new(space_of(&bsp)), fastrand::Rng::with_seed(4));
    for id in 1..=24 {
        let position = spawn_points(&bsp)[0] + vec3((id % 3) as f32, (id / 3 % 3) as f32, (id / 9) as f32) * 14.0;
        let shape = if id % 2 == 0 { cube(6.0) } else { ball(6.0) };
        bench.add(id, pine(shape), position, random_vector(&mut random, 200.0));
    }
    for _ in 0..4 {
        bench.bodies.impulse(3, Vec3::Z * 9000.0, Some(Vec3::ZERO.lerp(bench.position(3), 0.999)));
        let mut clone = bench.clone();
        let bodies = Bodies::from_bytes(&bench.bodies.to_bytes()).unwrap();
        let mut loaded = Bench { bodies, ..bench.clone() };
        let original = bench.run(110);
        assert!(original.iter().any(|report| !report.contacts.is_empty()));
        assert!(clone.run(110) == original && loaded.run(110) == original);
    }
    let mut damaged = bench.bodies.to_bytes();
    damaged[999] ^= 1;
    assert!(Bodies::from_bytes(&damaged).is_none());
}

#[test]
fn the_contacts_of_bodies_in_one_spot_do_not_grow_with_their_number() {
    let plate = Shape::OrientedBox(Aabb::around(Vec3::ZERO, vec3(100.0, 100.0, 0.5)));
    for (shape, scatter) in [(cube(16.0), 0.0), (ball(12.0), 8.0), (plate, 20.0)] {
        let (mut bench, mut random) = (Bench::new(Level::with_floor().space()), fastrand::Rng::with_seed(1));
        for id in 1..=1000 {
            let position = vec3(60.0, 60.0, 20.0) + random_vector(&mut random, scatter).with_z(0.0);
            bench.add(id, pine(shape.clone()), position, Vec3::ZERO);
        }
        bench.run(2);
        let pairs = bench.bodies.0.as_ref().unwrap().world.contact_pairs().count();
        assert!((1..2500).contains(&pairs), "{pairs} pairs of {shape:?}");
    }
}

#[test]
fn bodies_that_start_in_one_spot_all_come_out_and_a_saved_copy_does_the_same() {
    let mut bench = Bench::new(Level::with_floor().space());
    (1..=20).for_each(|id| bench.add(id, pine(cube(16.0)), Vec3::Z * 16.0, Vec3::ZERO));
    bench.run(10);
    let mut loaded = Bench { bodies: Bodies::from_bytes(&bench.bodies.to_bytes()).unwrap(), ..bench.clone() };
    assert!(bench.run(1250) == loaded.run(1250));
    for id in 1..=20 {
        assert!(bench.bodies.is_in_play(id) && bench.position(id).z > 15.0);
        assert!((1..id).all(|other| bench.position(id).distance(bench.position(other)) > 30.0));
    }
}

impl Bodies {
    fn is_asleep(&self, id: Id) -> bool {
        self.body(id).is_some_and(rapier::RigidBody::is_sleeping)
    }
}
