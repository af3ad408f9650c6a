//! Decides what is heard, and hands it to the mixer.

use std::sync::Arc;

use brushfire_audio::{Audio, Listener, Loop};
use brushfire_render::Camera;
use brushfire_sim::natives::Audio as AudioSpec;
use brushfire_sim::{ActorId, Archetype, LiveActor, Sound, World};
use glam::Vec3;
use rustc_hash::FxHashMap;

use super::meshes::figure_folder;

/// Ticks after its spawning for which an actor's one sound is still played. A client may learn of it that late.
const LATENESS: u64 = 60;

/// A sound that starts in this frame.
struct Cue {
    file: Arc<str>,
    position: Option<Vec3>,
    /// What it moves with, if that is an actor.
    source: Option<u64>,
    volume: f32,
}

#[derive(Default)]
pub struct SoundScene {
    cues: Vec<Cue>,
    loops: Vec<Loop>,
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

/// The folder of the sounds that a leading `*` names.
pub fn voice_folder(world: &World, archetype: &Archetype) -> Option<String> {
    let folder = figure_folder(archetype.look.mesh.as_ref()?.mesh.as_ref()?)?;
    Some(format!("{}/{}/", world.catalog().library.game().voices?, folder.rsplit(['/', '\\']).nth(1)?))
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
        self.cues.push(Cue { file, position, source: carrier.map(source_of), volume: sound.volume });
    }

    pub fn of_actor(&mut self, spec: &AudioSpec, live: &LiveActor, position: Option<Vec3>) {
        let born = live.actor.born;
        let while_young = self.tick.filter(|tick| born > 0 && born + LATENESS > *tick && !repeats(spec));
        let is_new = while_young.is_some_and(|tick| self.announced.insert(live.id, tick.max(born)).is_none());
        self.add(spec, source_of(live.id), position, is_new);
    }

    /// A sound that does not repeat is played only if it `is_new`.
    pub fn add(&mut self, spec: &AudioSpec, source: u64, position: Option<Vec3>, is_new: bool) {
        let Some(file) = spec.sound.clone() else { return };
        let (music, volume) = (is_music(spec), spec.volume);
        let position = position.filter(|_| !spec.everywhere && !music);
        if repeats(spec) {
            self.loops.push(Loop { source, file, position, volume, fade_in: spec.fade_in, music });
        } else if is_new {
            self.cues.push(Cue { file, position, source: Some(source), volume });
        }
    }

    /// Ends the frame. While the game is `paused`, only music goes on.
    pub fn play(&mut self, audio: Option<&mut Audio>, world: &World, camera: &Camera, seconds: f32, paused: bool) {
        self.tick = Some(world.tick());
        self.announced.retain(|_, tick| *tick + LATENESS > world.tick());
        if let Some(audio) = audio {
            self.loops.retain(|it| it.music || !paused);
            audio.set_listener(Listener { position: camera.position, right: camera.rotation * Vec3::NEG_Y });
            for &Cue { ref file, position, source, volume } in &self.cues {
                audio.play(brushfire_audio::OneShot { file, position, source, volume });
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
