//! `brushfire reference`: writes the reference pages from the API definitions and the schemas.

use std::path::Path;
use std::sync::Arc;

use brushfire_check::apis;
use brushfire_content::{BASE, Origin, generate};
use brushfire_sim::Program;
use serde_json::json;

use crate::options::{Common, usable};
use crate::{Verdict, editor, output};

pub fn run(common: &Common, folder: &Path) -> Verdict {
    let (program, errors) = usable(Program::build_around(Arc::new(common.library()?.requested_only()), |_| false))?;
    for (name, page) in pages(&program) {
        let file = folder.join(name);
        editor::write_if_changed(&file, &page)?;
        let path = file.display().to_string();
        output::result(common.json, json!({ "path": path }), &path);
    }
    undescribed(&program).iter().for_each(|name| output::remark(format_args!("warning: `{name}` has no description")));
    Ok(errors == 0)
}

/// Each page's file name and text.
fn pages(program: &Program) -> Vec<(String, String)> {
    let components = |owner: Option<&str>, title: &str, introduction: &str| {
        let owned = program.definitions().schemas().iter().filter(|schema| schema.owner.as_deref() == owner);
        let hooks = |name: String| {
            let mut hooks = Vec::from_iter(program.hooks().get(&name).into_iter().flatten().map(|it| it.to_string()));
            hooks.sort();
            hooks
        };
        let described: Vec<_> = owned.map(|it| (&**it, hooks(it.qualified_name()))).collect();
        generate::components_page(title, introduction, &described)
    };
    let [logic, tests, screens, view] = apis();
    let natives = components(None, "Native components", "The engine implements these. Any actor's XML may use them.");
    let mut pages = vec![
        ("lua.md".into(), generate::api_page("Lua API", &logic)),
        ("tests.md".into(), generate::api_page("Lua API of tests", &tests)),
        ("screens.md".into(), generate::api_page("Lua API of screens", &screens)),
        ("view.md".into(), generate::api_page("Lua API of view scripts", &view)),
        ("components.md".into(), natives),
    ];
    for it in program.library().mods.iter().filter(|it| it.origin != Origin::Installed) {
        let (name, title, owners) = match &*it.id {
            BASE => ("events.md".into(), "Events, messages and names".into(), &[None, Some(BASE)][..]),
            id => (format!("events-{id}.md"), format!("Events, messages and names of {id}"), &[Some(id)][..]),
        };
        pages.extend(generate::declarations_page(&title, program.declarations(), owners).map(|page| (name, page)));
        let name = if it.id == BASE { "behaviours.md".into() } else { format!("behaviours-{}.md", it.id) };
        let introduction = format!(
            "Components written in Lua. A mod that requires `{}` may use them in its XML. Every method is a hook that a \
             message can call, so those that a behaviour keeps for its own use are listed too.",
            it.id
        );
        pages.push((name, components(Some(&it.id), &format!("Behaviours of {}", it.id), &introduction)));
    }
    pages
}

fn undescribed(program: &Program) -> Vec<String> {
    let in_schemas = program.definitions().schemas().iter().flat_map(|schema| generate::undescribed(schema));
    let declared = generate::undescribed_declarations(program.declarations());
    apis().iter().flat_map(|api| api.undescribed()).chain(in_schemas).chain(declared).collect()
}
