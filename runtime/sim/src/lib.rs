//! The logic layer: actors, the tick, events, the Lua host and snapshots. No GPU, window, clock or socket.
