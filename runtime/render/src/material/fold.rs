//! Groups a shader's stages into as few passes as its blending allows.

use brushfire_formats::shader::{AlphaGen, BlendFunc, Factor, RgbGen, Stage, Texture};

/// GL promises 15 values between the vertex and fragment shaders, and a variant may add five.
const MOST_VARYINGS: usize = 10;

fn varyings(stage: &Stage) -> usize {
    let rgb = !matches!(stage.rgb, RgbGen::Identity | RgbGen::Constant(_));
    let alpha = !matches!(stage.alpha, AlphaGen::Identity | AlphaGen::Constant(_));
    [stage.texture != Texture::White, rgb, alpha].into_iter().filter(|&varies| varies).count()
}

/// What a pass does to the colour that is already in the frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PassBlend {
    /// Hides it, so that any later stage can be blended inside the shader.
    #[default]
    Replace,
    /// Dims it evenly and adds to it.
    Over,
    /// Multiplies it, by at most 1.
    Darken,
    /// Multiplies it, by at most 2.
    Scale,
    /// Anything else: one stage, left to the device's blending.
    Other(BlendFunc),
}

impl PassBlend {
    fn of(blend: BlendFunc) -> Self {
        use Factor::*;
        match (blend.source, blend.destination) {
            (DestinationColor, Zero) | (Zero, SourceColor | OneMinusSourceColor) => Self::Darken,
            (DestinationColor, _) => Self::Scale,
            (OneMinusDestinationColor, _) | (_, SourceColor | OneMinusSourceColor) => Self::Other(blend),
            (_, Zero) => Self::Replace,
            _ => Self::Over,
        }
    }

    /// The one pass that has the effect of this and then `next`, if there is one.
    fn then(self, next: Self) -> Option<Self> {
        match (self, next) {
            (Self::Replace, _) | (Self::Over, Self::Over) | (Self::Darken | Self::Scale, Self::Darken) => Some(self),
            (Self::Darken, Self::Scale) => Some(next),
            _ => None,
        }
    }
}

/// Stages that are drawn together. The first one's alpha and depth tests hold for all of them.
#[derive(Debug)]
pub struct StageGroup<'a> {
    pub stages: &'a [Stage],
    pub combine: PassBlend,
    pub writes_depth: bool,
}

impl StageGroup<'_> {
    /// Whether `next` reaches exactly the pixels that this does, its own alpha test aside.
    fn shares_pixels_with(&self, next: &Stage) -> bool {
        let first = &self.stages[0];
        let adds_depth_in_places = next.writes_depth() && !self.writes_depth && next.alpha_test.is_some();
        let same_coverage = match (first.alpha_test.is_some(), next.depth_equal) {
            (true, equal) => equal && self.writes_depth,
            (false, true) => self.writes_depth || first.depth_equal,
            (false, false) => !first.depth_equal,
        };
        same_coverage && !adds_depth_in_places
    }
}

pub fn fold(stages: &[Stage]) -> Vec<StageGroup<'_>> {
    let mut folds: Vec<StageGroup> = Vec::new();
    for (index, stage) in stages.iter().enumerate() {
        let combine = PassBlend::of(stage.blend);
        if let Some(last) = folds.last_mut()
            && last.stages.iter().chain([stage]).map(varyings).sum::<usize>() <= MOST_VARYINGS
            && last.shares_pixels_with(stage)
            && let Some(combined) = last.combine.then(combine)
        {
            last.stages = &stages[index - last.stages.len()..=index];
            last.combine = combined;
            last.writes_depth |= stage.writes_depth();
        } else {
            folds.push(StageGroup { stages: &stages[index..=index], combine, writes_depth: stage.writes_depth() });
        }
    }
    folds
}

pub fn hides_all(stage: &Stage) -> bool {
    stage.blend == BlendFunc::REPLACE && stage.alpha_test.is_none() && !stage.depth_equal
}

/// Drops what cannot be seen, and spells equal stages alike so that they share pipelines.
pub fn simplify(stages: &mut Vec<Stage>) {
    stages.drain(..stages.iter().rposition(hides_all).unwrap_or(0));
    let is_solid = stages.first().is_some_and(hides_all);
    for stage in stages.iter_mut() {
        if stage.blend == (BlendFunc { source: Factor::Zero, destination: Factor::SourceColor }) {
            stage.blend = BlendFunc::FILTER;
        }
        let is_alpha = |factor| matches!(factor, Factor::SourceAlpha | Factor::OneMinusSourceAlpha);
        if stage.alpha_test.is_none() && !is_alpha(stage.blend.source) && !is_alpha(stage.blend.destination) {
            stage.alpha = AlphaGen::Identity;
        }
        if is_solid {
            (stage.depth_equal, stage.depth_write) = (false, false);
        }
    }
    if let [first, second, ..] = &mut stages[..]
        && is_solid
        && first.texture == Texture::Lightmap
        && (second.blend, second.alpha_test) == (BlendFunc::FILTER, None)
    {
        std::mem::swap(first, second);
        (first.blend, second.blend) = (BlendFunc::REPLACE, BlendFunc::FILTER);
    }
}

#[cfg(test)]
mod tests {
    use brushfire_formats::shader::ShaderScript;

    use super::PassBlend::*;
    use super::*;

    /// `stages` are split by `|`, and their lines by `;`.
    fn passes(stages: &str) -> Vec<(PassBlend, usize)> {
        let body: String =
            stages.split('|').map(|stage| format!("{{ map x\n{} }} ", stage.replace(';', "\n"))).collect();
        let script = ShaderScript::parse(&format!("a {{ {body} }}")).unwrap();
        let (mut shader, problems) = script.shader(&script.definitions[0]);
        assert_eq!(problems, []);
        simplify(&mut shader.stages);
        fold(&shader.stages).iter().map(|fold| (fold.combine, fold.stages.len())).collect()
    }

    #[test]
    fn stages_share_a_pass_wherever_their_blending_allows() {
        let cases: [(_, &[_]); 8] = [
            ("| blendFunc filter | blendFunc add | blendFunc blend; alphaFunc GT0", &[(Replace, 4)]),
            ("blendFunc add | | blendFunc filter", &[(Replace, 2)]),
            ("blendFunc add | blendFunc blend", &[(Over, 2)]),
            ("blendFunc blend | blendFunc filter", &[(Over, 1), (Darken, 1)]),
            ("blendFunc filter | blendFunc GL_DST_COLOR GL_ONE", &[(Scale, 2)]),
            ("blendFunc GL_DST_COLOR GL_ONE | blendFunc GL_DST_COLOR GL_ONE", &[(Scale, 1), (Scale, 1)]),
            ("alphaFunc GE128 | blendFunc filter; depthFunc equal", &[(Replace, 2)]),
            ("alphaFunc GE128 | blendFunc add", &[(Replace, 1), (Over, 1)]),
        ];
        for (stages, expected) in cases {
            assert_eq!(passes(stages), expected, "{stages}");
        }
    }
}
