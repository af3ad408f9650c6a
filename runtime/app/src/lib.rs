//! The application layer and the views: window, input, screens and console.

mod reloader;

pub use reloader::Reloader;
