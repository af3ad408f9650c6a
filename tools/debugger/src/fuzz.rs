//! An entry point for a fuzzer: what an editor sends to an adapter that has no game.

use serde_json::json;

use crate::adapter::Adapter;
use crate::protocol::{self, Request};

pub fn requests(mut bytes: &[u8]) {
    let mut adapter = Adapter::new(std::io::sink(), brushfire_content::Home::at("nowhere"));
    while let Some(message) = protocol::read(&mut bytes) {
        // These two would start a program, or connect to one.
        let request = Request::of(message).ok().filter(|it| it.command != "launch" && it.command != "attach");
        request.inspect(|request| adapter.handle(request));
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let breakpoint = json!({ "line": 3, "condition": "a", "hitCondition": ">= 2", "logMessage": "{a}" });
    let watch = json!({ "actor": { "slot": 1, "generation": 0 }, "place": { "Field": "position" } }).to_string();
    let requests = [
        ("initialize", json!({ "linesStartAt1": true, "pathFormat": "path" })),
        ("setBreakpoints", json!({ "source": { "path": "a.lua" }, "breakpoints": [breakpoint] })),
        ("setDataBreakpoints", json!({ "breakpoints": [{ "dataId": watch, "hitCondition": "% 2" }] })),
        ("setExceptionBreakpoints", json!({ "filters": ["errors"] })),
        ("evaluate", json!({ "expression": "1" })),
    ];
    let frame = |(command, arguments)| {
        let body = json!({ "seq": 1, "type": "request", "command": command, "arguments": arguments }).to_string();
        format!("Content-Length: {}\r\n\r\n{body}", body.len())
    };
    vec![requests.map(frame).concat().into()]
}
