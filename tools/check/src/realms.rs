//! What each kind of script can call.

use std::sync::{Arc, LazyLock};

use brushfire_content::lua::{Api, ApiEntryKind};
use brushfire_content::{Field, Record, Type};
use brushfire_session::testing::TEST_DEFINITIONS;
use brushfire_sim::API_DEFINITIONS;
use brushfire_view::SCREENS_API_DEFINITIONS;
use rustc_hash::FxHashMap;

/// What the logic, tests and screens can call.
pub fn apis() -> [Api; 3] {
    [API_DEFINITIONS, TEST_DEFINITIONS, SCREENS_API_DEFINITIONS].map(Api::parse)
}

/// An API as types.
pub struct Realm {
    pub globals: FxHashMap<String, Field>,
    pub types: FxHashMap<String, Type>,
}

static REALMS: LazyLock<[Realm; 3]> = LazyLock::new(|| {
    let [logic, tests, screens] = apis();
    [Realm::new(&logic), Realm::new(&logic.joined(&tests)), Realm::new(&screens)]
});

impl Realm {
    fn new(api: &Api) -> Self {
        let of_kind = |kind| api.entries.iter().filter(move |it| it.kind == kind).map(|it| it.field());
        Self {
            globals: of_kind(ApiEntryKind::Global).map(|it| (it.name.clone(), it)).collect(),
            types: of_kind(ApiEntryKind::Type).map(|it| (it.name, it.kind)).collect(),
        }
    }

    /// That of the script at this path from its mod's root.
    pub fn of(path: &str) -> &'static Self {
        &REALMS[if path.starts_with("scripts/screens/") { 2 } else { usize::from(path.starts_with("tests/")) }]
    }

    pub fn logic() -> &'static Self {
        &REALMS[0]
    }

    /// One of those that every API has: `Actor`, `Self` or `Hooks`.
    pub fn record(&self, name: &str) -> &Arc<Record> {
        let Some(Type::Record(record)) = self.types.get(name) else { unreachable!("the API lacks `{name}`") };
        record
    }
}
