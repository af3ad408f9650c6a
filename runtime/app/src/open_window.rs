//! A window with a game in it: it turns the system's events into calls on the [`Game`].

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use brushfire_devtools::Instruction;
use brushfire_render::{GpuInstance, Renderer};
use brushfire_view::InputEvent;
use gilrs::Gilrs;
use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{Key, ModifiersState, NamedKey, PhysicalKey};
use winit::window::{Fullscreen, Window};

use crate::gamepad::Gamepad;
use crate::mod_loading::Loading;
use crate::mouse::Mouse;
use crate::pacing::Pacer;
use crate::{Game, keys};

pub struct OpenWindow {
    pub game: Game,
    pub mouse: Mouse,
    pub pacer: Pacer,
    /// Its clipboard has to go before the window does.
    gui: egui_winit::State,
    window: Arc<Window>,
    /// None where the system has no gamepads to offer.
    gamepads: Option<(Gilrs, Gamepad)>,
    modifiers: ModifiersState,
    /// Those that went down while the mouse was a pointer. Ctrl also fires, and a server's menu must not be able to catch
    /// a paste by opening in the middle of a fight.
    typing_modifiers: ModifiersState,
    is_occluded: bool,
    is_fullscreen: bool,
    title: String,
}

impl OpenWindow {
    pub fn new(window: Arc<Window>, loading: Loading, drivers: GpuInstance, opening: Vec<Instruction>) -> Result<Self> {
        let size = window.inner_size().into();
        let mut game =
            Game::new(loading, |files, settings| Renderer::for_window(drivers, window.clone(), size, files, settings))?;
        game.tools.queue.extend(opening);
        // A window that opens in the background hears of no loss of focus. X11 with no window manager never gives any.
        game.unfocused = !cfg!(target_os = "linux") && !window.has_focus();
        let (context, scale) = (game.view.gui.context.clone(), Some(window.scale_factor() as f32));
        Ok(Self {
            game,
            mouse: Mouse::default(),
            pacer: Pacer::new(Instant::now()),
            gui: egui_winit::State::new(context, egui::ViewportId::ROOT, &window, scale, None, None),
            window,
            gamepads: Gilrs::new().ok().map(|devices| (devices, Gamepad::default())),
            modifiers: ModifiersState::empty(),
            typing_modifiers: ModifiersState::empty(),
            is_occluded: false,
            is_fullscreen: false,
            title: String::new(),
        })
    }

    pub fn is_hidden(&self) -> bool {
        self.is_occluded || self.game.view.size().contains(&0)
    }

    /// The wait for the display comes first, so that the input that arrives during it is in the frame.
    pub fn request_redraw(&mut self) {
        self.game.view.renderer.borrow_mut().await_display();
        self.window.request_redraw();
        self.pacer.note_request(Instant::now());
    }

