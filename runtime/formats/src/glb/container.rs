//! The chunks of a `.glb`, and the kinds of glTF that cannot be read.

use gltf::json::Root;

use super::{Reader, damaged, limits};
use crate::FormatError;
use crate::record::{Record, expect_signature, section};

pub const HEADER_SIZE: usize = 12;
pub const CHUNK_HEADER_SIZE: usize = 8;

pub const EXPORT_AS_GLB: &str = "in Blender's File > Export > glTF 2.0, set Format to glTF Binary (.glb)";

/// The starts of the names of extensions that are read, or that a model can be drawn without.
const TOLERATED: [&str; 4] =
    ["KHR_materials_", "KHR_texture_transform", "KHR_mesh_quantization", "KHR_lights_punctual"];

/// An extension, what it stands for, and the option of Blender's exporter that avoids it.
const UNSUPPORTED: [(&str, &str, &str); 6] = [
    ("KHR_draco_mesh_compression", "Draco compression", "untick Data > Compression"),
    ("EXT_meshopt_compression", "meshopt compression", "untick gltfpack and any compression"),
    ("EXT_texture_webp", "WebP images", "set Data > Material > Images to Automatic or JPEG"),
    ("KHR_texture_basisu", "KTX2 images", "untick gltfpack"),
    ("EXT_mesh_gpu_instancing", "GPU instances", "untick Data > Scene Graph > GPU Instances"),
    (ANIMATION_POINTER, "animated properties", "untick Animation > Animation Pointer"),
];
const ANIMATION_POINTER: &str = "KHR_animation_pointer";

pub fn open(file: &[u8]) -> Result<Reader<'_>, FormatError> {
    expect_signature(file, b"glTF", 2, "a binary glTF 2.0 model").map_err(|error| {
        match file.trim_ascii_start().starts_with(b"{") {
            true => FormatError::new(format!("this is glTF as text (.gltf), which is not supported; {EXPORT_AS_GLB}")),
            false => FormatError::new(format!("{error}; {EXPORT_AS_GLB}")),
        }
    })?;
    let length = Record(section(file, 8, 4, "the header")?).int() as u32;
    let file = section(file, 0, length.into(), "the model")?;
    let json = chunk(file, HEADER_SIZE, b"JSON")?.ok_or_else(|| damaged("it does not start with its JSON"))?;
    let binary = chunk(file, HEADER_SIZE + CHUNK_HEADER_SIZE + json.len(), b"BIN\0")?.unwrap_or_default();

    limits::JSON_BYTES.check(json.len())?;
    limits::JSON_PARTS.check(count_parts(json))?;
    let root = Root::from_slice(json).map_err(|error| {
        // Its channels lack a field that is otherwise required.
        match String::from_utf8_lossy(json).contains(ANIMATION_POINTER) {
            true => FormatError::new(objection(ANIMATION_POINTER)),
            false => damaged(format!("its JSON is not glTF: {error:.200}", error = error.to_string())),
        }
    })?;
    let is_tolerated = |name: &&String| TOLERATED.iter().any(|start| name.starts_with(start));
    if let Some(name) = root.extensions_required.iter().find(|name| !is_tolerated(name)) {
        return Err(FormatError::new(objection(name)));
    }
    // The others have a fallback when they are not required.
    let instancing = root.extensions_used.iter().find(|name| name.ends_with("_instancing"));
    let warnings = Vec::from_iter(instancing.map(|name| objection(name)));
    Ok(Reader { root: root.into(), binary, numbers_read: 0, warnings })
}

/// The objects and lists, counted without parsing them.
fn count_parts(json: &[u8]) -> usize {
    let (mut count, mut is_in_text, mut bytes) = (0, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_text = !is_in_text,
            b'\\' => _ = bytes.next(),
            b'{' | b'[' if !is_in_text => count += 1,
            _ => {}
        }
    }
    count
}

/// `None` if the file ends here, or has another kind of chunk.
fn chunk<'a>(file: &'a [u8], offset: usize, kind: &[u8; 4]) -> Result<Option<&'a [u8]>, FormatError> {
    let Some(header) = file.get(offset..offset + CHUNK_HEADER_SIZE) else { return Ok(None) };
    let mut header = Record(header);
    let (start, length) = ((offset + CHUNK_HEADER_SIZE) as i64, header.int() as u32);
    (header.bytes() == *kind).then(|| section(file, start, length.into(), "a chunk")).transpose()
}

fn objection(extension: &str) -> String {
    match UNSUPPORTED.iter().find(|(name, ..)| *name == extension) {
        Some((name, what, fix)) => format!("there is no support for {what} ({name}); in Blender's exporter, {fix}"),
        None => format!(
            "there is no support for the extension {:.64}; export without it",
            extension.escape_debug().to_string()
        ),
    }
}
