//! Runs a command under limits that the system enforces.

use std::process::Command;

use crate::workshop::Ran;

#[derive(Clone, Copy)]
pub struct Caps {
    pub mebibytes: u32,
    /// Of processor time, which a busy machine does not stretch.
    pub seconds: u32,
}

pub const MODEST: Caps = Caps { mebibytes: 1024, seconds: 60 };

impl Caps {
    /// Fails if the command passes a cap, crashes or panics, even where a script's `pcall` caught the panic.
    #[track_caller]
    pub fn run(self, command: &Command) -> Ran {
        let Self { mebibytes, seconds } = self;
        let mut command = after(&format!("ulimit -d {}; ulimit -t {seconds}", mebibytes << 10), command);
        // Each thread's stack counts as memory.
        command.env("RAYON_NUM_THREADS", "2").env("LP_NUM_THREADS", "2");
        let ran = Ran::of(command);
        let is_sound = matches!(ran.code, Some(0 | 1)) && !ran.err.contains("panicked at");
        assert!(is_sound, "it ended with {:?}\n{}\n{}", ran.code, tail(&ran.out), tail(&ran.err));
        ran
    }
}

/// The same command, started by a shell that first runs `preamble`.
pub fn after(preamble: &str, command: &Command) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!("ulimit -c 0; {preamble}; exec \"$@\""), "sh"]);
    shell.arg(command.get_program()).args(command.get_args());
    command.get_current_dir().map(|folder| shell.current_dir(folder));
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    shell
}

/// As much of a long output as a failure should show.
pub fn tail(text: &str) -> &str {
    &text[text.floor_char_boundary(text.len().saturating_sub(4_000))..]
}
