//! Which frames the two moving parts of a Quake III player model show.

use std::sync::Arc;

use brushfire_formats::animation::{Animation, Animations};
use brushfire_render::Frames;

use super::clips::{ClipPlayer, Ending, Playing};

/// How the names of a part's own animations start, and the one that it rests in. `BOTH_` ones are in both parts.
const PARTS: [(&str, &str); 2] = [("LEGS_", "LEGS_IDLE"), ("TORSO_", "TORSO_STAND")];

fn starts_with(name: &str, prefix: &str) -> bool {
    name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// An MD3 blends only two frames, so a part shows its highest layer, and fades from the frame that it had come to.
#[derive(Default)]
struct Part {
    clip: Option<Arc<str>>,
    shown: Option<usize>,
    /// The frame that showed when the clip began, and the seconds since.
    left: Option<usize>,
    age: f32,
}

#[derive(Default)]
pub struct Figure([Part; 2]);

impl Figure {
    pub fn advance(&mut self, seconds: f32) {
        self.0.iter_mut().for_each(|part| part.age += seconds);
    }

    /// Of the legs and of the torso.
    pub fn frames(&mut self, animations: &Animations, player: &ClipPlayer) -> [Frames; 2] {
        std::array::from_fn(|index| {
            let ((prefix, resting), part) = (PARTS[index], &mut self.0[index]);
            let is_own =
                |it: &&Playing| it.weight > 0.0 && (starts_with(&it.clip, prefix) || starts_with(&it.clip, "BOTH_"));
            let top = player.tracks().rev().find_map(|track| {
                let playing = track.current.as_ref().filter(is_own)?;
                Some((playing, animations.get(&playing.clip)?, track.fade))
            });
            if part.clip.as_ref() != top.map(|(playing, ..)| &playing.clip) {
                *part =
                    Part { clip: top.map(|(playing, ..)| playing.clip.clone()), left: part.shown, ..Part::default() };
            }
            let at_rest = || animations.get(resting).map_or((0, 0, 0.0), |it| it.frames_at(0.0));
            let (from, to, blend) = top.map_or_else(at_rest, |(playing, animation, _)| frames_of(playing, animation));
            let (shown, fade) = (*part.shown.insert(if blend < 0.5 { from } else { to }), top.map_or(0.0, |it| it.2));
            match part.left {
                Some(left) if part.age < fade => Frames { from: left, to: shown, blend: part.age / fade },
                _ => Frames { from, to, blend },
            }
        })
    }
}

fn frames_of(playing: &Playing, animation: Animation) -> (usize, usize, f32) {
    match playing.ending {
        // The file says which frames repeat, and holds the last of an animation that has none.
        Ending::Loop if playing.time >= 0.0 => animation.frames_at(playing.time as f32),
        _ => Animation { looping: 0, ..animation }.frames_at(playing.time_in(animation.duration())),
    }
}
