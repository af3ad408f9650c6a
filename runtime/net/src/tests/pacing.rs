//! A download beside a match, over a host's narrow link. The times are the made-up network's.

use std::time::Duration;

use super::{Game, bad_link};
use crate::Conditions;

/// Returns the seconds that a newcomer takes, and the longest round trip that a player has meanwhile, in milliseconds.
fn download(bytes: usize, host: Conditions, newcomer: Conditions) -> (f64, u128) {
    let mut game = Game::new("yard", &[]);
    game.join(bad_link(40, 0.0));
    game.edit("art/noise.bin", &Vec::from_iter(std::iter::repeat_with(|| fastrand::u8(..)).take(bytes)));
    game.run(600);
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
    assert!(seconds < 18.0 && slowest < 110, "{seconds} s where the link needs 12, and {slowest} ms");
}

#[test]
fn a_download_gets_through_a_slow_or_lossy_link() {
    let jittery = Conditions { jitter: Duration::from_millis(40), ..bad_link(100, 0.1) };
    for (link, most) in [(Conditions { bandwidth: 256, ..bad_link(100, 0.0) }, 26.0), (jittery, 12.0)] {
        let (seconds, slowest) = download(500_000, Conditions::default(), link);
        println!("{seconds} s, {slowest} ms");
        assert!(seconds < most && slowest < 70, "{link:?}: {seconds} s, and {slowest} ms");
    }
}
