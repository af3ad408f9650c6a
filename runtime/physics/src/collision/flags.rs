use serde::{Deserialize, Serialize};

bitflags::bitflags! {
    /// What fills a volume. The values are the map format's, but for four that it leaves unused.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Contents: u32 {
        const SOLID = 0x1;
        const LAVA = 0x8;
        const SLIME = 0x10;
        const WATER = 0x20;
        const FOG = 0x40;
        /// Marks something whose sides can be climbed.
        const LADDER = 0x800;
        /// Marks a character, and stops nothing.
        const WALKER = 0x1000;
        /// Marks a rigid body, and stops nothing.
        const RIGID = 0x2000;
        /// A rigid body that stops things.
        const PROP = 0x4000;
        const PLAYER_CLIP = 0x1_0000;
        const MONSTER_CLIP = 0x2_0000;
        const DO_NOT_ENTER = 0x20_0000;
        const BOT_CLIP = 0x40_0000;
        /// Anything else that moves by itself and stops things.
        const BODY = 0x200_0000;
        const CORPSE = 0x400_0000;
        const TRIGGER = 0x4000_0000;
        const NO_DROP = 0x8000_0000;
    }

    /// What a face is like. The values are the map format's.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct SurfaceFlags: u32 {
        const NO_DAMAGE = 0x1;
        const SLICK = 0x2;
        const SKY = 0x4;
        const LADDER = 0x8;
        const NO_IMPACT = 0x10;
        const NO_MARKS = 0x20;
        const FLESH = 0x40;
        const NO_DRAW = 0x80;
        const METAL_STEPS = 0x1000;
        const NO_STEPS = 0x2000;
        const DUST = 0x4_0000;
    }
}

impl Contents {
    pub const MASK_SOLID: Self = Self::SOLID;
    /// What an item can lie on.
    pub const MASK_ITEM: Self = Self::SOLID.union(Self::PROP);
    /// What is in a rigid body's way.
    pub const MASK_OBSTACLE: Self = Self::MASK_ITEM.union(Self::BODY);
    pub const MASK_PLAYER: Self = Self::MASK_OBSTACLE.union(Self::PLAYER_CLIP);
    pub const MASK_SHOT: Self = Self::MASK_OBSTACLE.union(Self::CORPSE);
    /// What fills a ladder that shots pass through.
    pub const OPEN_LADDER: Self = Self::PLAYER_CLIP.union(Self::LADDER);
    pub const LIQUID: Self = Self::WATER.union(Self::SLIME).union(Self::LAVA);

    pub(crate) fn of_map(bits: u32) -> Self {
        Self::from_bits_truncate(bits) - Self::WALKER - Self::RIGID - Self::PROP - Self::LADDER
    }
}
