//! Tests of the logic, on small mods written to disk.
