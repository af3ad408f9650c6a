//! Rooms full of generated brushes, checked against the brushes themselves.

use brushfire_physics::{CollisionMap, Contents, Sweep};
use glam::{DQuat, IVec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Points nearer than this to a face may count as on either side of it.
const MARGIN: f64 = 0.25;

/// Blocks and thin walls on a coarse grid, so that many faces meet exactly; some are turned, or have a corner cut off.
fn solid() -> impl Strategy<Value = Solid> {
    let size = prop_oneof![
        [1..6, 1..6, 1..6].prop_map(|size| IVec3::from(size) * 32),
        (0..2usize, 6..15).prop_map(|(axis, length)| IVec3::new(16, 16, 512) + IVec3::AXES[axis] * (length * 32 - 16)),
    ];
    let vector = || prop::option::weighted(0.25, [-1.0..1.0, -1.0..1.0, -1.0..1.0].prop_map(DVec3::from));
    ([-8..8, -8..8, -2..5], size, vector(), vector()).prop_map(|(corner, size, turn, cut)| {
        let mins = IVec3::from(corner) * if size.z > 256 { IVec3::new(32, 32, 0) } else { IVec3::splat(32) };
        let (mut solid, center) = (Solid::cuboid(mins.into(), (mins + size).into()), (mins + size / 2).as_dvec3());
        solid.0.extend(cut.and_then(DVec3::try_normalize).map(|normal| (center, normal)));
        let turn = DQuat::from_scaled_axis(turn.unwrap_or_default());
        Solid(solid.0.into_iter().map(|(on, normal)| (center + turn * (on - center), turn * normal)).collect())
    })
}

/// Where a ray from outside all of `solids` first meets one, and the normal there.
fn first_hit(solids: &[Solid], from: DVec3, toward: DVec3) -> Option<(DVec3, DVec3)> {
    let entry = |solid: &Solid| {
        let facing = solid.0.iter().filter(|(_, normal)| normal.dot(toward) < 0.0);
        let crossings = facing.map(|&(on, normal)| (normal.dot(on - from) / normal.dot(toward), normal));
        let (distance, normal) = crossings.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (distance > 0.0 && solid.depth(from + toward * distance) < 1e-6).then_some((distance, normal))
    };
    let (distance, normal) = solids.iter().filter_map(entry).min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some((from + toward * distance, normal))
}

/// As Quake III finds it, through the brushes of the leaf.
fn is_solid(bsp: &Bsp, point: Vec3) -> bool {
    bsp.leaf_brushes[bsp.leafs[bsp.leaf_at(point)].brushes.clone()].iter().any(|&brush| {
        let sides = &bsp.brush_sides[bsp.brushes[brush as usize].sides.clone()];
        sides.iter().all(|side| bsp.planes[side.plane].distance_to(point) <= 0.0)
    })
}

/// The vertices that lie within an edge of some triangle.
fn t_junctions(bsp: &Bsp) -> Vec<Vec3> {
    let edges = bsp.surfaces.iter().flat_map(|surface| {
        let edges = triangles(bsp, surface).flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
        let edges: Vec<_> = edges.map(|(from, to)| (from.position, to.position)).collect();
        edges.clone().into_iter().filter(move |&(from, to)| !edges.contains(&(to, from)))
    });
    let edges: Vec<_> = edges.collect();
    let splits = |point: Vec3, from: Vec3, to: Vec3| {
        let along = (point - from).dot((to - from).normalize());
        along > 0.1 && along < from.distance(to) - 0.1 && from.move_towards(to, along).distance(point) < 0.002
    };
    let corners = edges.iter().map(|&(from, _)| from);
    corners.filter(|&point| edges.iter().any(|&(from, to)| splits(point, from, to))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 64, ..Default::default() })]

    #[test]
    fn the_map_is_solid_where_its_brushes_are_and_hides_nothing_in_sight(
        layout in prop::collection::vec((solid(), prop::bool::weighted(0.25)), 4..24),
        seed: u64,
    ) {
        let write = |(solid, detail): &(Solid, bool)| if *detail { solid.detail("t/wall") } else { solid.brush("t/wall") };
        // With no entity, every enclosed space is inside. Coarse light leaves the time to the geometry.
        let text = room(&layout.iter().map(write).collect::<String>()).replacen('\n', "\n\"_lightmapscale\" \"16\"\n", 1);
        let bsp = compile(text, Quality::Full);
        let solids: Vec<Solid> = shell().into_iter().chain(layout.into_iter().map(|(solid, _)| solid)).collect();
        prop_assert_eq!(t_junctions(&bsp), []);

        let (collision, mut random) = (CollisionMap::new(&bsp), fastrand::Rng::with_seed(seed));
        let mut vector = || DVec3::from([(); 3].map(|()| random.f64() * 2.0 - 1.0));
        for _ in 0..150 {
            let eye = vector() * DVec3::new(270.0, 270.0, 140.0) + DVec3::Z * 128.0;
            let depth = solids.iter().map(|solid| solid.depth(eye)).fold(f64::MAX, f64::min);
            if depth.abs() < MARGIN {
                continue;
            }
            let still = collision.trace(&Sweep::ray(eye.as_vec3(), eye.as_vec3(), Contents::SOLID));
            prop_assert_eq!((is_solid(&bsp, eye.as_vec3()), still.start_solid), (depth < 0.0, depth < 0.0), "at {}", eye);
            if depth < 0.0 {
                continue;
            }
            let cluster = bsp.leafs[bsp.leaf_at(eye.as_vec3())].cluster;
            prop_assert!(cluster >= 0, "{} is open, but in no cluster", eye);
            let mut drawn = vec![false; bsp.surfaces.len()];
            for leaf in bsp.leafs.iter().filter(|leaf| bsp.cluster_sees(cluster, leaf.cluster)) {
                bsp.leaf_surfaces[leaf.surfaces.clone()].iter().for_each(|&surface| drawn[surface as usize] = true);
            }
            for _ in 0..30 {
                let (point, normal) = first_hit(&solids, eye, vector().normalize()).unwrap();
                if solids.iter().all(|solid| solid.depth(point + normal * MARGIN) > MARGIN * 0.99) {
                    let surfaces = drawn_at(&bsp, point.as_vec3(), normal.as_vec3());
                    prop_assert!(surfaces.iter().any(|it| drawn[it.0]), "{} from {}: {:?}", point, eye, surfaces);
                }
            }
        }
    }

    #[test]
    fn the_view_from_a_point_holds_all_that_is_in_sight_of_it(layout in prop::collection::vec(solid(), 4..24), seed: u64) {
        let text = room(&layout.iter().map(|solid| solid.brush("t/wall")).collect::<String>());
        let map = Compiler::default().prepare("a.map", text.as_bytes(), &FILES).unwrap();
        let tree = crate::interior::partition(&map.level).unwrap().0;
        let visibility = crate::visibility::solve(&tree, &Job::new(Quality::Quick)).unwrap();
        let (solids, mut random) = (Vec::from_iter(shell().into_iter().chain(layout)), fastrand::Rng::with_seed(seed));
        let is_open = |point| solids.iter().all(|solid| solid.depth(point) > MARGIN);
        for _ in 0..20 {
            // On the grid, as lamps are, and so often in the plane of a portal.
            let eye = DVec3::from([-15..16, -15..16, 1..16].map(|range| f64::from(random.i32(range) * 16)));
            let Some(cluster) = tree.cluster_at(eye).filter(|_| is_open(eye)) else { continue };
            let seen = visibility.seen_from(eye, cluster);
            for _ in 0..100 {
                let toward = DVec3::from([(); 3].map(|()| random.f64() - 0.5)).normalize();
                let point = first_hit(&solids, eye, toward).unwrap().0 - toward;
                prop_assert!(!is_open(point) || seen[tree.cluster_at(point).unwrap()], "{} from {}", point, eye);
            }
        }
    }
}
