use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use brushfire_formats::animation::{Animations, NAMES};
use brushfire_formats::md3::Md3;
use brushfire_formats::shader::{ShaderScript, Texture};

use crate::output::Output;
use crate::{PARTS, checkout};

static MADE: LazyLock<Output> = LazyLock::new(|| {
    let mut output = Output::default();
    PARTS.iter().for_each(|(_, make)| make(&mut output));
    output
});

fn made(extension: &str) -> impl Iterator<Item = (&'static String, &'static Vec<u8>)> {
    MADE.files.iter().filter(move |(name, _)| name.ends_with(extension))
}

fn files_under(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(checkout().join(folder)).unwrap().map(Result::unwrap);
    let paths = entries.map(|entry| (format!("{folder}/{}", entry.file_name().display()), entry.path().is_dir()));
    paths.flat_map(|(path, is_folder)| if is_folder { files_under(&path) } else { vec![path] }).collect()
}

/// Sizes rather than bytes, because the last bit of a sine differs between platforms.
#[test]
fn the_committed_art_is_what_a_run_makes() {
    let by_hand = |name: &String| name.starts_with("art/scripts/") || name.starts_with("art/levelshots/");
    let committed: BTreeSet<_> = files_under("art").into_iter().filter(|name| !by_hand(name)).collect();
    let fresh = MADE.files.keys().filter(|name| name.starts_with("art/")).cloned().collect();
    assert_eq!(committed.symmetric_difference(&fresh).next(), None, "run artgen, and delete what it no longer makes");
    let of_examples = MADE.files.keys().filter(|name| name.starts_with("examples/")).cloned();
    for name in committed.into_iter().chain(of_examples) {
        let (old, new) = (fs::metadata(checkout().join(&name)).unwrap().len() as usize, MADE.files[&name].len());
        assert!(old.abs_diff(new) <= new / 50, "{name} is out of date: run artgen");
    }
    let of_base = MADE.files.iter().filter(|(name, _)| !name.starts_with("examples/"));
    assert!(of_base.map(|(_, bytes)| bytes.len()).sum::<usize>() < 6 << 20, "the art is built into the binary");
}

#[test]
fn every_material_is_a_sound_shader_or_an_image() {
    let is_image = |name: &str| {
        let stem = Path::new(name).with_extension("");
        ["png", "jpg"].iter().any(|kind| MADE.files.contains_key(&format!("art/{}.{kind}", stem.display())))
    };
    let mut shaders = BTreeSet::new();
    for file in files_under("art/scripts") {
        let script = ShaderScript::parse(&fs::read_to_string(checkout().join(&file)).unwrap()).unwrap();
        for definition in &script.definitions {
            let (shader, problems) = script.shader(definition);
            assert!(problems.is_empty(), "{file}: {}", problems[0].message);
            for stage in shader.stages {
                let Texture::Images { names, .. } = stage.texture else { continue };
                // Another game has nothing under `brushfire`, so its images never turn up in our shaders.
                assert!(names.iter().all(|name| is_image(name) && name.contains("/brushfire/")), "{file}: {names:?}");
            }
            shaders.insert(definition.name.clone());
        }
    }
    let surfaces = made(".md3").flat_map(|(_, bytes)| Md3::parse(bytes).unwrap().surfaces);
    let words = made(".map").flat_map(|(_, text)| str::from_utf8(text).unwrap().split_whitespace());
    let of_maps = words.filter(|word| word.contains('/') && word.starts_with(char::is_alphabetic));
    let used: BTreeSet<_> =
        surfaces.flat_map(|it| it.shaders).chain(of_maps.map(|name| format!("textures/{name}"))).collect();
    assert!(used.len() > 20);
    used.iter().for_each(|name| assert!(shaders.contains(name) || is_image(name), "{name}"));
}

#[test]
fn the_player_has_each_animation_and_stands_in_its_box() {
    let file = |name: &str| &MADE.files[&format!("art/models/players/sarge/{name}")];
    let [lower, upper, head] = ["lower.md3", "upper.md3", "head.md3"].map(|name| Md3::parse(file(name)).unwrap());
    let animations = Animations::parse(str::from_utf8(file("animation.cfg")).unwrap()).unwrap();
    for (model, other) in [(&lower, "TORSO"), (&upper, "LEGS")] {
        let own = NAMES[..25].iter().filter(|name| !name.starts_with(other)).map(|name| animations.get(name).unwrap());
        assert!(own.flat_map(|it| it.first..it.first + it.count).eq(0..model.frames.len()));
    }
    let [idle, stand] = ["LEGS_IDLE", "TORSO_STAND"].map(|name| animations.get(name).unwrap().first);
    let neck = lower.tag("tag_torso", idle).unwrap().origin + upper.tag("tag_head", stand).unwrap().origin;
    assert!((lower.frames[idle].mins.z + 24.0).abs() < 0.1);
    assert!((neck.z + head.frames[0].maxs.z - 32.0).abs() < 2.0);
}

#[test]
fn sounds_are_audible_unclipped_and_free_of_clicks() {
    let loops = ["hum.wav", "fly.wav", "fstrun.wav", "furnace.wav", "music/brushfire.wav"];
    for (name, bytes) in made(".wav") {
        let wave: Vec<_> =
            bytes[44..].as_chunks().0.iter().map(|it| f32::from(i16::from_le_bytes(*it)) / 32768.0).collect();
        let mean = |of: fn(f32) -> f32| wave.iter().map(|it| of(*it)).sum::<f32>() / wave.len() as f32;
        assert!(wave.iter().all(|sample| sample.abs() < 0.95), "{name} clips");
        assert!(mean(|it| it * it).sqrt() > 0.015, "{name} is too quiet");
        assert!(mean(|it| it).abs() < 0.01, "{name} is off centre");
        let (first, last) = (wave[0], wave[wave.len() - 1]);
        if loops.iter().any(|end| name.ends_with(end)) {
            let near_seam = wave[..200].windows(2).chain(wave[wave.len() - 200..].windows(2));
            let steepest = near_seam.map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
            assert!((first - last).abs() <= steepest, "{name} clicks as it repeats");
        } else {
            assert_eq!((first, last), (0.0, 0.0), "{name} clicks");
        }
    }
}
