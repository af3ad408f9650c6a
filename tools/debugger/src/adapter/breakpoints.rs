//! Turns an editor's breakpoints into [`Settings`], and tells it where each will really stop.

use brushfire_content::decode_leniently;
use brushfire_luau::debug::executable_line;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::protocol::Answer;
use crate::settings::{Breakpoint, FileBreakpoints, HitCondition, Settings, file_key};

/// As large as a script may be.
const LARGEST_FILE: u64 = 4 << 20;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Wanted {
    line: u32,
    data_id: String,
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
}

#[derive(Deserialize)]
pub struct Source {
    path: String,
}

#[derive(Deserialize)]
pub struct Lines {
    source: Source,
    #[serde(default)]
    breakpoints: Vec<Wanted>,
}

#[derive(Deserialize)]
pub struct Watches {
    breakpoints: Vec<Wanted>,
}

#[derive(Deserialize)]
pub struct Filters {
    filters: Vec<String>,
}

#[derive(Default)]
pub struct Breakpoints {
    pub settings: Settings,
    last_id: u64,
}

fn verdict(made: Result<(Option<u32>, &Breakpoint), &String>) -> Value {
    match made {
        Ok((Some(line), breakpoint)) => json!({ "id": breakpoint.id, "verified": true, "line": line }),
        Ok((None, breakpoint)) => json!({ "id": breakpoint.id, "verified": true }),
        Err(problem) => json!({ "verified": false, "message": problem }),
    }
}

/// The line that only names a function runs once, as its file loads. Whoever marks it means the function's first line.
fn past_heading(text: &str, line: u32) -> u32 {
    let code = text.lines().nth(line.saturating_sub(1) as usize).unwrap_or_default().trim();
    let is_heading = code.strip_prefix("local ").unwrap_or(code).starts_with("function ") && !code.ends_with(" end");
    line.saturating_add(is_heading.into())
}

impl Breakpoints {
    /// One that stays as it was keeps its id, and with that its count of hits.
    fn make(&mut self, wanted: &Wanted, earlier: Option<&Breakpoint>) -> Result<Breakpoint, String> {
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let hits = given(&wanted.hit_condition).map(|text| HitCondition::parse(&text)).transpose()?;
        self.last_id += 1;
        let new = Breakpoint {
            id: self.last_id,
            condition: given(&wanted.condition),
            hits,
            log_message: given(&wanted.log_message),
        };
        Ok(earlier.filter(|it| **it == Breakpoint { id: it.id, ..new.clone() }).cloned().unwrap_or(new))
    }

    pub fn set_lines(&mut self, Lines { source: Source { path }, breakpoints }: Lines) -> Answer {
        let is_script = std::fs::metadata(&path).is_ok_and(|file| file.is_file() && file.len() <= LARGEST_FILE);
        let text = is_script.then(|| std::fs::read(&path).ok()).flatten().map(|bytes| decode_leniently(&bytes));
        // A script that is inside the program, or half typed, is taken at its word.
        let find = text.as_deref().and_then(|text| executable_line(text).ok());
        let earlier = self.settings.lines.remove(&file_key(&path)).unwrap_or_default().lines;
        let make = |wanted: &Wanted| {
            let line = past_heading(text.as_deref().unwrap_or_default(), wanted.line);
            let line = find.as_ref().map_or(Some(line), |find| find(line)).filter(|_| wanted.line > 0);
            let line =
                line.filter(|_| path.to_lowercase().ends_with(".lua")).ok_or("no Lua runs at or after this line")?;
            Ok((line, self.make(wanted, earlier.iter().find(|it| it.0 == line).map(|it| &it.1))?))
        };
        let made: Vec<Result<_, String>> = breakpoints.iter().map(make).collect();
        let verdicts = Vec::from_iter(made.iter().map(|it| verdict(it.as_ref().map(|(line, it)| (Some(*line), it)))));
        let lines = Vec::from_iter(made.into_iter().flatten());
        let text = text.clone().filter(|_| !lines.is_empty());
        self.settings.lines.insert(file_key(&path), FileBreakpoints { text, lines });
        Ok(json!({ "breakpoints": verdicts }))
    }

    pub fn set_watches(&mut self, Watches { breakpoints }: Watches) -> Value {
        let earlier = std::mem::take(&mut self.settings.watches);
        let make = |wanted: &Wanted| {
            let watch = serde_json::from_str(&wanted.data_id).map_err(|_| "that is no `dataId` of this adapter's")?;
            let breakpoint = self.make(wanted, earlier.iter().find(|it| it.0 == watch).map(|it| &it.1))?;
            Ok((watch, breakpoint))
        };
        let made: Vec<Result<_, String>> = breakpoints.iter().map(make).collect();
        let verdicts = Vec::from_iter(made.iter().map(|it| verdict(it.as_ref().map(|(_, it)| (None, it)))));
        self.settings.watches = made.into_iter().flatten().collect();
        json!({ "breakpoints": verdicts })
    }

    pub fn set_filters(&mut self, Filters { filters }: Filters) {
        self.settings.stops_on_errors = !filters.is_empty();
    }
}
