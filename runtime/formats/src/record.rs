//! Little-endian records of fixed size, and the signatures that tell one kind of file from another.

use glam::{Vec2, Vec3};

use crate::text::Encoding;
use crate::{FormatError, signature};

/// No map or model reaches this far. Larger numbers would overflow once they are multiplied.
const LARGEST_FLOAT: f32 = 1.0e9;

/// A cursor over one record. Its size was checked when it was cut from the file.
pub(crate) struct Record<'a>(pub &'a [u8]);

impl Record<'_> {
    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let (head, rest) = self.0.split_first_chunk().expect("a record is as long as its fields");
        self.0 = rest;
        *head
    }

    pub fn skip(&mut self, count: usize) {
        self.0 = &self.0[count..];
    }

    pub fn int(&mut self) -> i32 {
        i32::from_le_bytes(self.bytes())
    }

    pub fn short(&mut self) -> i16 {
        i16::from_le_bytes(self.bytes())
    }

    /// Map compilers do write NaN into fields that they leave unused; it reads as zero.
    pub fn float(&mut self) -> f32 {
        let value = f32::from_le_bytes(self.bytes());
        if value.abs() <= LARGEST_FLOAT { value } else { 0.0 }
    }

    pub fn vec2(&mut self) -> Vec2 {
        Vec2::new(self.float(), self.float())
    }

    pub fn vec3(&mut self) -> Vec3 {
        Vec3::new(self.float(), self.float(), self.float())
    }

    pub fn int_vec3(&mut self) -> Vec3 {
        Vec3::new(self.int() as f32, self.int() as f32, self.int() as f32)
    }

    pub fn name<const N: usize>(&mut self) -> String {
        text(&self.bytes::<N>())
    }
}

/// The text up to the first NUL (what follows is often garbage).
pub(crate) fn text(bytes: &[u8]) -> String {
    let bytes = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    Encoding::of(bytes).decode(bytes)
}

/// `length` bytes at `offset`. An empty section may claim any offset.
pub(crate) fn section<'a>(file: &'a [u8], offset: i64, length: i64, what: &str) -> Result<&'a [u8], FormatError> {
    if length == 0 {
        return Ok(&[]);
    }
    if offset < 0 || length < 0 {
        return Err(FormatError::new(format!("{what}: the offset ({offset}) or length ({length}) is negative")));
    }
    let needed = offset as u64 + length as u64;
    if needed > file.len() as u64 {
        return Err(FormatError::CutOff { what: what.to_owned(), needed, length: file.len() });
    }
    Ok(&file[offset as usize..needed as usize])
}

/// Checks the first eight bytes, and names the kind of file that was found instead.
pub(crate) fn expect_signature(
    file: &[u8],
    magic: &[u8; 4],
    version: i32,
    wanted: &'static str,
) -> Result<(), FormatError> {
    match file.starts_with(magic) && file[4..].starts_with(&version.to_le_bytes()) {
        true => Ok(()),
        false => Err(FormatError::WrongFormat { found: describe_file(file), wanted }),
    }
}

/// What a file is, to follow "this is".
pub(crate) fn describe_file(file: &[u8]) -> String {
    match (signature::unsupported(file), file.first_chunk::<8>()) {
        (Some(known), _) => known.into(),
        (None, Some(head)) => {
            let mut head = Record(head);
            describe(&head.bytes(), head.int())
        }
        (None, None) => format!("a file of {} bytes", file.len()),
    }
}

fn describe(magic: &[u8; 4], version: i32) -> String {
    match (magic, version) {
        ([29, 0, 0, 0], _) => "a Quake 1 map (BSP version 29)".into(),
        (b"BSP2" | b"2PSB", _) => "a Quake 1 map (BSP2)".into(),
        ([30, 0, 0, 0], _) => "a Half-Life map (BSP version 30)".into(),
        (b"IBSP", 38) => "a Quake II map (IBSP version 38)".into(),
        (b"IBSP", 47) => "a Quake Live or Wolfenstein map (IBSP version 47)".into(),
        (b"IBSP", _) => format!("a map of IBSP version {version}"),
        (b"RBSP" | b"FBSP", _) => format!("a Raven or Qfusion map ({} version {version})", magic.escape_ascii()),
        (b"VBSP", _) => format!("a Source map (VBSP version {version})"),
        (b"IDPO", _) => "a Quake 1 model (MDL)".into(),
        (b"IDP2", _) => "a Quake II model (MD2)".into(),
        (b"IDP3", _) => format!("a model of MD3 version {version}"),
        (b"IWAD" | b"PWAD", _) => "a Doom WAD".into(),
        (b"glTF", _) => "a glTF model".into(),
        _ => format!("a file that starts with \"{}\"", magic.escape_ascii()),
    }
}
