//! The values of a stop, as the trees that an editor expands.

use brushfire_luau::debug::Frame;
use brushfire_luau::{Sandbox, is_identifier, to_data_leniently};
use brushfire_sim::world::Field;
use brushfire_sim::{ActorId, Data, Place, Sim, Watch, props_table};
use mlua::{IntoLua, Table, Value};
use serde::Deserialize;
use serde_json::json;

use crate::protocol::Answer;

/// Of one table, unless the editor asks for a range.
const MOST_FIELDS: usize = 1_000;
const FIELDS_IN_SUMMARY: usize = 4;
const LONGEST_VALUE: usize = 1_000;

#[derive(Clone)]
enum Node {
    List(Vec<(String, Value)>),
    Table(Table),
    /// With the actor and the qualified name of the component.
    Props(Table, ActorId, String),
    Actor(ActorId),
    Component(ActorId, String),
}

/// One line of a tree.
struct Row {
    name: String,
    value: String,
    kind: &'static str,
    node: Option<Node>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scopes {
    frame_id: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Children {
    variables_reference: usize,
    #[serde(default)]
    start: usize,
    #[serde(default)]
    count: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evaluate {
    expression: String,
    frame_id: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WatchQuery {
    name: String,
    variables_reference: Option<usize>,
    frame_id: Option<usize>,
}

/// The first value of an expression. Nothing that it does reaches the match.
pub fn evaluate(sandbox: &Sandbox, frame: &Frame, expression: &str) -> Result<Value, String> {
    let values = match Sim::behind(sandbox) {
        Some(sim) => sim.read_only(|| frame.evaluate(expression)),
        None => frame.evaluate(expression),
    };
    Ok(values?.pop_front().unwrap_or(Value::Nil))
}

fn plain(value: &Value) -> Data {
    if value.is_table() { Data::Nil } else { to_data_leniently(value, "").0 }
}

/// In the order of a loop over them. No metamethod runs.
fn fields(table: &Table) -> Vec<(Data, Value)> {
    let mut fields = Vec::from_iter(table.pairs::<Value, Value>().flatten().map(|(key, value)| (plain(&key), value)));
    fields.sort_by(|a, b| a.0.key_order(&b.0));
    fields
}

fn name_of(key: &Data) -> String {
    match key {
        Data::Text(name) if is_identifier(name) => name.to_string(),
        key => format!("[{key}]"),
    }
}

/// One line, however large the value is.
pub fn summary(sandbox: &Sandbox, value: &Value) -> String {
    let short = |value: &Value| match (value, ActorId::of(value)) {
        (Value::Table(_), _) => "{…}".into(),
        (Value::Function(_) | Value::Thread(_), _) => value.type_name().into(),
        (Value::Number(number), _) if !number.is_finite() => number.to_string().to_lowercase(),
        (_, Some(id)) => {
            let described = Sim::behind(sandbox).and_then(|sim| Some(sim.world().lingering(id)?.describe()));
            described.unwrap_or_else(|| "a removed actor".into())
        }
        _ => format!("{:.LONGEST_VALUE$}", plain(value).to_string()),
    };
    let Value::Table(table) = value else { return short(value) };
    let mut some = Vec::from_iter(
        table.pairs::<Value, Value>().flatten().take(MOST_FIELDS).map(|(key, value)| (plain(&key), value)),
    );
    some.sort_by(|a, b| a.0.key_order(&b.0));
    let spell = |((key, value), place): (&(Data, Value), u32)| match key.number() == Some(place.into()) {
        true => short(value),
        false => format!("{} = {}", name_of(key), short(value)),
    };
    let shown = some.iter().zip(1..).take(FIELDS_IN_SUMMARY).map(spell);
    let parts = Vec::from_iter(shown.chain((some.len() > FIELDS_IN_SUMMARY).then(|| "…".into())));
    if parts.is_empty() { "{}".into() } else { format!("{{ {} }}", parts.join(", ")) }
}

pub struct Variables<'a> {
    sandbox: &'a Sandbox,
    sim: Option<Sim>,
    frames: &'a [Frame<'a>],
    /// A reference is one more than a place here.
    nodes: Vec<Node>,
}

impl<'a> Variables<'a> {
    pub fn new(sandbox: &'a Sandbox, frames: &'a [Frame<'a>]) -> Self {
        Self { sandbox, sim: Sim::behind(sandbox), frames, nodes: Vec::new() }
    }

    fn frame(&self, id: Option<usize>) -> Result<&'a Frame<'a>, String> {
        let frame = id.unwrap_or(1).checked_sub(1).and_then(|place| self.frames.get(place));
        frame.ok_or_else(|| {
            if self.frames.is_empty() { "no script is running" } else { "there is no such frame" }.into()
        })
    }

    fn reference(&mut self, node: Option<Node>) -> usize {
        node.map_or(0, |node| {
            self.nodes.push(node);
            self.nodes.len()
        })
    }

    /// `actor` is whose properties a table among the values may be.
    fn row(&self, name: String, value: &Value, actor: Option<ActorId>) -> Row {
        let (kind, node) = match (value, ActorId::of(value)) {
            (_, Some(id)) => ("Actor", Some(Node::Actor(id))),
            (Value::Table(table), _) => match actor.zip(self.sandbox.label_of(table)) {
                Some((actor, component)) => ("table", Some(Node::Props(table.clone(), actor, component))),
                None => ("table", Some(Node::Table(table.clone()))),
            },
            (Value::Integer(_), _) => ("number", None),
            _ => (value.type_name(), None),
        };
        Row { name, value: summary(self.sandbox, value), kind, node }
    }

    /// The `self` of a frame that is a hook's, or is inside one.
    fn this(frame: &Frame) -> Option<Table> {
        let named = frame.upvalues().into_iter().chain(frame.locals()).rfind(|(name, _)| name == "self");
        named?.1.as_table().cloned()
    }

    fn actor_of(this: &Table) -> Option<ActorId> {
        ActorId::of(&this.raw_get("actor").ok()?)
    }

    pub fn scopes(&mut self, Scopes { frame_id }: Scopes) -> Answer {
        if self.frames.is_empty() {
            return Ok(json!({ "scopes": [] }));
        }
        let frame = self.frame(Some(frame_id))?;
        let mut scopes = vec![("Locals", Node::List(frame.locals())), ("Upvalues", Node::List(frame.upvalues()))];
        for (title, field) in [("self.state", "state"), ("self.props", "props")] {
            let part = |this: Table| self.row(String::new(), &this.raw_get(field).ok()?, Self::actor_of(&this)).node;
            scopes.extend(Self::this(frame).and_then(part).map(|node| (title, node)));
        }
        let describe = |(name, node)| json!({ "name": name, "variablesReference": self.reference(Some(node)), "expensive": false });
        Ok(json!({ "scopes": Vec::from_iter(scopes.into_iter().map(describe)) }))
    }

    pub fn children(&mut self, Children { variables_reference, start, count }: Children) -> Answer {
        let node = variables_reference.checked_sub(1).and_then(|place| self.nodes.get(place));
        let rows =
            self.rows(node.ok_or("there is no such variable")?, start, if count == 0 { MOST_FIELDS } else { count });
        let describe = |Row { name, value, kind, node }| json!({ "name": name, "value": value, "type": kind, "variablesReference": self.reference(node) });
        Ok(json!({ "variables": Vec::from_iter(rows.into_iter().map(describe)) }))
    }

    fn rows(&self, node: &Node, start: usize, count: usize) -> Vec<Row> {
        match node {
            Node::List(values) => {
                let actor =
                    values.iter().rfind(|(name, _)| name == "self").and_then(|(_, it)| Self::actor_of(it.as_table()?));
                // A later variable hides an earlier one of its name.
                let is_seen =
                    |(place, (name, _)): &(usize, &(String, Value))| values[place + 1..].iter().all(|it| it.0 != *name);
                values
                    .iter()
                    .enumerate()
                    .filter(is_seen)
                    .map(|(_, (name, value))| self.row(name.clone(), value, actor))
                    .collect()
            }
            Node::Table(table) => {
                let (all, actor) = (fields(table), Self::actor_of(table));
                let rest = all.len().saturating_sub(start.saturating_add(count));
                let more =
                    (rest > 0).then(|| Row { name: "…".into(), value: format!("{rest} more"), kind: "", node: None });
                all.iter()
                    .skip(start)
                    .take(count)
                    .map(|(key, value)| self.row(name_of(key), value, actor))
                    .chain(more)
                    .collect()
            }
            Node::Props(table, actor, component) => {
                let with_source = |(key, value): &(Data, Value)| {
                    let row = self.row(name_of(key), value, None);
                    let source =
                        self.source(*actor, component, &row.name).map(|it| format!("  ({it})")).unwrap_or_default();
                    Row { value: row.value + &source, ..row }
                };
                fields(table).iter().map(with_source).collect()
            }
            Node::Actor(id) => self.sim.as_ref().and_then(|sim| self.actor(sim, *id)).unwrap_or_default(),
            Node::Component(id, name) => {
                self.sim.as_ref().and_then(|sim| self.component(sim, *id, name)).unwrap_or_default()
            }
        }
    }

    /// Where a property got its value.
    fn source(&self, actor: ActorId, component: &str, property: &str) -> Option<String> {
        let archetype = self.sim.as_ref()?.world().lingering(actor)?.archetype.clone();
        let Some(own) = archetype.components.iter().find(|it| it.schema.qualified_name() == component) else {
            return Some("default".into());
        };
        let index = own.schema.index_of(property)?;
        let defined = archetype.definition.as_ref().and_then(|it| it.component(component)).map(|it| &it.values[index]);
        Some(
            match defined.map_or((&own.schema.properties[index].default, None), |it| (&it.value, it.source.as_ref())) {
                (value, _) if *value != own.values[index] => "set by its map entity or a script".into(),
                (_, Some(source)) => format!("{}:{}", source.file.rsplit(['/', '\\']).next()?, source.line),
                (_, None) => "default".into(),
            },
        )
    }

    fn actor(&self, sim: &Sim, id: ActorId) -> Option<Vec<Row>> {
        let archetype = sim.world().lingering(id)?.archetype.clone();
        let field = |name: &&str| {
            let value = sim.world().field(id, name).ok().filter(|it| *it != Data::Nil)?;
            Some(self.row((*name).into(), &value.into_lua(self.sandbox.lua()).ok()?, None))
        };
        let components = archetype.components.iter().map(|it| {
            let node = Some(Node::Component(id, it.schema.qualified_name()));
            Row { name: it.schema.name.to_string(), value: String::new(), kind: "component", node }
        });
        Some(Field::NAMES.iter().filter_map(field).chain(components).collect())
    }

    fn component(&self, sim: &Sim, id: ActorId, name: &str) -> Option<Vec<Row>> {
        let archetype = sim.world().lingering(id)?.archetype.clone();
        let component = archetype.components.iter().find(|it| it.schema.qualified_name() == name)?;
        let props = props_table(self.sandbox.lua(), component).ok()?;
        let state = sim.state_table(id, name).map(|state| self.row("state".into(), &Value::Table(state), None));
        let shown = self.row("props".into(), &Value::Table(props.clone()), None);
        Some(state.into_iter().chain([Row { node: Some(Node::Props(props, id, name.into())), ..shown }]).collect())
    }

    pub fn evaluate(&mut self, Evaluate { expression, frame_id }: Evaluate) -> Answer {
        let frame = self.frame(frame_id)?;
        let actor = Self::this(frame).as_ref().and_then(Self::actor_of);
        let Row { value, kind, node, .. } =
            self.row(String::new(), &evaluate(self.sandbox, frame, &expression)?, actor);
        Ok(json!({ "result": value, "type": kind, "variablesReference": self.reference(node) }))
    }

    pub fn watch(&self, query: WatchQuery) -> serde_json::Value {
        match self.watch_of(&query).and_then(|watch| Some((serde_json::to_string(&watch).ok()?, watch))) {
            Some((id, watch)) => {
                json!({ "dataId": id, "description": watch.place.to_string(), "accessTypes": ["write"] })
            }
            None => {
                json!({ "dataId": null, "description": "Only an actor's fields and the logic's `self.state` can be watched" })
            }
        }
    }

    /// A name is that of a child of the reference, or else an expression such as `self.state.count`.
    fn watch_of(&self, WatchQuery { name, variables_reference, frame_id }: &WatchQuery) -> Option<Watch> {
        let node = variables_reference.and_then(|it| self.nodes.get(it.checked_sub(1)?));
        let (node, name) = match node.filter(|it| !matches!(it, Node::List(_))) {
            Some(node) => (node.clone(), &**name),
            None => {
                let (parent, name) = name.rsplit_once('.')?;
                let parent = evaluate(self.sandbox, self.frame(*frame_id).ok()?, parent).ok()?;
                (self.row(String::new(), &parent, None).node?, name)
            }
        };
        match node {
            Node::Actor(actor) => Field::named(name).map(|_| Watch { actor, place: Place::Field(name.into()) }),
            Node::Table(table) => {
                let key = fields(&table).into_iter().map(|(key, _)| key).find(|key| name_of(key) == name);
                let mut watch = self.sim.as_ref()?.locate(&table)?;
                let Place::State(_, keys) = &mut watch.place else { return None };
                keys.push(key.unwrap_or_else(|| Data::Text(name.into())));
                Some(watch)
            }
            _ => None,
        }
    }
}
