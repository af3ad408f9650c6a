//! The player's preferences.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use brushfire_content::one_line;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub version: u32,
    pub name: String,
    /// A count of the mouse turns the view by this many times 0.022 degrees, as in Quake.
    pub mouse_speed: f64,
    /// Degrees a second, with a gamepad's right stick pushed all the way.
    pub stick_speed: f64,
    /// The stick too.
    pub invert_mouse: bool,
    /// Horizontal degrees at 4:3. A wider window sees more to the sides.
    pub fov: f64,
    /// The share of the view scripts' shaking, bobbing and kicking that moves the camera.
    pub shake: f64,
    pub volume: f64,
    pub music_volume: f64,
    pub brightness: f64,
    /// `low`, `medium` or `high`. `auto` is high on a graphics card, and low on a software driver.
    pub quality: String,
    /// The share of the window's size that the world is drawn at.
    pub render_scale: f64,
    pub multisampling: bool,
    pub vsync: bool,
    /// 0 for no limit.
    pub max_fps: f64,
    pub fullscreen: bool,
    /// The HUD is still to show a newcomer the first keys.
    pub hints: bool,
    /// A code such as `de` or `pt-BR`. Empty for the system's.
    pub language: String,
    /// The keys of each action that the player has changed. Those of mods that are disabled stay, for their return.
    pub bindings: BTreeMap<String, Vec<String>>,
    /// What screens keep here.
    #[serde(flatten)]
    other: BTreeMap<String, Json>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            name: "Player".into(),
            mouse_speed: 3.0,
            stick_speed: 240.0,
            invert_mouse: false,
            fov: 90.0,
            shake: 1.0,
            volume: 0.8,
            music_volume: 0.4,
            brightness: 1.0,
            quality: "auto".into(),
            render_scale: 1.0,
            multisampling: false,
            vsync: true,
            max_fps: 250.0,
            fullscreen: false,
            hints: false,
            language: String::new(),
            bindings: BTreeMap::new(),
            other: BTreeMap::new(),
        }
    }
}

impl Settings {
    pub const VERSION: u32 = 1;
    /// Bytes of the file. Screens can add settings of their own, and must not be able to fill the disk.
    pub const LARGEST_FILE: usize = 64 << 10;

    pub fn of_newcomer() -> Self {
        Self { hints: true, ..Self::default() }
    }

    pub fn language(&self) -> &str {
        static SYSTEM: std::sync::LazyLock<Option<String>> = std::sync::LazyLock::new(sys_locale::get_locale);
        if self.language.is_empty() { SYSTEM.as_deref().unwrap_or("en") } else { &self.language }
    }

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
        if format!("{all:#}").len() > Self::LARGEST_FILE {
            return Err(format!("the settings would pass their limit of {} bytes", Self::LARGEST_FILE));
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

    pub fn for_renderer(&self) -> brushfire_render::RenderSettings {
        brushfire_render::RenderSettings {
            samples: if self.multisampling { 4 } else { 1 },
            brightness: self.brightness as f32,
            vsync: self.vsync,
            quality: brushfire_render::Quality::named(&self.quality),
            scale: self.render_scale as f32,
            ..Default::default()
        }
    }

    pub fn to_json(&self) -> serde_json::Map<String, Json> {
        match serde_json::to_value(self) {
            Ok(Json::Object(all)) => all,
            _ => unreachable!("a struct with string keys is a JSON object"),
        }
    }

    pub fn in_range(self) -> Self {
        Self {
            version: Self::VERSION,
            name: self.name.chars().filter(|letter| !letter.is_control()).take(brushfire_net::limits::NAME).collect(),
            mouse_speed: self.mouse_speed.clamp(0.01, 100.0),
            stick_speed: self.stick_speed.clamp(20.0, 1000.0),
            max_fps: if self.max_fps <= 0.0 { 0.0 } else { self.max_fps.clamp(20.0, 1000.0) },
            fov: self.fov.clamp(30.0, 140.0),
            shake: self.shake.clamp(0.0, 1.0),
            volume: self.volume.clamp(0.0, 1.0),
            music_volume: self.music_volume.clamp(0.0, 1.0),
            brightness: self.brightness.clamp(0.5, 3.0),
            quality: brushfire_render::Quality::named(&self.quality).map_or("auto", |it| it.name()).into(),
            render_scale: self.render_scale.clamp(0.25, 2.0),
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
