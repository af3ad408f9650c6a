//! Real content, drawn from where players start.

use super::*;

const EYE_HEIGHT: f32 = 26.0;

fn files() -> Arc<Files> {
    scanner(brushfire_content::find_openarena().expect("OpenArena's data is installed")).scan().files.clone()
}

/// There must be no error from the device, and no placeholder but for the map's missing textures.
fn visit(backend: wgpu::Backends, files: &Arc<Files>, path: &str, most_views: usize) {
    let (mut renderer, bsp) = (renderer(backend, files.clone()), files.map(path).unwrap());
    let mut scene = Scene { map: Some(renderer.catalog().map(path)), ..Scene::default() };
    let placed = |model| BrushInstance { map: scene.map.unwrap(), model, transform: Transform::default() };
    scene.brush_models = (1..bsp.models.len()).map(placed).collect();
    let is_start =
        |class: &str| class.starts_with("info_player_") || class.ends_with("player") || class.ends_with("spawn");
    let starts = bsp.entities.iter().filter(|entity| entity.classname().is_some_and(is_start));
    let mut surfaces = 0;
    for start in starts.take(most_views) {
        let eye = start.vector("origin").unwrap_or_default() + Vec3::Z * EYE_HEIGHT;
        scene.camera = Camera::from_angles(eye, 0.0, start.number("angle").unwrap_or(0.0), 90.0);
        surfaces += renderer.draw(&scene, |_| {}).unwrap().surfaces;
    }
    assert!(
        surfaces > 0 && Picture(renderer.read_pixels().unwrap()).count(|color| color != BLACK) > 0,
        "{path} shows nothing"
    );
    let diagnostics = renderer.take_diagnostics();
    let is_fault = |it: &&brushfire_content::Diagnostic| it.is_error() || it.message.contains("damaged");
    assert_eq!(diagnostics.iter().find(is_fault), None, "{path}");
    let mut placeholders: Vec<_> =
        diagnostics.into_iter().filter(|it| it.message == NO_SUCH_MATERIAL).map(|it| it.file).collect();
    placeholders.sort();
    assert_eq!(placeholders, ShaderIndex::new(files).missing_textures(files, &bsp), "{path}");
}

#[test]
fn maps_with_the_rarest_features_draw() {
    let files = files();
    for (map, backend) in ["oa_dm5", "oa_spirit3", "am_lavaarena", "czest1dm"].into_iter().zip(BACKENDS.repeat(2)) {
        visit(backend, &files, &format!("maps/{map}.bsp"), 3);
    }
}

#[test]
#[ignore = "takes minutes"]
fn every_map_draws_from_each_of_its_spawn_points() {
    let files = files();
    for path in files.list("maps/", "bsp") {
        BACKENDS.into_iter().for_each(|backend| visit(backend, &files, &path, usize::MAX));
    }
}

#[test]
#[ignore = "takes a minute"]
fn every_shader_compiles() {
    let files = files();
    let mut renderer = renderer(BACKENDS[0], files.clone());
    for script in files.shader_scripts() {
        let text = String::from_utf8_lossy(&script.read().unwrap()).into_owned();
        let definitions =
            brushfire_formats::shader::ShaderScript::parse(&text).into_iter().flat_map(|it| it.definitions);
        let assets: Vec<_> =
            definitions.map(|it| AssetId::Material(renderer.catalog().material(&it.name, Blend::Opaque))).collect();
        renderer.preload(assets, &Default::default());
        renderer.await_preloading(std::time::Duration::MAX);
        assert_eq!(renderer.take_diagnostics().iter().find(|it| it.is_error()), None, "{}", script.path);
    }
}
