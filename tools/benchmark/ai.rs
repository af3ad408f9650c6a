//! What flocks, monsters and navigation cost.

use anyhow::Result;

use crate::workshop::Workshop;
use crate::{Row, typical};

/// It has the most floor to map.
const WIDEST_MAP: &str = "islandctf";
const THOUSAND: &str = r#"<Patch actor="flocks:rules/hunt"><Hunt>
  <Flock creature="flocks:creatures/ember" count="500" home="-2600 300 0"/>
  <Flock creature="flocks:creatures/frost" count="500" home="1500 1500 0"/>
</Hunt></Patch>"#;

fn flock() -> Result<f64> {
    let mut workshop = Workshop::new()?;
    workshop.use_mod(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/flocks"));
    workshop.add_mod("swarm")?;
    workshop.save("swarm/mod.xml", r#"<Mod id="swarm" version="1.0.0"><Requires mod="flocks"/></Mod>"#)?;
    workshop.save("swarm/actors/thousand.xml", THOUSAND)?;
    workshop.cost_of_a_second("flocks", [1, 11])
}

/// They all hunt one bot, which cannot die, and a third of them shoot.
const HORDE: &str = r#"local Horde = behaviour("Horde")
Horde:subscribe("spawned")
function Horde:spawned(event)
	event.player:add("Health", { initial = 1e6, maximum = 1e6 })
	event.player:send("revive")
	event.player:drop("Bot")
	event.player.position = vec(704, 0, 32)
	for index = 0, 199 do
		local kind = ({ "scrapper", "scrapper", "scrapper", "gunner", "drone", "scrapper" })[index % 6 + 1]
		local place = vec(60 + index % 25 * 52, (if index < 100 then -610 else 220) + index // 25 * 52, 30)
		local monster = world.spawn(`episode:{kind}`, { position = place, props = { Health = { initial = 1e6 } } })
		monster:send("provoke", event.player)
	end
end"#;

/// Milliseconds in a tick.
fn monsters() -> Result<f64> {
    let mut workshop = Workshop::new()?;
    workshop.use_mod(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/episode"));
    workshop.add_mod("horde")?;
    workshop.save("horde/mod.xml", r#"<Mod id="horde" version="1.0.0"><Requires mod="episode"/></Mod>"#)?;
    workshop.save("horde/scripts/horde.lua", HORDE)?;
    workshop.save("horde/actors/horde.xml", r#"<Actor><RulesComponent default="true"/><Horde/></Actor>"#)?;
    Ok(workshop.cost_of_a_second("level3 --bots 1", [2, 22])? * brushfire_sim::TICK_SECONDS)
}

/// The first run in a new home builds it, and the second finds it in the cache.
fn navigation() -> Result<f64> {
    let (workshop, command) = (Workshop::new()?, format!("sim {WIDEST_MAP} --bots 1 --seconds 0.3"));
    Ok(workshop.run(&command)?.processor_seconds - workshop.run(&command)?.processor_seconds)
}

pub fn rows() -> Result<Vec<Row>> {
    Ok(vec![
        Row::new("A simulated second of 1,000 flocking creatures", format!("{:.0} ms", flock()?), ["1,000 ms", ""]),
        Row::new("A tick of 200 awake monsters", format!("{:.2} ms", monsters()?), ["4 ms", ""]),
        Row::new(
            format!("Building navigation for `{WIDEST_MAP}`"),
            format!("{:.2} s", typical(navigation)?),
            ["2 s", ""],
        ),
    ])
}
