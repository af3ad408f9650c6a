//! Gamepads. Their buttons are keys with names of their own, and their sticks move, look and work menus.

use std::time::Duration;

use brushfire_view::InputEvent;
use gilrs::{Axis, Button, EventType, Gilrs};
use glam::Vec2;

use crate::Game;

/// A direction that is held in a menu repeats after this long, and then this often.
const REPEAT: (Duration, Duration) = (Duration::from_millis(400), Duration::from_millis(90));
/// How far the left stick has to go to move through a menu.
const PUSH: f32 = 0.6;
/// Looking up and down is slower than turning.
const PITCH_SHARE: f32 = 0.6;

/// All pads act as one. gilrs has taken the dead zones out of their sticks.
#[derive(Default)]
pub struct Gamepad {
    /// The left and the right, with up positive.
    sticks: [Vec2; 2],
    down: Vec<&'static str>,
    /// The direction that is held in a menu, and the time until it repeats.
    repeating: Option<(&'static str, Duration)>,
}

impl Gamepad {
    /// Call before each frame.
    pub fn poll(&mut self, devices: &mut Gilrs, game: &mut Game, elapsed: Duration) {
        while let Some(event) = devices.next_event() {
            match event.event {
                EventType::ButtonPressed(button, _) => self.button(game, button, true),
                EventType::ButtonReleased(button, _) => self.button(game, button, false),
                EventType::AxisChanged(axis, value, _) => self.axis(axis, value),
                EventType::Disconnected => self.let_go(game),
                _ => {}
            }
        }
        self.steer(game, elapsed);
    }

    pub fn button(&mut self, game: &mut Game, button: Button, is_pressed: bool) {
        // A pad's events come whichever window has the keyboard.
        let Some(key) = name(button).filter(|_| !(is_pressed && game.unfocused)) else { return };
        self.down.retain(|it| *it != key);
        self.down.extend(is_pressed.then_some(key));
        if !is_pressed {
            game.input(InputEvent::Release { key });
        } else if !(game.wants_pointer() && DIRECTIONS.contains(&key)) {
            game.input(InputEvent::Press { key, text: None, repeated: false });
        } else {
            self.push(game, key);
        }
    }

    pub fn axis(&mut self, axis: Axis, value: f32) {
        match axis {
            Axis::LeftStickX => self.sticks[0].x = value,
            Axis::LeftStickY => self.sticks[0].y = value,
            Axis::RightStickX => self.sticks[1].x = value,
            Axis::RightStickY => self.sticks[1].y = value,
            _ => {}
        }
    }

    pub fn let_go(&mut self, game: &mut Game) {
        std::mem::take(self).down.into_iter().for_each(|key| game.input(InputEvent::Release { key }));
    }

    pub fn steer(&mut self, game: &mut Game, elapsed: Duration) {
        let [left, right] = if game.unfocused { [Vec2::ZERO; 2] } else { self.sticks };
        if game.wants_pointer() {
            return self.work_menu(game, left, elapsed);
        }
        self.repeating = None;
        // The logic takes its speed from the larger part, as with keys, so a diagonal is stretched to the square.
        game.view.controls.stick = left * (left.length().min(1.0) / left.abs().max_element().max(f32::EPSILON));
        // Squaring leaves most of the stick's travel for fine aim.
        let settings = &game.preferences.settings;
        let flip = Vec2::new(-1.0, if settings.invert_mouse { PITCH_SHARE } else { -PITCH_SHARE });
        let rate = right * right.length().min(1.0) * flip * settings.stick_speed as f32;
        game.turn(rate * elapsed.min(brushfire_session::LONGEST_FRAME).as_secs_f32());
    }

    fn work_menu(&mut self, game: &mut Game, stick: Vec2, elapsed: Duration) {
        let pushed = DIRECTIONS.into_iter().zip([stick.y, -stick.y, -stick.x, stick.x]).find(|it| it.1 > PUSH);
        let held = self.down.iter().copied().rfind(|key| DIRECTIONS.contains(key)).or(pushed.map(|it| it.0));
        match (held, &mut self.repeating) {
            (None, _) => self.repeating = None,
            (Some(key), Some((last, wait))) if key == *last => {
                *wait = wait.checked_sub(elapsed).unwrap_or_else(|| {
                    game.input(InputEvent::Press { key, text: None, repeated: true });
                    REPEAT.1
                });
            }
            (Some(key), _) => {
                self.push(game, key);
                game.input(InputEvent::Release { key });
            }
        }
    }

    fn push(&mut self, game: &mut Game, key: &'static str) {
        game.input(InputEvent::Press { key, text: None, repeated: false });
        self.repeating = Some((key, REPEAT.0));
    }
}

const DIRECTIONS: [&str; 4] = ["PadUp", "PadDown", "PadLeft", "PadRight"];

/// After the label at that place on an Xbox pad.
fn name(button: Button) -> Option<&'static str> {
    Some(match button {
        Button::South => "PadA",
        Button::East => "PadB",
        Button::West => "PadX",
        Button::North => "PadY",
        Button::LeftTrigger => "PadLB",
        Button::RightTrigger => "PadRB",
        Button::LeftTrigger2 => "PadLT",
        Button::RightTrigger2 => "PadRT",
        Button::LeftThumb => "PadLS",
        Button::RightThumb => "PadRS",
        Button::Select => "PadBack",
        Button::Start => "PadStart",
        Button::DPadUp => "PadUp",
        Button::DPadDown => "PadDown",
        Button::DPadLeft => "PadLeft",
        Button::DPadRight => "PadRight",
        _ => return None,
    })
}
