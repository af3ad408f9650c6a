//! The clips that a model is playing, in layers, each blending into the next.

use std::sync::Arc;

use brushfire_content::same_name;
use brushfire_formats::glb::{AnimationLayer, Skeleton};
use brushfire_sim::natives::Marker;

/// Seconds that one clip takes to blend into the next, unless a script says otherwise.
pub const CROSSFADE: f32 = 0.15;
/// That of a model's own `Clip`. Scripts have those above it.
const RESTING_LAYER: u8 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The layer fades out.
    Stop,
    Hold,
    Loop,
}

/// One clip, by name, so that it plays on whichever of an actor's models have it.
#[derive(Clone, Debug)]
pub struct Playing {
    pub clip: Arc<str>,
    pub length: f32,
    /// Seconds into it. A loop counts on past its end.
    pub time: f64,
    pub speed: f32,
    pub weight: f32,
    pub ending: Ending,
    /// The bone that it is confined to, with all that hangs from that.
    pub within: Option<Arc<str>>,
}

impl Playing {
    /// `length` is that of the model at hand.
    pub fn time_in(&self, length: f32) -> f32 {
        let is_looping = self.ending == Ending::Loop && length > 0.0;
        (if is_looping { self.time.rem_euclid(length.into()) } else { self.time.max(0.0) }) as f32
    }

    fn is_over(&self) -> bool {
        self.ending == Ending::Stop && (self.time > f64::from(self.length) || self.time < 0.0)
    }

    /// If it has come by this moment since `before`, in either direction: how soon.
    fn passing(&self, at: f32, before: f64) -> Option<f64> {
        let length = f64::from(self.length);
        // Backward, it is forward from the end.
        let [at, from, to] = [at.into(), before, self.time].map(|it| if self.time < before { length - it } else { it });
        let is_looping = self.ending == Ending::Loop && length > 0.0;
        let rounds = if is_looping { ((from - at) / length).ceil() } else { 0.0 };
        // A loop that starts has not come by its end.
        let next = at + if from == 0.0 { 0.0 } else { rounds * length };
        (from..to).contains(&next).then_some(next - from)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Track {
    layer: u8,
    pub current: Option<Playing>,
    previous: Option<Playing>,
    /// The seconds that the last change takes, and those that have passed since.
    pub fade: f32,
    since_change: f32,
}

impl Track {
    fn change(&mut self, next: Option<Playing>, fade: f32) {
        (self.previous, self.fade, self.since_change) = (std::mem::replace(&mut self.current, next), fade, 0.0);
    }

    fn share(&self) -> f32 {
        if self.since_change < self.fade { self.since_change / self.fade } else { 1.0 }
    }
}

#[derive(Default)]
pub struct ClipPlayer {
    /// From the lowest layer up.
    tracks: Vec<Track>,
}

impl ClipPlayer {
    pub fn tracks(&self) -> impl DoubleEndedIterator<Item = &Track> {
        self.tracks.iter()
    }

    pub fn playing(&self, layer: u8) -> Option<&Playing> {
        self.tracks.iter().find(|track| track.layer == layer)?.current.as_ref()
    }

    /// The clip that the layer has already is changed in place, with no fade.
    pub fn play(&mut self, layer: u8, playing: Playing, fade: f32) {
        let index = self.tracks.binary_search_by_key(&layer, |track| track.layer).unwrap_or_else(|place| {
            self.tracks.insert(place, Track { layer, ..Track::default() });
            place
        });
        match &mut self.tracks[index].current {
            Some(current) if same_name(&current.clip, &playing.clip) => *current = playing,
            _ => self.tracks[index].change(Some(playing), fade),
        }
    }

    pub fn stop(&mut self, layer: u8, fade: f32) {
        let playing = self.tracks.iter_mut().filter(|track| track.layer == layer && track.current.is_some());
        playing.for_each(|track| track.change(None, fade));
    }

    /// Repeats the model's own `Clip` beneath all others. `age` is where a model that has just appeared is in it.
    pub fn rest(&mut self, clip: Option<(&Arc<str>, f32)>, age: Option<f64>) {
        let Some((clip, length)) = clip else { return self.stop(RESTING_LAYER, CROSSFADE) };
        if self.playing(RESTING_LAYER).is_none_or(|it| it.clip != *clip) {
            let (clip, time) = (clip.clone(), age.unwrap_or(0.0));
            let playing = Playing { clip, length, time, speed: 1.0, weight: 1.0, ending: Ending::Loop, within: None };
            self.play(RESTING_LAYER, playing, if age.is_some() { 0.0 } else { CROSSFADE });
        }
    }

    /// `heard` is given each of the markers that is passed.
    pub fn advance(&mut self, seconds: f32, markers: &[Marker], mut heard: impl FnMut(&Marker)) {
        for track in &mut self.tracks {
            track.since_change += seconds;
            track.previous.iter_mut().for_each(|it| it.time += f64::from(seconds * it.speed));
            let Some(current) = &mut track.current else { continue };
            let before = current.time;
            current.time += f64::from(seconds * current.speed);
            let own = markers.iter().filter(|it| it.clip.as_ref().is_some_and(|clip| same_name(clip, &current.clip)));
            let mut passed = Vec::from_iter(own.filter_map(|it| Some((current.passing(it.at, before)?, it))));
            passed.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.at.total_cmp(&a.1.at)));
            passed.into_iter().for_each(|(_, marker)| heard(marker));
            if current.is_over() {
                track.change(None, track.fade);
            }
        }
        self.tracks.retain(|track| track.current.is_some() || track.share() < 1.0);
    }

