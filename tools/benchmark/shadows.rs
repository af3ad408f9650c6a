//! A frame on high quality with a shadowed light in view, beside ioquake3's modern renderer.

use anyhow::Result;

use crate::peer::{Frames, MODERN, Peer};
use crate::workshop::Workshop;
use crate::{Row, typical};

const MAP: &str = "aggressor";
const FRAMES: u32 = 60;
/// It reaches every wall in sight.
const LAMP: &str = r#"local Lamp = behaviour("Lamp", {}, { implied = "player" })
function Lamp:late_frame()
	local eye, forward = view.ray(0.5, 0.5)
	draw.light { position = eye + forward * 64, radius = 1000, shadows = true }
end"#;

pub fn rows() -> Result<Vec<Row>> {
    let Frames { eye: [x, y, z], yaw, milliseconds: theirs } = Peer::new()?.frames(MAP, MODERN, FRAMES)?;
    let mut workshop = Workshop::new()?;
    workshop.add_mod("lamp")?;
    workshop.save("lamp/scripts/lamp.view.lua", LAMP)?;
    let view = format!("{MAP} --eye={x},{y},{z} --angles=0,{yaw} --fov 90 --size 1280x720 --quality high");
    let shot = |frames| Ok(workshop.run(&format!("shot {view} --frames {frames} -o shot.png"))?.seconds * 1e3);
    let first = typical(|| shot(1))?;
    let ours = (shot(FRAMES + 1)? - first) / f64::from(FRAMES);
    let measure = "Frame time on high with a shadowed light, over that of ioquake3's modern renderer";
    Ok(vec![Row::new(measure, format!("{:.2} ({ours:.1} ms, {theirs:.1} ms)", ours / theirs), ["0.5", "0.33"])])
}
