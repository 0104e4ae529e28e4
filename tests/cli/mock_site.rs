//! A web server on the loopback address, which answers as a test tells it to and keeps what it was asked.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use crate::support::{Said, Workspace};

#[derive(Clone)]
pub struct Asked {
    /// Its method and its path.
    pub line: String,
    /// In lower case.
    pub headers: String,
    pub body: String,
}

pub struct MockSite {
    pub url: String,
    asked: Arc<Mutex<Vec<Asked>>>,
}

pub fn reply(status: &str, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let head = format!(
        "HTTP/1.1 {status}\r\n{headers}Content-Length: {}\r\nConnection: close\r\n\r\n",
        body.as_ref().len()
    );
    [head.as_bytes(), body.as_ref()].concat()
}

pub fn ok(body: impl AsRef<[u8]>) -> Vec<u8> {
    reply("200 OK", "", body)
}

/// A reply that ends before the length that it gives.
pub fn cut(body: &str) -> Vec<u8> {
    let mut whole = ok(body);
    whole.pop();
    whole
}

fn read(stream: &TcpStream) -> Option<Asked> {
    let mut reader = BufReader::new(stream);
    let mut lines = (&mut reader).lines().map_while(Result::ok);
    let line = lines.next()?.trim_end_matches(" HTTP/1.1").to_owned();
    let headers =
        lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n").to_lowercase();
    let length =
        headers.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let body = std::io::read_to_string(reader.take(length.unwrap_or(0))).ok()?;
    Some(Asked { line, headers, body })
}

impl MockSite {
    /// If `answer` gives nothing, the client is left waiting.
    pub fn start(mut answer: impl FnMut(&Asked) -> Vec<u8> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            asked: Arc::default(),
        };
        let log = site.asked.clone();
        std::thread::spawn(move || {
            let mut waiting = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let Some(asked) = read(&stream) else { continue };
                let bytes = answer(&asked);
                log.lock().unwrap().push(asked);
                let _ = stream.write_all(&bytes);
                waiting.extend(bytes.is_empty().then_some(stream));
            }
        });
        site
    }

    /// The requests whose line has `text`.
    pub fn asked(&self, text: &str) -> Vec<Asked> {
        self.asked
            .lock()
            .unwrap()
            .iter()
            .filter(|asked| asked.line.contains(text))
            .cloned()
            .collect()
    }
}

impl Workspace {
    /// Runs judge with a home folder of its own, `../home`, and with all logging on.
    pub fn judge_at_home(&self, args: &str) -> Said {
        Said::by(self.command(args).env("HOME", self.path("../home")).env("JUDGE_LOG", "trace"))
    }
}
