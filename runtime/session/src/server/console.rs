//! What a server's owner can type.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use brushfire_content::suggestion;
use brushfire_net::{ClientInfo, Server};
use brushfire_sim::commands::split_word;
use brushfire_sim::limits;

use crate::Runner;

/// Each command's name, arguments and purpose.
pub const COMMANDS: [(&str, &str, &str); 8] = [
    ("status", "", "Shows the invite, and the people who are connected"),
    ("map", "MAP", "Starts a match on another map"),
    ("bots", "N", "Adds or removes bots until there are so many"),
    ("kick", "NAME", "Disconnects someone"),
    ("ban", "NAME", "The same, for good. It takes an identity too"),
    ("unban", "NAME", "Lets them in again"),
    ("bans", "", "Lists those who are banned"),
    ("quit", "", "Tells everyone, and stops"),
];

/// Returns the lines to answer with.
pub fn carry_out(runner: &mut Runner, line: &str) -> Result<Vec<String>, String> {
    let catalog = runner.sim.catalog().clone();
    let own = COMMANDS.map(|(name, arguments, purpose)| (name, arguments.to_owned(), purpose));
    let commands = own.into_iter().chain(catalog.commands.iter().map(|it| (&*it.name, it.arguments(), &*it.doc)));
    match split_word(line) {
        ("help", _) => {
            let rows =
                commands.map(|(name, arguments, purpose)| format!("{:<12} {purpose}", format!("{name} {arguments}")));
            Ok(rows.chain(["Any other line is Lua.".into()]).collect())
        }
        ("status", "") => Ok(runner.server.iter().flat_map(|server| status(runner, server)).collect()),
        (word @ ("map" | "bots" | "kick" | "ban" | "unban"), "") => Err(format!("`{word}` needs more; see `help`")),
        ("map", map) => {
            catalog.require_map(map)?;
            runner
                .change_map(map.into(), brushfire_sim::Data::Nil)
                .map(|()| vec![now_playing(runner)])
                .map_err(|problem| problem.message)
        }
        ("bots", count) => runner.set_bots(number_in(count, 0..=limits::PLAYERS - 1)?).map(|()| Vec::new()),
        ("kick", name) if runner.server.as_mut().is_some_and(|server| server.kick(name)) => Ok(Vec::new()),
        ("kick", name) => Err(format!("nobody is called `{name}`")),
        ("ban", who) if let Some(server) = &mut runner.server => match server.ban(who).map_err(|it| it.to_string())? {
            Some(identity) => Ok(vec![format!("Banned {identity}.")]),
            None => Err(format!("nobody is called `{who}`")),
        },
        ("unban", who) if let Some(server) = &mut runner.server => {
            let was_banned = server.hosting.bans.lift(who).map_err(|it| it.to_string())?;
            was_banned
                .then(|| vec![format!("{who} may join again.")])
                .ok_or(format!("`{who}` is not banned; see `bans`"))
        }
        ("bans", "") if let Some(server) = &runner.server => {
            let rows = Vec::from_iter(server.hosting.bans.iter().map(|(identity, name)| format!("{identity}  {name}")));
            Ok(if rows.is_empty() { vec!["Nobody is banned.".into()] } else { rows })
        }
        (word, rest) => {
            let result = runner.sim.evaluate(line, None);
            // As Lua, a misspelt command is an unset variable, or no statement at all.
            let is_words = catalog.command(line).is_none() && line.chars().all(|it| it.is_alphanumeric() || it == ' ');
            if is_words && result.as_ref().map_or(!rest.is_empty(), |it| it == "nil" && rest.is_empty()) {
                return Err(format!("there is no command `{word}`{}", suggestion(word, commands.map(|it| it.0))));
            }
            Ok(Vec::from_iter(Some(result?).filter(|result| !result.is_empty())))
        }
    }
}

/// A number that was typed at a console.
pub fn number_in<T: FromStr + PartialOrd + Display>(text: &str, range: RangeInclusive<T>) -> Result<T, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected a number from {} to {}, not `{text}`", range.start(), range.end()))
}

pub fn now_playing(runner: &Runner) -> String {
    format!("Now playing {}.", map(runner))
}

fn map(runner: &Runner) -> String {
    runner.sim.world().settings().map.clone().unwrap_or_default()
}

fn status(runner: &Runner, server: &Server) -> Vec<String> {
    let describe = |ClientInfo { name, identity, address, player, round_trip }| {
        let doing = if player.is_some() { "playing" } else { "loading" };
        format!("{name:<24} {doing}  {:>4} ms  {address}  {identity}", round_trip.as_millis())
    };
    let heading = format!("{} on {}, with {} connected", map(runner), server.address(), server.clients().count());
    let invites = [Some(server.reach().local_invite()), server.reach().internet_invite()];
    let invites = invites.into_iter().flatten().map(|invite| format!("Invite: {invite}"));
    std::iter::once(heading).chain(server.clients().map(describe)).chain(invites).collect()
}
