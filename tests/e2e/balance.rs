//! What `sim` tells a modder about balance.

use crate::workshop::Workshop;

#[test]
fn a_bot_match_gives_weapon_figures_and_a_heatmap_and_the_navigation_cache_changes_nothing() {
    let shop = Workshop::new();
    let arguments = ["sim", "oa_dm4", "--bots", "6", "--seconds", "30", "--json", "--heatmap", "deaths.png"];
    let result = shop.succeed(&arguments).json().pop().unwrap();
    let total = |list: &str, figure: &str| -> f64 {
        result[list].as_array().unwrap().iter().map(|line| line[figure].as_f64().unwrap()).sum()
    };
    let [shots, hits, damage, kills] = ["shots", "hits", "damage", "kills"].map(|figure| total("weapons", figure));
    assert!(shots > hits && damage > hits && hits > kills && (3.0..=total("players", "deaths")).contains(&kills));

    let picture = brushfire_formats::image::decode("deaths.png", &std::fs::read(shop.path("deaths.png")).unwrap());
    let picture = picture.unwrap();
    assert_eq!(picture.width.max(picture.height), 1024);
    assert!(picture.pixels().iter().filter(|[red, _, blue, _]| *red > 150 && *blue < 80).count() > 1000);

    assert_eq!(std::fs::read_dir(shop.path("home/cache/navigation")).unwrap().count(), 1);
    assert_eq!(shop.succeed(&arguments).json().pop().unwrap(), result);
}
