mod host;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use brushfire_content::{Home, ship};
use brushfire_formats::image::Image;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use self::host::{Fault, Host, response};
use crate::{Index, Origins, Plan, Planner, Progress, Release, publish};

struct Site {
    host: Host,
    folder: TempDir,
}

impl Site {
    /// Each is an id, a version and the manifest's elements.
    fn of(mods: &[(&str, &str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let site = Self { host: Host::serve(folder.path().join("site")), folder };
        site.add(mods);
        site
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn pack(&self, name: &str, manifest: &str) {
        fs::create_dir_all(self.path("source")).unwrap();
        fs::write(self.path("source/mod.xml"), manifest).unwrap();
        ship::pack(&self.path("source"), &self.path(&format!("site/{name}.pk3")), &[]).unwrap();
    }

    fn publish(&self) -> Result<Vec<String>> {
        let base =
            Release { id: "base".into(), ..Release::of(&ship::summarize(&self.path("source")).unwrap().manifest) };
        let base = Release { requires: Vec::new(), conflicts: Vec::new(), ..base };
        publish(&self.path("site"), "Mods", None, &base).map(|site| site.warnings)
    }

    fn add(&self, mods: &[(&str, &str, &str)]) -> Vec<String> {
        for (id, version, elements) in mods {
            self.pack(&format!("{id}-{version}"), &format!(r#"<Mod id="{id}" version="{version}">{elements}</Mod>"#));
        }
        self.publish().unwrap()
    }

    fn index(&self) -> Index {
        Index::fetch(&self.host.address).unwrap()
    }
}

struct Player(Home, #[expect(dead_code, reason = "it keeps the folder")] TempDir);

impl Player {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self(Home::at(folder.path()), folder)
    }

    fn apply(&self, plan: impl FnOnce(Planner) -> Result<Plan>) -> Result<String, String> {
        let done =
            plan(Planner::new(&self.0, None).unwrap()).and_then(|plan| plan.carry_out(&self.0, &Progress::default()));
        done.map(|_| self.mods()).map_err(|why| format!("{why:#}"))
    }

    fn install(&self, id: &str, site: &Site) -> Result<String, String> {
        self.apply(|planner| planner.install(id, &site.index()))
    }

    fn update(&self, sites: &[&Site]) -> String {
        let indexes = Vec::from_iter(sites.iter().map(|it| it.index()));
        let update =
            |it: Planner| it.update(&Vec::from_iter(it.updatable().map(|it| &*it.0.id)), &Vec::from_iter(&indexes));
        self.apply(update).unwrap()
    }

    fn mods(&self) -> String {
        let describe = |it: ship::Installed| {
            format!("{} {}{}", it.name(), it.manifest.unwrap().version, if it.enabled { "" } else { " off" })
        };
        Vec::from_iter(ship::list(&self.0).into_iter().map(describe)).join(", ")
    }
}

const NEEDS_1: &str = r#"<Requires mod="lib" version="1"/>"#;
const NEEDS_2: &str = r#"<Requires mod="lib" version="2"/>"#;
const GUN_AND_LIB: [(&str, &str, &str); 2] = [("gun", "1.0.0", NEEDS_1), ("lib", "1.0.0", "")];

#[test]
fn the_newest_versions_that_fit_together_are_installed() {
    let site = Site::of(&[
        ("lib", "1.0.0", ""),
        ("lib", "1.9.0", ""),
        ("lib", "1.10.0", ""),
        ("lib", "1.11.0-beta", ""),
        ("lib", "2.0.0", ""),
        ("gun", "1.0.0", NEEDS_1),
        ("gun", "2.0.0", NEEDS_2),
        ("extra", "1.0.0", ""),
        ("pack", "1.0.0", &format!(r#"<Requires mod="gun"/>{NEEDS_1}<Requires mod="extra" optional="true"/>"#)),
    ]);
    assert_eq!(Player::new().install("pack", &site).unwrap(), "gun 1.0.0, lib 1.10.0, pack 1.0.0");
    assert_eq!(Player::new().install("GUN", &site).unwrap(), "gun 2.0.0, lib 2.0.0");
    assert_eq!(Player::new().install("lib@1.9.0", &site).unwrap(), "lib 1.9.0");
    assert!(Player::new().install("gnu", &site).unwrap_err().ends_with("has no such mod; did you mean `gun`?"));
}

#[test]
fn a_conflict_is_named_and_changes_nothing() {
    let (site, player) = (Site::of(&GUN_AND_LIB), Player::new());
    let warnings = site.add(&[
        ("lib", "2.0.0", ""),
        ("bow", "1.0.0", NEEDS_2),
        ("foe", "1.0.0", r#"<Conflicts mod="gun"/>"#),
        ("lost", "1.0.0", r#"<Requires mod="gone"/>"#),
    ]);
    assert!(warnings.len() == 1 && warnings[0].starts_with("`lost` 1.0.0 needs `gone`"), "{warnings:?}");
    player.install("gun", &site).unwrap();
    let expected = "`gun` 1.0.0 needs `lib` ^1, and that conflicts with `lib` 2.0.0";
    assert!(player.install("bow", &site).unwrap_err().starts_with(expected));
    assert_eq!(player.install("foe", &site).unwrap_err(), "`foe` 1.0.0 conflicts with `gun` 1.0.0");
    assert_eq!(player.update(&[&site]), "gun 1.0.0, lib 1.0.0");
    site.add(&[("gun", "1.1.0", NEEDS_2)]);
    assert_eq!(player.install("bow", &site).unwrap(), "bow 1.0.0, gun 1.1.0, lib 2.0.0");
}

#[test]
fn a_mod_is_updated_only_from_its_own_index_and_stays_switched_off() {
    let (site, player) = (Site::of(&GUN_AND_LIB), Player::new());
    let other = Site::of(&[
        ("gun", "9.0.0", ""),
        ("lib", "1.9.0", ""),
        ("bow", "1.0.0", r#"<Requires mod="lib" version="1.9"/>"#),
    ]);
    player.install("gun", &site).unwrap();
    assert!(player.install("gun", &other).unwrap_err().contains("is only updated from there"));
    assert!(player.install("bow", &other).unwrap_err().contains("`lib` 1.0.0 is installed"));
    site.add(&[("gun", "1.1.0", NEEDS_1), ("gun", "2.0.0-rc.1", "")]);
    ship::set_enabled(&player.0, "gun", false).unwrap();
    assert_eq!(player.update(&[&other, &site]), "gun 1.1.0 off, lib 1.0.0");
    assert_eq!(player.install("gun", &site).unwrap(), "gun 1.1.0, lib 1.0.0");

    ship::install(&player.0, &other.path("site/lib-1.9.0.pk3")).unwrap();
    site.add(&[("lib", "1.10.0", "")]);
    assert_eq!(player.update(&[&other, &site]), "gun 1.1.0, lib 1.9.0");
}

#[test]
fn a_bad_download_says_why_and_changes_nothing() {
    let (site, player) = (Site::of(&GUN_AND_LIB), Player::new());
    let faults: [(Fault, &str); 9] = [
        (|it| response(&format!("200 OK\r\nContent-Length: {}", it.len()), &it[..50]), "cut short"),
        (|it| response("200 OK", &it[..50]), "cut short, at 50 of"),
        (|it| response("200 OK", &[&it[1..], &[0]].concat()), "SHA-256"),
        (|it| response("200 OK", &it.repeat(2)), "larger than"),
        (|_| response("200 OK\r\nContent-Length: 99999999999", b""), "larger than"),
        (|_| response("302 Found\r\nLocation: http://mods.invalid/gun.pk3", b""), "plain HTTP"),
        (|_| response("302 Found\r\nLocation: gun-1.0.0.pk3", b""), "redirects more than"),
        (|_| response("404 Not Found", b""), "404"),
        (|_| Vec::new(), "stalled"),
    ];
    for (fault, cause) in faults {
        *site.host.fault.lock().unwrap() = Some(("gun-1.0.0.pk3", fault));
        let why = player.install("gun", &site).unwrap_err();
        assert!(why.contains(cause) && why.contains("gun-1.0.0.pk3"), "{why}");
        assert!(player.mods().is_empty() && !player.0.indexes().exists());
        assert_eq!(fs::read_dir(player.0.cache()).unwrap().count(), 0);
    }
}

#[test]
fn a_pack_that_is_not_what_the_index_lists_is_refused() {
    let site = Site::of(&[("gun", "1.0.0", "")]);
    let list = fs::read_to_string(site.path("site/index.json")).unwrap();
    fs::write(site.path("site/index.json"), list.replace(r#""id": "gun""#, r#""id": "bow""#)).unwrap();
    assert!(Player::new().install("bow", &site).unwrap_err().contains("holds another mod"));
}

#[test]
fn a_failure_at_the_last_step_puts_back_what_was_there() {
    let (site, player) = (Site::of(&[("lib", "1.0.0", ""), ("gun", "2.0.0", NEEDS_2)]), Player::new());
    player.install("lib", &site).unwrap();
    site.add(&[("lib", "2.0.0", "")]);
    fs::create_dir(player.0.mods().join("gun")).unwrap();
    fs::write(player.0.mods().join("gun/mod.xml"), r#"<Mod id="gun" version="1.0.0"/>"#).unwrap();
    fs::write(player.0.removed(), "a file where the folder should be").unwrap();
    assert!(player.install("gun", &site).unwrap_err().contains("cannot remove"));
    assert_eq!(player.mods(), "gun 1.0.0, lib 1.0.0");
    assert_eq!(fs::read_dir(player.0.mods()).unwrap().count(), 2);
}

#[test]
fn a_single_pack_brings_what_it_needs_from_the_index_beside_it() {
    let (site, player) = (Site::of(&GUN_AND_LIB), Player::new());
    let address = site.host.address.child("gun-1.0.0.pk3");
    let install =
        |player: &Player| player.apply(|it| it.install_pack(&address, site.folder.path(), &Progress::default()));
    assert_eq!(install(&player).unwrap(), "gun 1.0.0, lib 1.0.0");
    assert_eq!(Origins::load(&player.0).unwrap().indexes().count(), 1);
    fs::remove_file(site.path("site/index.json")).unwrap();
    assert_eq!(install(&Player::new()).unwrap_err(), "`gun` 1.0.0 needs `lib` ^1, but it is not installed");
}

#[test]
fn the_page_keeps_text_as_text_and_pictures_are_small() {
    let site = Site::of(&GUN_AND_LIB);
    fs::write(site.path("source/p.png"), Image::from_fn(900, 3, |_, _| [255, 0, 0, 255]).to_png()).unwrap();
    site.pack("a #1", r#"<Mod id="a" picture="P.png" name="&lt;script>x" homepage='https://a.test/"onclick="x'/>"#);
    site.publish().unwrap();
    let page = fs::read_to_string(site.path("site/index.html")).unwrap();
    assert!(page.matches("<script").count() == 1 && !page.contains("\"onclick") && page.contains("a%20%231.pk3.jpg"));
    let picture = crate::Thumbnail(fs::read(site.path("site/a #1.pk3.jpg")).unwrap()).decode().unwrap();
    assert!((picture.width, picture.height) == (640, 480) && picture.pixel(9, 9)[0] > 240);

    site.pack("twin", r#"<Mod id="lib" version="1.0.0"/>"#);
    assert!(site.publish().unwrap_err().to_string().contains("are both `lib` 1.0.0"));
}

#[test]
fn a_damaged_index_is_an_error_or_works() {
    let site = Site::of(&GUN_AND_LIB);
    let (list, planner) =
        (fs::read(site.path("site/index.json")).unwrap(), Planner::new(&Player::new().0, None).unwrap());
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() };
    proptest!(config, |(at in 0..list.len(), byte in prop::sample::select(&b"\"/.\\09aZ{[,\x1b\xff"[..]))| {
        let mut damaged = list.clone();
        damaged[at] = byte;
        let plan = Index::parse(site.host.address.clone(), &damaged).and_then(|index| planner.install("gun", &index));
        for step in plan.iter().flat_map(|plan| &plan.steps) {
            prop_assert!(!step.release.file.contains('/') && brushfire_content::mod_id(&step.release.id).is_ok());
        }
    });
}
