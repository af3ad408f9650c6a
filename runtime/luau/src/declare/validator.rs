//! Says what is wrong with a value of a declared type. Fields that a record does not declare are a mod's own.

use brushfire_content::{Declarer, Definitions, Field, Record, Type, sets};
use glam::Vec3;
use mlua::{Table, Value};
use smallvec::SmallVec;

use crate::table_layout::capacity;
use crate::tables::for_each_field;
use crate::{ActorId, describe, is_sane, limits, under_memory_limit};

/// The values that one check looks at. It costs a script nothing, so it must be short however large the data.
const MOST_VALUES: usize = 128;

/// What is wrong, in words that follow the value's name.
type Verdict = Result<(), String>;

pub struct Validator<'a> {
    definitions: Option<&'a Definitions>,
    /// The mod that declared the types, and so reads the ids in the values.
    owner: Option<&'a str>,
    values_left: usize,
}

impl<'a> Validator<'a> {
    pub fn new(definitions: Option<&'a Definitions>, declarer: &'a Declarer) -> Self {
        Self { definitions, owner: declarer.owner.as_deref(), values_left: MOST_VALUES }
    }

    /// Checks only the kind of value, and nothing inside a table.
    #[must_use]
    pub fn shallow(self) -> Self {
        Self { values_left: 0, ..self }
    }

    pub fn record(&mut self, record: &Record, value: &Value) -> Result<(), String> {
        if !value.is_table() {
            return Err(format!("{}{}", record.noun(), mismatch("a table", value)));
        }
        self.fields(record, value).map_err(|problem| match &*record.name {
            "" => problem,
            _ => format!("{}'s {problem}", record.noun()),
        })
    }

    fn fields(&mut self, record: &Record, value: &Value) -> Result<(), String> {
        let Value::Table(table) = value else { return Ok(()) };
        if self.values_left == 0 {
            return Ok(());
        }
        for (field, value) in record.fields.iter().zip(&values_of(record, table)) {
            if !self.spend() {
                break;
            }
            self.field(field, value)?;
        }
        Ok(())
    }

    /// False counts as left out, since `hit and hit.position` can give it.
    pub fn field(&mut self, field: &Field, value: &Value) -> Result<(), String> {
        if field.optional && matches!(value, Value::Nil | Value::Boolean(false)) {
            return Ok(());
        }
        self.value(&field.kind, value).map_err(|problem| format!("`{}`{problem}", field.name))
    }

    fn spend(&mut self) -> bool {
        self.values_left.checked_sub(1).map(|left| self.values_left = left).is_some()
    }

    fn value(&mut self, kind: &Type, value: &Value) -> Verdict {
        let fits = match (kind, value) {
            (Type::Any, _) => !value.is_nil(),
            (Type::Number { finite }, Value::Number(number)) => {
                number.is_finite() || !finite && *number == f64::INFINITY
            }
            (Type::Vector, Value::Vector(it)) if !is_sane(Vec3::new(it.x(), it.y(), it.z())) => {
                return Err(mismatch("a finite vector", value));
            }
            (Type::Text(naming), _) if naming.names.as_deref() == Some(sets::DEFINITION) => {
                return self.definition(value);
            }
            (Type::Actor, _) => ActorId::of(value).is_some(),
            (Type::List(item), Value::Table(list)) => {
                for (index, value) in list.sequence_values::<Value>().flatten().enumerate() {
                    if !self.spend() {
                        break;
                    }
                    self.value(item, &value).map_err(|problem| format!("'s item {}{problem}", index + 1))?;
                }
                true
            }
            (Type::Record(record), Value::Table(_)) => {
                return self.fields(record, value).map_err(|problem| format!("'s {problem}"));
            }
            (Type::Bool, Value::Boolean(_))
            | (Type::Number { .. }, Value::Integer(_))
            | (Type::Text(_) | Type::Choice(_), Value::String(_))
            | (Type::Vector, Value::Vector(_))
            | (Type::Named(_), Value::Table(_))
            | (Type::Function(_), Value::Function(_)) => true,
            _ => false,
        };
        if fits { Ok(()) } else { Err(mismatch(&kind.noun(), value)) }
    }

    fn definition(&self, value: &Value) -> Verdict {
        let exists = |id: &str| {
            self.definitions.is_none_or(|all| all.actor(id).is_some() || all.find_actor(id, self.owner).is_ok())
        };
        match value.as_string().and_then(|text| text.to_str().ok()).is_some_and(|id| exists(&id)) {
            true => Ok(()),
            false => Err(mismatch("the full id of a definition, such as `gun.id` or \"mymod:gun\"", value)),
        }
    }
}

/// Parallel to the record's fields.
fn values_of(record: &Record, table: &Table) -> SmallVec<[Value; 16]> {
    // A table may inherit its fields, or have too many others to look through.
    if table.has_metatable() || capacity(table) > limits::DECLARED_FIELDS {
        let values = record.fields.iter().map(|field| table.get(&*field.name).unwrap_or(Value::Nil));
        return under_memory_limit(&table.weak_lua().upgrade(), || values.collect());
    }
    let mut values = SmallVec::from_iter(record.fields.iter().map(|_| Value::Nil));
    // It fails only if the stack is full, and then the fields count as left out.
    let _ = for_each_field(table, |key, value| {
        if let Some(place) = record.fields.iter().position(|field| Some(field.name.as_bytes()) == key) {
            values[place] = value;
        }
        Ok(())
    });
    values
}

fn mismatch(wanted: &str, value: &Value) -> String {
    let found = match value {
        Value::String(text) => format!("\"{}\"", String::from_iter(text.to_string_lossy().chars().take(40))),
        Value::Vector(it) => format!("vec({}, {}, {})", it.x(), it.y(), it.z()),
        Value::Boolean(_) | Value::Integer(_) | Value::Number(_) => value.to_string().unwrap_or_default(),
        other => describe(other).into(),
    };
    // As Lua prints it.
    format!(" should be {wanted}, but is {}", if value.is_string() { found } else { found.replace("NaN", "nan") })
}
