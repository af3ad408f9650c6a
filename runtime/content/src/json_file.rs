//! Small JSON files that start with the version of their format.

use std::io::ErrorKind;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files::tree::{read_file, unreadable_file};
use crate::{Diagnostic, decode_text, limits, write_atomically};

pub trait JsonFile: Serialize + DeserializeOwned {
    const FORMAT: u32;

    /// None if there is no such file.
    fn read(path: &Path) -> Result<Option<Self>, Diagnostic> {
        match read_file(path, limits::TEXT_FILE_BYTES) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(unreadable_file(path.display(), &error)),
            Ok(bytes) => parse_versioned(&path.display().to_string(), &bytes).map(Some),
        }
    }

    fn write(&self, path: &Path) -> Result<(), Diagnostic> {
        write_atomically(path, versioned_json(self).as_bytes())
            .map_err(|error| Diagnostic::error(path.display(), format!("cannot write this file: {error}")))
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// `name` is what errors call the file.
pub fn parse_versioned<T: JsonFile>(name: &str, bytes: &[u8]) -> Result<T, Diagnostic> {
    let text = decode_text(bytes).map_err(|why| Diagnostic::error(name, why))?;
    let malformed = |error: serde_json::Error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |it| it.0);
        Diagnostic::error(name, format!("{cause:.300}")).at(error.line() as u32, error.column() as u32)
    };
    match serde_json::from_str::<Version>(&text).map_err(malformed)?.format {
        format if format == T::FORMAT => serde_json::from_str(&text).map_err(malformed),
        format => {
            let why =
                format!("this file has format {format}, and this Brushfire reads {}; update Brushfire", T::FORMAT);
            Err(Diagnostic::error(name, why))
        }
    }
}

pub fn versioned_json<T: JsonFile>(content: &T) -> String {
    let text = serde_json::to_string_pretty(&Versioned { format: T::FORMAT, content });
    text.expect("a file's type is a struct with string keys") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Note {
        text: String,
    }

    impl JsonFile for Note {
        const FORMAT: u32 = 1;
    }

    #[test]
    fn a_file_comes_back_and_a_newer_or_damaged_one_says_why_not() {
        let note = Note { text: "é".into() };
        let saved = format!("\u{feff}{}", versioned_json(&note).replace('\n', "\r\n"));
        assert_eq!(parse_versioned("f", saved.as_bytes()), Ok(note));
        let error = |text: &str| parse_versioned::<Note>("f", text.as_bytes()).unwrap_err();
        assert!(error(r#"{ "format": 2, "text": [] }"#).message.contains("update Brushfire"));
        assert_eq!(error("{ \"format\": 1,\n\"text\": 3 }").line, 2);
    }
}
