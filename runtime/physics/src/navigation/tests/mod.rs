mod arena;

use glam::vec3;

use super::*;
use crate::testing::*;
use crate::{Aabb, Contents, Shape};
use arena::*;

const START: Vec3 = vec3(-200.0, 0.0, 25.0);

/// A floor that ends at x = 0, and another from `gap` on that is `rise` higher.
fn two_floors(gap: f32, rise: f32) -> Level {
    Level::default()
        .solid(block([-320.0, -128.0, -512.0], [0.0, 128.0, 0.0]))
        .solid(block([gap, -128.0, -512.0], [gap + 400.0, 128.0, rise]))
}

fn volume(bounds: Aabb, role: NavRole) -> (Collider, NavRole) {
    let contents = if matches!(role, NavRole::Lift { .. }) { Contents::SOLID } else { Contents::TRIGGER };
    (Collider::new(Shape::Box(bounds), Vec3::ZERO, contents), role)
}

/// How the follower got from `START` to `goal`, apart from walking. `None` if there is no route.
fn journey(level: Level, extras: Vec<(Collider, NavRole)>, goal: Vec3) -> Option<Vec<TravelType>> {
    let level = (Collider::new(level.shape(), Vec3::ZERO, Contents::empty()), NavRole::Solid);
    let geometry = geometry([vec![level], extras].concat(), vec![START, goal]);
    let graph = NavGraph::build(&geometry);
    graph.route(START, goal)?;
    let trip = travel(&geometry, &graph, START, goal);
    assert_eq!(trip.ending, Ending::Arrived, "at {} after {:?}", trip.position, trip.travels);
    Some(trip.travels.into_iter().filter(|&travel| travel != TravelType::Walk).collect())
}

#[test]
fn steps_jumps_and_drops_are_used_within_their_limits() {
    for (gap, rise, expected) in [
        (0.0, 16.0, Some(vec![])),
        (0.0, 56.0, Some(vec![TravelType::Jump])),
        (0.0, 72.0, None),
        (0.0, -200.0, Some(vec![TravelType::Drop])),
        (176.0, 0.0, Some(vec![TravelType::Jump])),
        (320.0, 0.0, None),
    ] {
        let goal = vec3(gap + 200.0, 0.0, rise + 25.0);
        assert_eq!(journey(two_floors(gap, rise), vec![], goal), expected, "gap {gap}, rise {rise}");
    }
}

#[test]
fn water_is_swum_and_lava_is_not() {
    let pool = |liquid| {
        let level = two_floors(400.0, 0.0).solid(block([0.0, -128.0, -512.0], [400.0, 128.0, -200.0]));
        journey(
            level.filled(block([0.0, -128.0, -200.0], [400.0, 128.0, -8.0]), liquid),
            vec![],
            vec3(600.0, 0.0, 25.0),
        )
    };
    assert_eq!(pool(Contents::WATER).unwrap().last(), Some(&TravelType::Swim));
    assert_eq!(pool(Contents::LAVA), None);
}

#[test]
fn pads_teleporters_and_lifts_reach_a_high_floor() {
    let (goal, spot) = (vec3(200.0, 0.0, 225.0), block([-96.0, -48.0, 0.0], [0.0, 48.0, 8.0]));
    for (role, travel) in [
        (NavRole::Launch { velocity: Vec3::Z * 700.0 }, TravelType::Launch),
        (NavRole::Teleport { to: goal, velocity: Vec3::ZERO }, TravelType::Teleport),
        (NavRole::Lift { travel: Vec3::Z * 192.0 }, TravelType::Ride),
    ] {
        let travels = journey(two_floors(0.0, 200.0), vec![volume(spot, role)], goal).unwrap();
        assert!(travels == [travel] || (travel == TravelType::Teleport && travels.is_empty()), "{travels:?}");
    }
}

