//! Mistakes in `locales/`, and in what asks for its messages.

use super::{Case, assert_found, assert_silent, screen};

fn saying(text: &str) -> Case {
    screen(&format!("screen('s', {{ visible = true }}).draw = function() ui.text(ui.translate('{text}')) end"))
}

fn german(messages: &str) -> Case {
    saying("gate-open").with("locales/en.ftl", "gate-open = { $name } opens").with("locales/de.ftl", messages)
}

#[test]
fn missing_and_broken_messages_are_found() {
    assert_found([
        (saying("gate-opne").with("locales/en.ftl", "gate-open = Open"), "did you mean `gate-open`?"),
        (saying("gate-open"), "there is no message `gate-open`"),
        (saying("Shut the gate!").with("locales/de.ftl", "quit = Ende"), "`shut-the-gate`"),
        (german("\ngate-open = { $nmae } öffnet"), "did you mean `name`?"),
        (german("gate-open = Auf\ngate-open = Zu"), "already"),
        (german("gate-open = Auf\nquit Ende"), "this message is left out"),
        (german("gate-open = Auf\nsetings = Optionen"), "did you mean `settings`?"),
    ]);
    let found = german("quit = Ende").findings();
    assert!(
        matches!(&found[..], [only] if only.starts_with("de.ftl:1: warning: it lacks the message `gate-open`")),
        "{found:?}"
    );
    assert!(Case::default().with("locales/german.ftl", "a = b").findings()[0].contains("named after its language"));
    assert!(Case::default().with("fonts/a.ttf", "no font").findings()[0].contains("not a TrueType"));
}

#[test]
fn sound_translations_are_silent() {
    assert_silent([
        saying("Shut the gate!"),
        german("\u{feff}# Saved on Windows\r\ngate-open = { $name } öffnet\r\n"),
        german("gate-open = Auf").with("locales/de-AT.ftl", "quit = Baba"),
        Case::default().with("locales/el.ftl", "quit = Έξοδος"),
    ]);
}
