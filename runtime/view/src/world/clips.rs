//! Chooses the clips that a glTF model plays, and blends each into the next.

use brushfire_formats::glb::{AnimationLayer, Skeleton};

use super::figure::{Figure, Stance, starts_with};

/// Seconds that one clip takes to blend into the next.
const CROSSFADE: f32 = 0.15;
/// A `TORSO_` clip moves only this node and what hangs from it, so that the legs run on.
const WAIST: &str = "tag_torso";

/// What decides a model's clips in one frame.
pub struct ClipRequest<'a> {
    /// The clip that repeats when there is no other.
    pub resting: Option<&'a str>,
    /// The clip that was asked of the actor itself, and the seconds since.
    pub request: Option<(&'a str, f32)>,
    /// Of the actor or its carrier, whose request counts too.
    pub stance: &'a Stance<'a>,
    /// Seconds since the actor appeared.
    pub age: f64,
}

/// Whether the name is of the kind that `base` asks of any player's model, which need not have them all.
pub fn is_stock(name: &str) -> bool {
    ["BOTH_", "TORSO_", "LEGS_"].iter().any(|prefix| starts_with(name, prefix))
}

#[derive(Clone, Copy)]
struct Playing {
    clip: usize,
    /// The actor's age when it began.
    start: f64,
    repeats: bool,
}

#[derive(Default)]
struct Track {
    current: Option<Playing>,
    previous: Option<Playing>,
    /// The actor's age at the last change.
    changed: Option<f64>,
}

impl Track {
    /// If it is the same clip and `keeps_time`, it goes on from where it was.
    fn play(&mut self, wanted: Option<Playing>, keeps_time: bool, age: f64, is_first: bool) {
        if self.current.map(|it| it.clip) != wanted.map(|it| it.clip) {
            (self.previous, self.changed) = (self.current, Some(age).filter(|_| !is_first));
            self.current = wanted;
        } else if let Some((current, wanted)) = self.current.as_mut().zip(wanted) {
            *current = Playing { start: if keeps_time { current.start } else { wanted.start }, ..wanted };
        }
    }

    fn layers(&self, skeleton: &Skeleton, age: f64, within: Option<usize>) -> [AnimationLayer; 2] {
        let share = self.changed.map_or(1.0, |changed| ((age - changed) as f32 / CROSSFADE).min(1.0));
        let layer = |playing: Option<Playing>, weight| {
            let Playing { clip, start, repeats } = playing?;
            let duration = f64::from(skeleton.clips.get(clip)?.duration);
            let seconds = if repeats && duration > 0.0 { (age - start) % duration } else { age - start };
            Some(AnimationLayer { clip, seconds: seconds as f32, weight, within })
        };
        let leaving = if self.current.is_some() && share < 1.0 { 1.0 } else { 1.0 - share };
        [layer(self.previous, leaving), layer(self.current, share)].map(Option::unwrap_or_default)
    }
}

#[derive(Default)]
pub struct ClipPlayer {
    body: Track,
    torso: Track,
    figure: Figure,
    /// The actor's age in the last frame. A model that is drawn twice in a frame so moves on only once.
    age: Option<f64>,
}

impl ClipPlayer {
    pub fn pose(&mut self, skeleton: &Skeleton, wanted: &ClipRequest) -> [AnimationLayer; 4] {
        let (age, last) = (wanted.age, self.age.replace(wanted.age));
        let seconds = last.map_or(0.0, |last| (age - last).max(0.0) as f32);
        let resting = match wanted.resting {
            Some(name) => skeleton.clip(name).map(|clip| (clip, true)),
            None => self.gait(skeleton, wanted.stance, seconds),
        };
        let start = if last.is_none() { 0.0 } else { age };
        let resting = resting.map(|(clip, repeats)| Playing { clip, start, repeats });

        let requests = [wanted.request, wanted.stance.request].into_iter().flatten();
        let known = requests.filter_map(|(name, since)| Some((name, since, requested_clip(skeleton, name)?)));
        let latest = known.min_by(|a, b| a.1.total_cmp(&b.1));
        let unfinished = latest.filter(|&(name, since, clip)| {
            since < skeleton.clips[clip].duration || starts_with(name, "BOTH_") || resting.is_none() && !is_stock(name)
        });
        let requested =
            unfinished.map(|(_, since, clip)| Playing { clip, start: age - f64::from(since), repeats: false });
        let waist = skeleton.node(WAIST);
        let is_of_torso = waist.is_some() && unfinished.is_some_and(|(name, ..)| starts_with(name, "TORSO_"));
        let (of_body, of_torso) = if is_of_torso { (None, requested) } else { (requested, None) };

        self.body.play(of_body.or(resting), of_body.is_none(), age, last.is_none());
        self.torso.play(of_torso, false, age, last.is_none());
        let ([a, b], [c, d]) = (self.body.layers(skeleton, age, None), self.torso.layers(skeleton, age, waist));
        [a, b, c, d]
    }

    /// The nearest that the model has to the `LEGS_` animation of its movement, and whether that repeats.
    fn gait(&mut self, skeleton: &Skeleton, stance: &Stance, seconds: f32) -> Option<(usize, bool)> {
        let duration = |name: &str| skeleton.clip(name).map(|clip| skeleton.clips[clip].duration);
        let gait = self.figure.stride(stance, seconds, duration);
        let substitutes: &[_] = match gait {
            "LEGS_JUMPB" => &["LEGS_JUMP"],
            "LEGS_BACKCR" => &["LEGS_WALKCR"],
            "LEGS_BACKWALK" => &["LEGS_BACK"],
            _ => &[],
        };
        let plain: &[_] = if stance.is_moving() { &["LEGS_RUN", "LEGS_WALK", "LEGS_IDLE"] } else { &["LEGS_IDLE"] };
        let repeats = |name| !starts_with(name, "LEGS_JUMP") && !starts_with(name, "LEGS_LAND");
        [&gait].into_iter().chain(substitutes).chain(plain).find_map(|name| Some((skeleton.clip(name)?, repeats(name))))
    }
}

/// One way to die will do for all three.
fn requested_clip(skeleton: &Skeleton, name: &str) -> Option<usize> {
    skeleton.clip(name).or_else(|| skeleton.clip("BOTH_DEATH1").filter(|_| starts_with(name, "BOTH_DEA")))
}
