//! What a server's owner can type.

use brushfire_content::suggestion;
use brushfire_net::{Attendance, Server};
use brushfire_sim::limits;

use crate::tools::instruction::{number, quote, split_word};

const HELP: [&str; 7] = [
    "status      Lists the people who are connected",
    "map MAP     Starts a match on another map",
    "bots N      Adds or removes bots until there are so many",
    "kick NAME   Disconnects someone",
    "say TEXT    Writes in the chat",
    "quit        Tells everyone, and stops",
    "Any other line is Lua.",
];

/// Returns the lines to answer with.
pub fn carry_out(server: &mut Server, line: &str) -> Result<Vec<String>, String> {
    match split_word(line) {
        ("help", "") => return Ok(HELP.map(String::from).into()),
        ("status", "") => return Ok(status(server)),
        (word @ ("map" | "bots" | "kick" | "say"), "") => return Err(format!("`{word}` needs more; see `help`")),
        ("map", map) => {
            server.sim.catalog().require_map(map)?;
            server.change_map(map.into()).map_err(|problem| problem.message)?
        }
        ("bots", count) => server.set_bots(number(count, 0..=limits::PLAYERS - 1)?)?,
        ("kick", name) => server.kick(name).then_some(()).ok_or_else(|| format!("nobody is called `{name}`"))?,
        ("say", text) => drop(server.sim.evaluate(&format!("world.emit('chat', {{ text = {} }})", quote(text)), None)?),
        (word, rest) => {
            let result = server.sim.evaluate(line, None);
            // As Lua, a misspelt command is an unset variable, or no statement at all.
            let is_word = |text: &str| text.chars().all(|it| it.is_alphanumeric() || it == ' ');
            if is_word(line) && result.as_ref().map_or(!rest.is_empty(), |it| it == "nil" && rest.is_empty()) {
                let commands = HELP[..HELP.len() - 1].iter().map(|line| split_word(line).0);
                return Err(format!("there is no command `{word}`{}", suggestion(word, commands)));
            }
            return Ok(Vec::from_iter(Some(result?).filter(|result| !result.is_empty())));
        }
    }
    Ok(Vec::new())
}

fn status(server: &Server) -> Vec<String> {
    let map = server.sim.world().settings().map.clone().unwrap_or_default();
    let describe = |Attendance { name, address, player, round_trip }| {
        let doing = if player.is_some() { "playing" } else { "loading" };
        format!("{name:<24} {doing}  {:>4} ms  {address}", round_trip.as_millis())
    };
    let heading = format!("{map} on {}, with {} connected", server.address(), server.attendance().count());
    std::iter::once(heading).chain(server.attendance().map(describe)).collect()
}
