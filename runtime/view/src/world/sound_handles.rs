//! The sounds that view scripts have started, and may yet fade, retune or stop.

use std::collections::BTreeMap;
use std::sync::Arc;

use brushfire_audio::{Audio, Loop, OneShot, Playback};
use brushfire_sim::ActorId;
use glam::{FloatExt, Vec3};

/// Past this count the oldest are let go of: a loop stops, and any other plays out.
const MOST_HANDLES: usize = 256;
/// Tells their loops from those of actors and effects. No generation has this bit alone.
const SCRIPTED: u64 = 1 << 62;
/// A filter that is switched off passes all that can be heard, so a fade starts from there.
const OPEN_FILTER: f32 = 20_000.0;

/// The key of an actor, and one of its view behaviours.
pub type Owner = (ActorId, Arc<str>);

pub struct HeldSound {
    pub file: Arc<str>,
    pub looping: bool,
    /// What it moves with.
    pub actor: Option<ActorId>,
    /// A loop ends with this.
    pub owner: Owner,
    now: Playback,
    /// What it is on its way to, and the seconds that are left of that.
    pub target: Playback,
    pub fade: f32,
    /// It ends when it gets there.
    pub is_stopping: bool,
    has_started: bool,
}

impl HeldSound {
    pub fn new(file: Arc<str>, owner: Owner, playback: Playback, fade: f32) -> Self {
        let now = Playback { volume: if fade > 0.0 { 0.0 } else { playback.volume }, ..playback };
        Self {
            file,
            looping: false,
            actor: None,
            owner,
            now,
            target: playback,
            fade,
            is_stopping: false,
            has_started: false,
        }
    }

    fn advance(&mut self, seconds: f32) {
        let (now, target) = (self.now, self.target);
        let share = if seconds < self.fade { seconds / self.fade } else { 1.0 };
        let cutoff = |hertz: f32| now.low_pass.unwrap_or(OPEN_FILTER).ln().lerp(hertz.ln(), share).exp();
        let (volume, pitch) = (now.volume.lerp(target.volume, share), now.pitch.lerp(target.pitch, share));
        self.now = Playback { volume, pitch, low_pass: target.low_pass.map(cutoff), ..target };
        self.fade = (self.fade - seconds).max(0.0);
    }
}

#[derive(Default)]
pub struct SoundHandles {
    held: BTreeMap<u64, HeldSound>,
    last: u64,
}

impl SoundHandles {
    pub fn add(&mut self, sound: HeldSound) -> u64 {
        if self.held.len() >= MOST_HANDLES {
            let once = self.held.iter().find(|(_, it)| !it.looping).or(self.held.first_key_value());
            once.map(|(handle, _)| *handle).and_then(|handle| self.held.remove(&handle));
        }
        self.last += 1;
        self.held.insert(self.last, sound);
        self.last
    }

    pub fn get(&mut self, handle: u64) -> Option<&mut HeldSound> {
        self.held.get_mut(&handle)
    }

    pub fn stop_loops(&mut self, is_gone: impl Fn(&Owner) -> bool) {
        self.held.retain(|_, sound| !(sound.looping && is_gone(&sound.owner)));
    }

    /// Those that start in this frame.
    pub fn starting(&self) -> impl Iterator<Item = &Arc<str>> {
        self.held.values().filter(|sound| !sound.has_started).map(|sound| &sound.file)
    }

    /// `locate` says where the sounds of an actor are heard from, if it is still there.
    pub fn play(
        &mut self,
        mut audio: Option<&mut Audio>,
        loops: &mut Vec<Loop>,
        seconds: f32,
        locate: impl Fn(ActorId) -> Option<Option<Vec3>>,
    ) {
        self.held.retain(|&handle, sound| {
            sound.target.position = sound.actor.and_then(&locate).unwrap_or(sound.target.position);
            sound.advance(seconds);
            let playback = Some(sound.now).filter(|_| !sound.is_stopping || sound.fade > 0.0);
            let is_new = !std::mem::replace(&mut sound.has_started, true);
            match (audio.as_deref_mut(), playback) {
                (_, Some(playback)) if sound.looping => {
                    let file = sound.file.clone();
                    loops.push(Loop { source: SCRIPTED | handle, file, playback, fade_in: 0.0, music: false });
                    true
                }
                (Some(audio), Some(playback)) if is_new => {
                    audio.play(OneShot { handle: Some(handle), ..OneShot::new(&sound.file, playback) });
                    true
                }
                (audio, _) => audio.is_some_and(|audio| audio.adjust(handle, playback)),
            }
        });
    }
}
