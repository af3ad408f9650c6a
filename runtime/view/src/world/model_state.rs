//! What a model remembers from frame to frame, and what scripts do to it for one.

use std::sync::Arc;

use brushfire_content::same_name;
use brushfire_formats::glb::{BoneEdit, Skeleton};
use brushfire_render::MaterialId;
use brushfire_sim::natives::Marker;
use glam::Quat;

use super::clips::ClipPlayer;
use super::figure::Figure;

/// Too small to see. At zero, its tags would lose their direction.
const HIDDEN_SCALE: f32 = 1e-4;

#[derive(Default)]
pub struct ModelEdits {
    /// Of the whole model.
    pub turn: Quat,
    /// By the name of a bone, or of the tag that joins two parts of an MD3.
    pub turns: Vec<(Arc<str>, Quat)>,
    pub hidden_bones: Vec<Arc<str>>,
    /// Each with another material, or with None hidden.
    pub surfaces: Vec<(Arc<str>, Option<MaterialId>)>,
    pub material: Option<MaterialId>,
    pub shape_keys: Vec<(Arc<str>, f32)>,
    pub params: brushfire_render::Params,
    pub mark: Option<f32>,
    /// Of an MD3 in one piece.
    pub frame: f32,
}

impl ModelEdits {
    /// None if it is hidden.
    pub fn joint(&self, name: &str) -> Option<Quat> {
        let turns = self.turns.iter().filter(|(bone, _)| same_name(bone, name)).map(|(_, turn)| *turn);
        self.hidden_bones.iter().all(|bone| !same_name(bone, name)).then(|| turns.product())
    }

    pub fn of_bones(&self, skeleton: &Skeleton) -> Vec<BoneEdit> {
        let turned = self.turns.iter().map(|(bone, turn)| (bone, *turn, 1.0));
        let all = turned.chain(self.hidden_bones.iter().map(|bone| (bone, Quat::IDENTITY, HIDDEN_SCALE)));
        all.filter_map(|(bone, turn, scale)| Some(BoneEdit { node: skeleton.node(bone)?, turn, scale })).collect()
    }
}

#[derive(Default)]
pub struct ModelState {
    pub clips: ClipPlayer,
    pub figure: Figure,
    pub edits: ModelEdits,
    pub has_been_drawn: bool,
}

impl ModelState {
    /// Starts a frame. `heard` is given each marker that its clips pass.
    pub fn advance(&mut self, seconds: f32, markers: &[Marker], heard: impl FnMut(&Marker)) {
        self.edits = ModelEdits::default();
        self.figure.advance(seconds);
        self.clips.advance(seconds, markers, heard);
    }
}
