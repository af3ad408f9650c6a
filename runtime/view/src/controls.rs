//! From keys, the mouse and a gamepad to the logic's [`Input`].

use brushfire_content::Action;
use brushfire_sim::{Actions, ActorId, Input, Nudges, World};
use glam::Vec2;

use crate::settings::Settings;

pub const THIRD_PERSON: &str = "third_person";
pub const FREE_CAMERA: &str = "free_camera";
pub const FULLSCREEN: &str = "fullscreen";

/// What can be bound whatever the mods, as name, title and keys.
const BUILT_IN: [(&str, &str, &[&str]); 10] = [
    ("forward", "Forward", &["W", "Up"]),
    ("back", "Back", &["S", "Down"]),
    ("left", "Left", &["A", "Left"]),
    ("right", "Right", &["D", "Right"]),
    ("jump", "Jump", &["Space", "PadA"]),
    ("crouch", "Crouch", &["C", "Shift", "PadB"]),
    ("fire", "Fire", &["Mouse1", "Ctrl", "PadRT"]),
    (THIRD_PERSON, "Third-person camera", &["V"]),
    (FREE_CAMERA, "Free camera", &["F10"]),
    (FULLSCREEN, "Full screen", &["F11"]),
];

/// The tools' actions, as name, title and keys. The prefix leaves names such as `rewind` to the mods.
pub const TOOL_ACTIONS: [(&str, &str, &[&str]); 15] = [
    ("tool_console", "Console", &["F1", "Backquote"]),
    ("tool_inspector", "Inspector", &["F2"]),
    ("tool_edit", "World editor", &["B"]),
    ("tool_stats", "Frame statistics", &["F3"]),
    ("tool_save", "Quick save", &["F5"]),
    ("tool_rewind", "Rewind ten seconds", &["F6"]),
    ("tool_pause", "Pause", &["F4", "Pause"]),
    ("tool_ai", "AI states, then navigation", &["F7"]),
    ("tool_step", "Step one tick", &["F8"]),
    ("tool_load", "Quick load", &["F9"]),
    ("tool_report", "Save a replay of the last error", &["PageDown"]),
    ("tool_net", "Network graph", &["F12"]),
    ("tool_short_lag", "Fake 80 ms of lag", &["Home"]),
    ("tool_long_lag", "Fake 500 ms of lag", &["End"]),
    ("tool_predict", "Prediction on or off", &["PageUp", "Insert"]),
];

const DEGREES_A_COUNT: f32 = 0.022;
const STEEPEST_PITCH: f32 = 89.0;
/// A wheel spun while nothing ticks should not keep acting long after.
const MOST_WAITING_PRESSES: u32 = 4;

/// Other names that people write for a key.
const SPELLINGS: [(&str, &str); 17] = [
    ("Control", "Ctrl"),
    ("Esc", "Escape"),
    ("Return", "Enter"),
    ("MWheelUp", "WheelUp"),
    ("MWheelDown", "WheelDown"),
    ("Del", "Delete"),
    ("`", "Backquote"),
    ("-", "Minus"),
    ("=", "Equal"),
    ("[", "BracketLeft"),
    ("]", "BracketRight"),
    ("\\", "Backslash"),
    (";", "Semicolon"),
    ("'", "Quote"),
    (",", "Comma"),
    (".", "Period"),
    ("/", "Slash"),
];

/// Whether `written`, from a file, means the key that the window calls `name`.
pub fn key_matches(written: &str, name: &str) -> bool {
    let usual = SPELLINGS.iter().find(|(other, _)| other.eq_ignore_ascii_case(written));
    usual.map_or(written, |(_, usual)| usual).eq_ignore_ascii_case(name)
}

/// The keys that a gamepad's buttons stand for in a menu.
const MENU_KEYS: [(&str, &str); 9] = [
    ("PadA", "Enter"),
    ("PadB", "Escape"),
    ("PadX", "Delete"),
    ("PadUp", "Up"),
    ("PadDown", "Down"),
    ("PadLeft", "Left"),
    ("PadRight", "Right"),
    ("PadLB", "PageUp"),
    ("PadRB", "PageDown"),
];

