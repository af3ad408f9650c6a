//! A web server on loopback, which can misbehave.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::Address;

/// Turns a pack's bytes into the whole of a response. The connection is then closed, unless the response is empty.
pub type Fault = fn(Vec<u8>) -> Vec<u8>;

pub struct Host {
    pub address: Address,
    /// For the file of that name.
    pub fault: Arc<Mutex<Option<(&'static str, Fault)>>>,
}

pub fn response(head: &str, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 {head}\r\nConnection: close\r\n\r\n").as_bytes(), body].concat()
}

impl Host {
    pub fn serve(folder: PathBuf) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}/", listener.local_addr().unwrap()).parse().unwrap();
        let fault = Arc::<Mutex<Option<(&str, Fault)>>>::default();
        let shared = fault.clone();
        std::thread::spawn(move || {
            let mut stalled = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let head = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty());
                let name = Vec::from_iter(head)[0].split(' ').nth(1).unwrap()[1..].to_owned();
                let answer = match (std::fs::read(folder.join(&name)), *shared.lock().unwrap()) {
                    (Ok(bytes), Some((faulty, fault))) if faulty == name => fault(bytes),
                    (Ok(bytes), _) => response("200 OK", &bytes),
                    (Err(_), _) => response("404 Not Found", b""),
                };
                let _ = stream.write_all(&answer);
                stalled.extend(answer.is_empty().then_some(stream));
            }
        });
        Self { address, fault }
    }
}
