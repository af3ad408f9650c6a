//! A model's nodes and clips, and the poses that they give.

use std::ops::Range;

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec4, Vec4Swizzles};

use crate::name::same_name;

#[derive(Debug, Clone, Default)]
pub struct Skeleton {
    /// Each is followed by its descendants.
    pub(super) nodes: Vec<Node>,
    /// At least one.
    pub bones: Vec<Bone>,
    pub clips: Vec<Clip>,
    pub shape_keys: Vec<ShapeKey>,
}

#[derive(Debug, Clone)]
pub(super) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    /// Itself and its descendants.
    pub family: Range<usize>,
    pub rest: LocalTransform,
}

/// Something that carries vertices.
#[derive(Debug, Clone, Copy)]
pub struct Bone {
    /// `None` stands still.
    pub(super) node: Option<usize>,
    /// From its vertices' space to the node's.
    pub(super) bind: Affine3A,
}

/// Of a node, within its parent.
#[derive(Debug, Clone, Copy)]
pub(super) struct LocalTransform {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

#[derive(Debug, Clone)]
pub struct Clip {
    pub name: String,
    /// Seconds from its first key to its last.
    pub duration: f32,
    /// Ordered by node, and at most one for each of a node's properties.
    pub(super) channels: Vec<Channel>,
}

#[derive(Debug, Clone)]
pub(super) struct Channel {
    pub node: usize,
    pub property: Property,
    pub curve: Curve,
    /// At least one, and never falling.
    pub times: Vec<f32>,
    /// One for each time. A spline has three: the slope before, the value and the slope after.
    pub values: Vec<Vec4>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Property {
    Position,
    Rotation,
    Scale,
    /// Of the shape key of this number, as the first part of each value.
    Weight(usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Curve {
    Step,
    Linear,
    Spline,
}

/// One moment of a clip, laid over the pose that the layers before it give. The first is laid over the rest pose.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct AnimationLayer {
    /// One that the model lacks is the rest pose.
    pub clip: usize,
    /// Past either end, the clip holds still.
    pub seconds: f32,
    /// From 0, which changes nothing, to 1.
    pub weight: f32,
    /// Confines it to this node and its descendants.
    pub within: Option<usize>,
}

/// A change to one node, and so to its descendants, on top of what the clips give.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BoneEdit {
    pub node: usize,
    /// About the node's origin, and the model's axes.
    pub turn: Quat,
    pub scale: f32,
}

impl Skeleton {
    /// Like [`Self::node`], it ignores case.
    pub fn clip(&self, name: &str) -> Option<usize> {
        self.clips.iter().position(|clip| same_name(&clip.name, name))
    }

    pub fn node(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| same_name(&node.name, name))
    }

    pub fn node_names(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().map(|node| node.name.as_str()).filter(|name| !name.is_empty())
    }

    /// Where a node is in the model's space.
    pub fn place(&self, node: usize, layers: &[AnimationLayer]) -> Affine3A {
        let lineage = std::iter::successors(Some(node), |&node| self.nodes[node].parent);
        lineage.fold(Affine3A::IDENTITY, |below, node| self.local_transform(node, layers).matrix() * below)
    }

    /// For each bone, from its vertices' space to the model's.
    pub fn matrices(&self, layers: &[AnimationLayer], edits: &[BoneEdit]) -> Vec<Affine3A> {
        let places = self.places(layers, edits);
        self.bones.iter().map(|bone| bone.node.map_or(bone.bind, |node| places[node] * bone.bind)).collect()
    }

    /// Where every node is in the model's space.
    pub fn places(&self, layers: &[AnimationLayer], edits: &[BoneEdit]) -> Vec<Affine3A> {
        let mut places = Vec::<Affine3A>::with_capacity(self.nodes.len());
        for (index, node) in self.nodes.iter().enumerate() {
            let own = self.local_transform(index, layers).matrix();
            let mut place = node.parent.map_or(own, |parent| places[parent] * own);
            for edit in edits.iter().filter(|edit| edit.node == index) {
                place.matrix3 = Mat3A::from_quat(edit.turn) * place.matrix3 * edit.scale;
            }
            places.push(place);
        }
        places
    }

    pub(super) fn layers_reaching<'a>(
        &self,
        node: usize,
        layers: &'a [AnimationLayer],
    ) -> impl Iterator<Item = &'a AnimationLayer> {
        let holds_node = move |top: usize| self.nodes.get(top).is_some_and(|top| top.family.contains(&node));
        layers.iter().filter(move |layer| layer.weight > 0.0 && layer.within.is_none_or(holds_node))
    }

    fn local_transform(&self, node: usize, layers: &[AnimationLayer]) -> LocalTransform {
        let rest = self.nodes[node].rest;
        self.layers_reaching(node, layers).fold(rest, |under, layer| {
            let over = self.clips.get(layer.clip).map_or(rest, |clip| clip.sample(node, rest, layer.seconds));
            if layer.weight >= 1.0 { over } else { under.toward(over, layer.weight) }
        })
    }
}

impl LocalTransform {
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    fn toward(self, other: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            rotation: self.rotation.slerp(other.rotation, share),
            scale: self.scale.lerp(other.scale, share),
        }
    }
}

impl Clip {
    pub(super) fn channel(&self, node: usize, property: Property) -> Option<&Channel> {
        let place = self.channels.binary_search_by_key(&(node, property), |it| (it.node, it.property));
        place.ok().map(|place| &self.channels[place])
    }

    fn sample(&self, node: usize, mut local_transform: LocalTransform, seconds: f32) -> LocalTransform {
        let first = self.channels.partition_point(|channel| channel.node < node);
        for channel in self.channels[first..].iter().take_while(|channel| channel.node == node) {
            let value = channel.sample(seconds);
            match channel.property {
                Property::Position => local_transform.position = value.xyz(),
                Property::Rotation => local_transform.rotation = rotation_of(value),
                Property::Scale => local_transform.scale = value.xyz(),
                Property::Weight(_) => break,
            }
        }
        local_transform
    }
}

impl Channel {
    pub fn sample(&self, seconds: f32) -> Vec4 {
        let value = |key: usize| self.values[if self.curve == Curve::Spline { 3 * key + 1 } else { key }];
        let next = self.times.partition_point(|&time| time <= seconds);
        if next == 0 || next == self.times.len() {
            return value(next.saturating_sub(1));
        }
        let (from, to, span) = (value(next - 1), value(next), self.times[next] - self.times[next - 1]);
        let t = (seconds - self.times[next - 1]) / span;
        match self.curve {
            Curve::Step => from,
            Curve::Linear if self.property == Property::Rotation => rotation_of(from).slerp(rotation_of(to), t).into(),
            Curve::Linear => from.lerp(to, t),
            Curve::Spline => {
                let (leaving, arriving) = (self.values[3 * next - 1], self.values[3 * next]);
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + (leaving * (1.0 - t) - arriving * t) * (span * t * (1.0 - t))
            }
        }
    }
}

pub(super) fn rotation_of(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}

#[derive(Debug, Clone)]
pub struct ShapeKey {
    pub name: String,
    /// Whose mesh it is in.
    pub(super) node: usize,
    /// Its weight unless a clip or a script gives another.
    pub(super) rest: f32,
}
