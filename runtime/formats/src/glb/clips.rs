//! Reads animations.

use std::collections::HashMap;

use glam::Vec4;
use gltf::json::animation::{self, Animation, Interpolation};
use gltf::json::validation::Checked::Valid;

use super::nodes::{NodeTree, to_game};
use super::skeleton::{Channel, Clip, Curve, Property, Skeleton};
use super::{Reader, damaged, find, label, limits};
use crate::FormatError;
use crate::name::{fold_name, same_name, split_extension};

pub fn read(reader: &mut Reader, tree: &NodeTree) -> Result<Vec<Clip>, FormatError> {
    let root = reader.root.clone();
    limits::CLIPS.check(root.animations.len())?;
    root.animations.iter().enumerate().map(|(number, animation)| clip(reader, tree, animation, number)).collect()
}

fn clip(reader: &mut Reader, tree: &NodeTree, animation: &Animation, number: usize) -> Result<Clip, FormatError> {
    let fault = |problem: &str| damaged(format!("{} {problem}", label("clip", &animation.name, number)));
    let mut channels = Vec::new();
    for channel in &animation.channels {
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
        let properties = match channel.target.path {
            Valid(animation::Property::Translation) => vec![Property::Position],
            Valid(animation::Property::Rotation) => vec![Property::Rotation],
            Valid(animation::Property::Scale) => vec![Property::Scale],
            Valid(animation::Property::MorphTargetWeights) => {
                tree.skeleton.shape_keys_of(node).map(Property::Weight).collect()
            }
            _ => Vec::new(),
        };
        let values: Vec<Vec4> = match properties.first() {
            None => continue,
            Some(Property::Weight(_)) => reader.read(sampler.output)?.into_iter().map(|[it]| Vec4::splat(it)).collect(),
            Some(&property) => {
                reader.read(sampler.output)?.into_iter().map(|it| to_game(property, it.into())).collect()
            }
        };
        if values.len() != times.len() * properties.len() * if curve == Curve::Spline { 3 } else { 1 } {
            return Err(fault(&format!("has {} values for {} keys", values.len(), times.len())));
        }
        channels.extend(properties.iter().enumerate().map(|(place, &property)| {
            let values = values.iter().skip(place).step_by(properties.len()).copied().collect();
            Channel { node, property, curve, times: times.clone(), values }
        }));
    }
    channels.sort_by_key(|channel| (channel.node, channel.property));
    channels.dedup_by_key(|channel| (channel.node, channel.property));

    // Blender's first frame is 1, and a clip that waited for it would stutter as it loops.
    let start = channels.iter().map(|channel| channel.times[0]).fold(f32::MAX, f32::min);
    channels.iter_mut().flat_map(|channel| &mut channel.times).for_each(|time| *time -= start);
    let duration = channels.iter().flat_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
    Ok(Clip { name: animation.name.clone().unwrap_or_else(|| number.to_string()), duration, channels })
}

/// Adds the clips of another file, for the nodes and shape keys of the same names. A name that is taken stays so.
pub fn borrow(reader: &mut Reader, skeleton: &mut Skeleton, file: &str, lender: &Skeleton) -> Result<(), FormatError> {
    let named = skeleton.nodes.iter().enumerate().rev().filter(|(_, node)| !node.name.is_empty());
    let numbers: HashMap<_, _> = named.map(|(number, node)| (fold_name(&node.name), number)).collect();
    let nodes = Vec::from_iter(lender.nodes.iter().map(|node| numbers.get(&fold_name(&node.name)).copied()));
    let retarget = |channel: &Channel| {
        let node = nodes[channel.node]?;
        let is_like =
            |own: usize, other: usize| same_name(&skeleton.shape_keys[own].name, &lender.shape_keys[other].name);
        let property = match channel.property {
            Property::Weight(key) => Property::Weight(skeleton.shape_keys_of(node).find(|&own| is_like(own, key))?),
            other => other,
        };
        Some(Channel { node, property, ..channel.clone() })
    };
    let mut clips = Vec::from_iter(lender.clips.iter().map(|clip| {
        let mut channels = Vec::from_iter(clip.channels.iter().filter_map(retarget));
        channels.sort_by_key(|channel| (channel.node, channel.property));
        channels.dedup_by_key(|channel| (channel.node, channel.property));
        Clip { name: clip.name.clone(), duration: clip.duration, channels }
    }));
    if clips.iter().all(|clip| clip.channels.is_empty()) {
        reader.warn(&format!("no clip of `{file}` moves a bone that has a name in this model; both need one skeleton"));
        return Ok(());
    }
    // Packs with a file for each clip often give all their clips one name.
    if let [only] = &clips[..] {
        let name = split_extension(file.rsplit(['/', '\\']).next().unwrap_or(file)).0.to_owned();
        clips.push(Clip { name, ..only.clone() });
    }
    for clip in clips {
        if skeleton.clip(&clip.name).is_none() {
            skeleton.clips.push(clip);
        }
    }
    limits::CLIPS.check(skeleton.clips.len())
}
