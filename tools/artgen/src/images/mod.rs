//! Textures, the sky and sprites. The shader scripts that use them are written by hand, in `art/scripts`.

pub mod canvas;
mod effects;
mod sky;
mod surfaces;

use crate::output::Output;

pub fn make(output: &mut Output) {
    surfaces::make(output);
    sky::make(output);
    effects::make(output);
}
