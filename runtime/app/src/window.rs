//! The real window: it turns the system's events into calls on the [`Game`].

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use brushfire_devtools::Instruction;
use brushfire_render::{GpuInstance, Renderer};
use brushfire_view::InputEvent;
use glam::Vec2;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, ElementState, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::{CursorGrabMode, Fullscreen, Window, WindowId};

use crate::echo::EchoFilter;
use crate::held::Task;
use crate::{Game, Launch, keys};

/// How often a window that cannot be seen runs a frame, since no display paces it.
const HIDDEN_FRAME: Duration = Duration::from_millis(50);
/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_A_NOTCH: f32 = 40.0;

/// Opens a window of this logical size, and plays until it is closed or `stop` is set. `opening` is done once the match
/// is there.
pub fn play(launch: Launch, size: [u32; 2], opening: Vec<Instruction>, stop: &'static AtomicBool) -> Result<()> {
    let drivers = GpuInstance::load();
    let mut events = EventLoop::builder();
    // The caller may be a thread with a deeper stack than the main one. The first also covers Wayland.
    #[cfg(target_os = "linux")]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut events, true);
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut events, true);
    let events = events.build().map_err(|error| no_display(&error))?;
    let mut application = Application {
        start: Some((launch, drivers)),
        size,
        opening,
        stop,
        window: None,
        open: None,
        held: None,
        result: Ok(()),
    };
    events.run_app(&mut application).map_err(|error| anyhow!("the window failed: {}", cause(&error)))?;
    application.result
}

fn no_display(error: &dyn std::error::Error) -> anyhow::Error {
    let named =
        ["WAYLAND_DISPLAY", "DISPLAY"].into_iter().find_map(|it| std::env::var(it).ok().filter(|it| !it.is_empty()));
    let problem = match named {
        _ if !cfg!(target_os = "linux") => format!("cannot open a window: {}", cause(error)),
        Some(name) => format!("cannot open a window on the display `{name}`: {}", cause(error)),
        None => "there is no display to open a window on".into(),
    };
    anyhow!("{problem}; `sim`, `shot`, `serve` and `join --headless` work without one")
}

/// winit starts an error of the system's with the place in its own source.
fn cause(error: &dyn std::error::Error) -> String {
    let text = error.to_string();
    text.strip_prefix("os error at ").and_then(|rest| rest.split_once(": ")).map_or(&*text, |it| it.1).into()
}

/// The outcome of some work, with the game unless that failed to open.
type Done = (Option<Open>, Result<()>);

struct Application {
    start: Option<(Launch, GpuInstance)>,
    size: [u32; 2],
    opening: Vec<Instruction>,
    stop: &'static AtomicBool,
    window: Option<Arc<Window>>,
    /// None before it has opened, and while `held` has it.
    open: Option<Open>,
    /// The work in which a debugger holds a script, and the changes to the window since then.
    held: Option<(Task<Done>, Vec<WindowEvent>)>,
    result: Result<()>,
}

struct Open {
    game: Game,
    gui: egui_winit::State,
    window: Arc<Window>,
    last_frame: Instant,
    occluded: bool,
    grabbed: bool,
    echoes: EchoFilter,
    fullscreen: bool,
    title: String,
    /// In notches, not yet sent.
    wheel: f32,
}

impl Application {
    fn run(&mut self, events: &ActiveEventLoop, work: impl FnOnce() -> Done + 'static) {
        match brushfire_luau::debug::is_observed() {
            false => self.settle(events, work()),
            true => match Task::new(work) {
                Ok(task) => self.resume(events, task, Vec::new()),
                Err(error) => self.settle(events, (None, Err(error.into()))),
            },
        }
    }

    fn with_open(&mut self, events: &ActiveEventLoop, work: impl FnOnce(&mut Open) -> Result<()> + 'static) {
        if let Some(mut open) = self.open.take_if(|_| !events.exiting()) {
            self.run(events, move || {
                let result = work(&mut open);
                (Some(open), result)
            });
        }
    }

