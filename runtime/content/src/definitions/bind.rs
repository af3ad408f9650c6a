//! Reads the components under one `<Actor>` or `<Patch>` against their schemas.

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::names::NameResolver;
use crate::diagnostic::{quoted, suggestion};
use crate::xml::{Element, LineColumn, Report};
use crate::{Diagnostic, Kind, Property, Value, scalars};

#[derive(Debug, PartialEq)]
pub(super) enum ValueChange {
    Whole(Value),
    /// One part of a vector or colour.
    Axis(usize, f32),
}

impl ValueChange {
    pub fn apply(&self, kind: &Kind, value: &mut Value) {
        match (self, &mut *value) {
            (Self::Whole(whole), _) => *value = whole.clone(),
            (Self::Axis(axis, number), Value::Vector(vector)) => vector[*axis] = *number,
            (Self::Axis(axis, number), Value::Color(color)) => color[*axis] = *number,
            (Self::Axis(..), _) => {
                *value = if *kind == Kind::Color { Value::Color(Vec4::ONE) } else { Value::Vector(Vec3::ZERO) };
                self.apply(kind, value);
            }
        }
    }
}

pub(super) struct Assignment {
    pub property: usize,
    pub change: ValueChange,
    pub at: LineColumn,
}

impl Assignment {
    /// Whether applying this leaves no trace of `earlier`.
    pub fn hides(&self, earlier: &Self) -> bool {
        self.overlaps(earlier)
            && (matches!(self.change, ValueChange::Whole(_)) || matches!(earlier.change, ValueChange::Axis(..)))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.property == other.property
            && !matches!((&self.change, &other.change), (ValueChange::Axis(a, _), ValueChange::Axis(b, _)) if a != b)
    }
}

/// One component element.
pub(super) struct ComponentEdit {
    pub schema: usize,
    pub at: LineColumn,
    pub remove: bool,
    pub assignments: Vec<Assignment>,
}

/// The names of the parts of a vector or colour.
pub(crate) fn axes(kind: &Kind) -> &'static [&'static str] {
    match kind {
        Kind::Vector => &["x", "y", "z"],
        Kind::Color => &["r", "g", "b", "a"],
        _ => &[],
    }
}

/// What a dotted name stands for. It can be both: `Texture` may be a property and hold the alias `Texture.file`.
#[derive(Clone, Copy, Default)]
struct PathTarget {
    /// A property's position, and which axis if not all of it.
    target: Option<(usize, Option<usize>)>,
    is_group: bool,
}

/// Every spelling of a schema's properties, in lower case.
pub(super) struct PropertyPaths(FxHashMap<String, PathTarget>);

impl PropertyPaths {
    pub fn of(properties: &[Property]) -> Self {
        let mut meanings = FxHashMap::<String, PathTarget>::default();
        for (index, property) in properties.iter().enumerate() {
            for spelling in property.spellings() {
                let part = |(axis, name)| (format!("{spelling}.{name}"), Some(axis));
                let parts = axes(&property.kind).iter().enumerate().map(part);
                for (name, axis) in parts.chain([(spelling.to_owned(), None)]) {
                    let name = name.to_ascii_lowercase();
                    name.match_indices('.')
                        .for_each(|(dot, _)| meanings.entry(name[..dot].to_owned()).or_default().is_group = true);
                    meanings.entry(name).or_default().target.get_or_insert((index, axis));
                }
            }
        }
        Self(meanings)
    }
}

pub(super) struct Binder<'a, 'b> {
    pub names: &'a NameResolver,
    /// One for each of the schemas.
    pub spellings: &'a [PropertyPaths],
    /// The position in load order of the mod whose file this is.
    pub owner: usize,
    pub report: &'b mut Report<'a>,
}

/// The properties that are being read: a component's, or a record's.
struct Target<'a> {
    label: &'a str,
    properties: &'a [Property],
    spellings: &'a PropertyPaths,
    assignments: Vec<Assignment>,
}

impl<'a> Target<'a> {
    fn new(element: &'a Element, properties: &'a [Property], spellings: &'a PropertyPaths) -> Self {
        Self { label: &element.name, properties, spellings, assignments: Vec::new() }
    }
}

