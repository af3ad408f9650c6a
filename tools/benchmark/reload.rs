//! From saving a file to seeing its effect in a running match, and what many reloads leave behind.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::process::Followed;
use crate::workshop::Workshop;
use crate::{Row, percentile};

const BEAT_SECONDS: f64 = 0.1;

fn script(version: usize) -> String {
    format!(
        r#"local Echo = behaviour("Echo", {{ version = prop.number(0, "Set in XML") }})
        function Echo:spawn()
            self.state.beats = 0
            self:every({BEAT_SECONDS}, "beat")
        end
        function Echo:beat() self.state.beats += 1 end
        function Echo:tick()
            local version = math.max({version}, self.props.version)
            if version ~= self.state.version then
                self.state.version = version
                print("version", version, self.state.beats, world.time())
            end
        end"#
    )
}

fn patch(version: usize) -> String {
    format!(r#"<Patch actor="base:rules/deathmatch"><Echo version="{version}"/></Patch>"#)
}

pub struct Reloads {
    pub milliseconds: Vec<f64>,
    /// After each.
    pub megabytes: Vec<f64>,
}

/// Saves XML and Lua in turn during a match of bots, beside `mods` other mods of 40 actors each.
pub fn measure(mods: usize, saves: usize) -> Result<Reloads> {
    let mut workshop = Workshop::new()?;
    for number in 0..mods {
        workshop.add_mod(&format!("mod{number}"))?;
        let script = "local Trait = behaviour('Trait', { size = prop.number(1, 'Size') }) function Trait:use() print(self.props.size) end";
        workshop.save(&format!("mod{number}/scripts/trait.lua"), script)?;
        for actor in 0..40 {
            let xml = format!(
                r#"<Actor extends="base:projectiles/rocket"><Projectile speed="{actor}"/><Trait size="2"/></Actor>"#
            );
            std::fs::create_dir_all(workshop.path(format!("mod{number}/actors")))?;
            std::fs::write(workshop.path(format!("mod{number}/actors/shot{actor}.xml")), xml)?;
        }
    }
    workshop.add_mod("echo")?;
    workshop.save("echo/scripts/echo.lua", &script(0))?;
    workshop.save("echo/actors/patch.xml", &patch(0))?;
    let game = Followed::start(workshop.command("sim oa_dm1 --bots 4 --watch --seconds 3600"))?;
    game.until(|line| line.starts_with("version\t0\t"))?;
    // Files written a moment ago are read again at every scan, in case they change within their time stamp.
    std::thread::sleep(Duration::from_secs(3));

    let mut reloads = Reloads { milliseconds: Vec::new(), megabytes: Vec::new() };
    for version in 1..=saves {
        // An uneven pause, so that saves fall at every point of a tick.
        std::thread::sleep(Duration::from_micros(20_000 + version as u64 * 1_237 % 8_000));
        let saved = Instant::now();
        match version % 2 {
            0 => workshop.save("echo/scripts/echo.lua", &script(version))?,
            _ => workshop.save("echo/actors/patch.xml", &patch(version))?,
        }
        let (seen, line) = game.until(|line| line.starts_with(&format!("version\t{version}\t")))?;
        let figures = line.split('\t').skip(2).map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        ensure!(figures[0] == (figures[1] / BEAT_SECONDS + 1e-6).floor(), "a timer was lost or fired twice: {line}");
        reloads.milliseconds.push((seen - saved).as_secs_f64() * 1e3);
        reloads.megabytes.push(game.resident_megabytes()?);
    }
    Ok(reloads)
}

pub fn rows() -> Result<Vec<Row>> {
    let (alone, crowded) = (measure(0, 1000)?, measure(50, 100)?);
    let slow_end = |reloads: &Reloads| format!("{:.0} ms", percentile(&reloads.milliseconds, 0.95));
    let [early, late] = [100..200, 900..1000].map(|range| percentile(&alone.megabytes[range], 0.5));
    Ok(vec![
        Row::new("Save to effect, 95th percentile", slow_end(&alone), ["30 ms", "16 ms"]),
        Row::new("The same with 50 mods and 2,000 actor files", slow_end(&crowded), ["50 ms", "16 ms"]),
        Row::new("Memory after 200 and after 1,000 reloads", format!("{early:.0} MB, {late:.0} MB"), ["flat", ""]),
    ])
}
