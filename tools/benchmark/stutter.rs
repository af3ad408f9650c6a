//! The slowest frame of a first match, in a window.

use anyhow::{Context, Result};

use crate::peer::Peer;
use crate::process::Followed;
use crate::workshop::Workshop;
use crate::{Row, percentile};

/// The player looks through a bot's eyes, and so meets the map, the weapons and their effects as one who plays does.
const FOLLOWER: &str = r#"local Follower = behaviour("Follower")
function Follower:spawn() self:every(1, "follow") end
function Follower:follow()
	for _, other in world.players() do
		if other.is_bot and not self.actor.is_bot then self.actor:set_camera { follow = other } end
	end
end"#;
const STOPWATCH: &str = r#"local Stopwatch = screen("Stopwatch", { visible = true })
function Stopwatch:draw()
	local state = self.state
	state.times = state.times or {}
	table.insert(state.times, app.time())
	if world.time() > 30 and not state.is_done then
		state.is_done = true
		for index = 2, #state.times do print(`FRAME {state.times[index] - state.times[index - 1]}`) end
		print("DONE")
	end
end"#;
/// Until the first frame has been shown, the match is still loading.
const LOADING_FRAMES: usize = 2;

pub fn rows() -> Result<Vec<Row>> {
    let (mut workshop, peer) = (Workshop::new()?, Peer::new()?);
    workshop.add_mod("watch")?;
    workshop.save("watch/scripts/follower.lua", FOLLOWER)?;
    workshop.save("watch/scripts/screens/stopwatch.lua", STOPWATCH)?;
    workshop.save("watch/actors/player.xml", r#"<Patch with="Player"><Follower/></Patch>"#)?;
    let mut command = workshop.command("play oa_dm4 --bots 6");
    command.env("DISPLAY", peer.display()).env("MESA_SHADER_CACHE_DISABLE", "true");
    let mut frames = Vec::new();
    Followed::start(command)?.until(|line| {
        frames.extend(line.strip_prefix("FRAME ").and_then(|seconds| seconds.parse::<f64>().ok()));
        line == "DONE"
    })?;
    let frames = frames.get(LOADING_FRAMES..).context("no frames were drawn")?;
    let [median, most, slowest] = [0.5, 0.99, 1.0].map(|share| percentile(frames, share) * 1e3);
    let result = format!("{:.1} ({slowest:.0} ms, {median:.0} ms); 99% under {most:.0} ms", slowest / median);
    Ok(vec![Row::new("The slowest frame of a first match, over its median", result, ["3", "2"])])
}
