use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::workshop::{REPOSITORY, Workshop};

fn pages(folder: &Path) -> BTreeMap<String, String> {
    let page = |file: fs::DirEntry| {
        (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap().replace('\r', ""))
    };
    fs::read_dir(folder).unwrap().flatten().map(page).collect()
}

#[test]
fn the_committed_reference_is_fresh_and_describes_everything() {
    let shop = Workshop::new();
    assert_eq!(shop.succeed(&["reference", "--no-content", "-o", "fresh"]).err, "");
    let (fresh, committed) = (pages(&shop.path("fresh")), pages(&Path::new(REPOSITORY).join("docs/reference")));
    assert!(fresh == committed, "docs/reference is stale: run tools/reference");
}

#[test]
fn a_mods_own_behaviours_reach_its_reference_xsd_and_stubs() {
    let shop = Workshop::new();
    shop.add_mod("m").write("m/.vscode/settings.json", "{}").succeed(&["editor", "m"]);
    shop.write(
        "m/scripts/a.lua",
        "behaviour('Glow', { size = prop.number(2, 'How <big>'), mute = prop.boolean(false) })",
    );
    shop.succeed(&["check", "m"]);
    assert!(shop.read("m/.brushfire/brushfire.xsd").contains("How &lt;big&gt;"));
    assert!(
        shop.read("m/.brushfire/brushfire.d.luau")
            .contains("export type GlowProps = {\n\t--- How <big>\n\tsize: number,")
    );
    assert_eq!(shop.read("m/.vscode/settings.json"), "{}");
    let ran = shop.succeed(&["reference", "--mod", "m", "-o", "out"]);
    assert!(
        shop.read("out/behaviours-m.md").contains("| `size` | number | `2` |")
            && ran.err.contains("`Glow.mute` has no description")
    );
}