impl Binder<'_, '_> {
    /// The edits that the children of `parent` make. Those that name no component go to `unknown`, with the reason.
    pub fn components(&mut self, parent: &Element, unknown: &mut Vec<Diagnostic>) -> Vec<ComponentEdit> {
        let mut edits = Vec::with_capacity(parent.children.len());
        for element in &parent.children {
            if self.report.is_full() || unknown.len() >= crate::limits::DIAGNOSTICS_PER_FILE {
                break;
            }
            match self.names.schema(&element.name, Some(self.owner)) {
                Ok(schema) => edits.push(self.component(element, schema)),
                Err(error) if error.absent => {}
                Err(error) => unknown.push(error.diagnostic(self.report.document, element.at)),
            }
        }
        edits
    }

    /// Reads `element` against the schema at this position.
    pub fn component(&mut self, element: &Element, schema: usize) -> ComponentEdit {
        let target = Target::new(element, &self.names.properties[schema], &self.spellings[schema]);
        let assignments = self.assignments(element, target, true);
        let remove = self.report.optional(element, "remove", scalars::boolean).unwrap_or(false);
        if let Some(first) = assignments.first().filter(|_| remove) {
            self.report.error(first.at, "a component that is being removed takes no properties");
        }
        ComponentEdit { schema, at: element.at, remove, assignments }
    }

    fn assignments(&mut self, element: &Element, mut target: Target, is_component: bool) -> Vec<Assignment> {
        self.report.forbid_text(element);
        self.group(element, "", &mut target, is_component);
        self.scale_channels(&mut target);
        target.assignments
    }

    /// Reads the attributes and children of `element`, whose own dotted name is `prefix`.
    fn group(&mut self, element: &Element, prefix: &str, target: &mut Target, is_component: bool) {
        let path_of = |name: &str| {
            let mut path = if prefix.is_empty() { name.to_owned() } else { [prefix, name].join(".") };
            path.make_ascii_lowercase();
            path
        };
        for attribute in element.attributes.iter().filter(|attribute| !(is_component && &*attribute.name == "remove")) {
            match target.spellings.0.get(&path_of(&attribute.name)).and_then(|meaning| meaning.target) {
                Some(property) => self.assign(target, property, &attribute.value, attribute.at),
                None => self.unknown(target, prefix, &attribute.name, attribute.at),
            }
        }
        for child in &element.children {
            let path = path_of(&child.name);
            let has_parts = !child.attributes.is_empty() || !child.children.is_empty();
            match target.spellings.0.get(&path).copied() {
                _ if self.report.is_full() => return,
                None => self.unknown(target, prefix, &child.name, child.at),
                Some(PathTarget { target: Some((index, _)), .. })
                    if let Kind::Records(fields) = &target.properties[index].kind =>
                {
                    self.record(child, index, fields, target);
                }
                Some(PathTarget { target: Some((index, _)), is_group: false }) if has_parts => {
                    let (name, at) = (&child.name, child.attributes.first().map_or(child.at, |attribute| attribute.at));
                    let property = &target.properties[index].name;
                    let fix = format!("write `<{name}>…</{name}>`, or `{name}=\"…\"` on its parent");
                    self.report.error(at, format!("`{property}` takes one value: {fix}"));
                }
                Some(PathTarget { target: property, is_group }) => {
                    match property {
                        Some(property) if !child.text.is_empty() || !is_group => {
                            self.assign(target, property, &child.text, child.at)
                        }
                        _ => self.report.forbid_text(child),
                    }
                    self.group(child, &path, target, false);
                }
            }
        }
    }

    fn assign(&mut self, target: &mut Target, (index, axis): (usize, Option<usize>), text: &str, at: LineColumn) {
        let property = &target.properties[index];
        let change = match axis {
            Some(axis) => scalars::number(text.trim()).map(|number| ValueChange::Axis(axis, number as f32)),
            None => flat_size(property, text)
                .map_or_else(|| self.names.parse(&property.kind, text, Some(self.owner)), Ok)
                .map(ValueChange::Whole),
        };
        let name = || format!("`{}.{}`", target.label, property.name);
        match change.map(|change| Assignment { property: index, change, at }) {
            Ok(assignment) => match target.assignments.iter().find(|earlier| earlier.overlaps(&assignment)) {
                Some(earlier) => {
                    self.report.error(at, format!("{} is set twice: also on line {}", name(), earlier.at.line))
                }
                None => target.assignments.push(assignment),
            },
            Err(why) => self.report.error(at, format!("{}: {why}", name())),
        }
    }

