//! A material that the compiler makes up.

use brushfire_formats::image::Image;

#[derive(Default)]
pub struct Recipe {
    /// Of a shader's definition, without its name and outer braces.
    pub body: Option<String>,
    pub images: Vec<(String, Image)>,
    /// It behaves as its name says, but there is no picture for it.
    pub is_missing: bool,
}
