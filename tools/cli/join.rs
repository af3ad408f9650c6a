//! `brushfire join`: plays on a server, in a window or with a bot at the controls.

use std::time::Duration;

use anyhow::anyhow;
use brushfire_app::{Launch, Purpose, SettingsFile};
use brushfire_content::Home;
use brushfire_mapc::BakeMode;
use brushfire_net::{Conditions, Joining, limits};
use brushfire_session::{HeadlessReport, MatchSetup, Reports, play_headless};
use brushfire_view::subscriptions;
use clap::{Args, value_parser};
use serde_json::json;

use crate::options::Common;
use crate::play::{self, WindowOptions};
use crate::{Verdict, output, sim};

#[derive(Args)]
pub struct Arguments {
    /// An invite; or the server's name or address, with its port if that is not 27970
    #[arg(value_name = "INVITE")]
    address: String,
    /// What the others see; by default the name in the settings
    #[arg(long)]
    name: Option<String>,
    /// The server's password. A server that cannot prove that it knows it is not joined
    #[arg(long, value_name = "WORD")]
    password: Option<String>,
    /// Adds to the round trip
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u64).range(..=Conditions::MAX_MILLIS))]
    lag: u64,
    /// Delays each packet by up to this much more, which also reorders them
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u64).range(..=Conditions::MAX_MILLIS))]
    jitter: u64,
    /// Loses packets, each way
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = share)]
    loss: f64,
    /// Delivers packets twice, each way
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = share)]
    duplicates: f64,
    /// Carries at most so many kilobits a second, each way
    #[arg(long, value_name = "KBIT", default_value_t = 0, hide_default_value = true)]
    bandwidth: u32,
    /// The most to download of the server's mods
    #[arg(long, value_name = "MIB", default_value_t = (limits::DOWNLOAD_BYTES >> 20) as u32)]
    download_limit: u32,
    /// Opens no window, and lets the mode's bot play
    #[arg(long, conflicts_with = "WindowOptions")]
    pub headless: bool,
    /// Leaves after playing for this long
    #[arg(long, value_name = "S", value_parser = sim::seconds, requires = "headless")]
    seconds: Option<f64>,
    #[command(flatten)]
    window: WindowOptions,
}

fn share(text: &str) -> Result<f64, String> {
    let percent = text.trim_end_matches('%').parse().ok().filter(|percent| (0.0..=100.0).contains(percent));
    percent.map(|percent: f64| percent / 100.0).ok_or("expected a percentage from 0 to 100".into())
}

pub fn run(common: &Common, arguments: &Arguments) -> Verdict {
    let Arguments { address, name, password, lag, jitter, loss, duplicates, headless, window, .. } = arguments;
    let setup = common.setup_baking(if *headless { BakeMode::Skip } else { BakeMode::Background })?;
    let [lag, jitter] = [*lag, *jitter].map(Duration::from_millis);
    let name = name.clone().filter(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| SettingsFile::open(Home::locate().settings()).1.name);
    let joining = Joining {
        password: password.clone().filter(|word| !word.is_empty()),
        conditions: Conditions { lag, jitter, loss: *loss, duplicates: *duplicates, bandwidth: arguments.bandwidth },
        download_limit: u64::from(arguments.download_limit) << 20,
        name,
        ..address.parse().and_then(|invite| Joining::by(&invite)).map_err(|problem| anyhow!(problem))?
    };
    let stop = play::interruption()?;
    if !headless {
        let purpose = Purpose::Join(window.sound(), joining.into());
        let launch = Launch {
            setup,
            match_setup: MatchSetup::default(),
            has_usual_bots: false,
            purpose,
            terminal: output::message,
        };
        return brushfire_app::play(launch, window.size, window.lines.clone(), stop).map(|()| true);
    }
    let (length, reports) = (arguments.seconds.map(Duration::from_secs_f64), Reports::new(output::message));
    let outcome = play_headless(&setup, joining, subscriptions, length, stop, reports)?;
    report(common.json, &outcome);
    Ok(outcome.errors == 0)
}

fn report(as_json: bool, report: &HeadlessReport) {
    let HeadlessReport { replica, player, stats, played, bytes_in_play, reloads, errors } = report;
    let name = replica.as_ref().zip(*player).and_then(|(sim, player)| sim.world().get(player)?.actor.name.clone());
    let (seconds, round_trip) = (played.as_secs_f64(), stats.round_trip.as_millis() as u64);
    let [down, up] = bytes_in_play.map(|bytes| (bytes as f64 / seconds.max(0.001)).round() as u64);
    let facts = json!({
        "name": name, "seconds": seconds, "round_trip_ms": round_trip, "bytes_a_second": { "down": down, "up": up },
        "snapshots": stats.snapshots, "corrections": stats.corrections, "reloads": reloads, "errors": errors,
        "players": replica.as_ref().map(sim::players).unwrap_or_default(),
    });
    let link = format!("{round_trip} ms round trip, {down} bytes a second down and {up} up");
    output::result(as_json, facts, format_args!("Played for {seconds:.1} s, with {errors} errors: {link}."));
}
