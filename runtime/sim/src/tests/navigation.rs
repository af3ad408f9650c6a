//! Navigation is built ahead of its use, and the match never depends on how long that takes.

use brushfire_physics::movement::Tuning;

use super::Mods;
use crate::Sim;
use crate::hash::digest;

fn graph(sim: &Sim) -> u64 {
    sim.navigation().unwrap().fingerprint()
}

#[test]
fn the_graph_that_is_built_unasked_is_the_one_that_is_needed_and_the_match_is_the_same() {
    let mods = Mods::on_real_game(&[]);
    for map in ["arena", "oa_dm4", "am_galmevish", "ctf_inyard"] {
        let [mut plain, mut ahead] = [(); 2].map(|()| mods.start_on(map));
        ahead.anticipate_navigation();
        [&mut plain, &mut ahead].into_iter().for_each(|sim| sim.run(300));
        assert_eq!(plain.hash(), ahead.hash(), "{map}");
        let mut built = ahead.world().geometry.graphs.clone();
        graph(&ahead);
        let for_bots = (ahead.world().header.nav_source.as_ref().unwrap().key(), None::<Tuning>);
        assert!(built.get(digest(&for_bots)).is_some(), "{map}");
    }
}

#[test]
fn the_old_graph_stays_in_use_for_a_set_time_after_a_resurvey_or_an_edit() {
    let faster = "<Patch actor='base:players/bot'><MovementComponent speed='400'/></Patch>";
    for is_edit in [false, true] {
        let mods = Mods::on_real_game(&[("a/scripts/none.lua", "")]);
        let mut sim = mods.start_on("range");
        sim.run(10);
        let old = graph(&sim);
        sim.run(625);
        if is_edit {
            mods.write("a/actors/faster.xml", faster);
            mods.reload(&mut sim);
        } else {
            sim.lua("world.first({ with = 'SpawnPoint' }).position += vec(16, 0, 0) navigation.resurvey()");
        }
        assert_eq!(graph(&sim), old);
        let (meanwhile, due) = (sim.snapshot(), sim.world().header.pending_nav_source.as_ref().unwrap().due);
        for _ in 0..2 {
            sim.restore(&meanwhile).unwrap();
            while sim.world().tick() < due {
                assert_eq!(graph(&sim), old);
                sim.tick();
            }
            assert_ne!(graph(&sim), old);
        }
    }
}
