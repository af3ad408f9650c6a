//! The mixer, judged by what it writes to a capture.

use std::fs;
use std::path::PathBuf;

use brushfire_content::{BaseLocation, Scanner, Setup, find_openarena};
use brushfire_formats::wav;
use glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::cache::Clip;
use crate::{Acoustics, Audio, AudioOutput, Loop, OneShot, Playback};

fn tone(amplitude: f32, seconds: f32) -> Vec<u8> {
    let sample = |n: usize| ((n as f32 * 0.2).sin() * amplitude * 32767.0) as i16;
    let samples: Vec<u8> = (0..(22_050.0 * seconds) as usize).flat_map(|n| sample(n).to_le_bytes()).collect();
    [wav::header(&wav::pcm_format(1, 16, 22_050), samples.len() as u32), samples].concat()
}

struct Studio {
    folder: tempfile::TempDir,
    scanner: Scanner,
    audio: Audio,
    bytes_heard: usize,
}

impl Studio {
    fn new(content: Vec<PathBuf>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let base = folder.path().join("base");
        fs::create_dir_all(base.join("art")).unwrap();
        fs::write(base.join("mod.xml"), r#"<Mod id="base" name="Base" version="1.0.0"/>"#).unwrap();
        fs::write(base.join("art/tone.wav"), tone(0.5, 0.2)).unwrap();
        let mut scanner = Scanner::new(Setup { content, ..Setup::new(BaseLocation::Folder(base)) });
        let audio =
            Audio::open(AudioOutput::Capture(folder.path().join("mix.wav")), scanner.scan().files.clone()).unwrap();
        Self { folder, scanner, audio, bytes_heard: 44 }
    }

    fn save(&mut self, name: &str, bytes: &[u8]) {
        fs::write(self.folder.path().join("base/art").join(name), bytes).unwrap();
        self.audio.set_files(self.scanner.scan().files.clone());
    }

    /// The root mean square of the left and right channels over the next 0.3 seconds.
    fn listen(&mut self, loops: &[Loop]) -> [f32; 2] {
        for _ in 0..30 {
            self.audio.update(loops, 0.01);
        }
        let mix = fs::read(self.folder.path().join("mix.wav")).unwrap();
        let frames = mix[self.bytes_heard..].as_chunks::<4>().0;
        self.bytes_heard = mix.len();
        [0, 2].map(|at| {
            let squares = frames.iter().map(|f| (f32::from(i16::from_le_bytes([f[at], f[at + 1]])) / 32767.0).powi(2));
            (squares.sum::<f32>() / frames.len() as f32).sqrt()
        })
    }

    fn once(&mut self, file: &str, position: Vec3) -> [f32; 2] {
        self.audio.play(OneShot::new(file, Playback::new(Some(position), 1.0)));
        self.listen(&[])
    }
}

fn looped(file: &str, position: Option<Vec3>) -> Loop {
    Loop { source: 1, file: file.into(), playback: Playback::new(position, 1.0), fade_in: 0.0, music: false }
}

#[test]
fn a_sound_is_louder_on_its_own_side_and_quieter_with_distance() {
    let mut studio = Studio::new(vec![]);
    let [left, right] = studio.once("tone.wav", Vec3::Y * 100.0);
    assert!(left > 2.0 * right && right > 0.0, "{left} {right}");
    let mirrored = studio.once("tone.wav", Vec3::Y * -100.0);
    assert!((mirrored[1] - left).abs() < 0.005 && (mirrored[0] - right).abs() < 0.005, "{mirrored:?}");
    let [far, _] = studio.once("tone.wav", Vec3::Y * 700.0);
    assert!(far > 0.4 * left && far < 0.6 * left, "{far} {left}");
    assert_eq!(studio.once("tone.wav", Vec3::Y * 1400.0), [0.0, 0.0]);
}

#[test]
fn a_sound_moves_with_its_source() {
    let mut studio = Studio::new(vec![]);
    studio
        .audio
        .play(OneShot { source: Some(7), ..OneShot::new("tone.wav", Playback::new(Some(Vec3::Y * 100.0), 1.0)) });
    studio.audio.follow(|source| (source == 7).then_some(Vec3::Y * -100.0));
    let [left, right] = studio.listen(&[]);
    assert!(right > 2.0 * left, "{left} {right}");
}

#[test]
fn a_loop_follows_its_source_and_stops_with_it() {
    let mut studio = Studio::new(vec![]);
    let [left, right] = studio.listen(&[looped("tone.wav", Some(Vec3::Y * 100.0))]);
    assert!(left > 2.0 * right);
    let [left, right] = studio.listen(&[looped("tone.wav", Some(Vec3::Y * -100.0))]);
    assert!(right > 2.0 * left);
    studio.listen(&[]);
    assert_eq!(studio.listen(&[]), [0.0, 0.0]);
}

#[test]
fn music_fades_in_and_obeys_its_volume() {
    let mut studio = Studio::new(vec![]);
    let music = [Loop { fade_in: 0.9, music: true, ..looped("tone.wav", None) }];
    let levels = [(); 5].map(|()| studio.listen(&music)[0]);
    assert!(levels[0] < 0.3 * levels[4] && levels[0] < levels[1] && levels[1] < levels[2], "{levels:?}");
    studio.audio.set_volume(1.0, 0.5);
    studio.listen(&music);
    assert!((studio.listen(&music)[0] / levels[4] - 0.5).abs() < 0.02);
}

#[test]
fn a_saved_sound_replaces_the_one_that_is_looping() {
    let mut studio = Studio::new(vec![]);
    let hum = [looped("tone.wav", None)];
    let [before, _] = studio.listen(&hum);
    studio.save("tone.wav", &tone(0.1, 0.3));
    studio.listen(&hum);
    assert!((studio.listen(&hum)[0] / before - 0.2).abs() < 0.02);
}

#[test]
fn a_missing_sound_is_reported_once_and_plays_when_it_arrives() {
    let mut studio = Studio::new(vec![]);
    studio.once("late.ogg", Vec3::ZERO);
    studio.once("late.ogg", Vec3::ZERO);
    assert_eq!(studio.audio.take_warnings(), ["cannot play `late.ogg`: there is no such file"]);
    studio.save("late.wav", &tone(0.5, 0.2));
    assert!(studio.once("late.ogg", Vec3::ZERO)[0] > 0.05);
}

#[test]
fn every_openarena_sound_loads_within_the_budget_and_music_streams() {
    let mut studio = Studio::new(vec![find_openarena().expect("OpenArena's data is installed")]);
    let files = studio.scanner.scan().files.clone();
    let (sounds, music) = (files.list("", "wav"), files.list("music/", "ogg"));
    assert!(sounds.len() > 300 && !music.is_empty());
    studio.audio.cache.budget = 16 << 20;
    for sound in &sounds {
        studio.audio.preload(sound);
        assert!(studio.audio.cache.memory.bytes() <= 16 << 20);
    }
    assert_eq!(studio.audio.take_warnings(), [""; 0]);

    assert!(matches!(studio.audio.cache.get(&music[0]), Some(Clip::Streamed(_))));
    let playing = [looped(&music[0], None)];
    // The decoder has a thread of its own, which may need a moment.
    assert!((0..200).any(|_| studio.listen(&playing)[0] > 0.001));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_file_never_panics(damage in prop::collection::vec((0..48usize, any::<u8>()), 0..4), keep in 0..400usize) {
        let mut bytes = tone(0.5, 0.005);
        for (at, byte) in damage {
            bytes[at] = byte;
        }
        bytes.truncate(keep);
        if let Ok(Clip::Decoded(sound)) = Clip::decode(&bytes) {
            prop_assert!(sound.frames.len() < 400 && sound.sample_rate > 0);
        }
    }
}

impl Studio {
    fn play(&mut self, playback: Playback) -> f32 {
        self.audio.play(OneShot::new("tone.wav", playback));
        self.listen(&[])[0]
    }

