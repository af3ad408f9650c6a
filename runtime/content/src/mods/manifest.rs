//! `mod.xml`.

use semver::{Version, VersionReq};

use crate::diagnostic::quoted;
use crate::files::names::mod_id;
use crate::xml::{Document, Element, Report};
use crate::{Diagnostic, Source, scalars};

/// The version of the Lua API and XML dialect that this engine offers. A manifest that names none means 1.
pub const API_VERSION: u32 = 1;

const ATTRIBUTES: &[&str] =
    &["id", "name", "version", "api", "author", "description", "picture", "license", "homepage"];
const ELEMENTS: &[&str] =
    &["Requires", "Conflicts", "Content", "Action", "Density", "PhysicsMaterial", "Game", "Defaults"];

/// An input that a mod adds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    pub name: String,
    /// The default bindings.
    pub keys: Vec<String>,
    /// Its name in the key bindings.
    pub title: String,
    pub source: Source,
}

/// A `<Requires>` or a `<Conflicts>`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    pub id: String,
    /// `None` accepts every version, pre-releases too.
    pub versions: Option<VersionReq>,
    pub optional: bool,
    pub source: Source,
}

impl Requirement {
    pub fn accepts(&self, version: &Version) -> bool {
        self.versions.as_ref().is_none_or(|versions| is_in_range(version, versions))
    }
}

/// A test build counts as the release that it leads to.
pub fn is_in_range(version: &Version, range: &VersionReq) -> bool {
    range.matches(version) || range.matches(&Version::new(version.major, version.minor, version.patch))
}

impl std::fmt::Display for Requirement {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "`{}`", self.id)?;
        self.versions.iter().try_for_each(|versions| write!(f, " {versions}"))
    }
}

/// What `<Game>` tells the engine's tools about the game. See [`crate::Library::game`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game {
    /// The map to open when none is named.
    pub start: Option<String>,
    /// How many bots join there.
    pub bots: u16,
    /// The image that an exported game has as its icon.
    pub icon: Option<String>,
    /// The image behind its title screen.
    pub backdrop: Option<String>,
    /// The folder of the models' voices, with no slash at its end.
    pub voices: Option<String>,
    /// The classes of map entity that `shot` looks from.
    pub viewpoints: Vec<String>,
    /// The tallies that reports list even when they are zero.
    pub tallies: Vec<String>,
    /// The qualified name of the behaviour that keeps a match's statistics.
    pub statistics: Option<String>,
    /// The event that the timeline marks as a death.
    pub deaths: Option<String>,
}

impl Game {
    const ATTRIBUTES: [&str; 9] =
        ["start", "bots", "icon", "backdrop", "voices", "viewpoints", "tallies", "statistics", "deaths"];

