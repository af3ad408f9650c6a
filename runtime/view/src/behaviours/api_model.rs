//! The methods of an actor that read and pose its model.

use std::sync::Arc;

use brushfire_content::{same_name, suggestion};
use brushfire_luau::{Finite, Name, Vector, options, refuse, take, take_name, take_number};
use brushfire_render::{Frames, ModelPose, Transform};
use brushfire_sim::natives::Marker;
use brushfire_sim::{ActorId, TICK_SECONDS, angles_of_rotation, rotation};
use mlua::{Lua, Result, Table};

use super::context::{Api, Context};
use crate::world::{CROSSFADE, Ending, HAND_TAG, Mesh, ModelState, Playing};

const LAYERS: std::ops::RangeInclusive<f64> = 1.0..=8.0;
/// Above the stock ones, with room on both sides.
const DEFAULT_LAYER: u8 = 4;

/// A position and angles, or two nils.
type Place = (Option<Vector>, Option<Vector>);

fn place(transform: Option<Transform>) -> Place {
    transform.map(|it| (Vector(it.position), Vector(angles_of_rotation(it.rotation)))).unzip()
}

impl Context {
    pub fn model(&mut self, id: ActorId) -> Result<&mut ModelState> {
        let (frame, world) = (self.frame.frame(), self.frame.sim.world());
        let Some(live) = world.get(id) else { return refuse("this actor has been removed; test `.alive` first") };
        Ok(&mut self.view.actors.visuals(&frame, live).model)
    }

    /// What is drawn of an actor in first person, if that differs, and then its own mesh.
    fn meshes(&self, id: ActorId) -> Result<impl Iterator<Item = Arc<Mesh>> + use<>> {
        self.reader().read(id, |live| {
            let own = live.archetype.look.mesh.as_ref().and_then(|it| Some((it.mesh.as_ref()?, Some(&**it))));
            let held = self.view.actors.first_person_mesh(self.frame.frame().key(live)).map(|path| (path, None));
            Ok([held, own]
                .map(|it| it.map(|(path, owner)| self.meshes.get(&self.assets, path, owner)))
                .into_iter()
                .flatten())
        })
    }

    pub fn model_info(&self, lua: &Lua, id: ActorId) -> Result<Option<Table>> {
        let Some(mesh) = self.meshes(id)?.last() else { return Ok(None) };
        let (kind, fixed_legs, fixed_torso) = match &*mesh {
            Mesh::Map(_) | Mesh::Brush(_) => ("map", false, false),
            Mesh::Figure { animations, .. } => ("figure", animations.fixed_legs, animations.fixed_torso),
            Mesh::Model { body, .. } if self.assets.skeleton(body.model).is_some() => ("gltf", false, false),
            Mesh::Model { .. } => ("md3", false, false),
        };
        let has_barrel = matches!(*mesh, Mesh::Model { barrel: Some(_), .. });
        let has_clips = !mesh.clip_names(&self.assets).is_empty();
        let flags = [
            ("fixed_legs", fixed_legs),
            ("fixed_torso", fixed_torso),
            ("has_barrel", has_barrel),
            ("has_clips", has_clips),
        ];
        let table = lua.create_table_from(flags)?;
        table.raw_set("kind", kind).map(|()| Some(table))
    }

    fn clip_length(&self, id: ActorId, clip: &str) -> Result<Option<f32>> {
        Ok(self.meshes(id)?.find_map(|mesh| mesh.clip_length(&self.assets, clip)))
    }

    /// At rest, in the model's own space.
    fn resting_tag(&self, id: ActorId, name: &str) -> Result<Option<Transform>> {
        Ok(self
            .meshes(id)?
            .flat_map(|mesh| mesh.parts())
            .find_map(|model| self.assets.tag(model, name, &ModelPose::default())))
    }

    fn has_surface(&self, id: ActorId, name: &str) -> Result<bool> {
        Ok(self.meshes(id)?.flat_map(|mesh| mesh.parts()).any(|model| self.assets.has_surface(model, name)))
    }

    fn stray_marker(&self, id: ActorId, clip: &str, length: f32) -> Option<String> {
        let archetype = self.frame.sim.world().get(id)?.archetype.clone();
        let is_stray = |it: &&Marker| it.at > length && it.clip.as_ref().is_some_and(|own| same_name(own, clip));
        let Marker { at, name, .. } = archetype.look.mesh.as_ref()?.markers.iter().find(is_stray)?;
        Some(format!("{} has the marker `{}` at {at}s, but `{clip}` ends at {length}s", archetype.id(), name.as_ref()?))
    }

