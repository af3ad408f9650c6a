use serde_json::json;

use crate::workshop::Workshop;

const ROBOT: &[u8] = include_bytes!("../../examples/robots/models/robot.glb");

#[test]
fn inspect_lists_what_a_glb_offers() {
    let shop = Workshop::new();
    let facts = &shop.write("robot.glb", ROBOT).succeed(&["inspect", "robot.glb", "--json"]).json()[0];
    assert_eq!((&facts["clips"]["wave"], &facts["mins"][2], &facts["bones"]), (&json!(1.5), &json!(-24), &json!(11)));
    assert!(facts["tags"].as_array().unwrap().contains(&json!("tag_weapon")));
}

#[test]
fn check_and_pack_read_a_mods_models() {
    let shop = Workshop::new();
    shop.add_mod("m")
        .write("m/models/robot.glb", ROBOT)
        .write("m/art/cut.glb", &ROBOT[..500])
        .write("m/text.gltf", "{}")
        .write(
            "m/actors/a.xml",
            "<Actor>\n<MeshRenderComponent Mesh='models/robot.glb' Clip='dnace' Extra='text.gltf'/></Actor>",
        );
    let found = shop.run(&["check", "m", "--json"]).json();
    let expected =
        [("a.xml", "no clip `dnace`; did you mean `dance`?"), ("cut.glb", "cut off"), ("text.gltf", "not glTF")];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, (file, words)) in found.iter().zip(expected) {
        let text = |key: &str| found[key].as_str().unwrap();
        assert!(text("file").ends_with(file) && text("message").contains(words), "{found}");
    }
    assert!(shop.run(&["pack", "m"]).err.contains("nothing was packed"));
}