#[test]
fn hazards_are_walked_round_and_narrow_doors_are_found() {
    let goal = vec3(200.0, 0.0, 25.0);
    let hazard = |width: f32| vec![volume(block([-32.0, -128.0, 0.0], [32.0, width - 128.0, 200.0]), NavRole::Hazard)];
    assert_eq!(journey(two_floors(0.0, 0.0), hazard(180.0), goal), Some(vec![]));
    assert_eq!(journey(two_floors(0.0, 0.0), hazard(320.0), goal), None);
    for side in [-20.0, -11.0, 3.0] {
        let walls =
            [block([0.0, -256.0, 0.0], [64.0, side, 200.0]), block([0.0, side + 40.0, 0.0], [64.0, 256.0, 200.0])];
        assert_eq!(journey(walls.into_iter().fold(two_floors(0.0, 0.0), Level::solid), vec![], goal), Some(vec![]));
    }
}

#[test]
fn the_same_layout_gives_the_same_bytes_and_only_they_load() {
    let mut geometry = layout_of(&real_map("oa_dm1"));
    let bytes = NavGraph::build(&geometry).to_bytes();
    assert!(bytes == NavGraph::build(&geometry).to_bytes());
    let loaded = NavGraph::from_bytes(&bytes, &geometry).unwrap();
    assert!(bytes == loaded.to_bytes());
    let from = loaded.nearest(geometry.seeds[0]).unwrap();
    assert!(
        [0.0, 0.5, 1.0]
            .iter()
            .all(|&roll| loaded.travel_time(from, loaded.random_place(from, roll).unwrap()).is_some())
    );
    assert!(NavGraph::from_bytes(&bytes[..bytes.len() - 1], &geometry).is_none());
    geometry.tuning.jump_speed += 1.0;
    assert!(NavGraph::from_bytes(&bytes, &geometry).is_none());
}

/// Walks from spawn points to random items and spawn points. Returns the trips asked for, with a route, and completed.
fn tour(name: &str, trips: usize) -> [usize; 3] {
    let bsp = real_map(name);
    let (geometry, spawns, mut random) = (layout_of(&bsp), spawn_points(&bsp), fastrand::Rng::with_seed(6));
    if spawns.is_empty() {
        return [0; 3];
    }
    let started = std::time::Instant::now();
    let graph = NavGraph::build(&geometry);
    let (built_in, mut tally) = (started.elapsed(), [trips, 0, 0]);
    for _ in 0..trips {
        let (from, to) = (spawns[random.usize(..spawns.len())], geometry.seeds[random.usize(..geometry.seeds.len())]);
        if graph.route(from, to).is_some() {
            let Trip { ending, position, travels } = travel(&geometry, &graph, from, to);
            tally[1] += 1;
            tally[2] += usize::from(ending == Ending::Arrived);
            if ending != Ending::Arrived {
                println!(
                    "  {name}: {from} to {to}: {ending:?} at {} after {:?}",
                    position.round(),
                    &travels[travels.len().saturating_sub(3)..]
                );
            }
        }
    }
    println!(
        "{name}: {} nodes in {built_in:.0?}; of {trips} trips {} have a route and {} arrive",
        graph.node_count(),
        tally[1],
        tally[2]
    );
    tally
}

fn assert_tours<'a>(names: impl IntoIterator<Item = &'a str>, trips: usize) {
    let add = |sum: [usize; 3], tally: [usize; 3]| std::array::from_fn(|index| sum[index] + tally[index]);
    let [asked, routed, arrived] = names.into_iter().map(|name| tour(name, trips)).fold([0; 3], add);
    println!("of {asked} trips {routed} have a route and {arrived} arrive");
    assert!(routed * 100 >= asked * 85 && arrived * 100 >= routed * 93);
}

#[test]
fn a_follower_really_walks_routes_on_real_maps() {
    assert_tours(["oa_dm1", "oa_dm4", "aggressor", "wrackdm17"], 25);
}

/// `MAPS="a b"` picks some.
#[test]
#[ignore = "a measurement: it takes a minute"]
fn a_follower_tours_every_map() {
    let chosen = std::env::var("MAPS").ok();
    assert_tours(
        map_names().filter(|name| chosen.as_ref().is_none_or(|list| list.split(' ').any(|it| it == *name))),
        40,
    );
}