    /// Warns once if the actor has a model, and that `lacks` the name.
    fn check_name(&self, lua: &Lua, id: ActorId, noun: &str, name: &str, lacks: impl FnOnce() -> Result<bool>) {
        self.warn(lua, name, || {
            let meshes = Vec::from_iter(self.meshes(id).ok()?);
            let has_model = meshes.iter().flat_map(|mesh| mesh.parts()).any(|it| self.assets.model_info(it).is_some());
            let known = meshes.iter().filter(|_| noun == "clip").flat_map(|mesh| mesh.clip_names(&self.assets));
            let hint = suggestion(name, Vec::from_iter(known).iter().map(String::as_str));
            let actor = self.frame.sim.world().get(id)?.archetype.id();
            (has_model && lacks().ok()?).then(|| format!("the model of {actor} has no {noun} `{name}`{hint}"))
        });
    }
}

fn layer(number: Option<f64>) -> Result<u8> {
    match number {
        None => Ok(DEFAULT_LAYER),
        Some(number) if LAYERS.contains(&number) && number.fract() == 0.0 => Ok(number as u8),
        Some(_) => refuse(format!("a layer is a whole number from {} to {}", LAYERS.start(), LAYERS.end())),
    }
}

pub fn add(api: &mut Api) {
    add_clips(api);
    add_edits(api);
    api.add("Actor.animation", |context, _, id: ActorId| {
        let (time, world) = (context.frame.frame().time, context.frame.sim.world());
        context.reader().read(id, |live| {
            let Some(animation) = &live.actor.animation else { return Ok((None, None)) };
            let since = animation.since as f64 * TICK_SECONDS;
            let age = (time - since).max(0.0) * f64::from(world.time_scale(live));
            Ok((Some(animation.name.to_string()), Some(age)))
        })
    });
    api.add("Actor.model", |context, lua, id: ActorId| context.model_info(lua, id));
    api.add("Actor.tag", |context, lua, (id, name): (ActorId, Name)| {
        context.check_name(lua, id, "tag", &name, || Ok(context.resting_tag(id, &name)?.is_none()));
        let key = context.reader().read(id, |live| Ok(context.frame.frame().key(live)))?;
        Ok(place(
            context.view.actors.rigs(key).find_map(|rig| rig.tag_in_world(&context.assets, &context.scene, &name)),
        ))
    });
    api.add("Actor.resting_tag", |context, _, (id, name): (ActorId, Name)| {
        let scale = context.reader().read(id, |live| Ok(live.archetype.look.scale))?;
        Ok(place(context.resting_tag(id, &name)?.map(|it| Transform { position: it.position * scale, ..it })))
    });
    api.add("Actor.hand", |context, _, (id, frame): (ActorId, Option<Finite>)| {
        let hand = context.meshes(id)?.find_map(|mesh| if let Mesh::Model { hand, .. } = *mesh { hand } else { None });
        let pose = Frames::at(frame.map_or(0.0, |it| it.0 as f32)).into();
        let (position, angles) = place(hand.and_then(|hand| context.assets.tag(hand, HAND_TAG, &pose)));
        Ok((position, angles, hand.and_then(|hand| context.assets.model_info(hand)).map_or(0, |info| info.frames)))
    });
}