    pub fn frame(&mut self, is_drawn: bool) -> Result<()> {
        let elapsed = self.pacer.begin_frame(Instant::now(), is_drawn, self.game.preferences.settings.max_fps);
        if let Some((devices, gamepad)) = &mut self.gamepads {
            gamepad.poll(devices, &mut self.game, elapsed);
        }
        let mut output = self.game.update(elapsed, self.gui.take_egui_input(&self.window))?;
        let (vsync, fullscreen) = (self.game.preferences.settings.vsync, self.game.preferences.settings.fullscreen);
        if is_drawn && !self.is_hidden() {
            // Wayland then withholds the next redraw while the window is hidden, where the driver would block instead.
            if vsync {
                self.window.pre_present_notify();
            }
            self.game.view.draw()?;
        }
        self.mouse.grab(&self.window, !self.game.unfocused && !self.game.wants_pointer());
        if self.mouse.is_grabbed() {
            // egui would show the pointer again whenever it comes back into the window.
            (output.cursor_icon, self.typing_modifiers) = (egui::CursorIcon::None, ModifiersState::empty());
        }
        self.gui.handle_platform_output(&self.window, output);

        if std::mem::replace(&mut self.is_fullscreen, fullscreen) != fullscreen {
            self.window.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        let title = self.game.window_title();
        if self.title != title {
            self.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    pub fn handle(&mut self, event: WindowEvent) {
        use WindowEvent::{KeyboardInput, MouseInput, MouseWheel};
        let is_input = matches!(event, KeyboardInput { .. } | MouseInput { .. } | MouseWheel { .. });
        // While the mouse steers, its clicks and the keys are the game's alone.
        if !(is_input && self.mouse.is_grabbed()) || self.game.tools.is_open() || self.game.tools.editor.is_open {
            let _ = self.gui.on_window_event(&self.window, &event);
        }
        match event {
            WindowEvent::Resized(size) => self.game.view.renderer.borrow_mut().resize(size.into()),
            WindowEvent::Occluded(occluded) => self.is_occluded = occluded,
            WindowEvent::Focused(focused) => {
                (self.game.unfocused, self.game.tools.editor.is_flying) = (!focused, false);
                self.mouse.grab(&self.window, false);
                self.game.view.controls.release_all();
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                let (before, now) = (std::mem::replace(&mut self.modifiers, modifiers.state()), modifiers.state());
                self.typing_modifiers = (self.typing_modifiers | (now - before)) & now;
            }
            WindowEvent::DroppedFile(path) => self.game.offer_mod(&path),
            WindowEvent::CursorMoved { position, .. } => self.game.point(position.x as f32, position.y as f32),
            // The system replays the keys that are down when focus arrives, as the Tab of Alt+Tab is.
            KeyboardInput { event, is_synthetic: false, .. } => self.key(&event),
            MouseInput { button, state, .. } => self.button(&keys::of_button(button), state.is_pressed()),
            MouseWheel { delta, .. } => {
                let notches = self.mouse.scroll(delta);
                let key = if notches > 0 { "WheelUp" } else { "WheelDown" };
                (0..notches.abs()).flat_map(|_| [true, false]).for_each(|is_pressed| self.button(key, is_pressed));
            }
            _ => {}
        }
    }

    fn key(&mut self, event: &KeyEvent) {
        let PhysicalKey::Code(code) = event.physical_key else { return };
        let key = &*keys::of_key(code);
        if !event.state.is_pressed() {
            return self.game.input(InputEvent::Release { key });
        }
        // A dead key that worked the game, as the console's does on many layouts, must not accent the next letter.
        if matches!(event.logical_key, Key::Dead(_)) && (key == "Backquote" || self.mouse.is_grabbed()) {
            self.window.reset_dead_keys();
        }
        if self.modifiers.alt_key() && key == "Enter" {
            if !event.repeat {
                self.game.preferences.toggle_fullscreen();
            }
        } else if self.game.wants_pointer() && is_paste(&event.logical_key, key, self.typing_modifiers) {
            self.gui.clipboard_text().into_iter().for_each(|text| self.game.paste(&text));
        } else {
            self.game.input(InputEvent::Press { key, text: event.text.as_deref(), repeated: event.repeat });
        }
    }

    fn button(&mut self, key: &str, is_pressed: bool) {
        let press = InputEvent::Press { key, text: None, repeated: false };
        self.game.input(if is_pressed { press } else { InputEvent::Release { key } });
    }
}

/// On a layout with no Latin letters, the shortcut is at the place of the V.
fn is_paste(logical: &Key, place: &str, modifiers: ModifiersState) -> bool {
    let command = if cfg!(target_os = "macos") { ModifiersState::SUPER } else { ModifiersState::CONTROL };
    let is_command = modifiers - ModifiersState::SHIFT == command;
    match logical {
        Key::Character(text) => {
            is_command && if text.is_ascii() { text.eq_ignore_ascii_case("v") } else { place == "V" }
        }
        Key::Named(NamedKey::Insert) => modifiers == ModifiersState::SHIFT,
        other => *other == Key::Named(NamedKey::Paste),
    }
}
