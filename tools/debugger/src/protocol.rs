//! The Debug Adapter Protocol's messages, and their framing.

use std::io::{self, BufRead, Read, Write};
use std::sync::{Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const LONGEST_HEADER: u64 = 1 << 10;
const LONGEST_MESSAGE: u64 = 16 << 20;

/// The body of a response, or why there is none.
pub type Answer = Result<Value, String>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Request {
    pub seq: i64,
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

impl Request {
    pub fn arguments<T: DeserializeOwned>(&self) -> Result<T, String> {
        let arguments = if self.arguments.is_null() { json!({}) } else { self.arguments.clone() };
        serde_json::from_value(arguments)
            .map_err(|error| format!("the arguments of `{}` are wrong: {error}", self.command))
    }

    /// On a mistake, as much of the request as an error response can name.
    pub fn of(message: Result<Value, String>) -> Result<Self, (Box<Self>, String)> {
        let message = message.map_err(|problem| (Box::default(), problem))?;
        let (seq, command) = (message["seq"].as_i64().unwrap_or(0), message["command"].as_str().unwrap_or("").into());
        let problem = match Self::deserialize(&message) {
            Ok(request) if message["type"] == "request" => return Ok(request),
            Ok(_) => "its `type` is not \"request\"".into(),
            Err(error) => error.to_string(),
        };
        Err((Box::new(Self { seq, command, arguments: Value::Null }), format!("this is not a request: {problem}")))
    }
}

/// None once the stream has ended. After a message that makes no sense, the next can still be read.
pub fn read(input: &mut impl BufRead) -> Option<Result<Value, String>> {
    let (mut length, mut has_begun) = (None, false);
    loop {
        let mut line = Vec::new();
        input.by_ref().take(LONGEST_HEADER).read_until(b'\n', &mut line).ok().filter(|count| *count > 0)?;
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if line.is_empty() && has_begun {
            break;
        }
        has_begun |= !line.is_empty();
        // The body of a message that had no length runs on into the next one's header.
        length = line.rsplit_once("content-length:").map_or(length, |(_, number)| number.trim().parse::<u64>().ok());
    }
    let Some(length) = length.filter(|length| *length <= LONGEST_MESSAGE) else {
        return Some(Err(format!("a message needs a Content-Length of at most {LONGEST_MESSAGE}")));
    };
    let mut body = Vec::new();
    input.by_ref().take(length).read_to_end(&mut body).ok().filter(|count| *count as u64 == length)?;
    Some(serde_json::from_slice(&body).map_err(|error| format!("the message is not JSON: {error}")))
}

/// Numbers and writes messages, for any thread. Whoever reads the other way notices when the peer has gone.
pub struct Output(Mutex<(Box<dyn Write + Send>, i64)>);

impl Output {
    pub fn new(stream: impl Write + Send + 'static) -> Self {
        Self(Mutex::new((Box::new(stream), 0)))
    }

    pub fn send(&self, mut message: Value) -> io::Result<()> {
        let (stream, seq) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *seq += 1;
        message["seq"] = json!(*seq);
        let body = message.to_string();
        stream.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
        stream.flush()
    }

    pub fn event(&self, event: &str, body: Value) -> io::Result<()> {
        self.send(json!({ "type": "event", "event": event, "body": body }))
    }

    pub fn respond(&self, request: &Request, answer: Answer) -> io::Result<()> {
        let (seq, command, success) = (request.seq, &request.command, answer.is_ok());
        let mut response = json!({ "type": "response", "request_seq": seq, "command": command, "success": success });
        match answer {
            Ok(body) => response["body"] = body,
            Err(message) => (response["message"], response["body"]) = (json!(message), json!({})),
        }
        self.send(response)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const GOOD: &[u8] = b"Content-Length: 2\r\n\r\n[]";

    fn all(mut bytes: &[u8]) -> Vec<Result<Value, String>> {
        std::iter::from_fn(|| read(&mut bytes)).collect()
    }

    #[test]
    fn a_bad_message_is_an_error_and_the_next_is_read() {
        for bad in [
            "Content-Length: 3\r\n\r\n{{{",
            "Content-Length: x\r\n\r\n{}",
            "Content-Length: 99999999999\r\n\r\n",
            "a\n\n",
        ] {
            assert!(matches!(&all(&[bad.as_bytes(), GOOD].concat())[..], [Err(_), Ok(_)]), "{bad}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn noise_before_a_message_does_not_hide_it(noise in proptest::collection::vec(any::<u8>(), 0..900)) {
            prop_assert_eq!(all(&[&noise, &b"\n"[..], GOOD].concat()).pop(), Some(Ok(json!([]))));
        }
    }
}
