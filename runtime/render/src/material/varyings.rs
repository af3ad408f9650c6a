//! What a vertex shader hands to its fragment shader, packed four numbers to a location.
//!
//! Mesa's software driver compiles a routine for each layout of these, takes ten times as long over that as over the
//! shaders, and never keeps it on disk. Packed, a level's materials have a handful of layouts rather than one each.

const PARTS: [&str; 4] = ["x", "y", "z", "w"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Varying {
    pub name: String,
    /// How many numbers it has, from 1 to 4.
    pub width: usize,
}

impl Varying {
    fn kind(&self) -> String {
        if self.width == 1 { "f32".into() } else { format!("vec{}f", self.width) }
    }

    fn numbers(&self) -> Vec<String> {
        match self.width {
            1 => vec![format!("it.{}", self.name)],
            width => PARTS[..width].iter().map(|part| format!("it.{}.{part}", self.name)).collect(),
        }
    }
}

/// Declares `Varyings`, which holds these and `clip`; `pack`, which makes a `Packed` of that for the vertex shader to
/// return; and `unpack`, which undoes it on the `Pixel` that the fragment shader takes. That shader is to read `spare`,
/// the sum of the zeros that fill the last location, since only what is read counts toward the layout.
pub fn wgsl(varyings: &[Varying]) -> String {
    let mut numbers = Vec::from_iter(varyings.iter().flat_map(Varying::numbers));
    let count = numbers.len().div_ceil(4);
    numbers.resize(4 * count, "0.0".into());
    let mut places = (0..4 * count).map(|at| format!("it.four{}.{}", at / 4, PARTS[at % 4]));
    let unpack =
        |it: &Varying| format!("{}({}), ", it.kind(), Vec::from_iter(places.by_ref().take(it.width)).join(", "));

    let fields: String = varyings.iter().map(|it| format!("{}: {}, ", it.name, it.kind())).collect();
    let locations: String = (0..count).map(|at| format!("@location({at}) four{at}: vec4f, ")).collect();
    let packed: String = numbers.chunks(4).map(|four| format!("vec4f({}), ", four.join(", "))).collect();
    let unpacked: String = varyings.iter().map(unpack).collect();
    let spare: String = places.map(|place| format!(" + {place}")).collect();
    format!(
        "struct Varyings {{ clip: vec4f, spare: f32, {fields}}}
struct Packed {{ @builtin(position) @invariant clip: vec4f, {locations}}}
struct Pixel {{ @builtin(front_facing) is_front: bool, {locations}}}
fn pack(it: Varyings) -> Packed {{ return Packed(it.clip, {packed}); }}
fn unpack(it: Pixel) -> Varyings {{ return Varyings(vec4f(), 0.0{spare}, {unpacked}); }}
"
    )
}
