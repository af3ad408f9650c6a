//! Follows `docs/tutorial.md`: writes each file that it shows, and runs each command.

use crate::workshop::Workshop;

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");

#[test]
fn the_tutorial_works_as_written() {
    let (shop, mut printed) = (Workshop::new(), String::new());
    for block in TUTORIAL.split("```").skip(1).step_by(2) {
        let (language, code) = block.split_once('\n').unwrap();
        if language != "sh" {
            let path = code.lines().next().unwrap().split(' ').nth(1).unwrap();
            shop.write(path, code);
            continue;
        }
        for line in code.lines() {
            // The window has tests of its own; here the same game runs without one.
            let line = line.replace("brushfire play", "brushfire sim --no-content --bots 2 --seconds 2");
            let ran = shop.succeed(&line.split(' ').skip(1).collect::<Vec<_>>());
            assert!(!line.contains("check") || ran.out.is_empty() && ran.err.is_empty(), "{ran:?}");
            printed += &ran.out;
        }
    }
    assert!(printed.contains("bounces = 8") && printed.contains("2 passed, 0 failed"), "{printed}");
    let installed = shop.succeed(&["inspect", "zapper:gun", "--json"]).json();
    assert_eq!(installed[0]["components"]["Kick"]["speed"]["value"], 300);
}
