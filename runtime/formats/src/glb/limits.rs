//! What a glTF, ASE or OBJ model may hold. Each figure is listed in `docs/limits.md`.

use crate::FormatError;

pub struct Limit {
    pub most: usize,
    what: &'static str,
    advice: &'static str,
}

const FEWER_OBJECTS: &str = "join objects, or export only those that are selected";
const FEWER_FACES: &str = "simplify it, as with Blender's Decimate modifier";
const FEWER_KEYS: &str = "export fewer actions, or raise Animation > Sampling Rate";

pub const JSON_BYTES: Limit = Limit { most: 8 << 20, what: "bytes of JSON", advice: FEWER_KEYS };
pub const JSON_PARTS: Limit = Limit { most: 400_000, what: "objects and lists in its JSON", advice: FEWER_KEYS };
pub const NUMBERS: Limit = Limit { most: 24_000_000, what: "numbers in its meshes and clips", advice: FEWER_KEYS };
pub const NODES: Limit = Limit { most: 2048, what: "objects and bones", advice: FEWER_OBJECTS };
pub const PRIMITIVES: Limit = Limit { most: 8192, what: "mesh primitives", advice: FEWER_OBJECTS };
pub const VERTICES: Limit = Limit { most: 500_000, what: "vertices", advice: FEWER_FACES };
pub const TRIANGLES: Limit = Limit { most: 500_000, what: "triangles", advice: FEWER_FACES };
pub const MATERIALS: Limit = Limit { most: 256, what: "materials", advice: "let its meshes share them" };
pub const CLIPS: Limit = Limit { most: 512, what: "clips", advice: "export fewer actions" };
pub const SHAPE_KEYS: Limit = Limit { most: 1024, what: "shape keys", advice: "delete or apply some" };
/// One more matrix holds what stands still, and 256 fit the smallest uniform buffer that GL allows.
pub const BONES: Limit =
    Limit { most: 255, what: "bones and objects that move its meshes", advice: "use a simpler armature" };
pub const PIXELS: Limit = Limit { most: 1 << 26, what: "pixels in its images", advice: "scale them down" };
pub const IMAGE_BYTES: Limit = Limit { most: 128 << 20, what: "bytes of images", advice: "scale them down" };
pub const BUFFER_BYTES: Limit = Limit { most: 256 << 20, what: "bytes of buffers", advice: FEWER_FACES };

/// No number in a model is larger, and at rest no part of it lies farther away, in units.
pub const LARGEST_NUMBER: f32 = 1e7;

impl Limit {
    pub(crate) fn check(&self, count: usize) -> Result<(), FormatError> {
        let Self { most, what, advice } = self;
        match count <= *most {
            true => Ok(()),
            false => Err(FormatError::new(format!("the model has more than the limit of {most} {what}; {advice}"))),
        }
    }

    pub(crate) fn spend(&self, total: &mut usize, count: usize) -> Result<(), FormatError> {
        *total = total.saturating_add(count);
        self.check(*total)
    }
}

/// Refuses NaN too.
pub(super) fn check_numbers<'a>(numbers: impl IntoIterator<Item = &'a f32>, what: &str) -> Result<(), FormatError> {
    match numbers.into_iter().all(|number| number.abs() <= LARGEST_NUMBER) {
        true => Ok(()),
        false => Err(FormatError::new(format!("{what} has a number that is not within ±{LARGEST_NUMBER}"))),
    }
}
