//! The loopback HTTP server that Competitive Companion posts to.
//!
//! Any web page can make a browser send requests to localhost, so a request is refused unless it
//! could not have come from one.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use judge_core::error::{Error, Result};

use super::companion::CompanionProblem;

const MAX_HEAD: usize = 16 * 1024;
const MAX_BODY: usize = 16 << 20;
const MAX_CLIENTS: usize = 64;
/// For a whole request, however slowly it trickles in.
const PATIENCE: Duration = Duration::from_secs(5);

/// An HTTP status, and why.
type Refusal = (&'static str, String);

pub struct Listener {
    pub address: SocketAddr,
    requests: Receiver<Result<CompanionProblem, String>>,
}

impl Listener {
    pub fn bind(port: u16) -> Result<Self> {
        let busy = |error| {
            Error::usage(format!("cannot listen on port {port}: {error}")).remedy("stop what uses it, or pass another --port and add that to the extension's custom ports")
        };
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(busy)?;
        let (address, (sender, requests)) = (socket.local_addr()?, channel());
        std::thread::spawn(move || {
            let sender = Arc::new(sender);
            for mut stream in
                socket.incoming().flatten().filter(|_| Arc::strong_count(&sender) <= MAX_CLIENTS)
            {
                let sender = sender.clone();
                std::thread::spawn(move || {
                    let request = read_task(&mut Deadline {
                        stream: &stream,
                        end: Instant::now() + PATIENCE,
                    });
                    let (status, why) =
                        request.as_ref().err().cloned().unwrap_or(("200 OK", String::new()));
                    // Sent before the reply, so that a contest's problems keep their order.
                    let _ = sender.send(request.map_err(|(_, why)| why));
                    let _ = write!(
                        stream,
                        "HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{why}",
                        why.len()
                    );
                    // Closing with unread data would reset the connection and lose the reply.
                    let _ = stream.shutdown(std::net::Shutdown::Write);
                    let _ = io::copy(
                        &mut Deadline { stream: &stream, end: Instant::now() + PATIENCE / 5 },
                        &mut io::sink(),
                    );
                });
            }
        });
        Ok(Self { address, requests })
    }

    /// The next task, or why a request was refused; `None` if nothing came in time.
    pub fn next(&self, patience: Duration) -> Option<Result<CompanionProblem, String>> {
        self.requests.recv_timeout(patience).ok()
    }
}

struct Deadline<'a> {
    stream: &'a TcpStream,
    end: Instant,
}

impl Read for Deadline<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A timeout of zero is refused, which is the error wanted here.
        self.stream.set_read_timeout(Some(self.end.saturating_duration_since(Instant::now())))?;
        self.stream.read(buffer)
    }
}

fn read_task(stream: &mut impl Read) -> Result<CompanionProblem, Refusal> {
    let slow = |_| ("408 Request Timeout", "the request did not arrive in time".to_owned());
    let bad = |why: String| ("400 Bad Request", why);
    let mut bytes = Vec::new();
    let mut piece = [0; 4096];
    let (head, length) = loop {
        let n = stream.read(&mut piece).map_err(slow)?;
        bytes.extend(&piece[..n]);
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes).map_err(|error| bad(format!("it is not HTTP: {error}")))? {
            httparse::Status::Complete(head) => break (head, vet(&request)?),
            httparse::Status::Partial if n == 0 || bytes.len() > MAX_HEAD => {
                return Err(bad("its headers are cut short or too long".into()));
            }
            httparse::Status::Partial => {}
        }
    };
    let mut body = Vec::new();
    (&bytes[head..]).chain(stream).take(length as u64).read_to_end(&mut body).map_err(slow)?;
    serde_json::from_slice(&body).map_err(|error| bad(format!("it is not a problem: {error}")))
}

/// Returns the length of the body.
fn vet(request: &httparse::Request<'_, '_>) -> Result<usize, Refusal> {
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).trim().to_lowercase())
    };
    let is_extension = |origin: &String| {
        ["chrome-extension://", "moz-extension://", "safari-web-extension://"]
            .iter()
            .any(|scheme| origin.starts_with(scheme))
    };
    // Another host name means that a page has pointed its own name at this machine.
    let is_local = |host: &String| {
        ["localhost", "127.0.0.1"].contains(&host.split(':').next().unwrap_or_default())
    };
    let refuse = |status, why: &str| Err((status, why.into()));
    if !header("origin").is_none_or(|origin| is_extension(&origin))
        || !header("host").is_none_or(|host| is_local(&host))
    {
        return refuse("403 Forbidden", "it came from a web page");
    }
    if request.method != Some("POST") {
        return refuse("405 Method Not Allowed", "it is not a POST");
    }
    // A page cannot send this type without asking first, and asking is refused above.
    if header("content-type")
        .is_none_or(|kind| kind.split(';').next().map(str::trim) != Some("application/json"))
    {
        return refuse("415 Unsupported Media Type", "its type is not application/json");
    }
    match header("content-length").and_then(|length| length.parse().ok()) {
        Some(length @ ..=MAX_BODY) => Ok(length),
        Some(_) => refuse("413 Content Too Large", "it is larger than 16 MiB"),
        None => refuse("411 Length Required", "it does not give its length"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const VALID: &[u8] = b"POST / HTTP/1.1\r\nOrigin: moz-extension://x\r\nContent-Type: application/json\r\nContent-Length: 23\r\n\r\n{\"name\":\"A\",\"tests\":[]}";

    proptest! {
        #![proptest_config(judge_core::testing::seeded(1024))]

        #[test]
        fn a_damaged_request_is_read_or_refused(at in 0..VALID.len(), junk in prop::collection::vec(any::<u8>(), 0..4)) {
            prop_assert!(read_task(&mut &VALID[..at]).is_err());
            let outcome = read_task(&mut [&VALID[..at], &junk, &VALID[at..]].concat().as_slice());
            prop_assert!(outcome.map_or_else(|(status, _)| !junk.is_empty() && status.starts_with('4'), |_| true));
        }
    }
}
