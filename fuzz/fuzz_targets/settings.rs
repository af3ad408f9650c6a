//! The settings file. Whatever is read must come back the same once it has been written again.
#![no_main]

use brushfire_app::SettingsFile;
use brushfire_fuzz::{files, scratch, seed};

libfuzzer_sys::fuzz_target!(init: seed("settings", files(&["fixtures"], "settings.json")), |file: &[u8]| {
    let path = scratch("settings.json", file);
    let (mut file, mut settings, None) = SettingsFile::open(path.clone()) else { return };
    if settings.set("vsync", (!settings.vsync).into()).is_ok() {
        file.save(&settings).unwrap();
        let (_, reread, warning) = SettingsFile::open(path);
        assert_eq!((reread, warning), (settings, None));
    }
});