    /// Takes each attribute that the manifest gives. An empty one clears what an earlier mod set.
    pub(super) fn overridden_by(mut self, manifest: &Manifest) -> Self {
        for (attribute, value) in &manifest.game {
            let text = Some(value.as_str()).filter(|text| !text.is_empty());
            let list = || scalars::words(value).map(str::to_owned).collect();
            let qualified = |name: &str| match name.split_once(['.', ':']) {
                Some((owner, name)) => format!("{}.{name}", owner.to_ascii_lowercase()),
                None => format!("{}.{name}", manifest.id),
            };
            match *attribute {
                // The bots that suited another game's first map need not suit this one.
                "start" => (self.start, self.bots) = (text.map(str::to_owned), 0),
                "bots" => self.bots = bot_count(value).unwrap_or(0),
                "icon" => self.icon = text.map(str::to_owned),
                "backdrop" => self.backdrop = text.map(str::to_owned),
                "voices" => self.voices = text.map(|folder| folder.trim_end_matches(['/', '\\']).to_owned()),
                "viewpoints" => self.viewpoints = list(),
                "tallies" => self.tallies = list(),
                "deaths" => self.deaths = text.map(str::to_owned),
                _ => self.statistics = text.map(qualified),
            }
        }
        self
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Manifest {
    pub id: String,
    pub name: String,
    pub version: Version,
    pub api: u32,
    pub author: String,
    pub description: String,
    /// The path of an image in the mod.
    pub picture: Option<String>,
    pub license: String,
    pub homepage: Option<String>,
    pub requires: Vec<Requirement>,
    pub conflicts: Vec<Requirement>,
    /// The games whose art it uses and does not ship, by name, for players to read.
    pub content: Vec<String>,
    pub actions: Vec<Action>,
    /// Names and specific gravities.
    pub densities: Vec<(String, f64)>,
    /// Names, restitutions and frictions.
    pub materials: Vec<(String, f64, f64)>,
    /// The attributes of its `<Game>`.
    game: Vec<(&'static str, String)>,
    pub source: Source,
}

impl Manifest {
    pub(crate) fn read(document: &Document) -> Result<Self, Vec<Diagnostic>> {
        let (root, mut report) = (&document.root, Report::new(document));
        if &*root.name != "Mod" {
            report.unknown_element(root, "at the top of mod.xml", &["Mod"]);
            return Err(report.diagnostics);
        }
        let api = report.optional(root, "api", api).unwrap_or(1);
        if !report.diagnostics.is_empty() {
            // What a newer engine's manifest holds is no mistake of its author's.
            return Err(report.diagnostics);
        }
        report.allow_only(root, ATTRIBUTES);
        let id = report.required(root, "id", mod_id).unwrap_or_default();
        let text = |name| root.get(name).unwrap_or_default().to_owned();
        let mut manifest = Self {
            name: root.get("name").filter(|name| !name.is_empty()).unwrap_or(&id).to_owned(),
            id,
            version: report.optional(root, "version", version).unwrap_or(Version::new(0, 0, 0)),
            api,
            author: text("author"),
            description: text("description"),
            picture: Some(text("picture")).filter(|path| !path.is_empty()),
            license: text("license"),
            homepage: report.optional(root, "homepage", web_page),
            requires: Vec::new(),
            conflicts: Vec::new(),
            content: Vec::new(),
            actions: Vec::new(),
            densities: Vec::new(),
            materials: Vec::new(),
            game: Vec::new(),
            source: document.source(root.at),
        };
        let mut seen = rustc_hash::FxHashSet::default();
        for child in &root.children {
            manifest.read_child(child, &mut report);
            if let Some(key) =
                child.get("mod").or(child.get("name")).filter(|key| !seen.insert((&child.name, key.to_lowercase())))
            {
                report.error(child.at, format!("there is already a `<{}>` for {}", child.name, quoted(key)));
            }
            // `Library::apply_defaults` checks what is in `<Defaults>`, which takes the schemas.
            for inner in child.children.iter().filter(|_| &*child.name != "Defaults") {
                report.unknown_element(inner, &format!("in `<{}>`", child.name), &[]);
            }
        }
        if report.diagnostics.is_empty() { Ok(manifest) } else { Err(report.diagnostics) }
    }

    fn read_child(&mut self, child: &Element, report: &mut Report) -> Option<()> {
        let source = report.document.source(child.at);
        match &*child.name {
            kind @ ("Requires" | "Conflicts") => {
                let requires = kind == "Requires";
                report.allow_only(child, if requires { &["mod", "version", "optional"] } else { &["mod", "version"] });
                let versions = report.optional(child, "version", version_range);
                let optional = report.optional(child, "optional", scalars::boolean).unwrap_or(false);
                let id = report.required(child, "mod", mod_id)?;
                if id == self.id {
                    report.error(child.at, format!("`{id}` names itself in `<{kind}>`"));
                }
                let list = if requires { &mut self.requires } else { &mut self.conflicts };
                list.push(Requirement { id, versions, optional, source });
            }
            "Content" => {
                report.allow_only(child, &["name"]);
                self.content.push(report.required(child, "name", |name| Ok(name.to_owned()))?);
            }
            "Action" => {
                report.allow_only(child, &["name", "key", "title"]);
                let name = report.required(child, "name", identifier)?;
                let keys = child.get("key").unwrap_or_default().split(',').map(str::trim).filter(|key| !key.is_empty());
                let title = child.get("title").map_or_else(|| name.replace('_', " "), str::to_owned);
                self.actions.push(Action { name, keys: keys.map(str::to_owned).collect(), title, source });
            }
            "Density" => {
                report.allow_only(child, &["name", "value"]);
                let name = report.required(child, "name", identifier);
                let value = report.required(child, "value", scalars::not_negative);
                self.densities.push((name?, value?));
            }
            "PhysicsMaterial" => {
                report.allow_only(child, &["name", "restitution", "friction"]);
                let name = report.required(child, "name", identifier);
                let restitution = report.required(child, "restitution", scalars::not_negative);
                let friction = report.required(child, "friction", scalars::not_negative);
                self.materials.push((name?, restitution?, friction?));
            }
            "Game" => {
                report.allow_only(child, &Game::ATTRIBUTES);
                report.optional(child, "bots", bot_count);
                for (name, value) in Game::ATTRIBUTES.into_iter().filter_map(|name| Some((name, child.get(name)?))) {
                    if self.game.iter().any(|(known, _)| *known == name) {
                        report.error(child.at, format!("there is already a `<Game>` with `{name}`"));
                    }
                    self.game.push((name, value.to_owned()));
                }
            }
            "Defaults" => report.allow_only(child, &[]),
            _ => report.unknown_element(child, "in `<Mod>`", ELEMENTS),
        }
        Some(())
    }
}

fn bot_count(text: &str) -> Result<u16, String> {
    text.trim().parse::<u8>().map(u16::from).map_err(|_| format!("expected 0 to 255 bots, found {}", quoted(text)))
}

/// It becomes a link, where any other scheme could run code.
fn web_page(text: &str) -> Result<String, String> {
    let is_valid = ["https://", "http://"].iter().any(|scheme| text.starts_with(scheme)) && !text.contains(' ');
    is_valid
        .then(|| text.to_owned())
        .ok_or_else(|| format!("expected an address with `https://`, found {}", quoted(text)))
}

fn identifier(text: &str) -> Result<String, String> {
    let is_valid = text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || c == '_');
    is_valid
        .then(|| text.to_owned())
        .ok_or_else(|| format!("{} is not a name of letters, digits and `_`", quoted(text)))
}

fn api(text: &str) -> Result<u32, String> {
    match text.parse() {
        Ok(api @ 1..=API_VERSION) => Ok(api),
        Ok(api @ 1..) => Err(format!(
            "this mod was written for API {api}, and this Brushfire has API {API_VERSION}; update Brushfire"
        )),
        _ => Err(format!("expected a whole number such as `{API_VERSION}`, found {}", quoted(text))),
    }
}

fn version(text: &str) -> Result<Version, String> {
    let bare = text.trim_start_matches(['v', 'V']);
    let parsed = ["", ".0", ".0.0"].into_iter().find_map(|padding| Version::parse(&format!("{bare}{padding}")).ok());
    parsed.ok_or_else(|| format!("expected a version such as `1.2.0`, found {}", quoted(text)))
}

fn version_range(text: &str) -> Result<VersionReq, String> {
    VersionReq::parse(text)
        .map_err(|_| format!("expected versions such as `^1.2` or `>=1.2, &lt;3`, found {}", quoted(text)))
}
