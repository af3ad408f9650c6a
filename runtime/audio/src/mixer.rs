//! The sounds that are playing, and which of them get a voice.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use brushfire_content::Files;
use glam::Vec3;
use kira::effect::compressor::CompressorBuilder;
use kira::track::{MainTrackBuilder, TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings};

use crate::acoustics::{Acoustics, RoomEffects};
use crate::cache::SoundCache;
use crate::device::Device;
use crate::output::{AudioOutput, OpenError, Sink};
use crate::spatial::{Listener, Playback, VoiceMix};
use crate::voice::Voice;

/// Past these counts the quietest sounds give way.
const MOST_SOUNDS: usize = 64;
const MOST_LOOPS: usize = 32;
/// Game sounds are recorded at full scale, so a fight needs room for several at once.
const HEADROOM: f32 = 0.5;

/// A sound that plays once.
#[derive(Clone, Copy, Debug)]
pub struct OneShot<'a> {
    pub file: &'a str,
    pub playback: Playback,
    /// What it moves with: see [`Audio::follow`].
    pub source: Option<u64>,
    /// The caller's name for it, if it may [`Audio::adjust`] it.
    pub handle: Option<u64>,
    /// It is not in the world, so the surroundings do not colour it.
    pub is_interface: bool,
}

impl<'a> OneShot<'a> {
    pub fn new(file: &'a str, playback: Playback) -> Self {
        Self { file, playback, source: None, handle: None, is_interface: false }
    }
}

/// A sound that repeats for as long as it is passed to [`Audio::update`].
#[derive(Clone, Debug)]
pub struct Loop {
    /// Tells it from the other loops, from one update to the next.
    pub source: u64,
    pub file: Arc<str>,
    pub playback: Playback,
    /// Seconds from silence to its volume.
    pub fade_in: f32,
    /// The music volume applies, and the surroundings do not.
    pub music: bool,
}

struct Playing {
    voice: Voice,
    playback: Playback,
    source: Option<u64>,
    handle: Option<u64>,
}

struct Looping {
    voice: Voice,
    file: Arc<str>,
    age: f32,
}

pub struct Audio {
    manager: AudioManager<Sink>,
    /// For the sounds of the world, and for music and the interface.
    world: TrackHandle,
    plain: TrackHandle,
    room: RoomEffects,
    pub(crate) cache: SoundCache,
    listener: Listener,
    volume: f32,
    music_volume: f32,
    sounds: Vec<Playing>,
    loops: HashMap<u64, Looping>,
}

impl Audio {
    pub fn open(output: AudioOutput, files: Arc<Files>) -> Result<Self, OpenError> {
        let limiter = CompressorBuilder::new().threshold(-4.0).ratio(12.0).attack_duration(Duration::from_millis(1));
        let track = MainTrackBuilder::new().with_effect(limiter);
        let settings =
            AudioManagerSettings { backend_settings: output, main_track_builder: track, ..Default::default() };
        let mut manager = AudioManager::new(settings)?;
        // Twice the voices, because one that was stopped still fades out.
        let voices = 2 * (MOST_SOUNDS + MOST_LOOPS);
        let bus = || TrackBuilder::new().sound_capacity(voices).sub_track_capacity(voices);
        let mut world = bus();
        let room = RoomEffects::add_to(&mut world);
        let [world, plain] =
            [world, bus()].map(|it| manager.add_sub_track(it).expect("a new mixer has room for two tracks"));
        Ok(Self {
            manager,
            world,
            plain,
            room,
            cache: SoundCache::new(files),
            listener: Listener::default(),
            volume: HEADROOM,
            music_volume: 1.0,
            sounds: Vec::new(),
            loops: HashMap::new(),
        })
    }

    /// Both run from 0 to 1. Music is scaled by both.
    pub fn set_volume(&mut self, overall: f32, music: f32) {
        (self.volume, self.music_volume) = (overall * HEADROOM, music);
    }

    /// Sounds whose files changed are read again, and loops of them start over with the new samples.
    pub fn set_files(&mut self, files: Arc<Files>) {
        let changed = self.cache.set_files(files);
        self.loops.retain(|_, looping| !changed.iter().any(|name| **name == *looping.file));
    }

    /// Reads a sound now, so that playing it later does not.
    pub fn preload(&mut self, file: &str) {
        if self.is_heard() {
            self.cache.get(file);
        }
    }

    fn device(&mut self) -> Option<&mut Device> {
        if let Sink::Device(device) = self.manager.backend_mut() { device.as_mut() } else { None }
    }

    /// With no device nothing is started, or it would all be heard at once when one comes.
    fn is_heard(&mut self) -> bool {
        self.device().is_none_or(|device| device.is_open())
    }

