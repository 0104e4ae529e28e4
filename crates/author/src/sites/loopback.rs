//! The loopback HTTP server that browser extensions talk to.
//!
//! Any web page can make a browser send requests to localhost, so a request is refused unless it
//! could not have come from one.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use judge_core::error::{Error, Result};

const MAX_HEAD: usize = 16 * 1024;
const MAX_BODY: usize = 16 << 20;
const MAX_CLIENTS: usize = 64;
/// For a whole request, however slowly it trickles in.
const PATIENCE: Duration = Duration::from_secs(5);

/// An HTTP status, and why.
pub type Refusal = (&'static str, String);

pub struct Request {
    pub method: String,
    pub path: String,
    /// Names and values, in lower case.
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }
}

/// What is sent back, and what the server's owner hears.
pub struct Answer<T> {
    pub json: String,
    pub event: T,
}

pub struct Server<T> {
    pub address: SocketAddr,
    events: Receiver<Result<T, String>>,
    /// Each connection that is being served holds it too.
    open: Arc<()>,
}

impl<T: Send + 'static> Server<T> {
    pub fn bind(
        port: u16,
        answer: impl Fn(&Request) -> Result<Answer<T>, Refusal> + Send + Sync + 'static,
    ) -> Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .map_err(|error| Error::usage(format!("cannot listen on port {port}: {error}")))?;
        let (address, (sender, events)) = (socket.local_addr()?, channel());
        let (open, answer) = (Arc::new(()), Arc::new(answer));
        let connections = Arc::downgrade(&open);
        std::thread::spawn(move || {
            for stream in
                socket.incoming().flatten().filter(|_| connections.strong_count() <= MAX_CLIENTS)
            {
                let Some(held) = connections.upgrade() else { return };
                let (sender, answer) = (sender.clone(), answer.clone());
                std::thread::spawn(move || {
                    serve(stream, &*answer, &sender);
                    drop(held);
                });
            }
        });
        Ok(Self { address, events, open })
    }

    /// The next event, or why a request was refused; `None` if nothing came in time.
    pub fn next(&self, patience: Duration) -> Option<Result<T, String>> {
        self.events.recv_timeout(patience).ok()
    }

    /// Lets the replies go out that are on their way.
    pub fn finish(self) {
        let end = Instant::now() + PATIENCE;
        while Arc::strong_count(&self.open) > 1 && Instant::now() < end {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

fn serve<T>(
    mut stream: TcpStream,
    answer: &impl Fn(&Request) -> Result<Answer<T>, Refusal>,
    events: &Sender<Result<T, String>>,
) {
    let request = read_request(&mut Deadline { stream: &stream, end: Instant::now() + PATIENCE });
    let (status, kind, body, event) = match request.and_then(|request| answer(&request)) {
        Ok(Answer { json, event }) => ("200 OK", "application/json", json, Ok(event)),
        Err((status, why)) => (status, "text/plain", why.clone(), Err(why)),
    };
    // Sent before the reply, so that a contest's problems keep their order.
    let _ = events.send(event);
    let _ = write!(
        stream,
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    );
    // Closing with unread data would reset the connection and lose the reply.
    let _ = stream.shutdown(std::net::Shutdown::Write);
    let _ = io::copy(
        &mut Deadline { stream: &stream, end: Instant::now() + PATIENCE / 5 },
        &mut io::sink(),
    );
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

fn read_request(stream: &mut impl Read) -> Result<Request, Refusal> {
    let slow = |_| ("408 Request Timeout", "the request did not arrive in time".to_owned());
    let bad = |why: String| ("400 Bad Request", why);
    let mut bytes = Vec::new();
    let mut piece = [0; 4096];
    let (head, mut request) = loop {
        let n = stream.read(&mut piece).map_err(slow)?;
        bytes.extend(&piece[..n]);
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes).map_err(|error| bad(format!("it is not HTTP: {error}")))? {
            httparse::Status::Complete(head) => {
                let lower = |header: &httparse::Header<'_>| {
                    (
                        header.name.to_lowercase(),
                        String::from_utf8_lossy(header.value).trim().to_lowercase(),
                    )
                };
                let [method, path] =
                    [request.method, request.path].map(|word| word.unwrap_or_default().to_owned());
                let headers = request.headers.iter().map(lower).collect();
                break (head, Request { method, path, headers, body: Vec::new() });
            }
            httparse::Status::Partial if n == 0 || bytes.len() > MAX_HEAD => {
                return Err(bad("its headers are cut short or too long".into()));
            }
            httparse::Status::Partial => {}
        }
    };
    let length = vet(&request)?;
    if (&bytes[head..])
        .chain(stream)
        .take(length as u64)
        .read_to_end(&mut request.body)
        .map_err(slow)?
        < length
    {
        return Err(bad("its body is cut short".into()));
    }
    Ok(request)
}

/// Returns the length of the body.
fn vet(request: &Request) -> Result<usize, Refusal> {
    let is_extension = |origin: &str| {
        ["chrome-extension://", "moz-extension://", "safari-web-extension://"]
            .iter()
            .any(|scheme| origin.starts_with(scheme))
    };
    // Another host name means that a page has pointed its own name at this machine.
    let is_local = |host: &str| {
        ["localhost", "127.0.0.1"].contains(&host.split(':').next().unwrap_or_default())
    };
    let refuse = |status, why: &str| Err((status, why.into()));
    if !request.header("origin").is_none_or(is_extension)
        || !request.header("host").is_none_or(is_local)
    {
        return refuse("403 Forbidden", "it came from a web page");
    }
    match request.header("content-length").and_then(|length| length.parse().ok()) {
        Some(length @ ..=MAX_BODY) => Ok(length),
        Some(_) => refuse("413 Content Too Large", "it is larger than 16 MiB"),
        None if request.method != "POST" => Ok(0),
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
            prop_assert!(read_request(&mut &VALID[..at]).is_err());
            let outcome = read_request(&mut [&VALID[..at], &junk, &VALID[at..]].concat().as_slice());
            prop_assert!(outcome.map_or_else(|(status, _)| !junk.is_empty() && status.starts_with('4'), |_| true));
        }
    }
}
