//! What the Lua binding costs: crowds of actors that steer, and crowds that do nothing.

use anyhow::Result;

use crate::Row;
use crate::workshop::Workshop;

const SCRIPT: &str = r#"
local Steer = behaviour("Steer", { pull = prop.number(2, "How hard it turns toward its goal") })

function Steer:spawn()
	self.state.goal = vec(math.random(-999, 999), math.random(-999, 999), 0)
end

function Steer:tick(dt)
	local actor = self.actor
	actor.velocity += (self.state.goal - actor.position) * (self.props.pull * dt)
end

local Wait = behaviour("Wait", {}, { sent_to = "nobody" })

function Wait:spawn()
	self:after(1e6, "wake")
end

function Wait:wake() end

behaviour("Known")

local Crowd = behaviour("Crowd", { member = prop.actor(nil, "Who"), count = prop.integer(0, "How many") })

function Crowd:spawn()
	for _ = 1, self.props.count do
		world.spawn(self.props.member)
	end
end
"#;

/// A world named `crowd`, of actors with these components.
pub fn crowd(components: &str, count: u32) -> Result<Workshop> {
    let mut workshop = Workshop::new()?;
    workshop.add_mod("crowd")?;
    workshop.save("crowd/scripts/crowd.lua", SCRIPT)?;
    workshop.save("crowd/actors/member.xml", &format!("<Actor>{components}</Actor>"))?;
    workshop.save("crowd/actors/source.xml", &format!(r#"<Actor><Crowd member="member" count="{count}"/></Actor>"#))?;
    workshop.save(
        "crowd/maps/crowd.xml",
        r#"<World name="Crowd"><StaticActors><Actor resource="source"/></StaticActors></World>"#,
    )?;
    Ok(workshop)
}

/// Each also moves by its velocity.
pub const STEERING: &str = r#"<Steer/><MotionComponent mask="none"/>"#;

pub fn rows() -> Result<Vec<Row>> {
    const STEERERS: u32 = 25_000;
    let steering = crowd(STEERING, STEERERS)?.cost_of_a_second("crowd", [1, 5])?;
    let idle = crowd("<Wait/>", 100_000)?.cost_of_a_second("crowd", [1, 3001])?;
    let served = |components, count| crate::net::with_one_client(&crowd(components, count)?, "crowd");
    let (secret, sent) = (served("<Wait/>", 100_000)?, served("<Wait/><Known/>", 10_000)?);
    let in_real_time = format!("{:.0},000", f64::from(STEERERS) / steering);
    Ok(vec![
        Row::new(
            "Actors that each steer in a `tick` hook and move, in real time on one core",
            in_real_time,
            ["25,000", "50,000"],
        ),
        Row::new("A tick with 100,000 idle actors", format!("{:.1} µs", idle * 1e3 / 125.0), ["", ""]),
        Row::new("The same on a server with a client, 99% of ticks", format!("under {secret:.2} ms"), ["", ""]),
        Row::new(
            "The same with 10,000 that the client is sent",
            format!("under {sent:.2} ms"),
            ["2 ms", "as with none"],
        ),
    ])
}
