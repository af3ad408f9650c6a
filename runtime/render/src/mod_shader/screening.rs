//! What is refused before a shader is parsed. Parsing works out constants, which a few nested ones make endless.

use super::Problem;

const MOST_BYTES: usize = 32 << 10;
const MOST_STRUCTS: usize = 3;
const MOST_MEMBERS: usize = 12;
const LONGEST_ARRAY: u32 = 64;
const DEEPEST: usize = 32;
/// In one statement. The parser recurses for each.
const MOST_TOKENS: usize = 1024;

/// Words, and other characters one at a time, each with its offset. Comments are left out.
pub fn tokens(text: &str) -> Vec<(usize, &str)> {
    let (mut found, mut at, mut comments) = (Vec::new(), 0, 0);
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        at += if rest.starts_with("/*") {
            comments += 1;
            2
        } else if comments > 0 && rest.starts_with("*/") {
            comments -= 1;
            2
        } else if comments > 0 || first.is_whitespace() {
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find(['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}']).unwrap_or(rest.len())
        } else {
            let length =
                if is_in_word(first) { rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
            found.push((at, &rest[..length]));
            length
        };
    }
    found
}

pub fn screen(text: &str, tokens: &[(usize, &str)]) -> Result<(), Problem> {
    if text.len() > MOST_BYTES {
        return Err((0, format!("a shader may have at most {} KiB", MOST_BYTES >> 10)));
    }
    let words = Vec::from_iter(tokens.iter().map(|it| it.1));
    let (mut structs, mut depth, mut length) = (0, 0usize, 0);
    for (index, &(at, word)) in tokens.iter().enumerate() {
        let rest = &words[index + 1..];
        structs += usize::from(word == "struct");
        depth = (depth + usize::from(matches!(word, "(" | "{" | "[")))
            .saturating_sub(matches!(word, ")" | "}" | "]").into());
        length = if matches!(word, ";" | "{") { 0 } else { length + 1 };
        let members = || rest.iter().take_while(|it| **it != "}").filter(|it| **it == ":").count();
        let problem = match word {
            _ if word.starts_with("engine_") => "names that start with `engine_` are the engine's".into(),
            _ if depth > DEEPEST || length > MOST_TOKENS => {
                "this is nested too deeply, or too long for one statement".into()
            }
            _ if !word.is_ascii() => "outside its comments, a shader must be in ASCII".into(),
            "@" => "write no attributes: the engine binds textures by their names, and calls your function".into(),
            "alias" | "override" | "enable" | "requires" | "diagnostic" => {
                format!("a mod's shader cannot use `{word}`")
            }
            "struct" if structs > MOST_STRUCTS || members() > MOST_MEMBERS => {
                format!("a shader may have {MOST_STRUCTS} structs, of {MOST_MEMBERS} members each")
            }
            "array" if !is_plain_array(rest) => {
                format!("write an array as in `array<vec2f, 8>`: of numbers or vectors, and at most {LONGEST_ARRAY}")
            }
            _ => continue,
        };
        return Err((at, problem));
    }
    Ok(())
}

fn is_plain_array(after: &[&str]) -> bool {
    let (["<", item, ",", length, ">", ..] | ["<", item, "<", _, ">", ",", length, ">", ..]) = after else {
        return false;
    };
    let is_vector = item.len() <= 5 && item.strip_prefix("vec").is_some_and(|it| it.starts_with(['2', '3', '4']));
    (is_vector || ["f32", "i32", "u32"].contains(item)) && length.parse::<u32>().is_ok_and(|it| it <= LONGEST_ARRAY)
}
