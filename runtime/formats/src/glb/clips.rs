//! Reads animations.

use glam::Vec4;
use gltf::json::animation::{self, Animation, Interpolation};
use gltf::json::validation::Checked::Valid;

use super::nodes::{NodeTree, to_game};
use super::skeleton::{Channel, Clip, Curve, Property};
use super::{Reader, damaged, find, label, limits};
use crate::FormatError;

pub fn read(reader: &mut Reader, tree: &NodeTree) -> Result<Vec<Clip>, FormatError> {
    let root = reader.root.clone();
    limits::CLIPS.check(root.animations.len())?;
    root.animations.iter().enumerate().map(|(number, animation)| clip(reader, tree, animation, number)).collect()
}

fn clip(reader: &mut Reader, tree: &NodeTree, animation: &Animation, number: usize) -> Result<Clip, FormatError> {
    let fault = |problem: &str| damaged(format!("{} {problem}", label("clip", &animation.name, number)));
    let mut channels = Vec::new();
    for channel in &animation.channels {
        let property = match channel.target.path {
            Valid(animation::Property::Translation) => Property::Position,
            Valid(animation::Property::Rotation) => Property::Rotation,
            Valid(animation::Property::Scale) => Property::Scale,
            _ => continue,
        };
        let Some(node) = tree.number(channel.target.node) else { continue };
        let sampler = find(&animation.samplers, channel.sampler, "animation sampler")?;
        let curve = match sampler.interpolation {
            Valid(Interpolation::Step) => Curve::Step,
            Valid(Interpolation::Linear) => Curve::Linear,
            Valid(Interpolation::CubicSpline) => Curve::Spline,
            _ => return Err(fault("has an unknown interpolation")),
        };
        let times = reader.read::<1>(sampler.input)?.into_flattened();
        if !times.is_sorted() {
            return Err(fault("has keys that are out of order"));
        }
        let values = reader.read::<4>(sampler.output)?;
        if values.len() != times.len() * if curve == Curve::Spline { 3 } else { 1 } {
            return Err(fault(&format!("has {} values for {} keys", values.len(), times.len())));
        }
        let values = values.into_iter().map(|value| to_game(property, Vec4::from(value))).collect();
        channels.push(Channel { node, property, curve, times, values });
    }
    channels.sort_by_key(|channel| (channel.node, channel.property));
    channels.dedup_by_key(|channel| (channel.node, channel.property));

    // Blender's first frame is 1, and a clip that waited for it would stutter as it loops.
    let start = channels.iter().map(|channel| channel.times[0]).fold(f32::MAX, f32::min);
    channels.iter_mut().flat_map(|channel| &mut channel.times).for_each(|time| *time -= start);
    let duration = channels.iter().flat_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
    Ok(Clip { name: animation.name.clone().unwrap_or_else(|| number.to_string()), duration, channels })
}
