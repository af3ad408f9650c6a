use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};
use std::sync::Arc;

use glam::{Quat, Vec3, vec3};

use super::*;
use crate::testing::*;

fn cube(half: f32) -> Aabb {
    Aabb::around(Vec3::ZERO, Vec3::splat(half))
}

fn sweep(from: Vec3, to: Vec3, half: f32) -> Sweep {
    Sweep { from, to, bounds: cube(half), mask: Contents::SOLID }
}

#[test]
fn each_shape_stops_rays_and_boxes_just_short() {
    let turned = Quat::from_rotation_z(FRAC_PI_4);
    let bar = || Level::default().solid(block([-10.0, 0.0, -10.0], [10.0, 30.0, 10.0])).shape();
    for (shape, rotation, reach) in [
        (Shape::Box(cube(10.0)), turned, 10.0),
        (Shape::OrientedBox(cube(10.0)), turned, 10.0 * SQRT_2),
        (Shape::Sphere { center: Vec3::NEG_Y, radius: 10.0 }, Quat::from_rotation_z(-FRAC_PI_2), 11.0),
        (bar(), Quat::from_rotation_z(FRAC_PI_2), 30.0),
        (Level::default().solid(cube(10.0)).shape(), turned, 10.0 * SQRT_2),
    ] {
        let collider = Collider { shape, position: Vec3::X * 100.0, rotation, contents: Contents::SOLID };
        for half in [0.0, 4.0] {
            let hit = collider.trace(&sweep(Vec3::ZERO, Vec3::X * 200.0, half));
            assert_near(hit.position.x, 100.0 - reach - half - SURFACE_GAP, 0.06);
            assert!(hit.normal.x < -0.7 && !hit.start_solid, "{collider:?} {hit:?}");
            assert!(!collider.trace(&sweep(Vec3::Y * 40.0, vec3(200.0, 40.0, 0.0), half)).is_blocked());
        }
        assert!(collider.overlaps(cube(1.0).translated(Vec3::X * 98.0), Contents::SOLID));
    }
}

#[test]
fn starting_inside_differs_from_staying_inside() {
    let space = Level::with_floor().space();
    let leaving = space.trace(&sweep(Vec3::Z * -8.0, Vec3::Z * 64.0, 0.0), NOBODY);
    assert_eq!((leaving.start_solid, leaving.all_solid, leaving.fraction), (true, false, 1.0));
    let staying = space.trace(&sweep(Vec3::Z * -8.0, Vec3::Z * -4.0, 0.0), NOBODY);
    assert_eq!((staying.all_solid, staying.fraction, staying.id), (true, 0.0, Some(LEVEL)));
}

#[test]
fn masks_choose_what_is_felt() {
    let mut space = Level::with_floor().filled(cube(64.0), Contents::WATER).space();
    space.set(7, Collider::new(Level::default().ramp(1.0).shape(), Vec3::ZERO, Contents::TRIGGER));
    assert_eq!(space.contents_at(vec3(32.0, 0.0, 8.0), NOBODY), Contents::WATER | Contents::TRIGGER);
    assert_eq!(space.trace(&sweep(vec3(32.0, 0.0, 99.0), vec3(32.0, 0.0, -99.0), 0.0), NOBODY).id, Some(LEVEL));
    let mut found = Vec::new();
    for (height, expected) in [(100.0, &[7][..]), (120.0, &[])] {
        space.overlapping(cube(4.0).translated(vec3(100.0, 0.0, height)), Contents::TRIGGER, &mut found);
        assert_eq!(found, expected);
    }
}

#[test]
fn nothing_slips_between_the_facets_of_a_curve_or_of_terrain() {
    let field = Arc::new(Heightfield::from_noise(3, 17, 17, 32.0, 120.0, 200.0));
    let terrain = Collider::new(Shape::Terrain(field.clone()), Vec3::ZERO, Contents::SOLID);
    let bowl = Level::default().bowl().space();
    for (x, y) in (-30..=30).flat_map(|x| (-30..=30).map(move |y| (x as f32 * 8.0, y as f32 * 8.0))) {
        let down = |half| sweep(vec3(x, y, 999.0), vec3(x, y, -999.0), half);
        assert_near(terrain.trace(&down(0.0)).position.z, field.height_at(x, y), 0.5);
        assert!(terrain.trace(&down(8.0)).position.z > field.height_at(x + 8.0, y - 8.0) + 8.0);
        assert_near(bowl.trace(&down(0.0), NOBODY).position.z, (x * x + y * y) / 512.0, 16.5);
    }
}

#[test]
fn a_brush_with_all_the_faces_allowed_has_its_true_shape() {
    let map = CollisionMap::new(&Level::default().column(256).bsp());
    let hit = map.trace(&sweep(vec3(0.0, -600.0, 32.0), vec3(0.0, 0.0, 32.0), 0.0));
    assert_near(hit.position.y, -512.0, 0.5);
    // Loose bodies meet the hull of these.
    let corners = map.hull_corners(0);
    assert!(corners.len() >= 2 * 254 && corners.iter().all(|it| (it.truncate().length() - 512.0).abs() < 0.5));
}

#[test]
fn the_index_agrees_with_trying_everything_whatever_its_history() {
    let (mut space, mut random) = (Space::new(), fastrand::Rng::with_seed(1));
    let mut found = Vec::new();
    for _ in 0..3000 {
        // Whole positions make ties common.
        let (id, position) = (random.u32(0..300), (random_vector(&mut random, 6.0)).round() * 32.0);
        match random.u8(0..5) {
            0 => space.remove(id),
            1 | 2 => space.place(id, position, Quat::IDENTITY),
            _ => space.set(id, Collider::new(Shape::Box(cube(20.0)), position, Contents::SOLID)),
        }
        let path = sweep(random_vector(&mut random, 300.0), random_vector(&mut random, 300.0), 5.0);
        let hits = space.colliders().into_iter().map(|(id, collider)| (collider.trace(&path).fraction, id));
        let first = hits.filter(|hit| hit.0 < 1.0).min_by(|a, b| a.0.total_cmp(&b.0));
        let hit = space.trace(&path, NOBODY);
        assert_eq!(hit.id.map(|id| (hit.fraction, id)), first);
        let region = cube(30.0).translated(path.from);
        space.overlapping(region, Contents::SOLID, &mut found);
        let touching = space.colliders().into_iter().filter(|(_, collider)| collider.bounds().intersects(region));
        assert_eq!(found, touching.map(|(id, _)| id).collect::<Vec<_>>());
    }
}

#[test]
fn every_real_map_loads_with_a_floor_under_most_of_its_spawn_points() {
    for name in map_names() {
        let bsp = real_map(name);
        let (map, spawns) = (CollisionMap::new(&bsp), spawn_points(&bsp));
        let floored =
            spawns.iter().filter(|&&spawn| map.trace(&sweep(spawn, spawn - Vec3::Z * 4096.0, 8.0)).is_blocked());
        assert!(floored.count() * 2 >= spawns.len(), "{name}");
    }
}
