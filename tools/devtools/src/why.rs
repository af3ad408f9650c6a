//! `why`: which value is meant, and the answer in words.

use brushfire_content::{Library, suggestion};
use brushfire_session::debugging::{Author, Change, Inquiry};
use brushfire_sim::world::Field;
use brushfire_sim::{ActorId, Data, Place, Sim, TICK_SECONDS, Watch};

use crate::style::abridged;

const LONGEST_VALUE: usize = 60;

/// All that can be asked about an actor: its fields, and `Behaviour.key` for each key of its states.
pub fn subjects(sim: &Sim, actor: ActorId) -> Vec<Place> {
    let behaviours = sim
        .world()
        .get(actor)
        .map_or(Vec::new(), |live| live.actor.behaviours.iter().map(|it| it.name.clone()).collect());
    let keys = behaviours.into_iter().flat_map(|name| {
        let fields = if let Ok(Some(Data::Table(fields))) = sim.state(actor, &name) { fields } else { Vec::new() };
        fields.into_iter().map(move |(key, _)| Place::State(name.to_string(), vec![key]))
    });
    Field::NAMES.iter().map(|name| Place::Field((*name).into())).chain(keys).collect()
}

/// `text` is a field, `Behaviour.key` with any further keys, or a key that only one behaviour has.
pub fn watch(sim: &Sim, actor: ActorId, text: &str) -> Result<Watch, String> {
    let live = sim
        .world()
        .get(actor)
        .map(|live| (live.describe(), live.actor.behaviours.iter().map(|it| it.name.clone()).collect::<Vec<_>>()));
    let (description, behaviours) = live.ok_or("that actor has gone")?;
    let keys = |path: &str| {
        path.split('.').map(|key| key.parse().map_or_else(|_| Data::Text(key.into()), Data::Number)).collect()
    };
    let named = behaviours.iter().find_map(|name| {
        let path =
            [&**name, name.rsplit('.').next()?].iter().find_map(|it| text.strip_prefix(it)?.strip_prefix('.'))?;
        Some(Place::State(name.to_string(), keys(path)))
    });
    let all = subjects(sim, actor);
    let has_key = |place: &&Place| place.to_string().split_once('.').is_some_and(|(_, key)| key == text);
    let place = match (named, &Vec::from_iter(all.iter().filter(has_key))[..]) {
        _ if Field::named(text).is_some() => Place::Field(text.into()),
        (Some(place), _) => place,
        (None, [only]) => (*only).clone(),
        (None, []) => {
            let names = Vec::from_iter(all.iter().map(Place::to_string));
            let words = names.iter().flat_map(|name| [&**name, name.rsplit('.').next().unwrap_or_default()]);
            return Err(format!("{description} has no field or key of a state `{text}`{}", suggestion(text, words)));
        }
        (None, several) => {
            return Err(format!(
                "write one of: {}",
                Vec::from_iter(several.iter().map(|it| it.to_string())).join(", ")
            ));
        }
    };
    Ok(Watch { actor, place })
}

/// The latest change first.
pub fn answer(Inquiry { watch, changes, searched, .. }: &Inquiry, sim: &Sim) -> Vec<String> {
    let whose = sim.world().get(watch.actor).map(|live| format!(" of {}", live.describe())).unwrap_or_default();
    if changes.is_empty() {
        let (value, seconds) = (spell(&sim.read(watch)), *searched as f64 * TICK_SECONDS);
        return vec![format!(
            "{}{whose} is {value}, and has not changed in the last {seconds:.0} seconds.",
            watch.place
        )];
    }
    let line = |Change { tick, before, after, author, .. }: &Change| {
        format!("  tick {tick}: {} → {}, by {}", spell(before), spell(after), name(author, &sim.catalog().library))
    };
    [format!("The last changes of {}{whose}:", watch.place)].into_iter().chain(changes.iter().map(line)).collect()
}

fn spell(value: &Data) -> String {
    match value {
        Data::Vector(it) => format!("({:.1} {:.1} {:.1})", it.x, it.y, it.z),
        value => abridged(value, LONGEST_VALUE),
    }
}

fn name(author: &Author, library: &Library) -> String {
    match author {
        Author::Engine(system) => format!("the engine ({system})"),
        Author::Script { hook, file, line } => {
            let file = library
                .script(file)
                .map_or(file.to_string(), |(owner, it)| format!("{}/{}", library.mods[owner].id, it.path));
            format!("{} at {file}:{line}", hook.as_deref().unwrap_or("a script"))
        }
    }
}
