//! A client with no window, played by the mode's bot. It costs a server what a person's client does.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use brushfire_content::{Scanner, Setup};
use brushfire_net::{Joining, NetStats};
use brushfire_sim::{ActorId, Build, ClientBot, Event, Sim};

use super::{JoinStage, RemoteMatch};
use crate::{FRAME, Reports};

#[derive(Default)]
pub struct HeadlessReport {
    /// The match as it was last seen.
    pub replica: Option<Sim>,
    pub player: Option<ActorId>,
    pub stats: NetStats,
    /// From the first frame with a player.
    pub played: Duration,
    /// Down and up, in that time.
    pub bytes_in_play: [u64; 2],
    pub reloads: u32,
    pub errors: usize,
}

/// Plays for `length` once it is in the match, or else until `stop` is set. `subscriptions` gives the events that a
/// person's screens would ask for.
pub fn play_headless(
    setup: &Setup,
    joining: Joining,
    subscriptions: fn(&Build) -> Vec<String>,
    length: Option<Duration>,
    stop: &AtomicBool,
    mut reports: Reports,
) -> Result<HeadlessReport> {
    let (address, own) = (joining.address, Scanner::new(setup.clone()).scan_at_once());
    let mut remote = RemoteMatch::connect(joining, None, setup, own, subscriptions).map_err(|it| anyhow!(it))?;
    let (mut report, mut bot) = (HeadlessReport::default(), ClientBot::default());
    let mut entered: Option<(Instant, [u64; 2])> = None;
    while !stop.load(Ordering::Relaxed) && entered.zip(length).is_none_or(|((at, _), length)| at.elapsed() < length) {
        let (frame, verb) = (Instant::now(), if entered.is_none() { "cannot join" } else { "disconnected from" });
        while let Some(loaded) = remote.poll(&mut reports).map_err(|reason| anyhow!("{verb} {address}: {reason}"))? {
            report.reloads += u32::from(!loaded.is_new_match);
            remote.adopt(*loaded, &mut reports, Ok)?;
        }
        for event in remote.advance(|sim, player| player.map(|player| bot.input(sim, player)).unwrap_or_default()) {
            if let Event::Printed(line) = event {
                reports.print(&line);
            }
        }
        let diagnostics = remote.replica.as_mut().map_or(Vec::new(), Sim::take_diagnostics);
        report.errors += diagnostics.iter().filter(|it| it.is_error()).count();
        reports.diagnose(diagnostics);
        if remote.continue_joining(true, &mut reports) == Some(JoinStage::Playing) {
            entered.get_or_insert((frame, remote.client.stats.bytes));
        }
        std::thread::sleep(FRAME.saturating_sub(frame.elapsed()));
    }
    report.player = remote.frame().and_then(|frame| frame.player);
    (report.replica, report.stats) = (remote.replica.take(), std::mem::take(&mut remote.client.stats));
    if let Some((at, before)) = entered {
        (report.played, report.bytes_in_play) = (at.elapsed(), [0, 1].map(|way| report.stats.bytes[way] - before[way]));
    }
    Ok(report)
}
