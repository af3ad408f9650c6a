//! Decides what is heard, and hands it to the mixer.

use std::sync::Arc;

use brushfire_audio::{Acoustics, Audio, Listener, Loop, OneShot, Playback};
use brushfire_render::Camera;
use brushfire_sim::natives::Audio as AudioSpec;
use brushfire_sim::{ActorId, Archetype, LiveActor, Sound, Tone, World};
use glam::Vec3;
use rustc_hash::FxHashMap;

use super::meshes::figure_folder;
use super::sound_handles::SoundHandles;

/// Ticks after its spawning for which an actor's one sound is still played. A client may learn of it that late.
const LATENESS: u64 = 60;

/// A sound that starts in this frame.
struct Cue {
    file: Arc<str>,
    playback: Playback,
    /// What it moves with, if that is an actor.
    source: Option<u64>,
}

#[derive(Default)]
pub struct SoundScene {
    cues: Vec<Cue>,
    loops: Vec<Loop>,
    pub handles: SoundHandles,
    /// What the scripts have asked for in this frame.
    pub acoustics: Acoustics,
    /// The actors whose one sound has been played, and when each was last seen young.
    /// One may leave a client's world and come back, so being gone does not end its entry.
    announced: FxHashMap<ActorId, u64>,
    /// Of the last frame.
    tick: Option<u64>,
}

/// Tells the sounds and ribbons of one actor from those of others.
pub fn source_of(id: ActorId) -> u64 {
    u64::from(id.generation) << 32 | u64::from(id.slot)
}

pub fn playback(position: Option<Vec3>, volume: f32, Tone { pitch, range, low_pass }: Tone) -> Playback {
    Playback { position, volume, pitch, range, low_pass }
}

/// The folder of the sounds that a leading `*` names.
pub fn voice_folder(world: &World, archetype: &Archetype) -> Option<String> {
    let folder = figure_folder(archetype.look.mesh.as_ref()?.mesh.as_ref()?)?;
    Some(format!("{}/{}/", world.catalog().library.game.voices.as_ref()?, folder.rsplit(['/', '\\']).nth(1)?))
}

impl SoundScene {
    /// `viewer` hears their own sounds from no side.
    pub fn of_event(&mut self, world: &World, sound: &Sound, player: Option<ActorId>, viewer: Option<ActorId>) {
        if sound.only_for.is_some_and(|listener| Some(listener) != player) {
            return;
        }
        let carrier = sound.actor.map(|actor| world.root(actor));
        let file = match sound.path.strip_prefix('*') {
            None => sound.path.clone(),
            Some(name) => {
                let speakers = [sound.actor, carrier, player].into_iter().flatten().filter_map(|id| world.get(id));
                let mut voices = speakers.filter_map(|live| Some(voice_folder(world, &live.archetype)? + name));
                let exists = |path: &String| world.catalog().library.files.find_sound(path).is_some();
                // Not every model has every cry, and one that is missing is not worth a warning.
                let Some(path) = voices.find(exists) else { return };
                path.into()
            }
        };
        let position = sound.position.filter(|_| carrier.is_none() || carrier != viewer);
        self.cues.push(Cue {
            file,
            playback: playback(position, sound.volume, sound.tone),
            source: carrier.map(source_of),
        });
    }

    pub fn of_bounce(&mut self, file: &Arc<str>, position: Vec3) {
        self.cues.push(Cue { file: file.clone(), playback: Playback::new(Some(position), 1.0), source: None });
    }

    /// `key` is what the view knows the actor by.
    pub fn of_actor(&mut self, spec: &AudioSpec, live: &LiveActor, key: ActorId, position: Option<Vec3>) {
        let born = live.actor.born;
        let while_young = self.tick.filter(|tick| born > 0 && born + LATENESS > *tick && !repeats(spec));
        let is_new = while_young.is_some_and(|tick| self.announced.insert(key, tick.max(born)).is_none());
        self.add(spec, source_of(key), position, is_new);
    }

    /// A sound that does not repeat is played only if it `is_new`.
    pub fn add(&mut self, spec: &AudioSpec, source: u64, position: Option<Vec3>, is_new: bool) {
        let Some(file) = spec.sound.clone() else { return };
        let music = is_music(spec);
        let playback = Playback::new(position.filter(|_| !spec.everywhere && !music), spec.volume);
        if repeats(spec) {
            self.loops.push(Loop { source, file, playback, fade_in: spec.fade_in, music });
        } else if is_new {
            self.cues.push(Cue { file, playback, source: Some(source) });
        }
    }

    /// Ends the frame. While the game is `paused`, only music goes on.
    pub fn play(
        &mut self,
        mut audio: Option<&mut Audio>,
        world: &World,
        (camera, viewer): (&Camera, Option<ActorId>),
        seconds: f32,
        paused: bool,
    ) {
        self.tick = Some(world.tick());
        self.announced.retain(|_, tick| *tick + LATENESS > world.tick());
        let listener = Listener { position: camera.position, right: camera.rotation * Vec3::NEG_Y };
        audio.iter_mut().for_each(|audio| audio.set_listener(listener));
        let locate = |id| {
            Some(world.place_of_event(None, Some(id)).filter(|_| Some(world.root(id)) != viewer))
                .filter(|_| world.get(id).is_some())
        };
        self.handles.play(audio.as_deref_mut(), &mut self.loops, seconds, locate);
        if let Some(audio) = audio {
            self.loops.retain(|it| it.music || !paused);
            audio.set_acoustics(self.acoustics);
            for &Cue { ref file, playback, source } in &self.cues {
                audio.play(OneShot { source, ..OneShot::new(file, playback) });
            }
            audio.follow(|source| {
                let live = world.at(source as u32).filter(|live| source_of(live.id) == source)?;
                Some(world.position(live))
            });
            audio.update(&self.loops, seconds);
        }
        self.cues.clear();
        self.loops.clear();
    }
}

fn is_music(spec: &AudioSpec) -> bool {
    spec.music || spec.fade_in > 0.0
}

fn repeats(spec: &AudioSpec) -> bool {
    spec.looping || is_music(spec)
}
