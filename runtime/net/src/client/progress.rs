//! What a client is waiting for.

use std::fmt;
use std::time::Duration;

const MIB: f64 = (1 << 20) as f64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    /// For so long.
    Connecting(Duration),
    /// In bytes.
    Downloading { done: u64, total: u64 },
    /// This side is building the mods and the map.
    Loading,
    /// The server is connected, and for so long has not sent what is due: its half of the handshake, or a snapshot.
    Waiting(Duration),
    /// The server's owner holds the match in a debugger.
    Stopped,
}

impl fmt::Display for Progress {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let counting = |out: &mut fmt::Formatter, text: &str, time: Duration| match time.as_secs() {
            0 => out.write_str(text),
            seconds => write!(out, "{text} ({seconds} s)"),
        };
        match *self {
            Self::Connecting(time) => counting(out, "Connecting", time),
            Self::Downloading { done, total } if total < 1 << 20 => {
                write!(out, "Downloading {} of {} KiB", done.div_ceil(1024), total.div_ceil(1024))
            }
            Self::Downloading { done, total } => {
                write!(out, "Downloading {:.1} of {:.1} MiB", done as f64 / MIB, total as f64 / MIB)
            }
            Self::Stopped => out.write_str("The host has stopped the game in a debugger"),
            Self::Loading => out.write_str("Loading"),
            Self::Waiting(time) => counting(out, "Waiting for the server", time),
        }
    }
}
