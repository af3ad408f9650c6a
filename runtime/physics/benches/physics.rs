//! What a sweep, a step of movement and a crowded index cost. Run it with `cargo bench -p brushfire-physics`.

use std::hint::black_box;
use std::io::Read;
use std::sync::Arc;
use std::time::Instant;

use brushfire_formats::bsp::Bsp;
use brushfire_physics::movement::{MoveInput, Tuning, Walker};
use brushfire_physics::{Aabb, Collider, CollisionMap, Contents, Shape, Space, Sweep};
use glam::{Quat, Vec3};

#[path = "../tests/support/tuning.rs"]
mod tuning;

const ARCHIVE: &str = "/usr/share/games/openarena/baseoa/pak1-maps.pk3";
const MAP: &str = "maps/oa_dm5.bsp";

/// Prints the time of one call. The median of many short batches is little moved by other work on the machine.
fn measure(what: &str, batches: u32, calls: u32, mut call: impl FnMut(u32)) {
    let batch = |batch: u32| {
        let began = Instant::now();
        (batch * calls..(batch + 1) * calls).for_each(&mut call);
        began.elapsed() / calls
    };
    let mut times: Vec<_> = (0..batches).map(batch).collect();
    times.sort();
    println!("{what}: {:.1?}", times[times.len() / 2]);
}

fn anywhere(random: &mut fastrand::Rng, reach: f32) -> Vec3 {
    (Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0) * reach
}

fn level(bsp: &Bsp) {
    measure("Preparing a map", 21, 1, |_| drop(black_box(CollisionMap::new(bsp))));
    let (mut space, mut random, tuning) = (Space::new(), fastrand::Rng::with_seed(1), tuning::QUAKE);
    space.set(0, Collider::new(Shape::Model(Arc::new(CollisionMap::new(bsp)), 0), Vec3::ZERO, Contents::empty()));
    let spawns = bsp.entities.iter().filter(|entity| entity.classname() == Some("info_player_deathmatch"));
    let spawns: Vec<Vec3> = spawns.filter_map(|entity| Some(entity.vector("origin")? + Vec3::Z * 9.0)).collect();
    measure("A long ray", 200, 100, |call| {
        let from = spawns[call as usize % spawns.len()];
        black_box(space.trace(&Sweep::ray(from, from + anywhere(&mut random, 4096.0), Contents::SOLID), &|_| false));
    });
    let (mut walker, mut position, mut velocity) = (Walker::default(), spawns[0], Vec3::ZERO);
    measure("A step of a running player", 200, 100, |call| {
        let input = MoveInput { forward: 1.0, yaw: (call / 100 * 77) as f32, ..MoveInput::default() };
        walker.step(&mut position, &mut velocity, &input, &tuning, &space, &|_| false, 0.008);
    });
}

fn crowd() {
    const IDLE: u32 = 100_000;
    const MOVING: usize = 5_000;
    let (mut space, mut random) = (Space::new(), fastrand::Rng::with_seed(2));
    let shape = Shape::Box(Aabb::around(Vec3::ZERO, Vec3::splat(16.0)));
    for id in 0..IDLE + MOVING as u32 {
        space.set(id, Collider::new(shape.clone(), anywhere(&mut random, 8192.0), Contents::BODY));
    }
    let mut movers: Vec<_> = (0..MOVING).map(|_| [8192.0, 2.5].map(|reach| anywhere(&mut random, reach))).collect();
    measure("Sweeping and moving one of 5,000 among 100,000 idle colliders", 3000, 100, |call| {
        let id = IDLE + call % MOVING as u32;
        let [position, step] = &mut movers[call as usize % MOVING];
        black_box(space.trace(&Sweep::ray(*position, *position + *step, Contents::BODY), &|other| other == id));
        *position += *step;
        space.place(id, *position, Quat::IDENTITY);
    });
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut bytes = Vec::new();
    zip::ZipArchive::new(std::fs::File::open(ARCHIVE)?)?.by_name(MAP)?.read_to_end(&mut bytes)?;
    level(&Bsp::parse(&bytes)?);
    crowd();
    Ok(())
}
