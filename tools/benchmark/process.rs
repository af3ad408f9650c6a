//! A child process whose output is followed line by line.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

const PATIENCE: Duration = Duration::from_secs(180);

/// It is killed when dropped.
pub struct Followed {
    child: Child,
    lines: Receiver<(Instant, String)>,
    pub began: Instant,
}

impl Followed {
    /// Standard output and standard error come mixed.
    pub fn start(mut command: Command) -> Result<Self> {
        let (reader, writer) = std::io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let began = Instant::now();
        let child = command.spawn().with_context(|| format!("starting {:?}", command.get_program()))?;
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            for line in BufReader::new(reader).split(b'\n').map_while(Result::ok) {
                if sender.send((Instant::now(), String::from_utf8_lossy(&line).trim().to_string())).is_err() {
                    break;
                }
            }
        });
        Ok(Self { child, lines, began })
    }

    /// Skips lines until one is wanted, and returns it with the moment that it came.
    pub fn until(&self, mut wanted: impl FnMut(&str) -> bool) -> Result<(Instant, String)> {
        let (deadline, mut last) = (Instant::now() + PATIENCE, String::new());
        while let Ok((moment, line)) = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            if wanted(&line) {
                return Ok((moment, line));
            }
            last = line;
        }
        bail!("the line that was waited for never came; the last was: {last}")
    }

    /// The processor time of its main thread so far.
    pub fn processor_seconds(&self) -> Result<f64> {
        let figures = std::fs::read_to_string(format!("/proc/{}/schedstat", self.child.id()))?;
        Ok(figures.split(' ').next().unwrap_or_default().parse::<f64>()? / 1e9)
    }

    pub fn resident_megabytes(&self) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next());
        Ok(kilobytes.context("no VmRSS")?.parse::<f64>()? / 1024.0)
    }
}

impl Drop for Followed {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
