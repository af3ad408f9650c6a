//! Holds the mouse in the window while it steers, and makes its movements and its wheel alike on every system.

use glam::Vec2;
use winit::dpi::PhysicalPosition;
use winit::event::MouseScrollDelta;
use winit::window::{CursorGrabMode, Window};

use crate::echo::EchoFilter;

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_A_NOTCH: f32 = 40.0;

#[derive(Default)]
pub struct Mouse {
    is_grabbed: bool,
    echoes: EchoFilter,
    /// In notches, not yet sent.
    wheel: f32,
}

impl Mouse {
    pub fn is_grabbed(&self) -> bool {
        self.is_grabbed
    }

    /// A grab can fail while another program holds one, so call this in every frame.
    pub fn grab(&mut self, window: &Window, wanted: bool) {
        if wanted != self.is_grabbed {
            self.is_grabbed = wanted && capture(window);
            if !self.is_grabbed {
                release(window);
            }
        }
    }

    /// None if it does not steer.
    pub fn movement(&mut self, counts: Vec2) -> Option<Vec2> {
        // Only X11 echoes.
        (self.is_grabbed && !(cfg!(target_os = "linux") && self.echoes.is_echo(counts))).then_some(counts)
    }

    /// Whole notches, upward positive.
    pub fn scroll(&mut self, delta: MouseScrollDelta) -> i32 {
        self.add_notches(delta, cfg!(target_os = "macos"))
    }

    /// macOS accelerates a wheel: each notch is one event, of 0.1 lines and up.
    fn add_notches(&mut self, delta: MouseScrollDelta, is_accelerated: bool) -> i32 {
        let notches = match delta {
            MouseScrollDelta::LineDelta(_, lines) if is_accelerated && lines != 0.0 => lines.signum(),
            MouseScrollDelta::LineDelta(_, notches) => notches,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_A_NOTCH,
        };
        let total = self.wheel + notches.clamp(-16.0, 16.0);
        self.wheel = total.fract();
        total as i32
    }
}

fn capture(window: &Window) -> bool {
    use CursorGrabMode::{Confined, Locked};
    // A lock holds the pointer where it is. Outside the window, a shot would be a click on another program.
    if !cfg!(target_os = "linux") {
        let size = window.inner_size();
        let _ = window.set_cursor_position(PhysicalPosition::new(size.width / 2, size.height / 2));
    }
    window.set_cursor_visible(false);
    // On Windows winit keeps a confined, hidden pointer in the middle. macOS can only lock, and X11 only confine.
    let modes = if cfg!(windows) { [Confined, Locked] } else { [Locked, Confined] };
    modes.into_iter().any(|mode| window.set_cursor_grab(mode).is_ok())
}

pub fn release(window: &Window) {
    let _ = window.set_cursor_grab(CursorGrabMode::None);
    window.set_cursor_visible(true);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_notch_is_one_step_on_an_accelerated_wheel_and_parts_add_up_on_a_fine_one() {
        let mut mouse = Mouse::default();
        let mut turn =
            |lines, is_accelerated| mouse.add_notches(MouseScrollDelta::LineDelta(0.0, lines), is_accelerated);
        assert_eq!([0.1, 3.7, -0.1, 0.0].map(|lines| turn(lines, true)), [1, 1, -1, 0]);
        assert_eq!([0.5, 0.5, -2.0].map(|lines| turn(lines, false)), [0, 1, -2]);
    }
}
