//! What players keep, and fetch.

use std::io::{Read, Write};

use brushfire_app::SettingsFile;
use brushfire_content::Home;
use brushfire_index::{Index, Planner};
use brushfire_session::{Replay, Save, StoreFile};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use crate::scratch::{self, exercise, tiny_match};

/// The signature and the version of a save, a replay or a mod's storage.
const HEADER: usize = 12;
const MOST_TICKS: u64 = 100;

/// One of those without its gzip, whose checksum would stop nearly every mutation.
pub fn unpacked(file: Vec<u8>) -> Vec<u8> {
    let mut plain = file[..HEADER].to_vec();
    GzDecoder::new(&file[HEADER..]).read_to_end(&mut plain).unwrap();
    plain
}

/// The reverse of [`unpacked`].
fn packed(plain: &[u8]) -> Vec<u8> {
    let (header, body) = plain.split_at(HEADER.min(plain.len()));
    let mut packer = GzEncoder::new(header.to_vec(), Compression::none());
    packer.write_all(body).unwrap();
    packer.finish().unwrap()
}

/// A save. Whatever opens must also play.
pub fn save(plain: &[u8]) {
    let path = scratch::write("fuzzed.save", &packed(plain));
    // Most inputs end here, before the cost of a match.
    if Save::read(&path).is_err() {
        return;
    }
    let mut local = tiny_match();
    if local.load(&path, true).is_ok() {
        local.run(2, |_| Default::default());
        exercise(&mut local.runner.sim);
    }
}

/// A replay, with its first seconds played.
pub fn replay(plain: &[u8]) {
    let path = scratch::write("fuzzed.replay", &packed(plain));
    let Ok(replay) = Replay::read(&path) else { return };
    let mut local = tiny_match();
    if local.replay(&path).is_ok() {
        local.run(replay.ticks().min(MOST_TICKS) as u32, |_| Default::default());
        exercise(&mut local.runner.sim);
    }
}

/// The settings file. Whatever is read must come back the same once it has been written again.
pub fn settings(file: &[u8]) {
    let path = scratch::write("settings.json", file);
    let (mut file, mut settings, None) = SettingsFile::open(path.clone()) else { return };
    if settings.set("vsync", (!settings.vsync).into()).is_ok() {
        file.save(&settings).unwrap();
        let (_, reread, warning) = SettingsFile::open(path);
        assert_eq!((reread, warning), (settings, None));
    }
}

/// A mod's storage. Whatever is read must come back the same once it has been written again.
pub fn storage(plain: &[u8]) {
    let path = scratch::write("fuzzed.store", &packed(plain));
    let Ok(file) = StoreFile::read(&path) else { return };
    file.write(&path).unwrap();
    let written = std::fs::read(&path).unwrap();
    StoreFile::read(&path).unwrap().write(&path).unwrap();
    assert_eq!(std::fs::read(&path).unwrap(), written);
}

/// An index of mods, with a plan made for installing each. Nothing is fetched.
pub fn index(file: &[u8]) {
    let Ok(index) = Index::parse("http://127.0.0.1/".parse().unwrap(), file) else { return };
    let planner = Planner::new(&Home::at(scratch::path("home")), None).unwrap();
    for release in index.latest().take(8) {
        _ = planner.install(&release.id, &index);
    }
}
