//! The one place where bytes become text: `chardetng` guesses the encoding, and `encoding_rs` decodes it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use quick_xml::encoding::{DetectedEncoding, detect_encoding};
use quick_xml::events::Event;

/// How a file's characters are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    has_mark: bool,
    is_guessed: bool,
}

/// Decodes a text file into lines that end in `\n`, or says why it is no such file.
pub fn decode_text(bytes: &[u8]) -> Result<String, String> {
    let text = tidied(&decode_verbatim(bytes)?.0);
    match text.contains('\0') {
        true => Err("this holds zero bytes, so it is not a text file, or is UTF-32, or UTF-16 with no byte order \
                     mark. Save it as UTF-8"
            .into()),
        false => Ok(text),
    }
}

/// As [`decode_text`], but it refuses nothing: in Quake III's formats a stray byte is no fault.
pub fn decode_leniently(bytes: &[u8]) -> String {
    tidied(&Encoding::of(bytes).decode(bytes))
}

/// Decodes a file that is to be written back, so its line ends stay as they are.
pub fn decode_verbatim(bytes: &[u8]) -> Result<(String, Encoding), String> {
    let encoding = Encoding::of(bytes);
    match encoding.charset.decode_with_bom_removal(bytes) {
        (text, false) => Ok((text.into_owned(), encoding)),
        (text, true) => {
            let line = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
            Err(format!("line {line} is not {}, which this file says it is. Save it as UTF-8", encoding.name()))
        }
    }
}

fn tidied(text: &str) -> String {
    // Tools that join or convert files leave a second byte order mark, or a DOS end-of-file mark.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    match text.contains('\r') {
        true => text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"),
        false => text.to_owned(),
    }
}

impl Encoding {
    pub const UTF_8: Self = Self { charset: UTF_8, has_mark: false, is_guessed: false };

    /// A byte order mark decides, or else an XML declaration, or else a guess.
    pub fn of(bytes: &[u8]) -> Self {
        if let Some((charset, _)) = encoding_rs::Encoding::for_bom(bytes) {
            return Self { charset, has_mark: true, is_guessed: false };
        }
        // Editors save as UTF-8 whatever a declaration says, and no other encoding passes for it.
        let is_utf_8 = str::from_utf8(bytes).is_ok();
        match declared(bytes).filter(|_| !is_utf_8 || bytes.is_ascii()) {
            Some(charset) => Self { charset, ..Self::UTF_8 },
            None if is_utf_8 => Self::UTF_8,
            None => Self { charset: guess(bytes), has_mark: false, is_guessed: true },
        }
    }

    /// As an XML declaration writes it.
    pub fn name(self) -> &'static str {
        self.charset.name()
    }

    /// Whether the file did not say.
    pub fn is_guessed(self) -> bool {
        self.is_guessed
    }

    /// What cannot be decoded becomes U+FFFD.
    pub fn decode(self, bytes: &[u8]) -> String {
        self.charset.decode_with_bom_removal(bytes).0.into_owned()
    }

    /// Whether `character` can be stored as itself.
    pub fn holds(self, character: char) -> bool {
        let text = character.to_string();
        self.decode(&self.encode(&text)) == text
    }

    /// A character that it does not [hold](Self::holds) is written as XML's `&#NUMBER;`, or as a look-alike.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = [if self.has_mark { "\u{feff}" } else { "" }, text].concat();
        // `encoding_rs` writes no UTF-16.
        match self.charset {
            charset if charset == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            charset if charset == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            charset => charset.encode(&text).0.into_owned(),
        }
    }
}

/// The encoding of a file that starts with `<?xml`, unless it claims UTF-8, which templates do whatever follows.
fn declared(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    match detect_encoding(bytes)? {
        DetectedEncoding::Utf16LeLike => Some(UTF_16LE),
        DetectedEncoding::Utf16BeLike => Some(UTF_16BE),
        _ => {
            let start = bytes.utf8_chunks().next()?.valid();
            let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_str(start).read_event() else { return None };
            let charset = encoding_rs::Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())?;
            (charset.output_encoding() != UTF_8).then_some(charset)
        }
    }
}

