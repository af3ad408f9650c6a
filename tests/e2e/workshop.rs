//! An empty folder to run commands in, with a home of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

pub struct Workshop {
    folder: tempfile::TempDir,
    program: PathBuf,
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

/// A path under `fixtures/`.
pub fn fixture(path: &str) -> String {
    format!("{REPOSITORY}/fixtures/{path}")
}

impl Ran {
    pub fn of(mut command: Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Workshop {
    pub fn new() -> Self {
        Self::running(env!("CARGO_BIN_EXE_brushfire").into())
    }

    pub fn running(program: PathBuf) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), program }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
        self
    }

    /// A file or a whole folder.
    pub fn copy(&self, from: &Path, to: &str) {
        match fs::read_dir(from) {
            Ok(items) => {
                items.flatten().for_each(|it| self.copy(&it.path(), &format!("{to}/{}", it.file_name().display())))
            }
            Err(_) => _ = self.write(to, fs::read(from).unwrap()),
        }
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Writes the manifest of a mod that needs `base`, in a folder named for it.
    pub fn add_mod(&self, id: &str) -> &Self {
        self.write(&format!("{id}/mod.xml"), format!("<Mod id='{id}' version='1.0.0'><Requires mod='base'/></Mod>"))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.args(arguments).current_dir(self.path("")).env("BRUSHFIRE_HOME", self.path("home"));
        command.env_remove("BRUSHFIRE_BASE");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.command(arguments))
    }

    /// A command with the tiny `base` of the fixtures, and no other content.
    pub fn tiny(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(arguments);
        command.arg("--no-content").env("BRUSHFIRE_BASE", fixture("base"));
        command
    }

    #[track_caller]
    pub fn succeed(&self, arguments: &[&str]) -> Ran {
        let ran = self.run(arguments);
        assert_eq!(ran.code, Some(0), "{arguments:?}\n{}{}", ran.out, ran.err);
        ran
    }
}