/// The key that screens hear for a button, so that a gamepad works any menu that keys do.
pub fn menu_key(button: &str, is_in_menu: bool) -> &str {
    match button {
        "PadStart" => "Escape",
        _ => MENU_KEYS.iter().find(|it| is_in_menu && it.0 == button).map_or(button, |it| it.1),
    }
}

pub struct Binding {
    pub action: String,
    pub title: String,
    pub keys: Vec<String>,
    /// Presses that no tick has seen yet.
    presses: u32,
    /// What the last tick was told.
    sent: bool,
}

impl Binding {
    fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|written| key_matches(written, key))
    }

    /// Every press reaches the logic, however brief, and two presses have a release between them.
    fn sample(&mut self, down: &[String]) {
        if self.presses == 0 {
            self.sent = down.iter().any(|key| self.has(key));
        } else {
            self.sent = !self.sent;
            self.presses -= u32::from(self.sent);
        }
    }
}

#[derive(Default)]
pub struct Controls {
    /// The developer's keys do nothing, and are not listed.
    pub lacks_tools: bool,
    pub(crate) bindings: Vec<Binding>,
    down: Vec<String>,
    /// A gamepad's, to the right and forward, from -1 to 1.
    pub stick: Vec2,
    pub yaw: f32,
    pub pitch: f32,
    /// The player whose aim this is, with their turns and nudges when it last followed them.
    followed: Option<(ActorId, u32, Nudges)>,
}

