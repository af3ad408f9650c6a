//! What the scripts of any VM may use. Each is listed in `docs/limits.md`.

/// Steps for a script's top level, and for a line in the console.
pub const LOAD_STEPS: i64 = 20_000_000;
/// Live Lua memory of one mod.
pub const MOD_MEMORY: usize = 256 << 20;
/// Lua memory of all mods, garbage included. No allocation passes it.
pub const VM_MEMORY: usize = 1 << 30;
/// Bytes in a name: of an actor, hook, modifier, tally, tag or animation.
pub const NAME_BYTES: usize = 1_024;
/// Sounds, effects and printed lines that wait for a view; further ones are dropped.
pub const PENDING_EVENTS: usize = 65_536;
/// Bytes of one printed line; the rest is cut.
pub const PRINT_BYTES: usize = 16 << 10;
/// Nesting of tables in `self.state`, and in any other data that leaves Lua.
pub const DATA_DEPTH: usize = 64;
/// Values in one piece of data that leaves Lua, and in the state of all of one mod's behaviours.
pub const DATA_VALUES: usize = 20_000_000;
/// The size of a coordinate or speed. Single precision has no whole units left past 2^24.
pub const MAGNITUDE: f32 = 1e7;
/// The stack of a thread that builds a program. Scripts may nest deeply, and Luau's compiler recurses.
pub const COMPILER_STACK: usize = 64 << 20;
/// The records, events or messages that all mods together declare.
pub const DECLARATIONS: usize = 10_000;
/// The fields of one record or event, or the arguments of one message.
pub const DECLARED_FIELDS: usize = 64;