    /// A colour's channels that were set one by one count to 1 or to 255 together.
    fn scale_channels(&mut self, target: &mut Target) {
        let mut groups = FxHashMap::<_, (LineColumn, Vec<&mut f32>)>::default();
        for Assignment { property, change, at } in &mut target.assignments {
            if let (Kind::Color, ValueChange::Axis(axis, channel)) = (&target.properties[*property].kind, change) {
                groups.entry((*property, *axis == 3)).or_insert((*at, Vec::new())).1.push(channel);
            }
        }
        for ((property, _), (at, channels)) in groups {
            let mut scaled: Vec<f32> = channels.iter().map(|channel| **channel).collect();
            match scalars::scale_channels(&mut scaled) {
                Ok(()) => channels.into_iter().zip(scaled).for_each(|(channel, scaled)| *channel = scaled),
                Err(why) => {
                    self.report.error(at, format!("`{}.{}`: {why}", target.label, target.properties[property].name))
                }
            }
        }
    }

    /// Adds `element` to the list that this layer gives the property at `index`.
    fn record(&mut self, element: &Element, index: usize, fields: &[Property], target: &mut Target) {
        let mut values: Vec<Value> = fields.iter().map(|field| field.default.clone()).collect();
        let assignments = self.assignments(element, Target::new(element, fields, &PropertyPaths::of(fields)), false);
        for Assignment { property, change, .. } in assignments {
            change.apply(&fields[property].kind, &mut values[property]);
        }
        let record = Value::Record(fields.iter().map(|field| field.name.clone()).zip(values).collect());
        match target.assignments.iter_mut().find(|earlier| earlier.property == index) {
            Some(Assignment { change: ValueChange::Whole(Value::List(records)), .. }) => records.push(record),
            _ => target.assignments.push(Assignment {
                property: index,
                change: ValueChange::Whole(Value::List(vec![record])),
                at: element.at,
            }),
        }
    }

    fn unknown(&mut self, target: &Target, prefix: &str, name: &str, at: LineColumn) {
        let mut spellings: Vec<String> = Vec::new();
        for property in target.properties {
            spellings.extend(property.spellings().map(str::to_owned));
            spellings.extend(axes(&property.kind).iter().map(|axis| format!("{}.{axis}", property.name)));
        }
        let start = if prefix.is_empty() { 0 } else { prefix.len() + 1 };
        let is_inside = |spelling: &&String| {
            start == 0
                || spelling
                    .split_at_checked(prefix.len())
                    .is_some_and(|(group, rest)| group.eq_ignore_ascii_case(prefix) && rest.starts_with('.'))
        };
        let mut here: Vec<&str> = Vec::new();
        for step in spellings.iter().filter(is_inside).filter_map(|spelling| spelling[start..].split('.').next()) {
            here.extend((!here.contains(&step)).then_some(step));
        }
        let ends_in_name =
            |property: &&Property| property.name.rsplit('.').next().is_some_and(|last| last.eq_ignore_ascii_case(name));
        let hint = match target.properties.iter().find(ends_in_name).map(|property| property.name.rsplit_once('.')) {
            Some(Some((group, last))) => format!("; did you mean `<{group} {last}=\"…\"/>`?"),
            Some(None) => format!("; it belongs on `<{}>` itself", target.label),
            None if name.contains('.') => suggestion(name, target.properties.iter().map(|property| &*property.name)),
            None if here.iter().any(|step| step.eq_ignore_ascii_case(name)) => {
                format!("; it is a group, written as the element `<{name} …/>`")
            }
            None => suggestion(name, here.iter().copied().chain((start == 0).then_some("remove"))),
        };
        let sibling = spellings.iter().find(is_inside).filter(|_| start > 0);
        let group = sibling.map_or(String::new(), |spelling| format!(".{}", &spelling[..prefix.len()]));
        self.report.error(at, format!("`{}{group}` has no property {}{hint}", target.label, quoted(name)));
    }
}

/// Two numbers are enough for a width and a height, which is a vector whose default lacks only z.
fn flat_size(property: &Property, text: &str) -> Option<Value> {
    let Value::Vector(Vec3 { x: 1.0.., y: 1.0.., z: 0.0 }) = property.default else { return None };
    let [x, y] = scalars::numbers(&property.kind, text, 2..=2).ok()?[..] else { return None };
    Some(Value::Vector(Vec3::new(x, y, 0.0)))
}
