//! A server, and clients that bots play, as separate processes over loopback.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process::Followed;
use crate::workshop::Workshop;
use crate::{Row, percentile};

/// So that the fight never pauses.
const ENDLESS: &str = r#"<Patch with="Match"><Match score_limit="0" time_limit="0"/></Patch>"#;
/// Seconds that the server runs beyond its clients' play, in which they start and stop.
const SPARE: u64 = 40;
const CROWD: usize = 64;

struct Fight {
    /// For each client, in bytes a second.
    downstream: Vec<f64>,
    deaths: f64,
    /// The server's, after each fifth of the fight.
    megabytes: Vec<f64>,
    ticks_a_second: f64,
    /// The median, and what 99% stay under.
    tick_cpu_ms: [f64; 2],
}

fn summary(process: &Followed, key: &str) -> Result<Value> {
    Ok(serde_json::from_str(&process.until(|line| line.starts_with('{') && line.contains(key))?.1)?)
}

fn number(json: &Value, pointer: &str) -> Result<f64> {
    json.pointer(pointer).and_then(Value::as_f64).with_context(|| format!("no {pointer} in {json}"))
}

/// Starts a server, and returns it with the command that plays on it for so many seconds.
fn serve(host: &Workshop, map: &str, seconds: u64, spare: u64) -> Result<(Followed, String)> {
    let serve = format!(
        "serve {map} --no-content --json --bind 127.0.0.1:0 --max-players {CROWD} --seconds {}",
        seconds + spare
    );
    let server = Followed::start(host.command(&serve))?;
    let address = summary(&server, "address")?["address"].as_str().unwrap_or_default().to_owned();
    Ok((server, format!("join {address} --no-content --json --headless --seconds {seconds}")))
}

/// The milliseconds that 99% of the server's ticks stay under. A fifth of them send a snapshot.
pub fn with_one_client(host: &Workshop, map: &str) -> Result<f64> {
    let (server, join) = serve(host, map, 10, 4)?;
    Workshop::new()?.run(&join)?;
    number(&summary(&server, "ticks")?, "/tick_ms/p99")
}

fn fight(clients: usize, seconds: u64) -> Result<Fight> {
    let (mut host, guest) = (Workshop::new()?, Workshop::new()?);
    host.add_mod("endless")?;
    host.save("endless/actors/match.xml", ENDLESS)?;
    let (server, join) = serve(&host, "arena", seconds, SPARE)?;
    let clients = (0..clients).map(|_| Followed::start(guest.yielding_command(&join))).collect::<Result<Vec<_>>>()?;
    let mut megabytes = Vec::new();
    for _ in 0..5 {
        std::thread::sleep(Duration::from_secs(seconds) / 5);
        megabytes.push(server.resident_megabytes()?);
    }
    let visits = clients.iter().map(|client| summary(client, "bytes_a_second")).collect::<Result<Vec<_>>>()?;
    let served = summary(&server, "ticks")?;
    ensure!(visits.iter().chain([&served]).all(|it| it["errors"] == 0), "there were script errors");
    let own_deaths = |visit: &Value| {
        let mut players = visit["players"].as_array().into_iter().flatten();
        number(players.find(|it| it["name"] == visit["name"]).context("a client had no player")?, "/deaths")
    };
    Ok(Fight {
        downstream: visits.iter().map(|visit| number(visit, "/bytes_a_second/down")).collect::<Result<_>>()?,
        deaths: visits.iter().map(own_deaths).sum::<Result<_>>()?,
        megabytes,
        ticks_a_second: number(&served, "/ticks")? / number(&served, "/seconds")?,
        tick_cpu_ms: [number(&served, "/tick_cpu_ms/median")?, number(&served, "/tick_cpu_ms/p99")?],
    })
}

impl Fight {
    fn most_downstream(&self) -> String {
        format!("{:.1} kB/s", percentile(&self.downstream, 1.0) / 1e3)
    }
}

pub fn rows() -> Result<Vec<Row>> {
    let fight = fight(16, 600)?;
    let traffic = format!("{}, over {} deaths", fight.most_downstream(), fight.deaths);
    let memory: Vec<_> = fight.megabytes.iter().map(|it| format!("{it:.0}")).collect();
    Ok(vec![
        Row::new("16 clients for 10 minutes: the most that one receives", traffic, ["20 kB/s", ""]),
        Row::new("Their server's memory, every 2 minutes", format!("{} MB", memory.join(", ")), ["flat", ""]),
    ])
}

pub fn crowd_rows() -> Result<Vec<Row>> {
    let fight = fight(CROWD, 60)?;
    let ([median, slowest], rate) = (fight.tick_cpu_ms, fight.ticks_a_second);
    let result =
        format!("{slowest:.1} ms, at {}; median {median:.2} ms; {rate:.1} ticks a second", fight.most_downstream());
    let measure = format!("A server's tick with {CROWD} clients in a fight, 99th percentile");
    Ok(vec![Row::new(measure, result, ["8 ms, at 30 kB/s", "128 clients"])])
}
