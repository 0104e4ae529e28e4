//! Questions at a terminal.

use crate::signals::interrupted;

pub fn agrees(question: &str) -> bool {
    ask(&format!("{question} [y/N]"))
        .is_some_and(|reply| reply.trim().to_lowercase().starts_with('y'))
}

/// The line that the user types. Signals are being caught, so the wait has to look out for them.
pub fn ask(question: &str) -> Option<String> {
    eprint!("{question} ");
    let (sender, replies) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(std::io::stdin().lines().next()));
    while !interrupted() {
        if let Ok(reply) = replies.recv_timeout(std::time::Duration::from_millis(50)) {
            return reply?.ok();
        }
    }
    None
}
