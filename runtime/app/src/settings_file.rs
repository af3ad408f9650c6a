//! The file that keeps the player's settings.

use std::path::PathBuf;
use std::{fs, io};

use brushfire_content::{Diagnostic, decode_text, write_atomically};
use brushfire_view::Settings;
use serde_json::Value as Json;

/// The settings file, written only when something changed.
pub struct SettingsFile {
    path: PathBuf,
    saved: Settings,
    /// The file could not be understood. It is set aside rather than lost when new settings replace it.
    unreadable: bool,
    /// The last write failed, and that has been reported.
    failing: bool,
}

impl SettingsFile {
    /// With no file, or one that cannot be used, the settings are the defaults.
    pub fn open(path: PathBuf) -> (Self, Settings, Option<Diagnostic>) {
        let (saved, warning) = match read(&path) {
            Ok(settings) => (settings, None),
            Err((why, line, column)) => {
                let message = format!("{why}; the default settings are in use");
                (Settings::default(), Some(Diagnostic::warning(path.display(), message).at(line, column)))
            }
        };
        (Self { path, saved: saved.clone(), unreadable: warning.is_some(), failing: false }, saved, warning)
    }

    /// After a failure it tries again at each call, so that a disk with room again gets the settings, but warns once.
    pub fn save(&mut self, settings: &Settings) -> Result<(), Diagnostic> {
        if *settings == self.saved {
            return Ok(());
        }
        let failure = self.write(settings).err();
        let was_failing = std::mem::replace(&mut self.failing, failure.is_some());
        let Some(error) = failure.filter(|_| !was_failing) else { return Ok(()) };
        Err(Diagnostic::warning(self.path.display(), format!("cannot save the settings: {error}")))
    }

    fn write(&mut self, settings: &Settings) -> io::Result<()> {
        if self.unreadable && self.path.exists() {
            fs::rename(&self.path, self.path.with_extension("unreadable.json"))?;
        }
        self.unreadable = false;
        write_atomically(&self.path, format!("{:#}\n", Json::Object(settings.to_json())).as_bytes())?;
        self.saved = settings.clone();
        Ok(())
    }
}

fn read(path: &std::path::Path) -> Result<Settings, (String, u32, u32)> {
    let whole_file = |why: String| (why, 0, 0);
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Settings::of_newcomer()),
        Ok(file) if !file.is_file() || file.len() > 2 * Settings::LARGEST_FILE as u64 => {
            return Err(whole_file("this is not a file of the size that settings have".into()));
        }
        _ => {}
    }
    let text = decode_text(&fs::read(path).map_err(|error| whole_file(error.to_string()))?).map_err(whole_file)?;
    let settings: Settings =
        serde_json::from_str(&text).map_err(|error| (error.to_string(), error.line() as u32, error.column() as u32))?;
    if settings.version > Settings::VERSION {
        return Err(whole_file(format!("a newer Brushfire wrote this file, in version {}", settings.version)));
    }
    Ok(settings.in_range())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn settings_come_back_as_they_were_saved() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/settings.json");
        let (mut file, mut settings, warning) = SettingsFile::open(path.clone());
        assert_eq!(warning, None);
        settings.set("fov", json!(500)).unwrap();
        settings.set("radar.size", json!([1, "big"])).unwrap();
        assert!(settings.set("volume", json!("loud")).unwrap_err().contains("`volume`"));
        file.save(&settings).unwrap();

        let (_, reread, _) = SettingsFile::open(path);
        assert_eq!((reread.fov, reread.get("radar.size")), (140.0, json!([1, "big"])));
        assert_eq!(reread, settings);
    }

    #[test]
    fn a_file_that_cannot_be_used_is_explained_and_kept() {
        for (text, line, why) in [("{\n\"fov\": ,\n}", 2, "expected value"), (r#"{"version": 2}"#, 0, "newer")] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("settings.json");
            fs::write(&path, text).unwrap();
            let (mut file, mut settings, warning) = SettingsFile::open(path);
            let warning = warning.unwrap();
            assert!(warning.line == line && warning.message.contains(why), "{warning}");
            settings.fov = 100.0;
            file.save(&settings).unwrap();
            assert_eq!(fs::read_to_string(folder.path().join("settings.unreadable.json")).unwrap(), text);
        }
    }

    #[test]
    fn a_write_that_fails_warns_once_and_is_made_up_for() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        let (mut file, mut settings, _) = SettingsFile::open(path.clone());
        settings.fov = 100.0;
        fs::create_dir(&path).unwrap();
        assert_eq!([file.save(&settings).is_err(), file.save(&settings).is_err()], [true, false]);
        fs::remove_dir(&path).unwrap();
        file.save(&settings).unwrap();
        assert_eq!(SettingsFile::open(path).1.fov, 100.0);
    }

    #[test]
    fn a_file_saved_by_notepad_is_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        fs::write(&path, "\u{feff}{\r\n\"fov\": 100\r\n}").unwrap();
        assert_eq!(SettingsFile::open(path).1.fov, 100.0);
    }
}
