//! `brushfire servers`: lists the games on the local network.

use std::time::{Duration, Instant};

use anyhow::anyhow;
use brushfire_content::printable;
use brushfire_net::{Discovery, Listing, NearbyGame};
use serde_json::json;

use crate::options::Common;
use crate::{Verdict, output};

pub fn run(common: &Common, seconds: f64) -> Verdict {
    let (mut discovery, began) =
        (Discovery::start().map_err(|why| anyhow!("cannot look for games: {why}"))?, Instant::now());
    while began.elapsed().as_secs_f64() < seconds {
        std::thread::sleep(Duration::from_millis(50));
        discovery.poll();
    }
    for NearbyGame { invite, listing: Listing { map, players, has_password } } in discovery.games() {
        let facts = json!({ "invite": invite.to_string(), "map": map, "players": players, "password": has_password });
        let lock = if *has_password { ", with a password" } else { "" };
        output::result(common.json, facts, format_args!("{invite}  {}, {players} playing{lock}", printable(map)));
    }
    if discovery.games().next().is_none() {
        output::remark("No game answered on this network.");
    }
    Ok(true)
}