fn guess(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector is slow, and a map's source is megabytes of lines that would tell it nothing.
    for line in bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()) {
        detector.feed(line, false);
    }
    detector.feed(b"\n", true);
    // A script has few letters to go by. Given a Western domain, the detector settles a doubt for Windows-1252.
    detector.guess(Some(b"fr"), Utf8Detection::Deny)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn stored(text: &str, label: &str, has_mark: bool) -> Vec<u8> {
        let charset = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap();
        Encoding { charset, has_mark, is_guessed: false }.encode(text)
    }

    #[test]
    fn every_encoding_reads_alike_and_writes_back_unchanged() {
        for (words, label, has_mark) in [
            ("café €5 🚪", "utf-8", false),
            ("café €5 🚪", "utf-8", true),
            ("café €5 🚪", "utf-16le", true),
            ("café €5 🚪", "utf-16be", true),
            ("café €5", "windows-1252", false),
            ("Дверь открыта", "windows-1251", false),
            ("Η πόρτα είναι ανοιχτή", "windows-1253", false),
            ("ドアが開いています", "shift_jis", false),
            ("这扇门已经打开了", "gbk", false),
        ] {
            for line_end in ["\n", "\r\n", "\r"] {
                let text = format!("-- {words}\nprint(1)\n");
                let bytes = stored(&text.replace('\n', line_end), label, has_mark);
                assert_eq!((decode_text(&bytes).unwrap(), decode_leniently(&bytes)), (text.clone(), text), "{label}");
                let (verbatim, encoding) = decode_verbatim(&bytes).unwrap();
                assert_eq!(encoding.encode(&verbatim), bytes, "{label}");
            }
        }
    }

    #[test]
    fn a_declaration_is_honoured_unless_the_bytes_belie_it() {
        for (declared, real, words) in [
            ("windows-1251", "windows-1251", "я"),
            ("KOI8-R", "koi8-r", "я"),
            ("ISO-8859-15", "iso-8859-15", "€"),
            ("Shift_JIS", "shift_jis", "表"),
            ("UTF-16", "utf-16le", "я"),
            ("UTF-16", "utf-16be", "я"),
            ("ISO-8859-1", "utf-8", "café"),
            ("UTF-16", "utf-8", "café"),
            ("UTF-8", "windows-1252", "café"),
            ("ANSI", "windows-1252", "café"),
        ] {
            let text = format!("<?xml version='1.0' encoding='{declared}'?>\n<A b='{words}'/>");
            assert_eq!(decode_text(&stored(&text, real, false)).unwrap(), text);
        }
    }

    #[test]
    fn what_is_not_text_is_refused_with_the_cause() {
        let cases: [(&[u8], &str); 5] = [
            (b"PK\x03\x04\0\0x", "not a text file"),
            (b"a\0b\0", "UTF-16 with no byte order mark"),
            (b"\xff\xfe\0\0a\0\0\0", "UTF-32"),
            (b"\xff\xfea\0b", "line 1 is not UTF-16LE"),
            (b"\xef\xbb\xbfcaf\xc3\xa9\ncaf\xe9", "line 2 is not UTF-8"),
        ];
        for (bytes, cause) in cases {
            assert!(decode_text(bytes).unwrap_err().contains(cause), "{cause}");
        }
    }

    #[test]
    fn a_stray_western_letter_or_sign_is_not_taken_for_another_script() {
        for words in ["naïve", "£5", "¡Hola!", "µs", "«a»", "±1", "90°", "it’s", "Größe"] {
            let text = format!("-- by {words}\n");
            assert_eq!(decode_leniently(&stored(&text, "windows-1252", false)), text);
        }
    }

    proptest! {
        #![proptest_config(crate::fuzz::config())]

        #[test]
        fn any_bytes_decode_and_utf_8_is_left_alone(bytes in any::<Vec<u8>>(), text in "\\PC*") {
            prop_assert!(!decode_leniently(&bytes).contains('\r'));
            prop_assert_eq!(decode_text(text.as_bytes()), Ok(text));
        }
    }
}
