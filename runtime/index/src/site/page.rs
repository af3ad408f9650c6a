//! The page that people see. `maud` escapes all of the authors' text.

use brushfire_content::BASE;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{Address, Index, Release, size_in_words};

pub fn render(index: &Index, title: &str, address: Option<&Address>) -> String {
    let address = address.map(Address::as_index);
    let from = html! {
        @if let Some(address) = &address { (address.as_str()) } @else { span.here { "THE_ADDRESS_OF_THIS_PAGE" } }
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { (title) }
                    p { "Run a mod's line in a terminal, or paste this address into Brushfire's Mods page: " code { (from) } }
                }
                main { @for release in index.latest() { (card(release, index.versions(&release.id), &from)) } }
                script { (PreEscaped(SCRIPT)) }
            }
        }
    };
    page.into_string()
}

const SCRIPT: &str =
    "for (const it of document.querySelectorAll('.here')) it.textContent = new URL('.', location).href";

fn card(release: &Release, versions: &[Release], from: &Markup) -> Markup {
    let Release { id, name, version, author, description, license, homepage, picture, size, .. } = release;
    let needs = Vec::from_iter(release.requires.iter().filter(|it| !it.optional && it.id != BASE));
    html! {
        article id=(id) {
            @if let Some(picture) = picture {
                img src=(link(picture)) alt="" loading="lazy";
            } @else {
                div.initial aria-hidden="true" { (name.chars().next().unwrap_or('?')) }
            }
            h2 { bdi { (name) } " " small { (version) } }
            @if !author.is_empty() { p.faint { "by " bdi { (author) } } }
            p.about dir="auto" { (description) }
            @if !needs.is_empty() {
                p.faint { "Comes with " @for need in needs { a href={ "#" (need.id) } { (need.id) } " " } }
            }
            code { "brushfire install " (id) " --from " (from) }
            footer.faint {
                a href=(link(&release.file)) download { "Download, " (size_in_words(*size)) }
                @if let Some(page) = homepage { a href=(page) rel="nofollow noopener" { "Home page" } }
                @if !license.is_empty() { bdi { (license) } }
                @for other in versions.iter().filter(|it| it.version != *version) {
                    a href=(link(&other.file)) download { (other.version) }
                }
            }
        }
    }
}

/// A file's name may hold `#`, `?` or `:`.
fn link(name: &str) -> String {
    url::form_urlencoded::byte_serialize(name.as_bytes()).collect::<String>().replace('+', "%20")
}