    fn resume(&mut self, events: &ActiveEventLoop, task: Task<Done>, missed: Vec<WindowEvent>) {
        let Some(window) = self.window.clone() else { return };
        let resized = |event: &_| if let WindowEvent::Resized(size) = event { Some((*size).into()) } else { None };
        match task.resume(missed.iter().rev().find_map(resized)) {
            Ok(done) => {
                self.settle(events, done);
                missed.into_iter().for_each(|event| self.window_event(events, window.id(), event));
            }
            Err(task) if missed.is_empty() => {
                let _ = window.set_cursor_grab(CursorGrabMode::None);
                window.set_cursor_visible(true);
                // This lets go of the keys afterwards, and has the mouse grabbed anew.
                self.held = Some((task, vec![WindowEvent::Focused(false), WindowEvent::Focused(true)]));
            }
            Err(task) => self.held = Some((task, missed)),
        }
    }

    fn settle(&mut self, events: &ActiveEventLoop, (open, result): Done) {
        self.open = open;
        if result.is_err() || self.open.as_ref().is_some_and(|open| open.game.quitting) {
            self.result = result;
            events.exit();
        }
    }
}

impl ApplicationHandler for Application {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some((launch, drivers)) = self.start.take() else { return };
        let [width, height] = self.size;
        let attributes = Window::default_attributes()
            .with_title("Brushfire")
            .with_inner_size(LogicalSize::new(width, height))
            .with_min_inner_size(LogicalSize::new(160, 120));
        let window = match events.create_window(attributes) {
            Ok(window) => self.window.insert(Arc::new(window)).clone(),
            Err(error) => return self.settle(events, (None, Err(anyhow!("cannot open a window: {}", cause(&error))))),
        };
        let opening = std::mem::take(&mut self.opening);
        self.run(events, move || match Open::new(window, launch, drivers, opening) {
            Ok(open) => (Some(open), Ok(())),
            Err(error) => (None, Err(error)),
        });
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        use WindowEvent::{Focused, Occluded, Resized};
        match (event, &mut self.held) {
            (WindowEvent::CloseRequested | WindowEvent::Destroyed, _) => events.exit(),
            (event @ (Resized(_) | Occluded(_) | Focused(_)), Some((_, missed))) => missed.push(event),
            (WindowEvent::RedrawRequested, _) => self.with_open(events, Open::frame),
            (event, _) => self.with_open(events, |open| {
                open.handle(event);
                Ok(())
            }),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(open), DeviceEvent::MouseMotion { delta: (x, y) }) = (&mut self.open, event)
            && open.grabbed
        {
            let counts = Vec2::new(x as f32, y as f32);
            if !open.echoes.is_echo(counts) {
                open.game.look(counts);
            }
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.stop.load(Ordering::Relaxed) {
            return events.exit();
        } else if let Some((task, missed)) = self.held.take() {
            // The held script does the waiting, for the editor's next request.
            events.set_control_flow(ControlFlow::Poll);
            return self.resume(events, task, missed);
        }
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        events.set_control_flow(ControlFlow::WaitUntil(Instant::now() + HIDDEN_FRAME));
        if !open.is_hidden() {
            open.window.request_redraw();
        } else if open.last_frame.elapsed() >= HIDDEN_FRAME {
            self.with_open(events, Open::frame);
        }
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        brushfire_debugger::game::hang_up();
        while let Some((task, missed)) = self.held.take() {
            self.resume(events, task, missed);
        }
        // The surface has to go before the connection to the display does.
        if let Some(mut open) = self.open.take() {
            open.game.reports.diagnose(open.game.preferences.save());
            open.game.finish_recording();
        }
        self.window = None;
    }
}

