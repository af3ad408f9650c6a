//! What a mod may use. Each is far above real use, and is listed in `docs/limits.md`.

pub use brushfire_luau::limits::*;

/// Steps (calls and loop passes) for one hook, including the hooks that it calls.
pub const HOOK_STEPS: i64 = 5_000_000;
/// Steps for one behaviour in a tick, over all its actors.
pub const BEHAVIOUR_STEPS_PER_TICK: i64 = 50_000_000;
/// Hooks calling hooks.
pub const CHAIN_DEPTH: usize = 32;
pub const ACTORS: usize = 250_000;
/// Room above [`ACTORS`] and [`SPAWNS_PER_TICK`] that only the rules, players and what they carry may use.
pub const PLAYER_RESERVE: usize = 4_096;
pub const SPAWNS_PER_TICK: usize = 110_000;
pub const PLAYERS: usize = 256;
/// Pending timers of one behaviour on one actor.
pub const TIMERS: usize = 1_024;
/// Bytes of all the pending timers of one mod, with their data.
pub const TIMER_MEMORY: usize = 128 << 20;
/// Modifiers, tallies or attached actors of one actor.
pub const ENTRIES_PER_ACTOR: usize = 1_024;
/// Bytes of the modifiers, tallies and overridden properties of all actors.
pub const ADDED_MEMORY: usize = 256 << 20;
/// Room above that, for the same actors as [`PLAYER_RESERVE`].
pub const ADDED_RESERVE: usize = 16 << 20;
/// Places, and features, that a `survey` tells navigation of; further ones are dropped.
pub const SURVEYED: usize = 16_384;
/// Actors hanging one from another.
pub const ATTACHMENT_DEPTH: usize = 16;
/// Different errors and warnings reported between two reloads.
pub const REPORTS: usize = 1_000;
/// Actions that all mods together declare.
pub const ACTIONS: usize = u128::BITS as usize;
/// Steps for a behaviour's `check` of one actor.
pub const CHECK_STEPS: i64 = 100_000;
/// Bytes that one mod keeps in `storage`, for itself and all players together.
pub const STORAGE: usize = 16 << 20;
/// Of those, for one player.
pub const PLAYER_STORAGE: usize = 64 << 10;
/// Bytes of the data that goes to the next map.
pub const CARRIED: usize = 16 << 20;
/// Characters in the name of a save.
pub const SAVE_NAME: usize = 64;
/// Bodies that navigation is derived for, beside that of the mode's bots.
pub const NAVIGATED_BODIES: usize = 16;
