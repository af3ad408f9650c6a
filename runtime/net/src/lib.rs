//! Multiplayer: transport, replication and prediction.
