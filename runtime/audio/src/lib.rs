//! Plays the sounds that it is handed. Knows nothing of Lua or game rules.