impl Open {
    fn new(window: Arc<Window>, launch: Launch, drivers: GpuInstance, opening: Vec<Instruction>) -> Result<Self> {
        let size = window.inner_size().into();
        let mut game =
            Game::new(launch, |files, settings| Renderer::for_window(drivers, window.clone(), size, files, settings))?;
        game.tools.queue.extend(opening);
        let scale = Some(window.scale_factor() as f32);
        let gui =
            egui_winit::State::new(game.view.gui.context.clone(), egui::ViewportId::ROOT, &window, scale, None, None);
        Ok(Self {
            game,
            gui,
            window,
            last_frame: Instant::now(),
            occluded: false,
            grabbed: false,
            echoes: EchoFilter::default(),
            fullscreen: false,
            title: String::new(),
            wheel: 0.0,
        })
    }

    fn is_hidden(&self) -> bool {
        self.occluded || self.game.view.size().contains(&0)
    }

    fn frame(&mut self) -> Result<()> {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        let output = self.game.update(elapsed, self.gui.take_egui_input(&self.window))?;
        if !self.is_hidden() {
            self.game.view.draw()?;
        }
        self.gui.handle_platform_output(&self.window, output);

        let fullscreen = self.game.preferences.settings.fullscreen;
        if std::mem::replace(&mut self.fullscreen, fullscreen) != fullscreen {
            self.window.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        let title = self.game.window_title();
        if self.title != title {
            self.window.set_title(&title);
            self.title = title;
        }
        self.grab(!self.game.unfocused && !self.game.wants_pointer());
        Ok(())
    }

    /// A grab can fail while another program holds one, and is then tried again in the next frame.
    fn grab(&mut self, grab: bool) {
        if grab != self.grabbed {
            let modes =
                if grab { [CursorGrabMode::Locked, CursorGrabMode::Confined] } else { [CursorGrabMode::None; 2] };
            self.grabbed = modes.into_iter().any(|mode| self.window.set_cursor_grab(mode).is_ok()) && grab;
            self.window.set_cursor_visible(!self.grabbed);
        }
    }

    fn handle(&mut self, event: WindowEvent) {
        use WindowEvent::{KeyboardInput, MouseInput, MouseWheel};
        let is_input = matches!(event, KeyboardInput { .. } | MouseInput { .. } | MouseWheel { .. });
        // While the mouse steers, its clicks and the keys are the game's alone.
        if !(is_input && self.grabbed) || self.game.tools.is_open() {
            let _ = self.gui.on_window_event(&self.window, &event);
        }
        match event {
            WindowEvent::Resized(size) => self.game.view.renderer.borrow_mut().resize(size.into()),
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::Focused(focused) => {
                self.game.unfocused = !focused;
                self.grab(false);
                self.game.view.controls.release_all();
            }
            WindowEvent::DroppedFile(path) => self.game.offer_mod(&path),
            WindowEvent::CursorMoved { position, .. } => self.game.point(position.x as f32, position.y as f32),
            // The system replays the keys that are down when focus arrives, as the Tab of Alt+Tab is.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                if let PhysicalKey::Code(code) = event.physical_key {
                    self.button(&keys::of_key(code), event.state, event.text.as_deref(), event.repeat);
                }
            }
            WindowEvent::MouseInput { button, state, .. } => self.button(&keys::of_button(button), state, None, false),
            WindowEvent::MouseWheel { delta, .. } => self.scroll(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_A_NOTCH,
            }),
            _ => {}
        }
    }

    fn button(&mut self, key: &str, state: ElementState, text: Option<&str>, repeated: bool) {
        let press = InputEvent::Press { key, text, repeated };
        self.game.input(if state.is_pressed() { press } else { InputEvent::Release { key } });
    }

    fn scroll(&mut self, notches: f32) {
        self.wheel += notches.clamp(-16.0, 16.0);
        let key = if self.wheel > 0.0 { "WheelUp" } else { "WheelDown" };
        for _ in 0..self.wheel.abs() as u32 {
            self.button(key, ElementState::Pressed, None, false);
            self.button(key, ElementState::Released, None, false);
        }
        self.wheel = self.wheel.fract();
    }
}
