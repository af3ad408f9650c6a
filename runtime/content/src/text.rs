//! Text files as editors really save them: any common encoding, any line ending.

/// How a file's characters were stored, so that an edit can be written back the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8 { mark: bool },
    Utf16 { mark: bool, big_endian: bool },
    Windows1252,
}

/// What Windows-1252 has at 0x80 to 0x9f; its other bytes are their own code points.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

fn windows_1252(byte: u8) -> char {
    let special = byte.checked_sub(0x80).and_then(|index| WINDOWS_1252.chars().nth(index.into()));
    special.unwrap_or(char::from(byte))
}

/// Decodes UTF-8, UTF-16 or Windows-1252 into text whose lines end in `\n`.
pub fn decode_text(bytes: &[u8]) -> Result<String, String> {
    let (text, _) = decode_verbatim(bytes)?;
    // Tools that join or convert files leave a second byte order mark, or a DOS end-of-file mark.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    if text.contains('\0') {
        return Err("this is not a text file: it holds zero bytes. Save it as UTF-8".into());
    }
    Ok(if text.contains('\r') {
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.to_owned()
    })
}

/// For Quake III's formats. Old files mix encodings in their comments, which is no reason to refuse them.
pub fn decode_leniently(bytes: &[u8]) -> String {
    decode_text(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned())
}

/// Decodes without touching line ends.
pub(crate) fn decode_verbatim(bytes: &[u8]) -> Result<(String, Encoding), String> {
    let (body, encoding) = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return Err("this file is UTF-32. Save it as UTF-8".into()),
        [0xef, 0xbb, 0xbf, body @ ..] => (body, Encoding::Utf8 { mark: true }),
        [0xff, 0xfe, body @ ..] => (body, Encoding::Utf16 { mark: true, big_endian: false }),
        [0xfe, 0xff, body @ ..] => (body, Encoding::Utf16 { mark: true, big_endian: true }),
        // XML and Lua start with an ASCII character, which gives unmarked UTF-16 away.
        [1..=0x7f, 0, ..] => (bytes, Encoding::Utf16 { mark: false, big_endian: false }),
        [0, 1..=0x7f, ..] => (bytes, Encoding::Utf16 { mark: false, big_endian: true }),
        _ => (bytes, Encoding::Utf8 { mark: false }),
    };
    if let Encoding::Utf16 { big_endian, .. } = encoding {
        let (pairs, rest) = body.as_chunks::<2>();
        let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>().ok();
        let text =
            text.filter(|_| rest.is_empty()).ok_or("this UTF-16 file is damaged or cut short. Save it as UTF-8")?;
        return Ok((text, encoding));
    }
    if let Ok(text) = str::from_utf8(body) {
        return Ok((text.to_owned(), encoding));
    }
    // Guessing Windows-1252 would garble the characters that are sound UTF-8.
    if body.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) {
        let sound = body.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let line = sound.matches('\n').count() + 1;
        return Err(format!("line {line} is not UTF-8, though other text in this file is. Save it as UTF-8"));
    }
    Ok((body.iter().copied().map(windows_1252).collect(), Encoding::Windows1252))
}

impl Encoding {
    /// The bytes of `text`. Text that Windows-1252 cannot hold becomes UTF-8.
    pub(crate) fn encode(self, text: &str) -> Vec<u8> {
        let marked = |mark: bool| if mark { format!("\u{feff}{text}") } else { text.to_owned() };
        match self {
            Self::Utf8 { mark } => marked(mark).into_bytes(),
            Self::Utf16 { mark, big_endian } => marked(mark)
                .encode_utf16()
                .flat_map(if big_endian { u16::to_be_bytes } else { u16::to_le_bytes })
                .collect(),
            Self::Windows1252 => {
                let byte =
                    |c: char| if c.is_ascii() { Some(c as u8) } else { (0x80..=0xff).find(|&b| windows_1252(b) == c) };
                text.chars().map(byte).collect::<Option<_>>().unwrap_or_else(|| text.into())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_alike_and_writes_back_unchanged() {
        let mut encodings = vec![Encoding::Windows1252];
        for mark in [false, true] {
            encodings.push(Encoding::Utf8 { mark });
            encodings.extend([false, true].map(|big_endian| Encoding::Utf16 { mark, big_endian }));
        }
        for encoding in encodings {
            for line_end in ["\n", "\r\n", "\r"] {
                let written = "-- café €5\nprint(1)\n".replace('\n', line_end);
                let bytes = encoding.encode(&written);
                assert_eq!(decode_text(&bytes).unwrap(), "-- café €5\nprint(1)\n", "{encoding:?}");
                assert_eq!(decode_verbatim(&bytes).unwrap(), (written, encoding));
            }
        }
    }

    #[test]
    fn what_is_not_text_is_refused_with_the_cause() {
        let cases: [(&[u8], &str); 4] = [
            (b"PK\x03\x04\0\0x", "not a text file"),
            (b"\xff\xfea\0b", "cut short"),
            (b"\xff\xfe\0\0a\0\0\0", "UTF-32"),
            (b"caf\xc3\xa9\ncaf\xe9", "line 2"),
        ];
        for (bytes, cause) in cases {
            assert!(decode_text(bytes).unwrap_err().contains(cause), "{cause}");
        }
    }
}
