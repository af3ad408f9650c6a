//! Adds to a level, and changes or removes what is in it, each in the file that placed it.
//!
//! What is not the user's own is changed by a `<Layer>` in their last mod.

use brushfire_formats::entities::Entity;

use super::draft::Draft;
use super::map_file::MapFile;
use super::property::{Change, writable};
use super::revision::Revision;
use super::site::Site;
use super::splice::escape;
use crate::definitions::layers::EntityOrigin;
use crate::xml::Element;
use crate::{
    ActorDef, Definitions, EntitySelector, Instance, Kind, Library, Mod, PlacedEntity, Provider, Source, Value,
};

/// A property of an instance, as XML spells it.
#[derive(Clone, Debug)]
pub struct NewValue {
    /// Bare or qualified.
    pub component: String,
    pub property: String,
    pub text: String,
}

impl NewValue {
    pub fn new(component: &str, property: &str, text: impl Into<String>) -> Self {
        Self { component: component.into(), property: property.into(), text: text.into() }
    }
}

type Keys = [(String, String)];

/// One edit of a level. Nothing is written before [`Self::save`].
pub struct LevelEditor<'a> {
    library: &'a Library,
    definitions: &'a Definitions,
    /// See [`Definitions::level_name`].
    name: String,
    /// The path of its map, and the entities that were compiled into that.
    map: Option<(&'a str, &'a [Entity])>,
    draft: Draft,
    map_file: Option<MapFile>,
    /// They wait until the end, since each moves the elements after it.
    removals: Vec<Site<'a>>,
}

/// Where an entity's keys are written.
enum EntitySite<'a> {
    /// At this position in the user's own `.map`.
    Map(usize),
    Added(Box<Site<'a>>),
    Elsewhere,
}

impl<'a> LevelEditor<'a> {
    pub fn new(
        library: &'a Library,
        definitions: &'a Definitions,
        name: String,
        map: Option<(&'a str, &'a [Entity])>,
    ) -> Self {
        Self { library, definitions, name, map, draft: Draft::default(), map_file: None, removals: Vec::new() }
    }

    /// Returns the id of the new instance, as do the other ways of making one.
    pub fn add_instance(
        &mut self,
        resource: Option<&ActorDef>,
        name: &str,
        values: &[NewValue],
    ) -> Result<String, String> {
        let own = self.library.own_mods();
        let world = self.definitions.world(&self.name);
        let root = world.and_then(|world| own.iter().find_map(|owner| Site::root(owner, &world.source)));
        let root = root.map_or_else(|| self.layer(), Ok)?;
        let placed = resource.map(|it| format!(" resource=\"{}\"", escape(&it.id))).unwrap_or_default();
        resource.map_or(Ok(()), |it| self.draft.require(self.library, root.owner, &it.owner, false))?;
        self.append_instance(&root, &format!("<Actor{placed}/>"), (name, resource), values)
    }

    pub fn change_instance(
        &mut self,
        instance: &Instance,
        name: Option<&str>,
        values: &[NewValue],
    ) -> Result<(), String> {
        let site = match self.own_instance(instance)? {
            Some(site) => site,
            None => self.instance_change("ChangeActor", instance)?,
        };
        name.map_or(Ok(()), |name| site.set_attribute(&mut self.draft, "name", name))?;
        self.set(&site, Some(&instance.actor), values)
    }

    pub fn copy_instance(&mut self, instance: &Instance, name: &str, values: &[NewValue]) -> Result<String, String> {
        let Some(site) = self.own_instance(instance)? else {
            let resource = instance.actor.ancestors.first().and_then(|id| self.definitions.actor(id)).map(|it| &**it);
            return self.add_instance(
                resource,
                name,
                &[differences(&instance.actor, resource)?, values.to_vec()].concat(),
            );
        };
        let file = site.open(&mut self.draft)?;
        let xml = file.document.text[file.span(site.element(file)?)].to_owned();
        let root = Site::root(site.owner, &instance.actor.source).ok_or("its file has gone")?;
        self.append_instance(&root, &xml, (name, Some(&instance.actor)), values)
    }

    pub fn remove_instance(&mut self, instance: &Instance) -> Result<(), String> {
        match self.own_instance(instance)? {
            Some(site) => self.removals.push(site),
            None => drop(self.instance_change("RemoveActor", instance)?),
        }
        Ok(())
    }

