//! A scratch folder of mods, and the binary run against it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use brushfire_content::write_atomically;

thread_local! {
    /// The build that is being measured.
    pub static BINARY: RefCell<PathBuf> = RefCell::new(env!("CARGO_BIN_EXE_brushfire").into());
}

fn binary() -> PathBuf {
    BINARY.with_borrow(PathBuf::clone)
}

pub struct Workshop {
    folder: tempfile::TempDir,
    mods: Vec<PathBuf>,
}

/// What a finished command used.
pub struct Usage {
    pub seconds: f64,
    /// Over all its threads.
    pub processor_seconds: f64,
    pub peak_megabytes: f64,
    pub output: String,
}

impl Workshop {
    pub fn new() -> Result<Self> {
        Ok(Self { folder: tempfile::tempdir()?, mods: Vec::new() })
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn use_mod(&mut self, folder: &str) {
        self.mods.push(folder.into());
    }

    pub fn add_mod(&mut self, id: &str) -> Result<()> {
        self.mods.push(self.path(id));
        self.save(
            &format!("{id}/mod.xml"),
            &format!(r#"<Mod id="{id}" name="{id}" version="1.0.0"><Requires mod="base"/></Mod>"#),
        )
    }

    /// Saves as most editors do, by renaming a temporary file.
    pub fn save(&self, path: &str, text: &str) -> Result<()> {
        let path = self.path(path);
        std::fs::create_dir_all(path.parent().context("no folder")?)?;
        Ok(write_atomically(&path, text.as_bytes())?)
    }

    fn prepare(&self, mut command: Command, arguments: &str) -> Command {
        command.args(arguments.split(' ')).env("BRUSHFIRE_HOME", self.path("home")).current_dir(self.folder.path());
        self.mods.iter().for_each(|folder| _ = command.arg("--mod").arg(folder));
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.prepare(Command::new(binary()), arguments)
    }

    /// For a process that stands in for another machine, and must not take this one's cores from what is measured.
    pub fn yielding_command(&self, arguments: &str) -> Command {
        let mut nice = Command::new("nice");
        nice.args(["-n", "15"]).arg(binary());
        self.prepare(nice, arguments)
    }

    pub fn run(&self, arguments: &str) -> Result<Usage> {
        let mut timed = Command::new("time");
        timed.args(["--format", "%U %S %M", "--output", "usage"]).arg(binary());
        let began = Instant::now();
        let done = self.prepare(timed, arguments).output()?;
        let seconds = began.elapsed().as_secs_f64();
        ensure!(done.status.success(), "brushfire {arguments} failed: {}", String::from_utf8_lossy(&done.stderr));
        let figures = std::fs::read_to_string(self.path("usage"))?;
        let figures = figures.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        let output = String::from_utf8(done.stdout)?;
        Ok(Usage { seconds, processor_seconds: figures[0] + figures[1], peak_megabytes: figures[2] / 1024.0, output })
    }

    /// Processor milliseconds for one simulated second, with start-up taken out.
    pub fn cost_of_a_second(&self, sim: &str, [short, long]: [u32; 2]) -> Result<f64> {
        let run =
            |seconds| Ok::<_, anyhow::Error>(self.run(&format!("sim {sim} --seconds {seconds}"))?.processor_seconds);
        crate::typical(|| Ok((run(long)? - run(short)?).max(0.0) * 1e3 / f64::from(long - short)))
    }
}
