//! A file for `ZipWriter`, which prints to standard error by itself when a write fails under it.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

/// Passes over what cannot be written, and keeps the first error for the end.
pub struct DeferredErrors<'a> {
    file: &'a File,
    failure: Option<io::Error>,
}

impl<'a> DeferredErrors<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file, failure: None }
    }

    pub fn finish(self) -> io::Result<()> {
        self.failure.map_or(Ok(()), Err)
    }
}

impl Write for DeferredErrors<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.file.write(bytes) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                self.failure.get_or_insert(error);
                self.file.seek_relative(bytes.len() as i64).map(|()| bytes.len())
            }
            written => written,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for DeferredErrors<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
