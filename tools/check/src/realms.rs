//! What each kind of script can call.

use std::sync::{Arc, LazyLock};

use brushfire_content::lua::{Api, ApiEntryKind};
use brushfire_content::{Field, Record, Type};
use brushfire_session::testing::TEST_DEFINITIONS;
use brushfire_sim::API_DEFINITIONS;
use brushfire_view::{SCREENS_API_DEFINITIONS, VIEW_API_DEFINITIONS};
use rustc_hash::FxHashMap;

pub const ONLY_IN_VIEW: &str = "only a view script has that, so name the file NAME.view.lua";
/// What the view scripts have as the logic does, and as the screens do.
const FROM_LOGIC: [&str; 5] = ["Color", "Mask", "Hit", "PropOptions", "prop"];
const FROM_SCREENS: [&str; 9] =
    ["Movement", "Liquid", "Actor", "vec", "unit", "axes", "angles_of", "turn_toward", "has_mod"];

/// What the logic, tests, screens and view scripts can call.
pub fn apis() -> [Api; 4] {
    let [logic, tests, screens, view] =
        [API_DEFINITIONS, TEST_DEFINITIONS, SCREENS_API_DEFINITIONS, VIEW_API_DEFINITIONS].map(Api::parse);
    let view = view.importing(&logic, &FROM_LOGIC).importing(&screens, &FROM_SCREENS);
    [logic, tests, screens, view]
}

/// An API as types.
pub struct Realm {
    pub globals: FxHashMap<String, Field>,
    pub types: FxHashMap<String, Type>,
}

static REALMS: LazyLock<[Realm; 4]> = LazyLock::new(|| {
    let [logic, tests, screens, view] = apis();
    [Realm::new(&logic), Realm::new(&logic.joined(&tests)), Realm::new(&screens), Realm::new(&view)]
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
        &REALMS[match path {
            _ if path.starts_with("tests/") => 1,
            _ if path.ends_with(".view.lua") => 3,
            _ if path.starts_with("scripts/screens/") => 2,
            _ => 0,
        }]
    }

    pub fn view() -> &'static Self {
        &REALMS[3]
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