    pub fn change_entity(&mut self, entity: &PlacedEntity, keys: &Keys) -> Result<(), String> {
        let site = match self.entity_site(entity)? {
            EntitySite::Map(_) if keys.iter().any(|(key, _)| key == "origin") && is_brush_model(entity) => {
                return Err(made_of_brushes(entity, "move"));
            }
            EntitySite::Map(at) => return self.map_file.iter_mut().try_for_each(|file| file.set(at, keys)),
            EntitySite::Added(site) => *site,
            EntitySite::Elsewhere => self.entity_change("ChangeEntity", entity)?,
        };
        self.set_keys(&site, keys)
    }

    pub fn copy_entity(&mut self, entity: &PlacedEntity, keys: &Keys) -> Result<(), String> {
        match self.entity_site(entity)? {
            EntitySite::Map(_) if is_brush_model(entity) => Err(made_of_brushes(entity, "copy")),
            EntitySite::Map(at) => self.map_file.iter_mut().try_for_each(|file| file.copy(at, keys)),
            _ => {
                let site = self.layer()?.child(&mut self.draft, |_| false, "<AddEntity/>")?;
                self.set_keys(&site, &[&entity.entity().pairs, keys].concat())
            }
        }
    }

    pub fn remove_entity(&mut self, entity: &PlacedEntity) -> Result<(), String> {
        match self.entity_site(entity)? {
            EntitySite::Map(at) => self.map_file.iter_mut().for_each(|file| file.remove(at)),
            EntitySite::Added(site) => self.removals.push(*site),
            EntitySite::Elsewhere => drop(self.entity_change("RemoveEntity", entity)?),
        }
        Ok(())
    }

    pub fn save(mut self) -> Result<Revision, String> {
        self.removals.sort_by(|a, b| b.steps.cmp(&a.steps));
        for site in &self.removals {
            let file = site.open(&mut self.draft)?;
            file.splice(vec![file.remove(site.element(file)?)])?;
        }
        let mut changes = self.draft.changes();
        changes.extend(self.map_file.map(MapFile::change).transpose()?);
        Revision::save(changes)
    }

