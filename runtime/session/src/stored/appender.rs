//! Adds blocks to a replay's file. A thread packs and writes them, so that no frame waits for the disk.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use brushfire_content::{Diagnostic, write_atomically};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::{Block, Entry, Kind, LARGEST};

/// How long the end of a recording waits for the disk.
const TIMEOUT: Duration = Duration::from_secs(30);
/// What is kept free for the block that ends the file.
const ROOM_TO_END: usize = 256;

enum Job {
    /// A block as MessagePack, and whether it makes the recording worth more than an earlier file of its name.
    Append(Vec<u8>, bool),
    /// Answers once all that came before is on the disk.
    Confirm(Sender<io::Result<()>>),
}

pub struct Appender {
    pub path: PathBuf,
    /// Bytes that the file, packed or not, can still take.
    pub room: usize,
    jobs: Sender<Job>,
    failures: Receiver<io::Error>,
}

impl Appender {
    /// A place that cannot be written is refused now, before there is play to lose.
    pub fn create(path: PathBuf) -> Result<Self, Diagnostic> {
        let ((jobs, inbox), (outbox, failures)) = (channel(), channel());
        let writer =
            Writer { path: path.clone(), file: None, unwritten: Kind::Replay.header(), may_replace: !path.exists() };
        let spawn = || std::thread::Builder::new().name("recorder".into()).spawn(move || writer.run(&inbox, &outbox));
        probe(&path).and_then(|()| spawn()).map_err(|error| Kind::Replay.unwritable(&path, &error))?;
        Ok(Self { path, room: LARGEST - ROOM_TO_END, jobs, failures })
    }

    /// A block that would take the file past its limit is refused whole.
    pub fn append(&mut self, block: &Block) -> Result<(), Diagnostic> {
        let plain = rmp_serde::to_vec_named(block).map_err(io::Error::other);
        let plain = plain.map_err(|error| Kind::Replay.unwritable(&self.path, &error))?;
        // Gzip adds a little to what does not compress.
        let size = plain.len() + plain.len() / 1_000 + 64;
        if !matches!(block, Block::End) {
            let full = || Diagnostic::error(self.path.display(), Kind::Replay.too_large());
            self.room = self.room.checked_sub(size).ok_or_else(full)?;
        }
        let is_play = |entry: &Entry| matches!(entry, Entry::Ticks { .. } | Entry::Line(_) | Entry::Spawn { .. });
        let is_worth_keeping = match block {
            Block::Entries(entries) => entries.iter().any(is_play),
            Block::End => true,
            Block::Start { .. } | Block::Files(_) => false,
        };
        // The thread outlives this sender.
        let _ = self.jobs.send(Job::Append(plain, is_worth_keeping));
        Ok(())
    }

    /// Once for each spell of failing. What could not be written is tried again with the next block.
    pub fn take_failure(&self) -> Option<Diagnostic> {
        self.failures.try_recv().ok().map(|error| Kind::Replay.unwritable(&self.path, &error))
    }

    /// Waits until all is on the disk.
    pub fn sync(&self) -> Result<(), Diagnostic> {
        let (answer, answered) = channel();
        let _ = self.jobs.send(Job::Confirm(answer));
        let silent = |_| Err(io::Error::other(format!("the disk did not answer within {} s", TIMEOUT.as_secs())));
        let written = answered.recv_timeout(TIMEOUT).unwrap_or_else(silent);
        written.map_err(|error| Kind::Replay.unwritable(&self.path, &error))
    }
}

fn probe(path: &Path) -> io::Result<()> {
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it exists, and is not a file"));
    }
    let trial = path.with_file_name(format!(".brushfire-{:x}.partial", fastrand::u64(..)));
    trial.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(&trial).map(drop).and_then(|()| fs::remove_file(&trial))
}

struct Writer {
    path: PathBuf,
    /// None until it has taken the place of whatever had its name.
    file: Option<File>,
    unwritten: Vec<u8>,
    may_replace: bool,
}

impl Writer {
    fn run(mut self, inbox: &Receiver<Job>, failures: &Sender<io::Error>) {
        let mut is_failing = false;
        while let Ok(first) = inbox.recv() {
            let mut asker = None;
            for job in [first].into_iter().chain(inbox.try_iter()) {
                match job {
                    Job::Append(plain, is_worth_keeping) => self.pack(&plain, is_worth_keeping),
                    Job::Confirm(answer) => asker = Some(answer),
                }
            }
            let written = self.write();
            let was_failing = std::mem::replace(&mut is_failing, written.is_err());
            // Nobody may be listening any more.
            match (asker, written) {
                (Some(asker), written) => drop(asker.send(written)),
                (None, Err(error)) if !was_failing => drop(failures.send(error)),
                (None, _) => {}
            }
        }
    }

    fn pack(&mut self, plain: &[u8], is_worth_keeping: bool) {
        let mut packer = GzEncoder::new(&mut self.unwritten, Compression::default());
        // Writing to a vector cannot fail.
        let _ = packer.write_all(plain).and_then(|()| packer.try_finish());
        self.may_replace |= is_worth_keeping;
    }

    fn write(&mut self) -> io::Result<()> {
        let Some(file) = &mut self.file else {
            if self.may_replace {
                write_atomically(&self.path, &self.unwritten)?;
                self.file = Some(File::options().append(true).open(&self.path)?);
                self.unwritten = Vec::new();
            }
            return Ok(());
        };
        // Not `write_all`, which does not say how far it got when the disk fills.
        while !self.unwritten.is_empty() {
            match file.write(&self.unwritten) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(count) => drop(self.unwritten.drain(..count)),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        file.sync_data()
    }
}
