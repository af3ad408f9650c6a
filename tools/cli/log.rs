//! For the commands that run until they are stopped: a copy of what they say in a file, a terminal that cannot hold them
//! up, and a dialog for an error that ends them.

use std::fs::{self, File};
use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

/// A log of this many bytes takes the place of the old log, and another begins.
const LARGEST_FILE: u64 = 2 << 20;
/// The lines that wait for a terminal that is held, as by selecting text on Windows. Later ones are in the file alone.
const MOST_WAITING: usize = 10_000;

#[derive(Clone, Copy)]
pub enum Stream {
    Output,
    Error,
}

impl Stream {
    /// A closed pipe is not a failure: the reader has all that it wants.
    fn write(self, line: &str) {
        let _ = match self {
            Self::Output => std::io::stdout().write_all(line.as_bytes()).and_then(|()| std::io::stdout().flush()),
            Self::Error => std::io::stderr().write_all(line.as_bytes()),
        };
    }

    fn is_terminal(self) -> bool {
        match self {
            Self::Output => std::io::stdout().is_terminal(),
            Self::Error => std::io::stderr().is_terminal(),
        }
    }
}

struct Log {
    path: PathBuf,
    /// Opened for the first line. A home that cannot be written to is no reason not to play.
    file: Option<File>,
    terminal: SyncSender<(Stream, String)>,
    printer: JoinHandle<()>,
}

impl Log {
    fn append(&mut self, line: &str) -> std::io::Result<()> {
        if self.file.as_ref().and_then(|file| file.metadata().ok()).is_some_and(|it| it.len() > LARGEST_FILE) {
            self.file = None;
            fs::rename(&self.path, self.path.with_extension("old.log"))?;
        }
        if self.file.is_none() {
            self.path.parent().map(fs::create_dir_all).transpose()?;
            let file = self.file.insert(File::options().create(true).append(true).open(&self.path)?);
            writeln!(file, "\n== Brushfire {} on {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS)?;
        }
        self.file.iter_mut().try_for_each(|file| file.write_all(line.as_bytes()))
    }
}

fn log() -> MutexGuard<'static, Option<Log>> {
    static LOG: Mutex<Option<Log>> = Mutex::new(None);
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn start(path: PathBuf) {
    let (terminal, lines) = sync_channel::<(Stream, String)>(MOST_WAITING);
    let printer = std::thread::spawn(move || lines.iter().for_each(|(stream, line)| stream.write(&line)));
    *log() = Some(Log { path, file: None, terminal, printer });
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        log().iter_mut().for_each(|log| _ = log.append(&format!("{panic}\n")));
        usual(panic);
    }));
}

pub fn write(stream: Stream, text: impl std::fmt::Display) {
    let line = format!("{text}\n");
    if let Some(log) = &mut *log() {
        let _ = log.append(&line);
        // A program that reads a pipe must get every line.
        if stream.is_terminal() {
            return drop(log.terminal.try_send((stream, line)));
        }
    }
    stream.write(&line);
}

/// Waits for the terminal to show all.
pub fn finish() {
    let log = log().take();
    if let Some(Log { terminal, printer, .. }) = log {
        drop(terminal);
        let _ = printer.join();
    }
}

/// A console that opened with the program closes with it. Linux has no dialog that is sure to be there.
pub fn show_fatal(#[allow(unused_variables)] error: &str) {
    #[cfg(any(windows, target_os = "macos"))]
    {
        let text = format!("{error:.1500}\n\nThe log is {}", brushfire_content::Home::locate().log().display());
        let name = brushfire_content::Standalone::current().ok().flatten().map_or("Brushfire", |game| &game.title);
        let dialog =
            rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title(format!("{name} has stopped"));
        dialog.set_description(text).show();
    }
}
