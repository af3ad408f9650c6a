//! The events that the engine emits, and the sets of names that it knows of.

use std::sync::Arc;

use brushfire_content::lua::syntax::read_type;
use brushfire_content::{Declarations, EventSchema, Field, NameSet, Naming, Record, Type, sets};

/// Each with its description, and its fixed names.
const SETS: [(&str, &str, &[&str]); 24] = [
    (sets::ACTION, "An input that a `mod.xml` declares with `<Action>`.", &[]),
    (sets::ACTOR_TYPE, "The `type` attribute of an actor's definition.", &[]),
    (sets::BEAM, "The id of an effect that is shown from one point to another.", &[]),
    (sets::CLIP, "An animation of a player model's `animation.cfg`, or a clip of a glTF model.", &[]),
    (sets::COMPONENT, "A native component or a behaviour, such as `Health` or `base.Health`.", &[]),
    (sets::DEFINITION, "The id of an actor's definition, such as `base:weapons/railgun`.", &[]),
    (sets::EFFECT, "The id of an effect that is shown at one point.", &[]),
    (sets::EVENT, "An event that is declared or emitted.", &[]),
    (
        sets::FIGURE,
        "A stat that modifiers scale. Reading one with `actor:modifier` adds it.",
        &["fov", "gravity", "jump", "speed", "time"],
    ),
    (sets::HOOK, "A message that is declared, or a hook that a behaviour has.", &[]),
    (sets::IMAGE, "The path of an image, or the name of a shader.", &[]),
    (sets::MAP, "A map or a world.", &[]),
    (sets::MAP_CLASS, "A class of map entity that some actor claims with `classname`.", &[]),
    (sets::MARKER, "A moment of a clip, which a `<Marker>` of a `MeshRenderComponent` names.", &[]),
    (sets::REGION, "A part of an actor, which a `<Region>` of a `HitRegionsComponent` names.", &[]),
    (sets::SCREEN, "A screen, by its name or as `mod:name`.", &[]),
    (sets::SKIN, "A skin of a model: `red` for `lower_red.skin`.", &[]),
    (sets::SLOT, "An area that a screen opens for widgets with `ui.slot`.", &[]),
    (sets::SOUND, "The path of a sound.", &[]),
    (sets::SPAWNABLE, "The id of a definition that can be spawned: not abstract, and not an effect.", &[]),
    (sets::TAG, "A tag of an MD3 model, or a node of a glTF one.", &[]),
    (sets::TALLY, "A named count. Changing one with `actor:tally` adds it.", &[]),
    (sets::TRANSLATION, "Text for players: English, or the id of a message in `locales/`.", &[]),
    (sets::WIDGET, "A slot that some widget goes in. Without a `slot` of its own, that is the widget's name.", &[]),
];

fn field(name: &str, kind: &str, doc: &str) -> Field {
    let kind = if kind == "Actor" { Type::Actor } else { read_type(kind).kind };
    Field { doc: doc.into(), ..Field::new(name, kind) }
}

fn name_field(name: &str, set: &str, doc: &str) -> Field {
    Field { doc: doc.into(), ..Field::new(name, Type::Text(Naming::of(set).into())) }
}

fn event(name: &str, doc: &str, fields: Vec<Field>) -> EventSchema {
    let data = Arc::new(Record { fields, ..Record::default() });
    EventSchema { name: name.into(), doc: doc.into(), data, ..EventSchema::default() }
}

pub(crate) fn of_engine() -> Declarations {
    let mut all = Declarations::default();
    for (name, doc, members) in SETS {
        let members = members.iter().map(|member| (member.to_string(), String::new())).collect();
        all.names.add(NameSet { name: name.into(), doc: doc.into(), members, ..NameSet::default() });
    }
    let carried = field("carried", "any", "What the last map gave to `world.request_map`, if anything");
    all.events.add(event("started", "The map, the rules and the entities are all in place.", vec![carried]));
    let placed = field("placed", "boolean", "They have a place already. Otherwise the mode finds them one");
    all.events.add(event(
        "joined",
        "A player has joined.",
        vec![field("player", "Actor", "A person or a bot"), placed],
    ));
    all.events.add(event(
        "left",
        "A player is about to be removed.",
        vec![field("player", "Actor", "A person or a bot")],
    ));

    let survey = Arc::new(Record {
        name: "Survey".into(),
        doc: "What navigation should know of. Subscribers of `survey` add to its lists.".into(),
        fields: vec![
            field(
                "places",
                "{ vector }",
                "Where players appear or want to go. Only what can be reached from one is mapped",
            ),
            field("features", "{ Feature }", "What changes where they can go"),
        ],
        ..Record::default()
    });
    all.records.add(survey.clone());
    let doc = "Navigation is about to be derived. Add to the lists whatever it should know of.";
    all.events.add(EventSchema { data: survey, ..event("survey", doc, Vec::new()) });

    let entity = vec![
        name_field("classname", sets::MAP_CLASS, "In lower case"),
        field("keys", "any", "Its keys, each with its text. The actor gets them as handlers leave them"),
        name_field("definition", sets::SPAWNABLE, "The actor that it will be"),
    ];
    let entity = event("map_entity", "An entity of the map is about to spawn.", entity);
    all.events.add(EventSchema { mutable: vec!["definition".into()], cancellable: true, ..entity });
    all
}