    /// The root of the user's layer of this level.
    fn layer(&self) -> Result<Site<'a>, String> {
        let owner = self.library.last_own_mod()?;
        let known = self.definitions.layers_of(&self.name).filter_map(|layer| Site::root(owner, &layer.source)).last();
        let path = format!("layers/{}.xml", self.name);
        Ok(known.unwrap_or_else(|| Site::in_new_file(owner, ("maps", &path), "Layer", ("map", &self.name))))
    }

    fn own_site(&mut self, source: &Source) -> Result<Option<Site<'a>>, String> {
        let site = self.library.own_mods().into_iter().find_map(|owner| Site::around(owner, source));
        site.map(|site| site.verified(&mut self.draft)).transpose()
    }

    /// Once a layer has changed it, only a layer has the last word.
    fn own_instance(&mut self, instance: &Instance) -> Result<Option<Site<'a>>, String> {
        if instance.is_changed { Ok(None) } else { self.own_site(&instance.actor.source) }
    }

    fn instance_change(&mut self, name: &str, instance: &Instance) -> Result<Site<'a>, String> {
        let (layer, id) = (self.layer()?, &*instance.actor.id);
        self.draft.require(self.library, layer.owner, &instance.actor.owner, false)?;
        let is_it = |element: &Element| &*element.name == name && element.get("instance") == Some(id);
        layer.child(&mut self.draft, is_it, &format!("<{name} instance=\"{}\"/>", escape(id)))
    }

    fn append_instance(
        &mut self,
        root: &Site<'a>,
        xml: &str,
        (name, like): (&str, Option<&ActorDef>),
        values: &[NewValue],
    ) -> Result<String, String> {
        let is_taken = |it: &&Element| &*it.name == "Actor" && it.get("name") == Some(name);
        if root.element(root.open(&mut self.draft)?)?.descendants().iter().any(is_taken) {
            return Err(format!("{} has changed since the game last loaded it; try again", root.file.display()));
        }
        let site = root.child(&mut self.draft, |_| false, xml)?;
        site.set_attribute(&mut self.draft, "name", name)?;
        self.set(&site, like, values)?;
        let path = root.owner.path_of(&root.file.to_string_lossy()).unwrap_or_default();
        Ok(format!("{}:{}#{name}", root.owner.id, path.trim_end_matches(".xml")))
    }

    /// `actor` has the values that the site has now.
    fn set(&mut self, site: &Site<'a>, actor: Option<&ActorDef>, values: &[NewValue]) -> Result<(), String> {
        for NewValue { component, property, text } in values {
            let known = actor.and_then(|actor| actor.component(component));
            let schema = known.map_or_else(|| self.definitions.find_schema(component, None), |it| Ok(&it.schema))?;
            let index = writable(schema, property)?;
            let property = &schema.properties[index];
            let new = self.definitions.parse_value(&property.kind, text, None)?;
            let old = known.map_or(&property.default, |known| &known.values[index].value);
            site.set(&mut self.draft, self.definitions, schema, &Change { property, text, new: &new, old })?;
            for id in schema.owner.iter().cloned().chain(self.provider_of(&property.kind, &new)) {
                self.draft.require(self.library, site.owner, &id, false)?;
            }
        }
        Ok(())
    }

    /// The mod of the actor or the file that a value names.
    fn provider_of(&self, kind: &Kind, value: &Value) -> Option<String> {
        match kind {
            Kind::Actor => Some(self.definitions.actor(value.as_text()?)?.owner.clone()),
            Kind::Asset(kind) => match self.library.files.find(*kind, value.as_text()?)?.provider {
                Provider::Mod(id) => Some(id.to_string()),
                _ => None,
            },
            _ => None,
        }
    }

    fn entity_site(&mut self, entity: &PlacedEntity) -> Result<EntitySite<'a>, String> {
        let (index, (mesh, compiled)) = match (&entity.origin, self.map) {
            _ if entity.is_changed() => return Ok(EntitySite::Elsewhere),
            (EntityOrigin::Layer(source), _) => {
                return Ok(self.own_site(source)?.map(Box::new).map_or(EntitySite::Elsewhere, EntitySite::Added));
            }
            (EntityOrigin::Map(index), Some(map)) => (*index, map),
            (EntityOrigin::Map(_), None) => return Ok(EntitySite::Elsewhere),
        };
        if self.map_file.is_none() {
            // One that is in no mod was named by its path, which people do with the map that they are working on.
            let is_own = |file: &str, owner: &Mod| owner.owns(file) && std::path::Path::new(file).is_file();
            let source = self.library.files.source_in_play(mesh).filter(|(file, provider)| {
                provider.is_none() || self.library.own_mods().into_iter().any(|owner| is_own(file, owner))
            });
            self.map_file = source.map(|(file, _)| MapFile::read(&self.library.files, &file)).transpose()?;
        }
        self.map_file.as_ref().map_or(Ok(EntitySite::Elsewhere), |file| file.find(compiled, index).map(EntitySite::Map))
    }

    fn entity_change(&mut self, name: &str, entity: &PlacedEntity) -> Result<Site<'a>, String> {
        let selector = EntitySelector::of(&entity.original);
        let key = if selector.is_brush_model() { "model" } else { "origin" };
        let xml =
            format!("<{name} classname=\"{}\" {key}=\"{}\"/>", escape(&selector.classname), escape(&selector.place));
        let is_it = |element: &Element| &*element.name == name && EntitySelector::read(element) == selector;
        self.layer()?.child(&mut self.draft, is_it, &xml)
    }

    fn set_keys(&mut self, site: &Site<'a>, keys: &Keys) -> Result<(), String> {
        for (key, value) in keys {
            let is_it = |element: &Element| element.get("name").is_some_and(|name| name.eq_ignore_ascii_case(key));
            let child = site.child(&mut self.draft, is_it, &format!("<Key name=\"{}\"/>", escape(key)))?;
            child.set_attribute(&mut self.draft, "value", value)?;
        }
        Ok(())
    }
}

fn is_brush_model(entity: &PlacedEntity) -> bool {
    EntitySelector::of(entity.entity()).is_brush_model()
}

fn made_of_brushes(entity: &PlacedEntity, verb: &str) -> String {
    format!(
        "this `{}` is made of brushes; {verb} it in your map editor",
        entity.entity().classname().unwrap_or_default()
    )
}

/// What makes `resource` into `instance`.
fn differences(instance: &ActorDef, resource: Option<&ActorDef>) -> Result<Vec<NewValue>, String> {
    let refusal = || Err(format!("only its XML can say what `{}` is; copy it from {}", instance.id, instance.source));
    let qualified = |it: &crate::ComponentDef| it.schema.qualified_name();
    if resource.iter().flat_map(|it| &it.components).any(|it| instance.component(&qualified(it)).is_none()) {
        return refusal();
    }
    let mut values = Vec::new();
    for component in &instance.components {
        let (name, before) = (qualified(component), values.len());
        let inherited = resource.and_then(|it| it.component(&name));
        for (index, (property, setting)) in component.schema.properties.iter().zip(&component.values).enumerate() {
            match property.kind {
                _ if inherited.map_or(setting.source.is_none(), |it| it.values[index].value == setting.value) => {}
                Kind::Records(_) | Kind::Material => return refusal(),
                _ => values.push(NewValue::new(&name, &property.name, property.kind.spell(&setting.value))),
            }
        }
        if inherited.is_none() && values.len() == before {
            return refusal();
        }
    }
    Ok(values)
}
