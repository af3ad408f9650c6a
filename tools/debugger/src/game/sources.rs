//! Tells the editor where the code of a frame is: in a file, or here if no file has that very text.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use brushfire_content::{Script, decode_leniently};
use serde_json::{Value, json};

use crate::protocol::Answer;

/// A reference is one more than a place here.
#[derive(Default)]
pub struct Sources(Mutex<Vec<Arc<str>>>);

impl Sources {
    pub fn describe(&self, Script { file, text, .. }: &Script) -> Value {
        let (path, mut texts) = (Path::new(&**file), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let saved = std::fs::read(path).ok().map(|bytes| decode_leniently(&bytes));
        let path = saved.as_ref().and_then(|_| std::path::absolute(path).ok()).unwrap_or(path.into());
        let path = path.to_string_lossy();
        if saved.as_ref().is_some_and(|saved| saved.lines().eq(text.lines())) {
            return json!({ "name": name, "path": path });
        }
        let known = texts.iter().position(|known| known == text);
        texts.extend(known.is_none().then(|| text.clone()));
        let origin = if saved.is_some() { "as it was before it was last saved" } else { "from inside the game" };
        json!({ "name": name, "path": path, "origin": origin, "sourceReference": known.map_or(texts.len(), |it| it + 1) })
    }

    pub fn content(&self, arguments: &Value) -> Answer {
        let reference = arguments["source"]["sourceReference"].as_u64().or(arguments["sourceReference"].as_u64());
        let texts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let text =
            reference.and_then(|it| texts.get((it as usize).checked_sub(1)?)).ok_or("there is no such source")?;
        Ok(json!({ "content": &**text }))
    }
}
