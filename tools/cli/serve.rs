//! `brushfire serve`: a dedicated server, with hot reload and a console on standard input.

use std::io::BufRead;
use std::net::SocketAddr;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use anyhow::Context;
use brushfire_content::{Home, decode_leniently};
use brushfire_net::{Hosting, resolve};
use brushfire_session::{DedicatedServer, Reports, ServerCommand, ServerEvent, TickStats};
use brushfire_sim::{TICK_SECONDS, limits};
use brushfire_view::screen_errors;
use clap::{Args, value_parser};
use serde_json::json;

use crate::options::{Common, MatchOptions};
use crate::{Verdict, output, sim};

#[derive(Args)]
pub struct Arguments {
    /// The name of a world or map, or a path
    pub map: String,
    /// The address and UDP port to listen on. Port 0 takes any that is free
    #[arg(long, value_name = "ADDR", value_parser = resolve, default_value_t = Hosting::DEFAULT_ADDRESS)]
    bind: SocketAddr,
    /// Stops after this much game time
    #[arg(long, value_name = "S", value_parser = sim::seconds)]
    seconds: Option<f64>,
    /// How many people may be connected. Bots do not count
    #[arg(long, value_name = "N", default_value_t = Hosting::DEFAULT_MAX_PLAYERS as u16)]
    #[arg(value_parser = value_parser!(u16).range(1..=limits::PLAYERS as i64))]
    max_players: u16,
    /// Lets in only those who give it
    #[arg(long, value_name = "WORD", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    password: Option<String>,
    /// How far back a player's traces may look. 0 turns lag compensation off
    #[arg(long, value_name = "MS", default_value_t = Hosting::DEFAULT_REWIND.as_millis() as u64)]
    #[arg(value_parser = value_parser!(u64).range(..=brushfire_net::limits::REWIND.as_millis() as u64))]
    rewind: u64,
    /// Asks the router to forward the port, and closes it again at the end
    #[arg(long)]
    open_port: bool,
    /// Does not tell the local network that it is there
    #[arg(long)]
    unlisted: bool,
    #[command(flatten)]
    game: MatchOptions,
}

pub fn run(common: &Common, arguments: &Arguments) -> Verdict {
    let Arguments { map, bind, seconds, max_players, password, rewind, open_port, unlisted, game } = arguments;
    let (max_players, rewind) = (usize::from(*max_players), Duration::from_millis(*rewind));
    let (password, is_listed, opens_port) = (password.clone(), !unlisted, *open_port);
    let hosting = Hosting { max_players, password, rewind, is_listed, opens_port, ..Hosting::at(*bind) };
    let mut reports = Reports::new(output::message);
    let tell = Box::new(move |event: ServerEvent| event.report(&mut reports));
    let mut dedicated = DedicatedServer::open(common.setup()?, game.on(Some(map)), hosting, screen_errors, tell)?;

    let (commands, inbox) = channel();
    take_commands(commands)?;
    let (address, invite) = (dedicated.server().address(), dedicated.server().reach().local_invite().to_string());
    let text = format!("Listening on {address}. Type `help` for the commands; Ctrl+C stops.\nInvite: {invite}");
    output::result(common.json, json!({ "address": address.to_string(), "invite": invite }), text);
    let stats = dedicated.run(&inbox, seconds.map(|seconds| (seconds / TICK_SECONDS).round() as u64));
    let errors = dedicated.runner.sim.errors() + dedicated.file_errors;
    report(common.json, &stats, errors, &dedicated);
    Ok(errors == 0)
}

/// A server whose standard input ends, as a service's does at once, runs on.
fn take_commands(commands: Sender<ServerCommand>) -> anyhow::Result<()> {
    let typed = commands.clone();
    if reads_freely() {
        std::thread::spawn(move || {
            // One line in another encoding must not end the console.
            let mut lines = std::io::stdin().lock().split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| match decode_leniently(&line).trim_end() {
                "debug" => {
                    brushfire_debugger::game::listen(&Home::locate())
                        .map_or_else(|it| output::failure(&it), output::remark);
                    Ok(())
                }
                line => typed.send(ServerCommand::Line(line.into())),
            })
        });
    }
    let stop = move || {
        let _ = commands.send(ServerCommand::Stop);
        brushfire_debugger::game::hang_up();
    };
    ctrlc::set_handler(stop).context("cannot listen for Ctrl+C")
}

/// A shell stops a job in the background that reads from the terminal. Only Linux tells without more ado.
fn reads_freely() -> bool {
    let status = std::fs::read_to_string("/proc/self/stat").unwrap_or_default();
    let fields: Vec<_> = status.rsplit(") ").next().unwrap_or_default().split(' ').collect();
    let is_in_background = matches!(fields[..], [_, _, group, _, _, foreground, ..] if group != foreground);
    !(is_in_background && std::io::IsTerminal::is_terminal(&std::io::stdin()))
}

fn report(as_json: bool, stats: &TickStats, errors: usize, dedicated: &DedicatedServer) {
    let [[median, slowest], [cpu_median, cpu_slowest]] = [&stats.by_clock, &stats.by_processor]
        .map(|times| [0.5, 0.99].map(|share| times.percentile(share).as_secs_f64() * 1e3));
    let (ticks, seconds) = (stats.ticks, stats.elapsed.as_secs_f64());
    let facts = json!({
        "ticks": ticks, "seconds": seconds, "tick_ms": { "median": median, "p99": slowest },
        "tick_cpu_ms": { "median": cpu_median, "p99": cpu_slowest }, "errors": errors,
        "players": sim::players(&dedicated.runner.sim),
    });
    let stopped = format!("Stopped after {ticks} ticks in {seconds:.1} s, with {errors} errors.");
    output::result(as_json, facts, format_args!("{stopped} 99% of the ticks took under {slowest:.2} ms."));
}
