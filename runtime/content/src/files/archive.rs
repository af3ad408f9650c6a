//! Zip archives that many threads read at once.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;

use brushfire_formats::text::Encoding;
use zip::read::ZipArchiveMetadata;
use zip::{SUPPORTED_COMPRESSION_METHODS, ZipArchive};

/// Where an archive's bytes are. An open file stays whole even if a newer one is renamed over it.
pub(crate) enum Bytes {
    File(File),
    Memory(Vec<u8>),
}

/// A position of its own in shared bytes.
struct Cursor {
    bytes: Arc<Bytes>,
    position: u64,
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match &*self.bytes {
            #[cfg(unix)]
            Bytes::File(file) => std::os::unix::fs::FileExt::read_at(file, buffer, self.position)?,
            #[cfg(windows)]
            Bytes::File(file) => std::os::windows::fs::FileExt::seek_read(file, buffer, self.position)?,
            Bytes::Memory(bytes) => bytes.get(self.position as usize..).unwrap_or_default().read(buffer)?,
        };
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match (to, &*self.bytes) {
            (SeekFrom::Start(position), _) => Some(position),
            (SeekFrom::Current(offset), _) => self.position.checked_add_signed(offset),
            (SeekFrom::End(offset), Bytes::File(file)) => file.metadata()?.len().checked_add_signed(offset),
            (SeekFrom::End(offset), Bytes::Memory(bytes)) => (bytes.len() as u64).checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// Buffers a cursor, and keeps the buffer across the short seeks that reading a directory makes for each entry.
struct Buffered(BufReader<Cursor>);

impl Buffered {
    fn new(bytes: &Arc<Bytes>, capacity: usize) -> Self {
        Self(BufReader::with_capacity(capacity, Cursor { bytes: bytes.clone(), position: 0 }))
    }
}

impl Read for Buffered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Buffered {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(position) => position.checked_signed_diff(self.0.stream_position()?),
            SeekFrom::Current(offset) => Some(offset),
            SeekFrom::End(_) => None,
        };
        let Some(offset) = offset else { return self.0.seek(to) };
        self.0.seek_relative(offset)?;
        self.0.stream_position()
    }
}

#[derive(Clone)]
pub(crate) struct Archive {
    bytes: Arc<Bytes>,
    pub directory: Arc<ZipArchiveMetadata>,
}

impl Archive {
    pub fn open(bytes: Bytes) -> Result<Self, String> {
        let bytes = Arc::new(bytes);
        match ZipArchive::new(Buffered::new(&bytes, 64 << 10)) {
            Ok(archive) => Ok(Self { directory: archive.metadata(), bytes }),
            Err(error) => {
                let mut start = [0; 2];
                Err(match (Cursor { bytes, position: 0 }.read_exact(&mut start), &start) {
                    (Ok(()), b"PK") => format!("this zip archive is damaged or cut short ({error})"),
                    (Ok(()), b"Ra") => "this is a RAR archive; a .pk3 is a zip archive".into(),
                    (Ok(()), b"7z") => "this is a 7-Zip archive; a .pk3 is a zip archive".into(),
                    _ => "this is not a zip archive".into(),
                })
            }
        }
    }

    /// The name of each entry. Windows writes them in its own language's code page, and does not say which.
    pub fn names(&self) -> Vec<String> {
        let entries = || (0..self.directory.len()).map(|index| self.directory.entry(index).ok());
        let is_legacy = |name: &[u8]| str::from_utf8(name).is_err();
        let (mut legacy, mut is_western) = (Vec::new(), true);
        for entry in entries().flatten().filter(|entry| is_legacy(entry.name_raw())) {
            legacy.extend([entry.name_raw(), b"\n"].concat());
            is_western &= entry.name().is_ok_and(|name| name.chars().all(|c| c.is_ascii() || ('À'..='ÿ').contains(&c)));
        }
        // The zip library reads DOS's western code page, which is the one that cannot be guessed.
        let guessed = (!is_western).then(|| Encoding::of(&legacy));
        let name = |entry: zip::read::ZipFileEntry| match guessed.filter(|_| is_legacy(entry.name_raw())) {
            Some(encoding) => Some(encoding.decode(entry.name_raw())),
            None => entry.name().ok().map(Into::into),
        };
        entries().map(|entry| entry.and_then(name).unwrap_or_default()).collect()
    }

    /// Unpacks an entry, never to more than the size that the directory gives for it.
    pub fn read(&self, index: usize) -> io::Result<Vec<u8>> {
        /// The most that deflate can expand.
        const RATIO: u64 = 1032;
        let entry = self.directory.entry(index)?;
        let (size, method) = (entry.size(), entry.compression());
        if entry.encrypted() {
            return Err(io::Error::other("it is encrypted; zip it again with no password"));
        } else if !SUPPORTED_COMPRESSION_METHODS.contains(&method) {
            let cure = "zip it again with the usual method, Deflate";
            return Err(io::Error::other(format!("it is compressed with {method}, which is not supported; {cure}")));
        }
        let mut unpacked = Vec::with_capacity(size.min(entry.compressed_size().saturating_mul(RATIO)) as usize + 1);
        let mut reader = Buffered::new(&self.bytes, entry.compressed_size().min(63 << 10) as usize + 1024);
        entry.with_reader(&mut reader, Default::default())?.take(size + 1).read_to_end(&mut unpacked)?;
        if unpacked.len() as u64 != size {
            return Err(io::Error::other("its size is not the one that the archive lists"));
        }
        Ok(unpacked)
    }
}