fn add_clips(api: &mut Api) {
    api.add("Actor.play_clip", |context, lua, (id, clip, table): (ActorId, Name, Option<Table>)| {
        context.spend()?;
        let names = ["layer", "speed", "weight", "time", "fade", "loop", "hold", "within"];
        let [number, speed, weight, time, fade, looping, hold, within] = options(table.as_ref(), names)?;
        let [number, speed, weight, time, fade] = [number, speed, weight, time, fade].map(|it| take_number(lua, it));
        let (layer, speed, weight, time) = (layer(number?)?, speed?.unwrap_or(1.0), weight?.unwrap_or(1.0), time?);
        let (fade, within) = (fade?.map_or(CROSSFADE, |it| it.max(0.0) as f32), take_name(lua, within)?);
        let ending = match (take(lua, looping)?, take(lua, hold)?) {
            (true, _) => Ending::Loop,
            (false, true) => Ending::Hold,
            (false, false) => Ending::Stop,
        };
        within
            .iter()
            .for_each(|it| context.check_name(lua, id, "bone", it, || Ok(context.resting_tag(id, it)?.is_none())));
        let Some(length) = context.clip_length(id, &clip)? else {
            context.check_name(lua, id, "clip", &clip, || Ok(true));
            return Ok(None);
        };
        context.warn(lua, &format!("markers of {}", &*clip), || context.stray_marker(id, &clip, length));
        let clips = &mut context.model(id)?.clips;
        let going_on = clips.playing(layer).filter(|it| ending == Ending::Loop && same_name(&it.clip, &clip));
        let time = time.or(going_on.map(|it| it.time)).unwrap_or(if speed < 0.0 { length.into() } else { 0.0 });
        let (speed, weight) = (speed as f32, weight.clamp(0.0, 1.0) as f32);
        clips.play(layer, Playing { clip: clip.0, length, time, speed, weight, ending, within }, fade);
        Ok(Some(length))
    });
    api.add("Actor.stop_clip", |context, lua, (id, table): (ActorId, Option<Table>)| {
        let [number, fade] = options(table.as_ref(), ["layer", "fade"])?.map(|it| take_number(lua, it));
        let (layer, fade) = (layer(number?)?, fade?.map_or(CROSSFADE, |it| it.max(0.0) as f32));
        context.model(id).map(|model| model.clips.stop(layer, fade))
    });
    api.add("Actor.playing", |context, _, (id, number): (ActorId, Option<Finite>)| {
        let playing = context.model(id)?.clips.playing(layer(number.map(|it| it.0))?);
        Ok(playing.map(|it| (it.clip.to_string(), it.time_in(it.length))).unzip())
    });
    api.add("Actor.clip_length", |context, _, (id, clip): (ActorId, Name)| context.clip_length(id, &clip));
}

fn add_edits(api: &mut Api) {
    api.add("Actor.turn_bone", |context, lua, (id, bone, Vector(angles)): (ActorId, Option<Name>, Vector)| {
        context.spend()?;
        bone.iter()
            .for_each(|it| context.check_name(lua, id, "bone", it, || Ok(context.resting_tag(id, it)?.is_none())));
        let edits = &mut context.model(id)?.edits;
        match bone {
            Some(bone) => edits.turns.push((bone.0, rotation(angles))),
            None => edits.turn *= rotation(angles),
        }
        Ok(())
    });
    api.add("Actor.hide_part", |context, lua, (id, part): (ActorId, Name)| {
        context.spend()?;
        let is_surface = context.has_surface(id, &part)?;
        context.check_name(lua, id, "bone or surface", &part, || {
            Ok(!is_surface && context.resting_tag(id, &part)?.is_none())
        });
        let edits = &mut context.model(id)?.edits;
        if is_surface {
            edits.surfaces.push((part.0, None))
        } else {
            edits.hidden_bones.push(part.0)
        }
        Ok(())
    });
    api.add(
        "Actor.set_material",
        |context, lua, (id, surface, material, params): (ActorId, Option<Name>, Name, Option<Table>)| {
            context.spend()?;
            surface
                .iter()
                .for_each(|it| context.check_name(lua, id, "surface", it, || Ok(!context.has_surface(id, it)?)));
            let (material, params) = context.material_with(lua, &material, params).map(|it| (Some(it.0), it.1))?;
            let edits = &mut context.model(id)?.edits;
            edits.params.extend(params);
            match surface {
                Some(surface) => edits.surfaces.push((surface.0, material)),
                None => edits.material = material,
            }
            Ok(())
        },
    );
    api.add("Actor.set_shape_key", |context, lua, (id, key, Finite(weight)): (ActorId, Name, Finite)| {
        context.spend()?;
        context.check_name(lua, id, "shape key", &key, || {
            let skeletons =
                context.meshes(id)?.flat_map(|mesh| mesh.parts()).filter_map(|it| context.assets.skeleton(it));
            Ok(!Vec::from_iter(skeletons).iter().flat_map(|it| &it.shape_keys).any(|it| same_name(&it.name, &key)))
        });
        context.model(id).map(|it| it.edits.shape_keys.push((key.0, weight.clamp(-10.0, 10.0) as f32)))
    });
    api.add("Actor.show_frame", |context, _, (id, frame): (ActorId, Finite)| {
        context.model(id).map(|it| it.edits.frame = frame.0 as f32)
    });
}
