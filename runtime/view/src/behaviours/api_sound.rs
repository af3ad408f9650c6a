//! `world.sound` and `sound`: what a view script plays, for this view alone.

use brushfire_content::AssetKind;
use brushfire_luau::{Finite, Name, options, take, take_number, take_vector};
use brushfire_sim::{ActorId, Tone};
use mlua::{Lua, Result, Table, Value};

use super::context::{Api, Context};
use crate::world::{HeldSound, playback};

fn read_volume(lua: &Lua, given: (&str, Value), default: f32) -> Result<f32> {
    Ok(take_number(lua, given)?.map_or(default, |it| it.clamp(0.0, 4.0) as f32))
}

fn read_seconds(lua: &Lua, given: (&str, Value)) -> Result<f32> {
    Ok(take_number(lua, given)?.map_or(0.0, |it| it.max(0.0) as f32))
}

pub fn add(api: &mut Api) {
    api.add("world.sound", |context, lua, (path, table): (Option<Name>, Option<Table>)| {
        path.map(|path| play(context, lua, path, table)).transpose()
    });
    api.add("sound.set", |context, lua, (handle, table): (Option<Finite>, Table)| {
        let names = ["position", "volume", "fade", "pitch", "range", "low_pass"];
        let [position, volume, fade, tone @ ..] = options(Some(&table), names)?;
        let held = handle.and_then(|it| context.view.sounds.handles.get(it.0 as u64)).filter(|it| !it.is_stopping);
        let old = held.as_ref().map_or(playback(None, 1.0, Tone::default()), |sound| sound.target);
        let tone = Tone { pitch: old.pitch, range: old.range, low_pass: old.low_pass }.changed_by(lua, tone)?;
        let target =
            playback(take_vector(lua, position)?.or(old.position), read_volume(lua, volume, old.volume)?, tone);
        let fade = read_seconds(lua, fade)?;
        held.into_iter().for_each(|sound| (sound.target, sound.fade) = (target, fade));
        Ok(())
    });
    api.add("sound.stop", |context, _, (handle, fade): (Option<Finite>, Option<Finite>)| {
        if let Some(sound) =
            handle.and_then(|it| context.view.sounds.handles.get(it.0 as u64)).filter(|it| !it.is_stopping)
        {
            (sound.target.volume, sound.fade, sound.is_stopping) = (0.0, fade.map_or(0.0, |it| it.0 as f32), true);
        }
        Ok(())
    });
    api.add("sound.room", |context, lua, table: Table| {
        let given = options(Some(&table), ["reverb", "size", "damping", "low_pass"])?;
        let [reverb, size, damping, low_pass] = given.map(|it| take_number(lua, it).map(|it| it.map(|it| it as f32)));
        let room = &mut context.view.sounds.acoustics;
        (room.reverb, room.size) = (reverb?.unwrap_or(room.reverb), size?.unwrap_or(room.size));
        room.damping = damping?.unwrap_or(room.damping);
        room.low_pass = low_pass?.map(|it| it.clamp(20.0, 20_000.0)).into_iter().chain(room.low_pass).reduce(f32::min);
        Ok(())
    });
}

fn play(context: &mut Context, lua: &Lua, Name(path): Name, table: Option<Table>) -> Result<u64> {
    context.spend()?;
    let names = ["position", "actor", "volume", "loop", "fade", "pitch", "range", "low_pass"];
    let [position, actor, volume, looping, fade, tone @ ..] = options(table.as_ref(), names)?;
    let files = &context.shared.library.files;
    context
        .warn(lua, &path, || files.find_sound(&path).is_none().then(|| files.explain_missing(AssetKind::Sound, &path)));
    let playback =
        playback(take_vector(lua, position)?, read_volume(lua, volume, 1.0)?, Tone::default().changed_by(lua, tone)?);
    let owner = (context.running().key, context.running().class.name.clone());
    let mut sound = HeldSound::new(path, owner, playback, read_seconds(lua, fade)?);
    (sound.looping, sound.actor) = (take(lua, looping)?, take::<Option<ActorId>>(lua, actor)?);
    Ok(context.view.sounds.handles.add(sound))
}
