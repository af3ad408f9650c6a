//! A client with no window, played by the mode's bot. It costs a server what a person's client does.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use brushfire_content::{Scanner, Setup};
use brushfire_net::{Client, Joining, Loaded, Meter, News};
use brushfire_sim::{ActorId, Built, Sim};

use super::{ENTERING, ProgressLog, introduced};
use crate::SettingsFile;
use crate::game::{Message, Reports};
use crate::picture::FRAME;
use crate::screens::Screens;

/// How it went.
#[derive(Default)]
pub struct Visit {
    /// The match as it was last seen.
    pub replica: Option<Sim>,
    pub player: Option<ActorId>,
    pub meter: Meter,
    /// From the first frame with a player.
    pub played: Duration,
    /// Down and up, in that time.
    pub bytes_in_play: [u64; 2],
    pub reloads: u32,
    pub errors: usize,
}

/// Plays for `length` once it is in the match, or else until `stop` is set.
pub fn play_headless(
    setup: Setup,
    joining: Joining,
    length: Option<Duration>,
    stop: &AtomicBool,
    terminal: fn(Message),
) -> Result<Visit> {
    let home = setup.home.as_ref().context("joining needs a folder for the server's mods")?;
    let (cache, (_, settings, _)) = (home.downloads(), SettingsFile::open(home.settings()));
    let joining = introduced(joining, &setup, &settings);
    let (address, own) = (joining.address, Scanner::new(setup).scan_at_once());
    let listens =
        |built: &Built| Screens::load(built.library.clone()).map(|screens| screens.events()).unwrap_or_default();
    let mut client = Client::connect(joining, own, cache, listens).map_err(|problem| anyhow!(problem))?;
    let (mut visit, mut reports, mut log) = (Visit::default(), Reports::new(terminal), ProgressLog::default());
    let mut first_seen = None;
    let mut entered: Option<(Instant, [u64; 2])> = None;
    while !stop.load(Ordering::Relaxed) && entered.zip(length).is_none_or(|((at, _), length)| at.elapsed() < length) {
        let frame = Instant::now();
        while let Some(news) = client.poll() {
            match news {
                News::Loaded(loaded) => visit.adopt(*loaded, &mut client, &mut reports)?,
                News::Ended(reason) if entered.is_none() => return Err(anyhow!("cannot join {address}: {reason}")),
                News::Ended(reason) => return Err(anyhow!("disconnected from {address}: {reason}")),
            }
        }
        log.follow(client.progress(), &mut reports);
        if let Some(sim) = &mut visit.replica {
            let shown = client.advance(sim, |sim, player| player.map(|it| sim.improvise(it)).unwrap_or_default());
            visit.player = shown.and_then(|shown| shown.player);
            let diagnostics = sim.take_diagnostics();
            visit.errors += diagnostics.iter().filter(|it| it.is_error()).count();
            reports.diagnose(diagnostics);
        }
        let has_waited =
            client.has_world() && first_seen.get_or_insert(frame).elapsed() > ENTERING + client.meter.round_trip;
        if entered.is_none() && (visit.player.is_some() || has_waited) {
            let caveat = if visit.player.is_some() { "" } else { ", where the mode has given no player to steer" };
            reports.note(&format!("Joined {address}{caveat}."));
            entered = Some((frame, client.meter.bytes));
        }
        std::thread::sleep(FRAME.saturating_sub(frame.elapsed()));
    }
    visit.meter = std::mem::take(&mut client.meter);
    if let Some((at, before)) = entered {
        (visit.played, visit.bytes_in_play) = (at.elapsed(), [0, 1].map(|way| visit.meter.bytes[way] - before[way]));
    }
    Ok(visit)
}

impl Visit {
    fn adopt(
        &mut self,
        loaded: Loaded<Vec<String>>,
        client: &mut Client<Vec<String>>,
        reports: &mut Reports,
    ) -> Result<()> {
        loaded.notes.iter().for_each(|note| reports.note(note));
        self.replica = Some(Sim::replica(loaded.program, &loaded.settings, self.replica.as_ref())?);
        client.watch(loaded.prepared);
        if loaded.is_new_match {
            client.enter();
        } else {
            self.reloads += 1;
            reports.reloaded(Vec::new(), true);
        }
        Ok(())
    }
}
