//! What this crate's tests share: a scratch disk, and schemas like the engine's.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use glam::{Vec3, Vec4};
use proptest::test_runner::{Config, RngSeed};

use crate::*;

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Config::default() }
}

/// Each entry makes one read of that file fail, as when a virus scanner holds it.
static FAILING_READS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn fail_reads(path: &Path, times: usize) {
    let mut failing = FAILING_READS.lock().unwrap();
    failing.retain(|other| other != path);
    failing.extend(std::iter::repeat_n(path.to_owned(), times));
}

pub fn fail_if_asked(path: &Path) -> io::Result<()> {
    let mut failing = FAILING_READS.lock().unwrap();
    let Some(position) = failing.iter().position(|other| other == path) else { return Ok(()) };
    failing.remove(position);
    Err(io::ErrorKind::PermissionDenied.into())
}

pub fn zipped(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A folder with a `base` in it, and `home/` as the user's.
pub struct Disk(tempfile::TempDir);

impl Disk {
    pub fn new() -> Self {
        let disk = Self(tempfile::tempdir().unwrap());
        disk.write("base/mod.xml", include_str!("../../../mod.xml"));
        disk
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), bytes).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap()
    }

    /// Writes the manifest of a mod that needs `base`, in a folder named for it.
    pub fn add_mod(&self, id: &str, children: &str) -> &Self {
        self.write(&format!("{id}/mod.xml"), manifest(id, "1.0.0", children))
    }

    pub fn home(&self) -> Home {
        Home::at(self.path("home"))
    }

    pub fn setup(&self, mods: &[&str]) -> Setup {
        let content = [self.path("content")].into_iter().filter(|folder| folder.exists()).collect();
        let mods = mods.iter().map(|path| self.path(path)).collect();
        Setup { content, mods, home: Some(self.home()), ..Setup::new(BaseLocation::Folder(self.path("base"))) }
    }

    pub fn scan(&self, mods: &[&str]) -> Arc<Library> {
        Scanner::new(self.setup(mods)).scan()
    }

    /// The definitions, and every diagnostic as a line.
    pub fn resolve(&self, mods: &[&str]) -> (Definitions, Vec<String>) {
        let library = self.scan(mods);
        let (definitions, diagnostics) = Definitions::resolve(&library, &schemas());
        (definitions, self.lines(library.diagnostics.iter().chain(&diagnostics)))
    }

    /// Each diagnostic's first line, with paths from this disk's root.
    pub fn lines<'a>(&self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<String> {
        let root = format!("{}/", self.0.path().display()).replace('\\', "/");
        let line = |found: &Diagnostic| {
            Diagnostic { excerpt: None, ..found.clone() }.to_string().replace('\\', "/").replace(&root, "")
        };
        diagnostics.into_iter().map(line).collect()
    }
}

pub fn manifest(id: &str, version: &str, children: &str) -> String {
    format!("<Mod id='{id}' version='{version}'>\n<Requires mod='base'/>\n{children}</Mod>")
}

pub fn schema(name: &str, owner: Option<&str>, properties: Vec<Property>) -> Arc<ComponentSchema> {
    Arc::new(ComponentSchema {
        name: name.into(),
        owner: owner.map(str::to_owned),
        doc: "A test's.".into(),
        properties,
        source: None,
        is_view: false,
    })
}

pub fn schemas() -> Vec<Arc<ComponentSchema>> {
    let property = |name: &str, kind, default| Property::new(name, kind, default, "Its <doc> & more");
    let number = |name, default| property(name, Kind::Number { min: Some(0.0), max: None }, Value::Number(default));
    let alias = |property: Property, alias: &str| Property { aliases: vec![alias.into()], ..property };
    let choices = |choices: &[(&str, i64)]| {
        choices.iter().map(|&(name, code)| Choice { name: name.into(), code: Some(code) }).collect()
    };
    let texture = Kind::Asset(AssetKind::Texture);
    let transform = vec![
        Property { starting: true, ..property("Position", Kind::Vector, Value::Vector(Vec3::ZERO)) },
        property("Scale", Kind::Vector, Value::Vector(Vec3::ONE)),
    ];
    let look = vec![
        alias(property("Texture", texture.clone(), Value::None), "Texture.file"),
        property("Frames", Kind::List(Box::new(texture)), Value::None),
        property("Size", Kind::Vector, Value::Vector(Vec3::new(16.0, 16.0, 0.0))),
        property("Color", Kind::Color, Value::Color(Vec4::ONE)),
        property("Material.type", Kind::Choice(choices(&[("solid", 0), ("transparent", 1)])), Value::None),
        alias(
            property("Animator.type", Kind::Flags(choices(&[("straight", 2), ("rotate", 16)])), Value::None),
            "Animator.Animation.type",
        ),
        property("Animator.time", Kind::Duration, Value::Number(1.0)),
        property("Point", Kind::Records(vec![number("at", 0.0), number("wait", 5.0)]), Value::List(Vec::new())),
    ];
    let physics =
        vec![property("Density", Kind::Density, Value::None), property("PhysicsMaterial", Kind::Material, Value::None)];
    let projectile = vec![
        number("speed", 900.0),
        number("damage", 100.0),
        property("effect", Kind::Actor, Value::None),
        property("title", Kind::Text, Value::None),
    ];
    vec![
        schema("TransformComponent", None, transform),
        schema("Look", None, look),
        schema("PhysicsComponent", None, physics),
        schema("Projectile", Some("base"), projectile),
        schema("Splash", Some("base"), vec![number("radius", 120.0)]),
        schema("Health", Some("base"), vec![number("max", 100.0)]),
        schema("Homing", Some("a"), vec![number("turn", 1.0)]),
        schema("Homing", Some("b"), vec![number("turn", 2.0)]),
    ]
}

/// A definitions file in the layout of the engine's.
pub const API: &str = "-- A small API.

--- A handle.
declare extern type Actor with
	--- Where it is.
	position: vector
	--- Who is behind it.
	owner: Actor?
	--- Whether it has one.
	function has(self, component: string): boolean
end

--- One behaviour on one actor.
export type Self = {
	--- Its actor.
	actor: Actor,
	--- Its properties.
	props: any,
	--- Its memory.
	state: any,
	--- Starts a timer.
	after: (self: any, seconds: number, hook: string) -> (),
}

--- What the engine calls.
export type Hooks = {
	--- Once.
	spawn: (self: Self) -> (),
	--- Often.
	tick: (self: Self, dt: number) -> (),
}

--- Declares one.
declare function behaviour(name: string): any

--- The world.
declare world: {
	--- Spawns
	--- an actor.
	spawn: (
		id: string,
		options: {
			position: vector?,
		}?
	) -> Actor,
	--- Tells | subscribers.
	emit: (event: string) -> (),
	sound: (path: string) -> (),
}
";
