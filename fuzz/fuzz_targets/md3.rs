//! A model, with every index in it followed.
#![no_main]

use brushfire_formats::md3::Md3;
use brushfire_fuzz::{files, seed};

libfuzzer_sys::fuzz_target!(init: seed("md3", files(&["art"], ".md3")), |file: &[u8]| {
    let Ok(model) = Md3::parse(file) else { return };
    for name in &model.tag_names {
        assert!(model.tag(name, usize::MAX).unwrap().origin.is_finite());
    }
    for surface in &model.surfaces {
        let vertices = surface.frame(model.frames.len() - 1);
        assert!(surface.triangles.as_flattened().iter().all(|&corner| (corner as usize) < vertices.len()));
    }
});
