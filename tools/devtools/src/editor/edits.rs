//! Turns what was done by hand into changes of the level's files. No drawing.

use std::sync::Arc;

use brushfire_content::{EntitySelector, LevelEditor, NewValue, Placement, Revision};
use brushfire_render::Transform;
use brushfire_sim::natives::{self, Mesh, Native, Physics, Shape};
use brushfire_sim::{Sim, angles_of_rotation, entity_keys};
use glam::Vec3;
use rustc_hash::FxHashSet;

use super::level::{Handle, Item, Placements};

/// What a bare model is placed as.
const SCENERY: &str = "base:props/scenery";

/// What the palette offers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    /// By its id.
    Actor(Arc<str>),
    /// By its path.
    Model(Arc<str>),
}

impl Piece {
    pub fn name(&self) -> &str {
        let (Self::Actor(name) | Self::Model(name)) = self;
        name
    }

    /// Without folders, mod or extension.
    pub fn short_name(&self) -> &str {
        self.name().rsplit(['/', ':']).next().and_then(|name| name.split('.').next()).unwrap_or_default()
    }
}

/// All but the first are about the selection.
#[derive(Clone, Debug, PartialEq)]
pub enum LevelEdit {
    Place(Piece, Transform),
    Transform(Vec<(Handle, Transform)>),
    /// With where the copies go, from their originals.
    Duplicate(Vec3),
    Delete,
    /// The others set off the one that was selected last.
    Link,
}

/// To a thousandth, which hides the arithmetic's errors.
fn spell(vector: Vec3) -> String {
    vector.to_array().map(|part| ((f64::from(part) * 1000.0).round() / 1000.0 + 0.0).to_string()).join(" ")
}

fn describe(verb: &str, items: &[Item]) -> String {
    match items {
        [one] => format!("{verb} {}", one.name().map_or_else(|| one.live.archetype.id().to_string(), str::to_owned)),
        _ => format!("{verb} {} actors", items.len()),
    }
}

/// The values that take an instance from one transform to another.
fn transform_values(from: Transform, to: Transform) -> Vec<NewValue> {
    let turns = |it: Transform| {
        let angles = angles_of_rotation(it.rotation);
        Vec3::new(angles.z, angles.x, angles.y)
    };
    let values = [
        ("Position", from.position, to.position),
        ("YawPitchRoll", turns(from), turns(to)),
        ("Scale", from.scale, to.scale),
    ];
    let changed = values.into_iter().filter(|(_, from, to)| spell(*from) != spell(*to));
    changed.map(|(property, _, to)| NewValue::new(natives::Transform::NAME, property, spell(to))).collect()
}

/// A box, a sphere or a trigger does not follow the transform's scale, so it is given its new size.
fn shape_values(item: &Item, scale: Vec3) -> Vec<NewValue> {
    let factor = scale / item.transform().scale;
    let has_size = |it: &&Physics| it.mesh.is_none() && !matches!(it.shape, Shape::Mesh | Shape::Hull | Shape::Bsp);
    let physics = item.live.archetype.physics.as_ref().filter(has_size).filter(|_| factor.is_finite());
    let values = physics.into_iter().flat_map(|it| [("Scale", it.size), ("Position", it.offset)]);
    let changed = values.filter(|(_, value)| spell(value * factor) != spell(*value));
    changed
        .map(|(name, value)| NewValue::new(Physics::NAME, &format!("RigidBodyTransform.{name}"), spell(value * factor)))
        .collect()
}

/// The same change, as an entity's keys.
fn transform_keys(item: &Item, has_angles: bool, to: Transform) -> Vec<(String, String)> {
    let angles = spell(angles_of_rotation(to.rotation));
    let yaw = angles.strip_prefix("0 ").and_then(|rest| rest.strip_suffix(" 0")).filter(|_| !has_angles);
    let key = |NewValue { component, property, text }| match (&*property, yaw) {
        ("Position", _) => ("origin".into(), text),
        ("YawPitchRoll", Some(yaw)) => ("angle".into(), yaw.into()),
        ("YawPitchRoll", None) => ("angles".into(), angles.clone()),
        ("Scale", _) => (entity_keys::SCALE.into(), text),
        _ => (format!("{component}.{property}"), text),
    };
    [transform_values(item.transform(), to), shape_values(item, to.scale)].concat().into_iter().map(key).collect()
}

struct Writer<'a> {
    sim: &'a Sim,
    editor: LevelEditor<'a>,
    names: FxHashSet<String>,
}