    pub fn layers(&self, skeleton: &Skeleton) -> Vec<AnimationLayer> {
        let layer = |playing: &Option<Playing>, share: f32| {
            let playing = playing.as_ref().filter(|_| share > 0.0)?;
            let (clip, within) =
                (skeleton.clip(&playing.clip)?, playing.within.as_ref().and_then(|it| skeleton.node(it)));
            let seconds = playing.time_in(skeleton.clips[clip].duration);
            Some(AnimationLayer { clip, seconds, weight: playing.weight * share, within })
        };
        let both = |track: &Track| {
            let share = track.share();
            // Beneath a clip that covers it more and more, the old one stays whole.
            let is_covered = track.current.as_ref().is_some_and(|it| it.weight >= 1.0) && share < 1.0;
            [layer(&track.previous, if is_covered { 1.0 } else { 1.0 - share }), layer(&track.current, share)]
        };
        let mut layers = Vec::from_iter(self.tracks.iter().flat_map(both).flatten());
        let covered = layers.iter().rposition(|it| it.weight >= 1.0 && it.within.is_none());
        layers.split_off(covered.unwrap_or(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In how many of 40 steps of 0.1 s the marker of a clip of one second is heard.
    fn heard(at: f32, time: f64, speed: f32, ending: Ending) -> usize {
        let (mut player, mut count) = (ClipPlayer::default(), 0);
        player.play(1, Playing { clip: "a".into(), length: 1.0, time, speed, weight: 1.0, ending, within: None }, 0.0);
        let markers =
            [Marker { clip: Some("A".into()), at, name: None }, Marker { clip: Some("b".into()), at, name: None }];
        (0..40).for_each(|_| player.advance(0.1, &markers, |_| count += 1));
        count
    }

    #[test]
    fn a_marker_is_heard_once_each_time_round_at_any_speed() {
        assert_eq!([0.0, 0.55, 1.0].map(|at| heard(at, 0.0, 1.0, Ending::Stop)), [1; 3]);
        assert_eq!([1.0, 2.0, -1.0, 0.0].map(|speed| heard(0.55, 0.0, speed, Ending::Loop)), [4, 8, 4, 0]);
        assert_eq!([heard(1.0, 0.0, 0.2, Ending::Loop), heard(1.0, 1.0, -1.0, Ending::Stop)], [0, 1]);
        assert_eq!([0.5, 0.6].map(|time| heard(0.55, time, 1.0, Ending::Hold)), [1, 0]);
    }
}
