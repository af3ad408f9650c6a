//! Traces, player movement and rigid bodies.