/// Saves an edit, and has `selection` stand for its results. Returns a description of it too.
pub fn save(
    sim: &Sim,
    placements: &Placements,
    selection: &mut Vec<Handle>,
    edit: LevelEdit,
) -> Result<(String, Revision), String> {
    let (world, catalog) = (sim.world(), sim.catalog());
    let map = world.settings().map.as_ref().ok_or("this match has no map or world to edit")?;
    let name = catalog.definitions.level_name(&catalog.library.files, map);
    let level = world.level().map(|level| (&*level.path, &level.bsp.entities[..]));
    let editor = LevelEditor::new(&catalog.library, &catalog.definitions, name, level);
    let mut writer = Writer { sim, editor, names: placements.names().map(str::to_owned).collect() };
    let items = placements.resolve(&world, selection);
    let (description, results) = match edit {
        LevelEdit::Place(piece, transform) => writer.place(&piece, transform)?,
        LevelEdit::Transform(targets) => {
            let (mut handles, transforms): (Vec<_>, Vec<_>) = targets.into_iter().unzip();
            let items = placements.resolve(&world, &mut handles);
            if items.len() != transforms.len() {
                return Err("one of those actors has gone".into());
            }
            let moved = items.iter().zip(transforms).map(|(item, to)| writer.transform(item, to, false));
            (describe("Transform", &items), moved.collect::<Result<_, _>>()?)
        }
        _ if items.is_empty() => return Err("click an actor first".into()),
        LevelEdit::Duplicate(offset) => {
            let beside = |item: &Item| Transform { position: item.placed.position + offset, ..item.transform() };
            let copies = items.iter().map(|item| writer.transform(item, beside(item), true));
            (describe("Duplicate", &items), copies.collect::<Result<_, _>>()?)
        }
        LevelEdit::Delete => {
            items.iter().try_for_each(|item| match &item.placed.placement {
                Placement::Instance(it) => writer.editor.remove_instance(it),
                Placement::Entity(it) => writer.editor.remove_entity(it),
            })?;
            (describe("Delete", &items), Vec::new())
        }
        LevelEdit::Link => (writer.link(&items)?, selection.clone()),
    };
    let revision = writer.editor.save()?;
    *selection = results;
    Ok((description, revision))
}

impl Writer<'_> {
    /// Such as `crate2`.
    fn new_name(&mut self, like: &str) -> String {
        let last = like.rsplit(['/', ':']).next().unwrap_or(like).trim_end_matches(|c: char| c.is_ascii_digit());
        let stem = last.replace(|c: char| !c.is_alphanumeric(), "_");
        (1..).map(|number| format!("{stem}{number}")).find(|name| self.names.insert(name.clone())).unwrap_or(stem)
    }

    fn name_for(&mut self, item: &Item) -> String {
        self.new_name(item.name().unwrap_or(&item.live.archetype.id()))
    }

    fn place(&mut self, piece: &Piece, transform: Transform) -> Result<(String, Vec<Handle>), String> {
        let (id, mut values) = match piece {
            Piece::Actor(id) => (&**id, Vec::new()),
            Piece::Model(path) => (SCENERY, vec![NewValue::new(Mesh::NAME, "Mesh", &**path)]),
        };
        let resource = self.sim.catalog().definitions.find_actor(id, None)?;
        // No position is this one, so the new one is always written.
        values.extend(transform_values(Transform { scale: transform.scale, ..Transform::at(Vec3::NAN) }, transform));
        let name = self.new_name(piece.short_name());
        let id = self.editor.add_instance(Some(resource), &name, &values)?;
        Ok((format!("Place {name}"), vec![Handle::Instance(id.into())]))
    }

    fn transform(&mut self, item: &Item, to: Transform, copies: bool) -> Result<Handle, String> {
        match &item.placed.placement {
            Placement::Instance(instance) => {
                let values = [transform_values(item.transform(), to), shape_values(item, to.scale)].concat();
                if !copies {
                    return self.editor.change_instance(instance, None, &values).map(|()| item.handle());
                }
                let name = self.name_for(item);
                self.editor.copy_instance(instance, &name, &values).map(|id| Handle::Instance(id.into()))
            }
            Placement::Entity(placed) => {
                let mut entity = placed.entity().clone();
                let keys = transform_keys(item, entity.get("angles").is_some(), to);
                if copies { self.editor.copy_entity(placed, &keys) } else { self.editor.change_entity(placed, &keys) }?;
                entity.pairs.extend(keys);
                Ok(Handle::Entity(EntitySelector::of(&entity)))
            }
        }
    }

    fn link(&mut self, items: &[Item]) -> Result<String, String> {
        let Some((target, sources @ [_, ..])) = items.split_last() else {
            return Err("click a trigger, then Shift-click what it sets off".into());
        };
        let name = target.name().map_or_else(|| self.name_for(target), str::to_owned);
        match &target.placed.placement {
            _ if target.name().is_some() => {}
            Placement::Instance(it) => self.editor.change_instance(it, Some(&name), &[])?,
            Placement::Entity(it) => self.editor.change_entity(it, &[("targetname".into(), name.clone())])?,
        }
        for source in sources {
            let advice = || format!("`{}` has no `target`; click the trigger first", source.live.archetype.id());
            let (component, property, _) = source.target().ok_or_else(advice)?;
            match &source.placed.placement {
                Placement::Instance(it) => {
                    self.editor.change_instance(it, None, &[NewValue::new(&component, property, &name)])?
                }
                Placement::Entity(it) => self.editor.change_entity(it, &[("target".into(), name.clone())])?,
            }
        }
        Ok(format!("{} to {name}", describe("Link", sources)))
    }
}
