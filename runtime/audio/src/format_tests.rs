//! Every format gives the same tone: a quarter of a second of 440 Hz at half of full scale, 8,000 samples a second.

use brushfire_formats::wav;
use std::f32::consts::TAU;

use kira::sound::streaming::Decoder as _;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::cache::Clip;
use crate::decoder::{Encoded, Stream};
use crate::verify;

const FRAMES: usize = 2000;
/// Made with `ffmpeg -f lavfi -i sine=440:r=8000:d=0.25 -af volume=4`.
const COMPRESSED: [&str; 5] = ["tone.mp3", "tone.flac", "tone.ogg", "ima.wav", "ms.wav"];

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../fixtures/sounds/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn tone() -> impl Iterator<Item = f32> {
    (0..FRAMES).map(|n| 0.5 * (TAU * 440.0 * n as f32 / 8000.0).sin())
}

fn wav_of(encoding: u16, bits: u16, extension: &[u8], samples: impl Iterator<Item = u8>) -> Vec<u8> {
    let format = [&encoding.to_le_bytes(), &wav::pcm_format(1, bits, 8000)[2..], extension].concat();
    let samples = Vec::from_iter(samples);
    [wav::header(&format, samples.len() as u32), samples].concat()
}

fn plain() -> Vec<u8> {
    wav_of(1, 16, &[], tone().flat_map(|it| ((it * 32767.0) as i16).to_le_bytes()))
}

fn samples(file: &[u8]) -> Vec<f32> {
    let Clip::Decoded(sound) = Clip::decode(file).unwrap() else { panic!("a short sound is streamed") };
    sound.frames.iter().map(|frame| frame.left).collect()
}

#[track_caller]
fn assert_is_tone(file: &[u8]) {
    let mix = samples(file);
    let error = mix.iter().zip(tone()).map(|(a, b)| (a - b).abs()).sum::<f32>() / FRAMES as f32;
    // ADPCM fills its last block.
    assert!((FRAMES..FRAMES + 256).contains(&mix.len()) && error < 0.03, "{} samples, off by {error}", mix.len());
    assert_eq!(verify(file), Ok(None));
}

#[test]
fn each_format_plays() {
    COMPRESSED.iter().for_each(|name| assert_is_tone(&fixture(name)));
    let floats = || tone().flat_map(f32::to_le_bytes);
    let extensible = [22, 0, 32, 0, 4, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0x10, 0, 0x80, 0, 0, 0xaa, 0, 0x38, 0x9b, 0x71];
    assert_is_tone(&wav_of(3, 32, &[], floats()));
    assert_is_tone(&wav_of(0xfffe, 32, &extensible, floats()));
    assert_is_tone(&wav_of(0x55, 0, &[], fixture("tone.mp3").into_iter()));
    // A tag of 2 MiB, as a cover picture makes.
    assert_is_tone(&[&b"ID3\x03\0\0\x01\0\0\0"[..], &vec![0xff; 2 << 20], &fixture("tone.mp3")].concat());
}

#[test]
fn a_wav_plays_whole_whatever_its_lengths_say() {
    for file in [plain(), fixture("ima.wav")] {
        let data = file.windows(4).position(|id| id == b"data").unwrap();
        for length in [0, 1 << 20, u32::MAX] {
            let mut file = file.clone();
            [4, data + 4].into_iter().for_each(|at| file[at..at + 4].copy_from_slice(&length.to_le_bytes()));
            assert_is_tone(&file);
        }
    }
    let mut stopped_short = plain();
    stopped_short[40..44].copy_from_slice(&512u32.to_le_bytes());
    assert_is_tone(&stopped_short);
    let list = [&b"LIST\0\x08\0\0"[..], &[b'x'; 2048]].concat();
    assert_eq!(samples(&[plain(), list.clone()].concat()).len(), FRAMES);
    let silent = [wav_of(1, 16, &[], std::iter::empty()), list].concat();
    assert_eq!(verify(&silent), Ok(Some("this sound has no samples".into())));
}

#[test]
fn what_cannot_be_played_is_named_with_the_cure() {
    let surround = wav::header(&wav::pcm_format(6, 16, 8000), 0);
    for (file, words) in [
        (fixture("tone.opus"), "Opus"),
        (b"\0\0\0\x20ftypM4A ".to_vec(), "M4A"),
        (wav_of(0x31, 0, &[], std::iter::empty()), "encoding 0x31"),
        (surround, "6 channels"),
        (Vec::new(), "an empty file"),
        (vec![7; 500], "no kind of sound"),
    ] {
        let error = verify(&file).unwrap_err();
        assert!(error.contains(words) && error.contains("; save it"), "{error}");
    }
}

#[test]
fn a_cut_file_is_as_long_as_what_is_left_and_loops() {
    let whole = fixture("tone.mp3");
    let cut = &whole[..whole.len() * 3 / 4];
    let (mix, mut stream) = (samples(cut), Stream::new(Encoded::new(cut).unwrap()).unwrap());
    assert!((1..FRAMES).contains(&mix.len()) && stream.num_frames() == mix.len());
    for _ in 0..2 {
        let streamed = (0..20).flat_map(|_| stream.decode().unwrap()).map(|frame| frame.left);
        assert_eq!(Vec::from_iter(streamed.take(mix.len())), mix);
        assert_eq!(stream.seek(0), Ok(0));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Default::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_gives_finite_samples(
        name in prop::sample::select(&COMPRESSED[..]),
        damage in prop::collection::vec((prop_oneof![0..90usize, 0..1000usize], any::<u8>()), 1..4),
        keep: Index,
    ) {
        let mut file = fixture(name);
        damage.into_iter().for_each(|(at, byte)| file[at] = byte);
        file.truncate(2 * keep.index(file.len()));
        if let Ok(Clip::Decoded(sound)) = Clip::decode(&file) {
            prop_assert!(sound.frames.iter().all(|frame| frame.left.is_finite() && frame.right.is_finite()));
        }
    }
}
