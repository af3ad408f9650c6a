//! File system layers, mods, actor XML, the schema, diagnostics and the watcher.
