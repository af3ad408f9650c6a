//! The names of keys and buttons, as `mod.xml`, the settings and screens spell them.
//!
//! A name is a place on the keyboard, called after its label on a US layout, so `W A S D` keep their shape everywhere.

use winit::event::MouseButton;
use winit::keyboard::KeyCode;

pub fn of_key(code: KeyCode) -> String {
    let name = match code {
        KeyCode::ControlLeft | KeyCode::ControlRight => "Ctrl",
        KeyCode::ShiftLeft | KeyCode::ShiftRight => "Shift",
        KeyCode::AltLeft | KeyCode::AltRight => "Alt",
        KeyCode::SuperLeft | KeyCode::SuperRight => "Super",
        _ => &format!("{code:?}"),
    };
    ["Key", "Digit", "Arrow"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name).to_owned()
}

pub fn of_button(button: MouseButton) -> String {
    let number = match button {
        MouseButton::Left => 1,
        MouseButton::Right => 2,
        MouseButton::Middle => 3,
        MouseButton::Back => 4,
        MouseButton::Forward => 5,
        MouseButton::Other(number) => u32::from(number) + 6,
    };
    format!("Mouse{number}")
}

#[cfg(test)]
mod tests {
    use brushfire_view::key_matches;

    use super::*;

    #[test]
    fn keys_answer_to_the_names_that_people_write() {
        for (code, written) in [
            (KeyCode::KeyR, "r"),
            (KeyCode::Digit5, "5"),
            (KeyCode::ArrowUp, "Up"),
            (KeyCode::ControlRight, "CONTROL"),
            (KeyCode::BracketLeft, "["),
            (KeyCode::F5, "f5"),
        ] {
            assert!(key_matches(written, &of_key(code)), "{written}");
            assert!(!key_matches(written, &of_key(KeyCode::Space)));
        }
    }
}
