//! The JSON and the chunks of a `.gltf` or `.glb`, and the kinds of glTF that cannot be read.

use gltf::json::Root;
use serde_json::{Value, json};

use super::resources::Resources;
use super::{Reader, SideFiles, damaged, limits};
use crate::FormatError;
use crate::record::{Record, expect_signature, section};
use crate::text::decode_leniently;

pub const HEADER_SIZE: usize = 12;
pub const CHUNK_HEADER_SIZE: usize = 8;

pub const EXPORT: &str = "open it in Blender, and use File > Export > glTF 2.0";

pub const WEBP: &str = "EXT_texture_webp";
const ANIMATION_POINTER: &str = "KHR_animation_pointer";
const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// The starts of the names of extensions that are read, or that a model can be drawn without.
const TOLERATED: [&str; 5] =
    ["KHR_materials_", "KHR_texture_transform", "KHR_mesh_quantization", "KHR_lights_punctual", WEBP];

/// An extension, what it stands for, and the option of Blender's exporter that avoids it.
const UNSUPPORTED: [(&str, &str, &str); 7] = [
    ("KHR_draco_mesh_compression", "Draco compression", "untick Data > Compression"),
    ("EXT_meshopt_compression", "meshopt compression", "untick gltfpack and any compression"),
    ("KHR_meshopt_compression", "meshopt compression", "untick gltfpack and any compression"),
    ("KHR_texture_basisu", "KTX2 images", "untick gltfpack, so that the images are PNG or JPEG"),
    ("EXT_texture_avif", "AVIF images", "set Data > Material > Images to Automatic or JPEG"),
    (INSTANCING, "GPU instances", "untick Data > Scene Graph > GPU Instances"),
    (ANIMATION_POINTER, "animated properties", "untick Animation > Animation Pointer"),
];

pub fn open<'a>(file: &'a [u8], side_files: SideFiles<'a>) -> Result<Reader<'a>, FormatError> {
    let (json, binary) = split(file)?;
    let (bytes, parts) = measure(&json);
    limits::JSON_BYTES.check(bytes)?;
    limits::JSON_PARTS.check(parts)?;
    let not_gltf = |error: serde_json::Error| damaged(format!("its JSON is not glTF: {:.200}", error.to_string()));
    let mut document: Value = serde_json::from_str(&json).map_err(not_gltf)?;
    if document["asset"]["version"].as_str().is_some_and(|version| version.starts_with('1')) {
        return Err(FormatError::new("this is glTF 1.0, which cannot be read; export it again as glTF 2.0"));
    }
    let extensions = |list: &str| document[list].as_array().into_iter().flatten().filter_map(Value::as_str);
    let is_tolerated = |name: &&str| TOLERATED.iter().any(|start| name.starts_with(start));
    if let Some(name) = extensions("extensionsRequired").find(|name| !is_tolerated(name)) {
        return Err(FormatError::new(objection(name)));
    }
    // The others have a fallback when they are not required.
    let is_used = |name: &&str| extensions("extensionsUsed").any(|used| used == *name);
    let warnings = [INSTANCING, ANIMATION_POINTER].into_iter().filter(is_used).map(objection).collect();

    conform(&mut document);
    let target_names = target_names(&document);
    let root: Root = serde_json::from_value(document).map_err(not_gltf)?;
    let resources = Resources::new(binary, side_files, root.buffers.len());
    Ok(Reader { root: root.into(), resources, numbers_read: 0, images: Vec::new(), target_names, warnings })
}

/// The standard has no place for them, so exporters agree on this one.
fn target_names(document: &Value) -> Vec<Vec<String>> {
    let of_mesh = |mesh: &Value| {
        let names = mesh["extras"]["targetNames"].as_array().into_iter().flatten();
        names.map(|name| name.as_str().unwrap_or_default().to_owned()).collect()
    };
    document["meshes"].as_array().into_iter().flatten().map(of_mesh).collect()
}

/// The JSON, and the binary chunk if there is one.
fn split(file: &[u8]) -> Result<(String, &[u8]), FormatError> {
    if decode_leniently(&file[..file.len().min(256)]).trim_start().starts_with('{') {
        return Ok((decode_leniently(file), &[]));
    }
    expect_signature(file, b"glTF", 2, "a glTF 2.0 model")
        .map_err(|error| FormatError::new(format!("{error}; {EXPORT}")))?;
    let length = Record(section(file, 8, 4, "the header")?).int() as u32;
    let file = section(file, 0, length.into(), "the model")?;
    let json = chunk(file, HEADER_SIZE, b"JSON")?.ok_or_else(|| damaged("it does not start with its JSON"))?;
    let binary = chunk(file, HEADER_SIZE + CHUNK_HEADER_SIZE + json.len(), b"BIN\0")?.unwrap_or_default();
    Ok((decode_leniently(json), binary))
}

/// The bytes outside data URIs, and the objects and lists, counted without parsing them.
fn measure(json: &str) -> (usize, usize) {
    let (mut size, mut parts, mut text_start) = (json.len(), 0, None);
    let mut bytes = json.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match (byte, text_start) {
            (b'"', None) => text_start = Some(at + 1),
            (b'"', Some(start)) => {
                size -= if json[start..].starts_with("data:") { at - start } else { 0 };
                text_start = None;
            }
            (b'\\', _) => _ = bytes.next(),
            (b'{' | b'[', None) => parts += 1,
            _ => {}
        }
    }
    (size, parts)
}

/// The `gltf` crate demands two fields that the standard does not: a scene's nodes, and the node that a channel moves.
fn conform(document: &mut Value) {
    fn each<'a>(document: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> {
        document.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
    }
    for scene in each(document, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    for channels in each(document, "animations").filter_map(|clip| clip.get_mut("channels")?.as_array_mut()) {
        channels.retain(|channel| !channel["target"]["node"].is_null());
    }
}

/// `None` if the file ends here, or has another kind of chunk.
fn chunk<'a>(file: &'a [u8], offset: usize, kind: &[u8; 4]) -> Result<Option<&'a [u8]>, FormatError> {
    let Some(header) = file.get(offset..offset + CHUNK_HEADER_SIZE) else { return Ok(None) };
    let mut header = Record(header);
    let (start, length) = ((offset + CHUNK_HEADER_SIZE) as i64, header.int() as u32);
    (header.bytes() == *kind).then(|| section(file, start, length.into(), "a chunk")).transpose()
}

pub fn objection(extension: &str) -> String {
    let name = extension.escape_debug().to_string();
    match UNSUPPORTED.iter().find(|(known, ..)| *known == extension) {
        Some((_, what, fix)) => format!("there is no support for {what} ({name}); in Blender's exporter, {fix}"),
        None => format!("there is no support for the extension {name:.64}; export without it"),
    }
}
