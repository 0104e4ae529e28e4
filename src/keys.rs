//! Single keys, read while `--watch` waits.

use std::io::{IsTerminal, stdin, stdout};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::termios::{
    LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcgetpgrp, tcsetattr,
};

/// While it lives, the terminal gives each key at once, and does not echo it.
pub struct Keys {
    before: Termios,
}

impl Keys {
    /// `None` unless judge has a terminal, and is in its foreground.
    pub fn listen() -> Option<Self> {
        if !stdout().is_terminal() || tcgetpgrp(stdin()).ok()? != rustix::process::getpgrp() {
            return None;
        }
        let before = tcgetattr(stdin()).ok()?;
        let mut modes = before.clone();
        modes.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO);
        modes.special_codes[SpecialCodeIndex::VMIN] = 1;
        modes.special_codes[SpecialCodeIndex::VTIME] = 0;
        tcsetattr(stdin(), OptionalActions::Now, &modes).ok()?;
        Some(Self { before })
    }

    /// A paste or an arrow comes as several bytes at once, and is no key.
    pub fn next(&self, patience: Duration) -> Option<u8> {
        let (input, mut bytes) = (stdin(), [0; 4096]);
        poll(&mut [PollFd::new(&input, PollFlags::IN)], Some(&patience.try_into().ok()?))
            .ok()
            .filter(|ready| *ready > 0)?;
        (rustix::io::read(&input, &mut bytes).ok()? == 1).then_some(bytes[0])
    }
}

impl Drop for Keys {
    fn drop(&mut self) {
        let _ = tcsetattr(stdin(), OptionalActions::Now, &self.before);
    }
}
