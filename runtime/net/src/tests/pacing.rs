//! A download beside a match, over a host's narrow link. The times are the made-up network's.

use std::time::Duration;

use super::{Game, bad_link};
use crate::Conditions;

fn noise(bytes: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    Vec::from_iter(std::iter::repeat_with(|| random.u8(..)).take(bytes))
}

/// Returns the seconds that a newcomer takes, and the longest round trip that a player has meanwhile, in milliseconds.
fn download(bytes: usize, host: Conditions, newcomer: Conditions) -> (f64, u128) {
    let mut game = Game::new("yard", &[]);
    game.edit("art/noise.bin", &noise(bytes));
    game.join(bad_link(40, 0.0));
    game.server.set_conditions(host);
    let (start, mut slowest) = (game.network.now, Duration::ZERO);
    game.connect(|joining| joining.conditions = newcomer);
    while game.clients[1].sim.is_none() {
        assert!(game.clients[1].ended.is_none() && game.network.now - start < super::PATIENCE);
        game.frame();
        slowest = slowest.max(game.server.clients().next().unwrap().round_trip);
    }
    ((game.network.now - start).as_secs_f64(), slowest.as_millis())
}

#[test]
fn a_download_fills_the_hosts_link_without_queueing_on_it() {
    let (seconds, slowest) =
        download(1_500_000, Conditions { bandwidth: 1_000, ..Conditions::default() }, bad_link(40, 0.0));
    println!("{seconds} s, {slowest} ms");
    assert!(seconds < 18.0 && slowest < 125, "{seconds} s where the link needs 12, and {slowest} ms");
}

#[test]
fn a_download_gets_through_a_slow_or_lossy_link() {
    let jittery = Conditions { jitter: Duration::from_millis(40), ..bad_link(100, 0.1) };
    // With loss, the time varies fourfold by which packets are lost. Each size loses others.
    for (link, runs, most) in [(Conditions { bandwidth: 256, ..bad_link(100, 0.0) }, 1, 26.0), (jittery, 7, 14.0)] {
        let mut results =
            Vec::from_iter((0..runs).map(|run| download(500_000 + run * 2000, Conditions::default(), link)));
        results.sort_by(|a, b| a.0.total_cmp(&b.0));
        assert!(results[runs / 2].0 < most && results.iter().all(|it| it.1 < 70), "{link:?}: {results:?}");
    }
}

#[test]
fn a_route_that_has_grown_longer_is_not_taken_for_a_queue() {
    let mut game = Game::new("yard", &[]);
    // It connects with no lag.
    game.join(bad_link(120, 0.0));
    let start = game.network.now;
    game.edit("art/noise.bin", &noise(1_500_000));
    let has_it =
        |game: &Game| game.clients[0].sim.as_ref().unwrap().catalog().library.files.asset("noise.bin").is_some();
    game.until("the file", has_it);
    assert!(game.network.now - start < Duration::from_secs(40), "{:?}", game.network.now - start);
}
