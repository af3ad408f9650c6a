//! What each side takes from the other. The figures that users can meet are in `docs/multiplayer.md`.

use std::time::Duration;

const MIB: u64 = 1 << 20;

/// Ticks from one snapshot to the next.
pub const SNAPSHOT_TICKS: u32 = 5;
/// How far ahead of the server a command may be.
pub const LEAD_TICKS: u32 = 320;
/// The longest that a server may be told to look back.
pub const REWIND: Duration = Duration::from_secs(1);
pub const IDLE_TIMEOUT: Duration = Duration::from_secs(15);
/// How long a client waits for the next piece of a file.
pub const DOWNLOAD_STALL: Duration = Duration::from_secs(30);
/// How long it waits for the next snapshot, from a server that may be compiling a map.
pub const MATCH_STALL: Duration = Duration::from_secs(60);
/// How long a server keeps a place for someone who neither downloads nor enters the match.
pub const LOADING: Duration = Duration::from_secs(300);

/// Wrong passwords that one address may give in a row, and how long it takes to earn one more try.
pub const PASSWORD_ATTEMPTS: u32 = 5;
pub const PASSWORD_ATTEMPT_INTERVAL: Duration = Duration::from_secs(10);

/// Connections at once, with those that have not said who they are.
pub const CONNECTIONS: usize = 320;
/// Handshakes in a second, which also slows the guessing of a password from many addresses.
pub const HANDSHAKES_PER_SECOND: u32 = 20;
/// From one client. Further datagrams are dropped, and further messages end its connection.
pub const DATAGRAMS_PER_SECOND: u32 = 400;
pub const MESSAGES_PER_SECOND: u32 = 200;
/// A message to a server.
pub const REQUEST_BYTES: usize = 64 << 10;
/// The name and data of one `world.order`.
pub const ORDER_BYTES: usize = 4 << 10;
/// Characters in a player's name.
pub const NAME: usize = 32;

/// A message to a client, and all that a client knows of a world, unpacked.
pub const WORLD_BYTES: usize = 16 << 20;
/// Events that wait for one client. The oldest are given up.
pub const EVENTS: usize = 4_096;

/// What a client fetches for one version of a server's mods, unless it is told otherwise.
pub const DOWNLOAD_BYTES: u64 = 512 * MIB;
/// The downloads that are kept. The least recently used go first.
pub const CACHE_BYTES: u64 = 4_096 * MIB;
pub const MODS: usize = 1_024;
/// The list of one mod's files.
pub const LISTING_BYTES: u64 = 16 * MIB;
/// Files that a client asks for at once.
pub const REQUESTED_FILES: usize = 1_024;
/// One piece of a file.
pub const CHUNK_BYTES: usize = 64 << 10;