impl Controls {
    /// Lists the built-in actions and the mods' and the tools', with the player's own keys where they chose some.
    pub fn rebind<'a>(&mut self, declared: impl Iterator<Item = &'a Action>, settings: &Settings) {
        let own = |(name, title, keys): (_, _, &[&str])| (name, title, keys.iter().map(|&key| key.into()).collect());
        let declared = declared.map(|action| (action.name.as_str(), action.title.as_str(), action.keys.clone()));
        let before = std::mem::take(&mut self.bindings);
        for (action, title, keys) in BUILT_IN.map(own).into_iter().chain(declared).chain(TOOL_ACTIONS.map(own)) {
            let is_tool =
                action.starts_with("tool_") && !["tool_save", "tool_load"].contains(&action) || action == FREE_CAMERA;
            if self.bindings.iter().all(|binding| binding.action != action) && !(is_tool && self.lacks_tools) {
                let old = before.iter().find(|binding| binding.action == action);
                self.bindings.push(Binding {
                    action: action.into(),
                    title: title.into(),
                    keys: settings.bindings.get(action).cloned().unwrap_or(keys),
                    presses: old.map_or(0, |old| old.presses),
                    sent: old.is_some_and(|old| old.sent),
                });
            }
        }
    }

    pub fn has_tools(&self) -> bool {
        !self.lacks_tools
    }

    pub fn first_key_of(&self, action: &str) -> Option<&str> {
        self.bindings.iter().find(|binding| binding.action == action)?.keys.first().map(String::as_str)
    }

    pub fn actions_of<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        self.bindings.iter().filter(|binding| binding.has(key)).map(|binding| binding.action.as_str())
    }

    pub fn press(&mut self, key: &str) {
        self.release(key);
        let down = &self.down;
        for binding in self.bindings.iter_mut().filter(|binding| binding.has(key)) {
            if !down.iter().any(|other| binding.has(other)) {
                binding.presses = (binding.presses + 1).min(MOST_WAITING_PRESSES);
            }
        }
        self.down.push(key.to_owned());
    }

    pub fn release(&mut self, key: &str) {
        self.down.retain(|down| down != key);
    }

    pub fn release_all(&mut self) {
        self.down.clear();
        self.stick = Vec2::ZERO;
        self.bindings.iter_mut().for_each(|binding| binding.presses = 0);
    }

    pub fn is_down(&self, action: &str) -> bool {
        self.down.iter().any(|key| self.actions_of(key).any(|bound| bound == action))
    }

    /// The degrees of (yaw, pitch) that a movement of the mouse asks for.
    pub fn turn_of(counts: Vec2, settings: &Settings) -> Vec2 {
        let flip = Vec2::new(-1.0, if settings.invert_mouse { -1.0 } else { 1.0 });
        counts * flip * DEGREES_A_COUNT * settings.mouse_speed as f32
    }

    pub fn turn(&mut self, degrees: Vec2) {
        self.yaw = (self.yaw + degrees.x) % 360.0;
        self.pitch = (self.pitch + degrees.y).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
    }

    /// Takes in what scripts have done to the player's aim since the last call.
    pub fn follow(&mut self, world: &World, player: Option<ActorId>) {
        let Some(player) = player.and_then(|id| world.get(id)) else { return };
        let is_known = self.followed.is_some_and(|(id, ..)| id == player.id);
        let mut aim = if is_known { self.idle() } else { Input::facing_as(&player.actor) };
        aim.follow(&player.actor);
        (self.pitch, self.yaw, self.followed) = (aim.pitch, aim.yaw, Some((player.id, aim.turns, aim.nudges)));
    }

    /// Makes the next [`Self::follow`] take the angles whatever happened: for a new match, a restored one, or a replay.
    pub fn forget_angles(&mut self) {
        self.followed = None;
    }

    /// The player's input for one tick, alone or on a server.
    pub fn steer(&mut self, world: &World, player: Option<ActorId>, is_idle: bool) -> Input {
        self.follow(world, player);
        if is_idle { self.idle() } else { self.sample(&world.catalog().actions) }
    }

    /// Looks where the player does, and holds nothing.
    fn idle(&self) -> Input {
        let (turns, nudges) = self.followed.map(|(_, turns, nudges)| (turns, nudges)).unwrap_or_default();
        Input { yaw: self.yaw, pitch: self.pitch, turns, nudges, ..Input::default() }
    }

    /// What is held in one tick. `names` is the logic's list of actions.
    pub fn sample(&mut self, names: &[String]) -> Input {
        self.bindings.iter_mut().for_each(|binding| binding.sample(&self.down));
        let held = |action: &str| self.bindings.iter().any(|binding| binding.sent && binding.action == action);
        let axis = |more, less| f32::from(held(more)) - f32::from(held(less));
        let mut actions = Actions::default();
        names.iter().enumerate().for_each(|(index, name)| actions.set(index, held(name)));
        let keys = Vec2::new(axis("right", "left"), axis("forward", "back"));
        let [right, forward] = (keys + self.stick).clamp(Vec2::NEG_ONE, Vec2::ONE).to_array();
        Input { forward, right, up: axis("jump", "crouch"), actions, ..self.idle() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fire_over_ticks<const N: usize>(controls: &mut Controls) -> [bool; N] {
        [(); N].map(|()| controls.sample(&["fire".into()]).actions.holds(0))
    }

    fn bound(settings: &Settings) -> Controls {
        let mut controls = Controls::default();
        controls.rebind([].iter(), settings);
        controls
    }

    #[test]
    fn taps_between_two_ticks_all_arrive() {
        let mut controls = bound(&Settings::default());
        for _ in 0..2 {
            controls.press("Mouse1");
            controls.release("Mouse1");
        }
        assert_eq!(fire_over_ticks(&mut controls), [true, false, true, false, false]);
    }

    #[test]
    fn an_action_is_held_while_any_of_its_keys_is() {
        let mut controls = bound(&Settings::default());
        controls.press("Mouse1");
        assert_eq!(fire_over_ticks(&mut controls), [true]);
        controls.press("Ctrl");
        controls.release("Mouse1");
        assert_eq!(fire_over_ticks(&mut controls), [true, true]);
        controls.release_all();
        assert_eq!(fire_over_ticks(&mut controls), [false]);
    }

    #[test]
    fn the_players_keys_replace_the_defaults() {
        let mut settings = Settings::default();
        settings.bindings.insert("forward".into(), vec!["i".into()]);
        let mut controls = bound(&settings);
        controls.press("W");
        assert_eq!(controls.sample(&[]).forward, 0.0);
        controls.press("I");
        assert_eq!(controls.sample(&[]).forward, 1.0);
    }
}
