//! Writes one property of an actor's definition.

use super::draft::Draft;
use super::level::{LevelEditor, NewValue};
use super::property::{Change, writable};
use super::revision::Revision;
use super::site::Site;
use crate::{ActorDef, Definitions, Library, Source};

/// A new value for one property.
#[derive(Clone, Copy, Debug)]
pub struct PropertyEdit<'a> {
    /// The id of an actor or of a world's instance.
    pub actor: &'a str,
    /// Bare or qualified.
    pub component: &'a str,
    pub property: &'a str,
    /// As XML spells it: see [`Kind::spell`].
    pub text: &'a str,
}

/// Saves `edit`, keeping the file's comments, layout, encoding and line ends.
///
/// A value that one of the user's [own mods](Library::own_mods) sets is changed there. Otherwise it is added to the
/// actor if that is theirs, or else to a patch or a layer in their last mod, which then declares what that depends on.
pub fn write_back(library: &Library, definitions: &Definitions, edit: PropertyEdit) -> Result<Revision, String> {
    let actor = definitions.actor(edit.actor).ok_or_else(|| format!("there is no actor `{}`", edit.actor))?;
    let component =
        actor.component(edit.component).ok_or_else(|| format!("`{}` has no `{}`", edit.actor, edit.component))?;
    let schema = &*component.schema;
    let index = writable(schema, edit.property)?;
    let (property, setting) = (&schema.properties[index], &component.values[index]);
    let (own, last) = (library.own_mods(), library.last_own_mod()?);
    let setter = setting.source.as_ref().and_then(|source| library.owner_of(&source.file));
    let own_site = |source: &Source| own.iter().find_map(|owner| Site::around(owner, source));
    let set_in = setter.zip(setting.source.as_ref()).and_then(|(setter, source)| Site::around(setter, source));
    // Only a later patch overrides a patch.
    let patcher = set_in.as_ref().filter(|site| site.is_patch()).map(|site| site.owner);
    let own_setter = setting.source.as_ref().and_then(own_site);
    let (mut draft, mut needs) = (Draft::default(), vec![(schema.owner.as_deref(), false)]);
    let site = match own_setter.or_else(|| own_site(&actor.source).filter(|_| patcher.is_none())) {
        Some(site) => site,
        None => {
            let Some(target) = patchable(definitions, actor, setting.source.as_ref()) else {
                return change_instance(library, definitions, edit);
            };
            needs.extend([(Some(&*target.owner), false), (patcher.map(|patcher| &*patcher.id), true)]);
            Site::patch_of(last, target, definitions)
        }
    };

    let new = definitions.parse_value(&property.kind, edit.text, Some(&site.owner.id))?;
    let change = Change { property, text: edit.text.trim(), new: &new, old: &setting.value };
    site.set(&mut draft, definitions, schema, &change)?;
    for (id, optional) in needs {
        id.map_or(Ok(()), |id| draft.require(library, site.owner, id, optional))?;
    }
    Revision::save(draft.changes())
}

/// The actor to patch for a change to `actor`. `None` for an instance whose value no patch can override.
fn patchable<'a>(definitions: &'a Definitions, actor: &'a ActorDef, set_at: Option<&Source>) -> Option<&'a ActorDef> {
    if !actor.is_instance() {
        return Some(actor);
    }
    let mut level_files = definitions.layers().map(|layer| &layer.source.file).chain([&actor.source.file]);
    let is_set_in_level = set_at.is_some_and(|at| level_files.any(|file| *file == at.file));
    actor.ancestors.first().and_then(|id| definitions.actor(id)).filter(|_| !is_set_in_level).map(|placed| &**placed)
}

fn change_instance(library: &Library, definitions: &Definitions, edit: PropertyEdit) -> Result<Revision, String> {
    let worlds = definitions.worlds().map(|world| (&world.name, &world.instances));
    let mut levels = worlds.chain(definitions.layers().map(|layer| (&layer.map, &layer.instances)));
    let found = levels.find_map(|(map, all)| Some((map, all.iter().find(|it| *it.actor.id == *edit.actor)?)));
    let (map, instance) = found.ok_or_else(|| format!("there is no instance `{}`", edit.actor))?;
    let mut editor = LevelEditor::new(library, definitions, map.clone(), None);
    editor.change_instance(instance, None, &[NewValue::new(edit.component, edit.property, edit.text)])?;
    editor.save()
}
