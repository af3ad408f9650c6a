//! Copies of the files that are served, so that players get the version in play whatever happens to the originals.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use brushfire_content::Asset;

/// What one version of the mods may add in memory. The rest goes to disk.
const IN_MEMORY: usize = 16 << 20;

#[derive(Clone)]
pub enum Source {
    Memory(Arc<[u8]>),
    /// A range of a file with no name, which the system removes once no source has it or the process ends.
    TempFile {
        file: Arc<Mutex<File>>,
        start: u64,
        length: usize,
    },
    /// It cannot change, or there was no room to copy it.
    Original(Box<Asset>),
}

impl Source {
    pub fn read(&self) -> io::Result<Arc<[u8]>> {
        match self {
            Self::Memory(bytes) => Ok(bytes.clone()),
            Self::Original(asset) => asset.read().map(Arc::from).map_err(io::Error::other),
            Self::TempFile { file, start, length } => {
                let (mut file, mut bytes) = (file.lock().unwrap_or_else(PoisonError::into_inner), vec![0; *length]);
                file.seek(SeekFrom::Start(*start))?;
                file.read_exact(&mut bytes)?;
                Ok(bytes.into())
            }
        }
    }
}

/// Keeps the files that are new in one version of the mods.
pub struct FileStore<'a> {
    /// Better than the system's temporary folder, which may itself be memory.
    folder: Option<&'a Path>,
    in_memory: usize,
    file: Option<Arc<Mutex<File>>>,
}

impl<'a> FileStore<'a> {
    pub fn new(folder: Option<&'a Path>) -> Self {
        Self { folder, in_memory: 0, file: None }
    }

    pub fn add(&mut self, bytes: Vec<u8>) -> io::Result<Source> {
        if self.in_memory + bytes.len() <= IN_MEMORY {
            self.in_memory += bytes.len();
            return Ok(Source::Memory(bytes.into()));
        }
        let file = match &self.file {
            Some(file) => file.clone(),
            None => {
                let preferred = self.folder.and_then(|folder| tempfile::tempfile_in(folder).ok());
                self.file.insert(Arc::new(Mutex::new(preferred.map_or_else(tempfile::tempfile, Ok)?))).clone()
            }
        };
        let mut open = file.lock().unwrap_or_else(PoisonError::into_inner);
        let start = open.seek(SeekFrom::End(0))?;
        open.write_all(&bytes)?;
        Ok(Source::TempFile { file: file.clone(), start, length: bytes.len() })
    }
}
