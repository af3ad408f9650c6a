//! The player's preferences, and the file that keeps them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::{fmt, fs, io};

use brushfire_content::{Diagnostic, decode_text, write_atomically};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::notices::one_line;

const VERSION: u32 = 1;
/// Bytes of the file. Screens can add settings of their own, and must not be able to fill the disk.
const LARGEST_FILE: usize = 64 << 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    pub name: String,
    /// A count of the mouse turns the view by this many times 0.022 degrees, as in Quake.
    pub mouse_speed: f64,
    pub invert_mouse: bool,
    /// Horizontal degrees at 4:3. A wider window sees more to the sides.
    pub fov: f64,
    pub volume: f64,
    pub music_volume: f64,
    pub brightness: f64,
    pub multisampling: bool,
    pub vsync: bool,
    pub fullscreen: bool,
    /// The keys of each action that the player has changed. Those of mods that are disabled stay, for their return.
    pub bindings: BTreeMap<String, Vec<String>>,
    /// What screens keep here.
    #[serde(flatten)]
    other: BTreeMap<String, Json>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            name: "Player".into(),
            mouse_speed: 3.0,
            invert_mouse: false,
            fov: 90.0,
            volume: 0.8,
            music_volume: 0.4,
            brightness: 1.0,
            multisampling: false,
            vsync: true,
            fullscreen: false,
            bindings: BTreeMap::new(),
            other: BTreeMap::new(),
        }
    }
}

impl Settings {
    pub fn get(&self, name: &str) -> Json {
        self.to_json().get_mut(name).map(Json::take).unwrap_or_default()
    }

    /// Null goes back to the default. A number is brought into its range; a value of the wrong type is refused.
    pub fn set(&mut self, name: &str, value: Json) -> Result<(), String> {
        let mut all = self.to_json();
        match value {
            Json::Null => all.remove(name),
            value => all.insert(name.to_owned(), value),
        };
        let all = Json::Object(all);
        if format!("{all:#}").len() > LARGEST_FILE {
            return Err(format!("the settings would pass their limit of {LARGEST_FILE} bytes"));
        }
        *self = Self::deserialize(all).map_err(|error| format!("the setting `{name}` has an {error}"))?.in_range();
        Ok(())
    }

    /// What differs from `earlier`: the application's own settings first, then keys, then those that screens added.
    pub fn changes_since(&self, earlier: &Self) -> Vec<SettingChange> {
        let (now, then, built_in) = (self.to_json(), earlier.to_json(), Self::default().to_json());
        let names: BTreeSet<_> = now.keys().chain(then.keys()).filter(|name| *name != "bindings").collect();
        let names = names.into_iter().filter(|name| now.get(*name) != then.get(*name));
        let values = names.map(|name| SettingChange::Value(name.clone(), now.get(name).cloned().unwrap_or_default()));
        let (own, added): (Vec<_>, Vec<_>) =
            values.partition(|it| matches!(it, SettingChange::Value(name, _) if built_in.contains_key(name)));
        let actions: BTreeSet<_> = self.bindings.keys().chain(earlier.bindings.keys()).collect();
        let actions = actions.into_iter().filter(|action| self.bindings.get(*action) != earlier.bindings.get(*action));
        let keys = actions.map(|action| SettingChange::Keys(action.clone(), self.bindings.get(action).cloned()));
        own.into_iter().chain(keys).chain(added).collect()
    }

    pub fn apply(&mut self, change: &SettingChange) -> Result<(), String> {
        match change {
            SettingChange::Value(name, value) => self.set(name, value.clone()),
            SettingChange::Keys(action, keys) => {
                let mut bindings = self.bindings.clone();
                bindings.remove(action);
                bindings.extend(keys.clone().map(|keys| (action.clone(), keys)));
                self.set("bindings", serde_json::json!(bindings))
            }
        }
    }

    pub fn for_renderer(&self) -> brushfire_render::Settings {
        brushfire_render::Settings {
            samples: if self.multisampling { 4 } else { 1 },
            brightness: self.brightness as f32,
            vsync: self.vsync,
            ..Default::default()
        }
    }

    fn to_json(&self) -> serde_json::Map<String, Json> {
        match serde_json::to_value(self) {
            Ok(Json::Object(all)) => all,
            _ => unreachable!("a struct with string keys is a JSON object"),
        }
    }

    fn in_range(self) -> Self {
        Self {
            version: VERSION,
            name: self.name.chars().filter(|letter| !letter.is_control()).take(brushfire_net::limits::NAME).collect(),
            mouse_speed: self.mouse_speed.clamp(0.01, 100.0),
            fov: self.fov.clamp(30.0, 140.0),
            volume: self.volume.clamp(0.0, 1.0),
            music_volume: self.music_volume.clamp(0.0, 1.0),
            brightness: self.brightness.clamp(0.5, 3.0),
            ..self
        }
    }
}

/// Null and None go back to the default.
#[derive(Clone, Debug, PartialEq)]
pub enum SettingChange {
    Value(String, Json),
    /// Of an action.
    Keys(String, Option<Vec<String>>),
}

/// One line, whatever a script has put in the names.
impl fmt::Display for SettingChange {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (name, value) = match self {
            Self::Value(name, Json::Null) => (name.clone(), "removed".into()),
            Self::Value(name, Json::Number(number)) => (name.clone(), number.as_f64().unwrap_or(0.0).to_string()),
            Self::Value(name, value) => (name.clone(), value.to_string()),
            Self::Keys(action, keys) => {
                let list = |keys: &Vec<String>| if keys.is_empty() { "none".into() } else { keys.join(", ") };
                (format!("keys for {action}"), keys.as_ref().map_or("the default".into(), list))
            }
        };
        write!(out, "{}: {}", one_line(&name, 48), one_line(&value, 48))
    }
}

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
        let written = self.write(settings);
        match (std::mem::replace(&mut self.failing, written.is_err()), written) {
            (false, Err(error)) => {
                Err(Diagnostic::warning(self.path.display(), format!("cannot save the settings: {error}")))
            }
            _ => Ok(()),
        }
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
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Settings::default()),
        Ok(file) if !file.is_file() || file.len() > 2 * LARGEST_FILE as u64 => {
            return Err(whole_file("this is not a file of the size that settings have".into()));
        }
        _ => {}
    }
    let text = decode_text(&fs::read(path).map_err(|error| whole_file(error.to_string()))?).map_err(whole_file)?;
    let settings: Settings =
        serde_json::from_str(&text).map_err(|error| (error.to_string(), error.line() as u32, error.column() as u32))?;
    if settings.version > VERSION {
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
