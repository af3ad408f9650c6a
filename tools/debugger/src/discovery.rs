//! How an adapter finds a game: by a file in the user's own folder, with the port and a token that only they can read.

use std::cmp::Reverse;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use brushfire_content::Home;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

const VERSION: u32 = 1;
const TOKEN_BYTES: usize = 32;
/// For the token to arrive, or the answer to it.
const PATIENCE: Duration = Duration::from_secs(2);
/// The byte that answers the right token.
const WELCOME: u8 = b'+';
const BUSY: u8 = b'-';

#[derive(Serialize, Deserialize)]
pub struct Ticket {
    version: u32,
    port: u16,
    token: String,
}

pub fn path(home: &Home, process: u32) -> PathBuf {
    home.debuggable_games().join(format!("{process}.json"))
}

/// The newest first.
pub fn all(home: &Home) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(home.debuggable_games()).into_iter().flatten().flatten();
    let mut paths =
        Vec::from_iter(entries.map(|it| it.path()).filter(|it| it.extension().is_some_and(|end| end == "json")));
    paths.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|it| it.modified()).ok()));
    paths
}

impl Ticket {
    pub fn new(port: u16) -> io::Result<Self> {
        let mut bytes = [0; TOKEN_BYTES];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { version: VERSION, port, token: bytes.map(|byte| format!("{byte:02x}")).concat() })
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder)?;
        // Such a file is made for its owner alone.
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&serde_json::to_vec(self)?)?;
        Ok(file.persist(path).map(drop)?)
    }

    /// The game's side. A client without the token is told nothing.
    pub fn admit(&self, stream: &mut TcpStream, is_free: impl FnOnce() -> bool) -> io::Result<bool> {
        let mut given = [0; 2 * TOKEN_BYTES];
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.read_exact(&mut given)?;
        if !bool::from(given.ct_eq(self.token.as_bytes())) {
            return Ok(false);
        }
        let is_free = is_free();
        stream.write_all(&[if is_free { WELCOME } else { BUSY }])?;
        stream.set_nodelay(true).and(stream.set_read_timeout(None)).map(|()| is_free)
    }
}

/// The adapter's side.
pub fn connect(path: &Path) -> io::Result<TcpStream> {
    let ticket: Ticket = serde_json::from_slice(&std::fs::read(path)?)?;
    if ticket.version != VERSION {
        return Err(io::Error::other("that game is another version of Brushfire"));
    }
    let (mut stream, mut answer) =
        (TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, ticket.port).into(), PATIENCE)?, [0]);
    stream.set_read_timeout(Some(2 * PATIENCE))?;
    stream.write_all(ticket.token.as_bytes())?;
    stream.read_exact(&mut answer)?;
    if answer != [WELCOME] {
        return Err(io::Error::other("that game has a debugger already"));
    }
    stream.set_nodelay(true).and(stream.set_read_timeout(None)).map(|()| stream)
}