    pub fn play(&mut self, sound: OneShot) {
        let mix = self.listener.spatialize(&sound.playback, self.volume);
        // One that can be adjusted may be about to fade in.
        if mix.gain <= 0.0 && sound.handle.is_none() || !self.is_heard() {
            return;
        }
        let Some(clip) = self.cache.get(sound.file) else { return };
        if self.sounds.len() >= MOST_SOUNDS {
            let gains = self.sounds.iter().map(|playing| playing.voice.mix.gain).enumerate();
            match gains.min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((quietest, gain)) if gain <= mix.gain => drop(self.sounds.remove(quietest)),
                _ => return,
            }
        }
        let OneShot { playback, source, handle, is_interface, .. } = sound;
        let bus = if is_interface { &mut self.plain } else { &mut self.world };
        if let Some(voice) = Voice::start(bus, &clip, mix, false, handle.is_some() || mix.low_pass.is_some()) {
            self.sounds.push(Playing { voice, playback, source, handle });
        }
    }

    /// Changes a sound that was played with a handle, or with None stops it. Says whether it plays on.
    pub fn adjust(&mut self, handle: u64, playback: Option<Playback>) -> bool {
        let Some(index) = self.sounds.iter().position(|it| it.handle == Some(handle)) else { return false };
        match playback {
            Some(playback) => self.sounds[index].playback = playback,
            None => drop(self.sounds.remove(index)),
        }
        playback.is_some()
    }

    pub fn set_acoustics(&mut self, acoustics: Acoustics) {
        self.room.set(acoustics);
    }

    pub fn set_listener(&mut self, listener: Listener) {
        self.listener = listener;
    }

    /// Moves the sounds that have a source to where `locate` finds it. One whose source is gone stays put.
    pub fn follow(&mut self, locate: impl Fn(u64) -> Option<Vec3>) {
        for playing in self.sounds.iter_mut().filter(|playing| playing.playback.position.is_some()) {
            playing.playback.position = playing.source.and_then(&locate).or(playing.playback.position);
        }
    }

    /// Call once a frame, with every loop that should be heard and the seconds since the last call.
    pub fn update(&mut self, loops: &[Loop], seconds: f32) {
        self.device().into_iter().for_each(Device::poll);
        if !self.is_heard() {
            return self.stop_all();
        }
        self.sounds.retain(|playing| !playing.voice.is_finished());
        for playing in &mut self.sounds {
            playing.voice.set(self.listener.spatialize(&playing.playback, self.volume));
        }
        self.update_loops(loops, seconds);
        if let Sink::Capture(capture) = self.manager.backend_mut()
            && let Err(error) = capture.advance(seconds)
        {
            self.cache.warnings.push(format!("cannot write the sound capture: {error}"));
        }
    }

    pub fn stop_all(&mut self) {
        self.sounds.clear();
        self.loops.clear();
    }

    /// What could not be played since the last call; each sound is named once.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.cache.warnings)
    }

    /// That the device has gone or come back, since the last call.
    pub fn take_notes(&mut self) -> Vec<String> {
        self.device().map_or(Vec::new(), |device| std::mem::take(&mut device.notes))
    }

    fn update_loops(&mut self, loops: &[Loop], seconds: f32) {
        let spatialize = |wanted: &Loop| {
            self.listener.spatialize(&wanted.playback, self.volume * if wanted.music { self.music_volume } else { 1.0 })
        };
        let mut audible: Vec<(&Loop, VoiceMix)> =
            loops.iter().map(|wanted| (wanted, spatialize(wanted))).filter(|(_, mix)| mix.gain > 0.0).collect();
        audible.sort_by(|a, b| b.1.gain.total_cmp(&a.1.gain));
        audible.truncate(MOST_LOOPS);

        let mut before = std::mem::take(&mut self.loops);
        for (wanted, mix) in audible {
            let share = |age: f32| if age < wanted.fade_in { age / wanted.fade_in } else { 1.0 };
            let faded = |age: f32| VoiceMix { gain: mix.gain * share(age), ..mix };
            let looping = before.remove(&wanted.source).filter(|looping| looping.file == wanted.file).or_else(|| {
                let bus = if wanted.music { &mut self.plain } else { &mut self.world };
                let voice = Voice::start(bus, &self.cache.get(&wanted.file)?, faded(0.0), true, !wanted.music)?;
                Some(Looping { voice, file: wanted.file.clone(), age: 0.0 })
            });
            if let Some(mut looping) = looping {
                looping.age += seconds;
                looping.voice.set(faded(looping.age));
                self.loops.insert(wanted.source, looping);
            }
        }
    }
}
