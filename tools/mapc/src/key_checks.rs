//! What is wrong with the keys that the compiler reads. The game checks its own.

use brushfire_formats::numbers;
use rustc_hash::FxHashSet;

use crate::job::Problem;
use crate::keys::{is_a, is_light};
use crate::source::SourceEntity;

/// Other compilers' keys that change a map's look, and that this one does not follow.
const UNSUPPORTED: &str = "_project_texture _switchableshadow _switchableshadow_target _shadowworldonly _lightignore \
    _light_channel_mask _shadow_channel_mask _object_channel_mask _mirrorinside _suntexture _sun2 _maxlight _alpha \
    alpha _floodlight _celshader _indexmap alphamap _foghull _fog fog _clone _ins";
/// Without any `_` before them.
const OF_LIGHT: &str = "radius deviance fade scale ambient delay wait style falloff anglescale softangle sunlight \
    sunlight2 sunlight3 sunlight_penumbra dist range gamma bounce bouncescale dirtdepth dirtscale dirtgain";
const OF_SURFACES: &str = "lightmapscale minlight dirt phong phong_angle shadeangle shadow castshadows modelscale";
const VECTORS: &str = "color gridsize mangle sun_mangle sunlight_mangle sunlight_color sunlight2_color modelscale_vec";

/// Values that cannot be read, and the first use of each key that is not followed.
pub fn problems(sources: &[SourceEntity]) -> Vec<Problem> {
    let (mut problems, mut said) = (Vec::new(), FxHashSet::default());
    let listed = |list: &str, key: &str| list.split_whitespace().any(|known| known == key);
    for source in sources {
        let is_lighting = is_light(&source.keys) || is_a(&source.keys, "worldspawn");
        let is_compiled = is_lighting || is_a(&source.keys, "misc_model") || !source.brushes.is_empty();
        for ((key, text), &line) in source.keys.pairs.iter().zip(&source.key_lines).filter(|_| is_compiled) {
            let is_number = numbers::number(text).is_ok();
            let (is_sound, wanted) = match key.trim_start_matches('_') {
                _ if listed(UNSUPPORTED, key) && text != "0" && said.insert(key) => {
                    problems
                        .push(Problem::new(line, format!("the key `{key}` has no effect on how the map is compiled")));
                    continue;
                }
                "light" if is_lighting => (is_number || numbers::numbers(text, 3..=4).is_ok(), "a number"),
                bare if is_lighting && listed(OF_LIGHT, bare) || listed(OF_SURFACES, bare) => (is_number, "a number"),
                bare if listed(VECTORS, bare) && (is_lighting || bare == "modelscale_vec") => {
                    (numbers::numbers(text, 3..=3).is_ok(), "three numbers")
                }
                _ => continue,
            };
            if !is_sound && !text.is_empty() {
                let text = &text[..text.floor_char_boundary(40)];
                let rule = "with a decimal point and no other separator";
                problems.push(Problem::new(line, format!("`{key}` should be {wanted}, {rule}, but is `{text}`")));
            }
        }
    }
    problems
}
