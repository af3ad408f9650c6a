//! The comparison as one page of HTML that needs no other file. `maud` escapes every name.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::figures::{Comparison, FIGURES, Figure};
use super::matches::Outcome;
use super::statistics::{Difference, RISK};
use crate::balance::Heatmap;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
/// Of a chart's cell, in its own units.
const WIDTH: f64 = 240.0;

pub fn write([old, new]: [&String; 2], method: &str, comparison: &Comparison, outcomes: &[Vec<Outcome>; 2]) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (old) " and " (new) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { span.before { (old) } " → " span.after { (new) } }
                p.verdict { (comparison.summary()) }
                p {
                    (method) ". Each line on the right is where the true difference lies, after less before. One that is clear of \
                    zero is a change. The lines are widened for there being " (comparison.tested) " of them, so that all hold \
                    together about " ((100.0 * (1.0 - RISK)).round()) " times in 100."
                }
                @for (index, figure) in FIGURES.iter().enumerate() {
                    (chart(figure, &Vec::from_iter(comparison.weapons.iter().map(|(id, all)| (&**id, all[index])))))
                }
                (heat_maps(outcomes))
            }
        }
    };
    page.into_string()
}

fn chart(figure: &Figure, rows: &[(&str, Difference)]) -> Markup {
    let largest = rows.iter().flat_map(|(_, it)| [it.before, it.after]).flatten().fold(f64::MIN_POSITIVE, f64::max);
    let bar = |value: Option<f64>| format!("{:.1}", value.unwrap_or(0.0).max(0.0) / largest * WIDTH);
    // On the scale of the bars, so that one very wide interval does not shrink the others to dots.
    let along = |value: f64| format!("{:.1}", (1.0 + (value / largest).clamp(-1.0, 1.0)) * WIDTH / 2.0);
    let view = format!("0 0 {WIDTH} 22");
    html! {
        h2 { (figure.title) }
        table {
            tr { th { "Weapon" } th.before { "Before" } th.after { "After" } th {} th {} th { "Difference" } }
            @for (id, difference) in rows {
                tr.changed[difference.is_real()] {
                    td { (id) @if difference.is_real() { " " mark { "changed" } } }
                    td { (figure.spell(difference.before)) }
                    td { (figure.spell(difference.after)) }
                    td { svg viewBox=(view) {
                        rect.before y="2" height="8" width=(bar(difference.before)) {}
                        rect.after y="12" height="8" width=(bar(difference.after)) {}
                    } }
                    td { svg viewBox=(view) {
                        line.zero x1=(along(0.0)) x2=(along(0.0)) y1="0" y2="22" {}
                        @if let Some((low, high)) = difference.interval {
                            line.interval x1=(along(low)) x2=(along(high)) y1="11" y2="11" {}
                            circle cx=(along((low + high) / 2.0)) cy="11" r="4" {}
                        }
                    } }
                    td { (figure.spell_interval(difference)) }
                }
            }
        }
    }
}

fn heat_maps(outcomes: &[Vec<Outcome>; 2]) -> Markup {
    let deaths = |matches: &[Outcome]| Vec::from_iter(matches.iter().flat_map(|it| it.deaths.iter().copied()));
    let versions = outcomes.iter().zip(["Before", "After"]).filter(|(matches, _)| !matches[0].floors.is_empty());
    let maps = Vec::from_iter(
        versions.map(|(it, title)| (title, deaths(it).len(), Heatmap::new(it[0].floors.clone(), deaths(it)))),
    );
    let hottest = maps.iter().map(|(.., map)| map.hottest()).fold(0.0, f32::max);
    html! {
        @if !maps.is_empty() { h2 { "Where players died" } }
        div.maps {
            @for (title, count, map) in &maps {
                figure {
                    img alt="A heat map" src={ "data:image/png;base64," (BASE64_STANDARD.encode(map.picture(hottest).to_png())) };
                    figcaption { (title) ": " (count) " deaths" }
                }
            }
        }
    }
}
