//! The envelope of saves, replays and storage: a signature, a version, and gzipped MessagePack with its fields named.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use brushfire_content::{Diagnostic, Home, suggestion, write_atomically};
use brushfire_sim::limits::DATA_DEPTH;
use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Raise it for a change that an earlier release would misread. A new field with a default is not one.
pub const VERSION: u32 = 2;
/// Bytes, of a file and of what it unpacks to.
pub const LARGEST: usize = 128 << 20;
/// A level of Lua tables takes three of MessagePack.
const DEEPEST: usize = 3 * DATA_DEPTH + 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Save,
    Replay,
    Storage,
}

impl Kind {
    fn signature(self) -> &'static [u8; 8] {
        match self {
            Self::Save => b"BRUSHSAV",
            Self::Replay => b"BRUSHREP",
            Self::Storage => b"BRUSHSTO",
        }
    }

    /// Also its files' extension.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Save => "save",
            Self::Replay => "replay",
            Self::Storage => "store",
        }
    }

    /// The file that a user means. A bare name is in the folder of saves; a path, or a name with the extension, is
    /// taken as it is. The extension is always there, so that no slip can overwrite a file of another kind.
    pub fn locate(self, home: &Home, name: &Path) -> PathBuf {
        if name.extension().is_some_and(|it| it.eq_ignore_ascii_case(self.noun())) {
            let saved = home.saves().join(name);
            return if !name.exists() && saved.exists() { saved } else { name.into() };
        }
        let is_bare = name.parent() == Some(Path::new(""));
        let mut path = if is_bare { home.saves().join(name) } else { name.into() }.into_os_string();
        path.extend([".".as_ref(), self.noun().as_ref()]);
        path.into()
    }

    /// The names of the files of this kind in a folder, sorted.
    pub fn list(self, folder: &Path) -> Vec<String> {
        let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let paths = paths.filter(|path| path.extension().is_some_and(|it| it == self.noun()));
        let mut names: Vec<_> = paths.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned())).collect();
        names.sort();
        names
    }

    pub(super) fn write(self, path: &Path, value: &impl Serialize) -> Result<(), Diagnostic> {
        let written = self.pack(value).and_then(|bytes| write_atomically(path, &bytes));
        written.map_err(|error| self.unwritable(path, &error))
    }

    pub(super) fn unwritable(self, path: &Path, error: &io::Error) -> Diagnostic {
        Diagnostic::error(path.display(), format!("cannot write the {}: {error}", self.noun()))
    }

    pub(super) fn header(self) -> Vec<u8> {
        [&self.signature()[..], &VERSION.to_le_bytes()].concat()
    }

    pub(super) fn read<T: DeserializeOwned>(self, path: &Path) -> Result<T, Diagnostic> {
        let read = self.open(path).and_then(|file| self.unpack(BufReader::new(file)));
        read.map_err(|problem| Diagnostic::error(path.display(), problem))
    }

    pub(super) fn pack(self, value: &impl Serialize) -> io::Result<Vec<u8>> {
        let plain = rmp_serde::to_vec_named(value).map_err(io::Error::other)?;
        if plain.len() > LARGEST {
            return Err(io::Error::other(self.too_large()));
        }
        let mut packer = GzEncoder::new(self.header(), Compression::fast());
        packer.write_all(&plain)?;
        // What does not compress comes out larger than it went in.
        let packed = packer.finish()?;
        if packed.len() <= LARGEST { Ok(packed) } else { Err(io::Error::other(self.too_large())) }
    }

    pub(super) fn open(self, path: &Path) -> Result<File, String> {
        let noun = self.noun();
        let unreadable = |error| format!("cannot read the {noun}: {error}");
        match path.metadata() {
            // Opening a pipe would wait for ever.
            Ok(found) if !found.is_file() => Err(format!("this is not a file, so not a {noun}")),
            Ok(found) if found.len() > LARGEST as u64 => Err(self.too_large()),
            Ok(_) => File::open(path).map_err(unreadable),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let others = self.list(path.parent().unwrap_or(path));
                let name = path.file_stem().unwrap_or_default().to_string_lossy();
                Err(format!("there is no such {noun}{}", suggestion(&name, others.iter().map(String::as_str))))
            }
            Err(error) => Err(unreadable(error)),
        }
    }

    pub(super) fn unpack<T: DeserializeOwned>(self, mut file: impl BufRead) -> Result<T, String> {
        self.read_version(&mut file)?;
        self.unpack_body(file)
    }

    pub(super) fn unpack_body<T: DeserializeOwned>(self, file: impl BufRead) -> Result<T, String> {
        self.decode(&inflate(file, LARGEST).map_err(|error| self.damaged(&error))?.ok_or_else(|| self.too_large())?)
    }

    pub(super) fn damaged(self, error: &io::Error) -> String {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => format!("the {} is damaged: it is cut short", self.noun()),
            _ => format!("the {} is damaged: {error}", self.noun()),
        }
    }

    pub(super) fn read_version(self, file: &mut impl Read) -> Result<u32, String> {
        let noun = self.noun();
        let (mut signature, mut version) = ([0; 8], [0; 4]);
        let found = file.read_exact(&mut signature).ok();
        match found
            .and([Self::Save, Self::Replay, Self::Storage].into_iter().find(|kind| *kind.signature() == signature))
        {
            Some(kind) if kind == self => {}
            Some(other) => return Err(format!("this is a {}, not a {noun}", other.noun())),
            None => return Err(format!("this is not a Brushfire {noun}")),
        }
        file.read_exact(&mut version).map_err(|error| self.damaged(&error))?;
        match u32::from_le_bytes(version) {
            0 => Err(format!("the {noun} is damaged: it has no version")),
            known @ 1..=VERSION => Ok(known),
            later => Err(format!(
                "the {noun} is in format {later}, from a later Brushfire; this one reads up to {VERSION}, so update it"
            )),
        }
    }

    pub(super) fn decode<T: DeserializeOwned>(self, plain: &[u8]) -> Result<T, String> {
        let (noun, mut reader) = (self.noun(), rmp_serde::Deserializer::from_read_ref(plain));
        reader.set_max_depth(DEEPEST);
        T::deserialize(&mut reader).map_err(|error| {
            // The message may quote any amount of the file.
            let cause: String = error.to_string().chars().take(200).collect();
            format!("the {noun} is damaged: {cause}")
        })
    }

    pub(super) fn too_large(self) -> String {
        format!("it holds over {} MiB, which is the limit for a {}", LARGEST >> 20, self.noun())
    }
}

/// Reads one gzip member, and no byte beyond it. None if it unpacks to more than `most`.
pub(super) fn inflate(file: impl BufRead, most: usize) -> io::Result<Option<Vec<u8>>> {
    let mut plain = Vec::new();
    GzDecoder::new(file).take(most as u64 + 1).read_to_end(&mut plain)?;
    Ok((plain.len() <= most).then_some(plain))
}
