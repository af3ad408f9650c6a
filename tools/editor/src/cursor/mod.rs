//! What the cursor is on, in a file that may be half typed.

mod lua;
mod tags;
mod target;
mod xml;

pub use self::target::Target;
use crate::analysis::Analysis;
use crate::document::Document;

/// The name at a byte of the document. While `is_typing`, what comes after that byte need make no sense.
pub fn target(analysis: &Analysis, document: &Document, at: usize, is_typing: bool) -> Option<Target> {
    match (document.is_lua(), is_typing) {
        (true, true) => lua::being_typed(analysis, document, at),
        (true, false) => lua::written(analysis, document, at)
            .or_else(|| lua::being_typed(analysis, document, lua::word_end(document, at))),
        (false, _) => xml::target(analysis, document, at),
    }
}
