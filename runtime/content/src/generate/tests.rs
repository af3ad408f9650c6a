use super::*;
use crate::lua::{Api, Outline};
use crate::testing::{API, Disk, schema, schemas};
use crate::xml::Document;

#[test]
fn stubs_and_xsd_hold_what_the_mod_can_reach_and_escape_its_text() {
    let disk = Disk::new();
    let library = disk.add_mod("a", "").add_mod("b", "").write("a/actors/r&d.xml", "<Actor/>").scan(&["a", "b"]);
    let awkward = ["end", "Group.size"].map(|name| Property::new(name, Kind::Text, Value::None, "Two\nlines"));
    let schemas = [schemas(), vec![schema("Awkward", Some("a"), awkward.into())]].concat();
    let definitions = Definitions::resolve(&library, &schemas).0;

    let xsd = xsd(&library, &definitions, "a");
    Document::parse("a.xsd".into(), xsd.as_str().into()).unwrap();
    assert!(
        xsd.contains(r#"name="Homing" type="component.a.Homing""#)
            && xsd.contains("a:r&amp;d")
            && !xsd.contains("b.Homing")
    );

    assert!(xsd.contains(r#"<xs:element name="Game""#) && xsd.contains(r#"<xs:element name="Defaults""#));
    let natives = xsd.split(r#"<xs:group name="natives">"#).nth(1).unwrap().split("</xs:group>").next().unwrap();
    assert!(natives.contains("TransformComponent") && !natives.contains("Homing"));

    let stubs = stubs(&Api::parse(API), &definitions, &Default::default(), library.get("a").unwrap());
    let own = &stubs[stubs.find("export type ProjectileProps").unwrap()..];
    assert!(Outline::of(own).error.is_none(), "{own}");
    assert!(
        own.contains("\tGroup: {\n\t\t--- Two\n\t\t--- lines\n\t\tsize: string?,")
            && own.contains("props: HomingProps,\n\t--- Its actor.")
    );
}

#[test]
fn pages_keep_descriptions_inside_their_cells() {
    assert!(
        api_page("API", &Api::parse(API)).contains("| `emit` | `(event: string) -> ()` | Tells \\| subscribers. |")
    );
    let page = components_page("Components", "", &[(&schemas()[0], vec!["tick".into()])]);
    assert!(
        page.contains("| `Position` | vector | `0 0 0` | Its &lt;doc> & more. An edit reaches new spawns only |"),
        "{page}"
    );
    let bare = schema("Bare", None, vec![Property::new("size", Kind::Bool, Value::None, "")]);
    assert_eq!(undescribed(&bare), ["Bare.size"]);
}
