//! Draws the scene that it is handed. Knows nothing of Lua or game rules.
