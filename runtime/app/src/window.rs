//! The system's event loop, and the window's life in it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Result, anyhow};
use brushfire_content::Standalone;
use brushfire_devtools::Instruction;
use brushfire_render::GpuInstance;
use glam::Vec2;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Icon, Window, WindowId};

use crate::held::Task;
use crate::mod_loading::Loading;
use crate::open_window::OpenWindow;
use crate::pacing::{HIDDEN_FRAME, Next};
use crate::{Launch, mouse};

/// Opens a window of this logical size, and plays until it is closed or `stop` is set. `opening` is done once the match
/// is there.
pub fn play(launch: Launch, size: [u32; 2], opening: Vec<Instruction>, stop: &'static AtomicBool) -> Result<()> {
    let (drivers, loading) = (GpuInstance::load(), Loading::start(launch)?);
    let mut events = EventLoop::builder();
    // The caller may be a thread with a deeper stack than the main one. The first also covers Wayland.
    #[cfg(target_os = "linux")]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut events, true);
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut events, true);
    let events = events.build().map_err(|error| no_display(&error))?;
    let mut application = Application {
        start: Some((loading, drivers)),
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
type Done = (Option<OpenWindow>, Result<()>);

struct Application {
    start: Option<(Loading, GpuInstance)>,
    size: [u32; 2],
    opening: Vec<Instruction>,
    stop: &'static AtomicBool,
    window: Option<Arc<Window>>,
    /// None before it has opened, and while `held` has it.
    open: Option<OpenWindow>,
    /// The work in which a debugger holds a script, and the changes to the window since then.
    held: Option<(Task<Done>, Vec<WindowEvent>)>,
    result: Result<()>,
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

    fn with_open(&mut self, events: &ActiveEventLoop, work: impl FnOnce(&mut OpenWindow) -> Result<()> + 'static) {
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
                mouse::release(&window);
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

fn icon(game: &Standalone) -> Option<Icon> {
    let bytes = std::fs::read(game.folder.join(Standalone::ICON)).ok()?;
    let image = brushfire_formats::image::decode(Standalone::ICON, &bytes).ok()?;
    Icon::from_rgba(image.rgba, image.width, image.height).ok()
}

impl ApplicationHandler for Application {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some((loading, drivers)) = self.start.take() else { return };
        let [width, height] = self.size;
        let attributes = Window::default_attributes()
            .with_title(loading.launch.setup.standalone.as_ref().map_or("Brushfire", |game| &game.title))
            .with_window_icon(loading.launch.setup.standalone.as_ref().and_then(icon))
            .with_inner_size(LogicalSize::new(width, height))
            .with_min_inner_size(LogicalSize::new(160, 120));
        let window = match events.create_window(attributes) {
            Ok(window) => self.window.insert(Arc::new(window)).clone(),
            Err(error) => return self.settle(events, (None, Err(anyhow!("cannot open a window: {}", cause(&error))))),
        };
        let opening = std::mem::take(&mut self.opening);
        self.run(events, move || match OpenWindow::new(window, loading, drivers, opening) {
            Ok(open) => (Some(open), Ok(())),
            Err(error) => (None, Err(error)),
        });
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        use WindowEvent::{Focused, Occluded, Resized};
        match (event, &mut self.held) {
            (WindowEvent::CloseRequested | WindowEvent::Destroyed, _) => events.exit(),
            (event @ (Resized(_) | Occluded(_) | Focused(_)), Some((_, missed))) => missed.push(event),
            (WindowEvent::RedrawRequested, _) => self.with_open(events, |open| open.frame(true)),
            (event, _) => self.with_open(events, |open| {
                open.handle(event);
                Ok(())
            }),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(open), DeviceEvent::MouseMotion { delta: (x, y) }) = (&mut self.open, event)
            && let Some(counts) = open.mouse.movement(Vec2::new(x as f32, y as f32))
        {
            open.game.look(counts);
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
        let (now, is_hidden) = (Instant::now(), open.is_hidden());
        events.set_control_flow(ControlFlow::WaitUntil(now + HIDDEN_FRAME));
        match open.pacer.next(now, is_hidden) {
            Next::Wait(until) => events.set_control_flow(ControlFlow::WaitUntil(until)),
            Next::RequestRedraw => open.request_redraw(),
            Next::RunUnseen => self.with_open(events, |open| open.frame(false)),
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