    /// Of the left channel, in all that has been heard.
    fn zero_crossings(&self) -> usize {
        let mix = fs::read(self.folder.path().join("mix.wav")).unwrap();
        let left = mix[44..].as_chunks::<4>().0.iter().map(|frame| i16::from_le_bytes([frame[0], frame[1]]));
        Vec::from_iter(left.filter(|it| it.abs() > 500))
            .windows(2)
            .filter(|pair| (pair[0] < 0) != (pair[1] < 0))
            .count()
    }
}

#[test]
fn a_pitch_of_two_plays_the_same_waves_in_half_the_time() {
    let [(plain, plain_waves), (high, high_waves)] = [1.0, 2.0].map(|pitch| {
        let mut studio = Studio::new(vec![]);
        (studio.play(Playback { pitch, ..Playback::new(None, 1.0) }), studio.zero_crossings())
    });
    assert!(plain_waves.abs_diff(high_waves) < 4 && plain_waves > 250, "{plain_waves} {high_waves}");
    assert!(((high / plain).powi(2) - 0.5).abs() < 0.03, "{high} {plain}");
}

#[test]
fn a_range_sets_how_far_a_sound_carries() {
    let mut studio = Studio::new(vec![]);
    let mut heard = |range| studio.play(Playback { range, ..Playback::new(Some(Vec3::X * 2000.0), 1.0) }) > 0.0;
    assert_eq!([heard(None), heard(Some(1900.0)), heard(Some(4000.0))], [false, false, true]);
}

#[test]
fn a_low_pass_filter_muffles_one_sound_or_all() {
    // The tone is of 700 Hz.
    let (mut studio, here) = (Studio::new(vec![]), Playback::new(Some(Vec3::X), 1.0));
    let plain = studio.play(here);
    assert!(studio.play(Playback { low_pass: Some(10_000.0), ..here }) > 0.9 * plain);
    assert!(studio.play(Playback { low_pass: Some(150.0), ..here }) < 0.1 * plain);
    studio.audio.set_acoustics(Acoustics { low_pass: Some(150.0), ..Acoustics::default() });
    studio.listen(&[]);
    assert!(studio.play(here) < 0.1 * plain);
}

#[test]
fn a_room_echoes_after_the_sound_and_a_larger_one_for_longer() {
    let [dry, small, large] = [(0.0, 1.0), (0.5, 0.0), (0.5, 1.0)].map(|(reverb, size)| {
        let mut studio = Studio::new(vec![]);
        studio.audio.set_acoustics(Acoustics { reverb, size, ..Acoustics::default() });
        studio.listen(&[]);
        studio.play(Playback::new(Some(Vec3::X), 1.0));
        studio.listen(&[])[0]
    });
    assert!(dry == 0.0 && small > 0.0 && large > 2.0 * small, "{dry} {small} {large}");
}
