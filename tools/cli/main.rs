//! The `brushfire` command.

mod balance;
mod base;
mod check;
mod compare;
mod compile;
mod editor;
mod export;
mod fetching;
mod index;
mod indexes;
mod inspect;
mod install;
mod join;
mod log;
mod maps;
mod mods;
mod new;
mod options;
mod output;
mod pack;
mod play;
mod reference;
mod replay;
mod serve;
mod servers;
mod shot;
mod sim;
mod test;
mod trenchbroom;

use std::io::IsTerminal;
use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::process::ExitCode;

use brushfire_content::Home;
use brushfire_sim::limits::COMPILER_STACK;
use clap::{Parser, Subcommand};

use options::Common;

/// The exit status that Rust gives a panic.
const PANICKED: u8 = 101;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(flatten)]
    common: Common,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Plays, with hot reload on. With no command, a title screen comes first
    Play(play::Arguments),
    /// Runs a server, with hot reload on and no window
    Serve(serve::Arguments),
    /// Plays on a server, and gets its mods
    Join(join::Arguments),
    /// Lists the games on the local network
    Servers {
        /// How long to wait for answers
        #[arg(long, value_name = "S", default_value = "2", value_parser = sim::seconds)]
        seconds: f64,
    },
    /// Runs the logic alone, with no window
    Sim(sim::Arguments),
    /// Draws a map to a PNG file, with no window
    Shot(shot::Arguments),
    /// Plays a replay with no window, and checks that it ends as it was recorded
    Replay {
        /// The name of a replay, or a path
        replay: PathBuf,
    },
    /// Plays bot matches with two versions of a mod, and says what has changed
    Compare(compare::Arguments),
    /// Runs a debug adapter on standard input and output, for an editor
    Debug,
    /// Describes maps, models, actors and shaders
    Inspect {
        /// The path of a map or model, the id of an actor, or the name of a shader
        #[arg(required = true)]
        what: Vec<String>,
    },
    /// Runs a mod's tests/*.lua on the real engine
    Test(test::Arguments),
    /// Writes a small working mod, with a passing test, to start from
    New(new::Arguments),
    /// Writes a copy of the stock game's scripts, actors and art, to read and copy from
    Base {
        /// A new or empty folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Finds a mod's mistakes without playing it
    Check {
        /// The mod's folder or archive
        #[arg(value_name = "MOD")]
        path: PathBuf,
    },
    /// Compiles a .map to a .bsp
    Compile(compile::Arguments),
    /// Sets a mod's folder up so that VS Code completes and checks its XML and Lua
    Editor {
        /// The mod's folder
        #[arg(value_name = "MOD")]
        path: PathBuf,
        /// Also installs the mod's game configuration into TrenchBroom
        #[arg(long)]
        trenchbroom: bool,
    },
    /// Runs a language server on standard input and output, for the mod that holds each opened file
    Lsp {
        /// Changes nothing. Some editors add it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Writes the reference pages: the Lua API, components and behaviours
    Reference {
        /// The folder to write them in. Each --mod gets a page of its behaviours too
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
    },
    /// Checks a mod, and writes it as one archive for players
    Pack(pack::Arguments),
    /// Writes a folder that plays one mod as a game of its own
    Export(export::Arguments),
    /// Turns a folder of packed mods into a site that players install from
    Index(index::Arguments),
    /// Installs a mod from a file, a web address or an index, and enables it
    Install(install::Arguments),
    /// Lists, enables, disables, removes, finds and updates mods
    Mods {
        #[command(subcommand)]
        action: Option<mods::Action>,
    },
}

/// Whether a command that ran to its end found all to be well.
type Verdict = anyhow::Result<bool>;

impl Command {
    fn opens_a_window(&self) -> bool {
        matches!(self, Self::Play(_) | Self::Join(join::Arguments { headless: false, .. }))
    }

    fn map(&mut self) -> Option<&mut String> {
        match self {
            Self::Play(arguments) => arguments.map.as_mut(),
            Self::Serve(serve::Arguments { map, .. })
            | Self::Compare(compare::Arguments { map, .. })
            | Self::Sim(sim::Arguments { map, .. })
            | Self::Shot(shot::Arguments { map, .. }) => Some(map),
            _ => None,
        }
    }

    fn run(mut self, mut common: Common) -> Verdict {
        if let Some(map) = self.map() {
            common.open_packed_map(map)?;
        }
        let common = &common;
        common.welcome_debugger()?;
        match &self {
            Self::Play(arguments) => play::run(common, arguments),
            Self::Serve(arguments) => serve::run(common, arguments),
            Self::Join(arguments) => join::run(common, arguments),
            Self::Servers { seconds } => servers::run(common, *seconds),
            Self::Sim(arguments) => sim::run(common, arguments),
            Self::Shot(arguments) => shot::run(common, arguments),
            Self::Replay { replay } => replay::run(common, replay),
            Self::Compare(arguments) => compare::run(common, arguments),
            Self::Debug => {
                brushfire_debugger::adapter::serve(Home::locate());
                Ok(true)
            }
            Self::Inspect { what } => inspect::run(common, what),
            Self::Test(arguments) => test::run(common, arguments),
            Self::New(arguments) => new::run(common, arguments),
            Self::Base { folder } => base::run(folder),
            Self::Check { path } => check::run(common, path),
            Self::Compile(arguments) => compile::run(common, arguments),
            Self::Editor { path, trenchbroom } => editor::run(common, path, *trenchbroom),
            Self::Lsp { .. } => brushfire_editor::serve_language(common.setup()?).map(|()| true),
            Self::Reference { output } => reference::run(common, output),
            Self::Pack(arguments) => pack::run(common, arguments),
            Self::Export(arguments) => export::run(common, arguments),
            Self::Index(arguments) => index::run(common, arguments),
            Self::Install(arguments) => install::run(common, arguments),
            Self::Mods { action } => mods::run(common, action.as_ref()),
        }
    }
}

fn main() -> ExitCode {
    let Arguments { common, command } = Arguments::parse();
    let is_double_click = command.is_none();
    let command = command.unwrap_or_else(|| Command::Play(play::Arguments::for_title()));
    // A program that reads the errors has nobody to close a dialog.
    let needs_dialog = is_double_click || command.opens_a_window() && std::io::stderr().is_terminal();
    #[cfg(target_os = "linux")]
    if command.opens_a_window() || matches!(command, Command::Shot(_) | Command::Test(_)) {
        skip_wayland_probe();
    }
    if command.opens_a_window() || matches!(command, Command::Serve(_)) {
        log::start(Home::locate().log());
    }
    // macOS gives windows only to the main thread.
    let run = || match cfg!(target_os = "macos") && command.opens_a_window() {
        true => command.run(common),
        false => with_deep_stack(|| command.run(common)),
    };
    let outcome = std::panic::catch_unwind(AssertUnwindSafe(run));
    brushfire_debugger::game::hang_up();
    let (code, fatal) = match outcome {
        Ok(Ok(is_well)) => (u8::from(!is_well), None),
        Ok(Err(error)) => {
            output::failure(&error);
            (1, Some(format!("{error:#}")))
        }
        Err(_) => (PANICKED, Some("This is a fault in Brushfire itself.".into())),
    };
    log::finish();
    fatal.filter(|_| needs_dialog).into_iter().for_each(|error| log::show_fatal(&error));
    code.into()
}

/// Mesa's Vulkan layer asks Wayland which card to prefer, and with no `XDG_RUNTIME_DIR` libwayland prints an error.
/// There is then no Wayland to ask, so the layer is left out, unless the user picks a card through it.
/// A program cannot safely change its own environment, so this one starts again with the setting.
#[cfg(target_os = "linux")]
fn skip_wayland_probe() {
    use std::os::unix::process::CommandExt;
    let settings = ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME", "NODEVICE_SELECT"];
    let is_needed = settings.iter().all(|it| std::env::var_os(it).is_none());
    if is_needed && let Ok(program) = std::env::current_exe() {
        // It returns only if that fails, which costs no more than the message.
        let _ =
            std::process::Command::new(program).args(std::env::args_os().skip(1)).env("NODEVICE_SELECT", "1").exec();
    }
}

/// Windows gives the main thread only 1 MB.
fn with_deep_stack(command: impl FnOnce() -> Verdict + Send) -> Verdict {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(COMPILER_STACK).spawn_scoped(scope, command)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
