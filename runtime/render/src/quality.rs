//! What each level of quality draws.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Quality {
    #[default]
    Low,
    Medium,
    High,
}

impl Quality {
    pub const ALL: [(&str, Self); 3] = [("low", Self::Low), ("medium", Self::Medium), ("high", Self::High)];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    /// Normal and specular maps beside images, reflections of the level, soft particles, and point lights' shadows.
    pub(crate) fn is_detailed(self) -> bool {
        self > Self::Low
    }

    pub(crate) fn shadowed_lights(self) -> usize {
        [1, 2, 4][self as usize]
    }

    pub(crate) fn shadowed_actors(self) -> usize {
        [0, 8, 24][self as usize]
    }

    /// The pixels across one view of a light.
    pub(crate) fn shadow_size(self) -> u32 {
        [256, 256, 512][self as usize]
    }

    /// The pixels of all cameras together, over the picture's.
    pub(crate) fn camera_budget(self) -> f32 {
        [0.5, 1.0, 2.0][self as usize]
    }
}
