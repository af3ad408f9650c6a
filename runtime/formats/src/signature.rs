//! Names the files that people take for images, sounds and models, and that cannot be read as one.

/// The bytes at an offset, and what they mark.
const SIGNATURES: &[(usize, &[u8], &str)] = &[
    (0, b"version https://git-lfs", "a Git LFS pointer, which `git lfs pull` replaces with the real file"),
    (0, b"<!DOCTYPE html", "a web page"),
    (0, b"<!doctype html", "a web page"),
    (0, b"<html", "a web page"),
    (0, b"PK\x03\x04", "a zip archive"),
    (0, b"GIF8", "a GIF image"),
    (0, b"II*\0", "a TIFF image"),
    (0, b"MM\0*", "a TIFF image"),
    (0, b"DDS ", "a DDS image"),
    (0, b"\xabKTX", "a KTX image"),
    (0, b"8BPS", "a Photoshop document"),
    (0, b"gimp xcf", "a GIMP document"),
    (0, b"v/1\x01", "an OpenEXR image"),
    (0, b"#?RADIANCE", "an HDR image"),
    (0, b"\x0a\x05\x01", "a PCX image"),
    (0, b"qoif", "a QOI image"),
    (0, b"<svg", "an SVG drawing"),
    (4, b"ftypavif", "an AVIF image"),
    (4, b"ftyphei", "a HEIC image"),
    (4, b"ftyp", "an MP4 or M4A file"),
    (28, b"OpusHead", "Opus sound"),
    (28, b"Speex", "Speex sound"),
    (8, b"AIFF", "an AIFF sound"),
    (8, b"AIFC", "an AIFF sound"),
    (0, b"caff", "a CAF sound"),
    (0, b"RF64", "an RF64 sound"),
    (0, b"RIFX", "a big-endian WAV"),
    (0, b"\xff\xf1", "AAC sound"),
    (0, b"\xff\xf9", "AAC sound"),
    (0, b"\x30\x26\xb2\x75", "a Windows Media file"),
    (0, b"\x1a\x45\xdf\xa3", "a WebM or Matroska file"),
    (0, b"MThd", "MIDI music"),
    (0, b"Extended Module:", "tracker music"),
    (0, b"IMPM", "tracker music"),
    (0, b"BLENDER", "a Blender document"),
    (0, b"Kaydara FBX", "an FBX model"),
    (0, b"; FBX", "an FBX model"),
    (0, b"INTERQUAKEMODEL", "an IQM model"),
];

/// What `file` is, to follow "this is". `None` if it is of no kind that is known to be unreadable.
pub fn unsupported(file: &[u8]) -> Option<&'static str> {
    let is_marked = |(offset, mark, _): &&(usize, &[u8], _)| file.get(*offset..).is_some_and(|it| it.starts_with(mark));
    if file.is_empty() { Some("an empty file") } else { SIGNATURES.iter().find(is_marked).map(|(.., what)| *what) }
}
