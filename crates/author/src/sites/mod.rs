//! Problems that come from contest sites, and solutions that go to them.

mod address;
pub mod advent;
pub mod clipboard;
mod companion;
pub mod extension;
mod fetching;
mod html;
mod http;
pub mod kattis;
mod loopback;
mod placing;
mod site;

pub use address::Address;
pub use companion::{CompanionProblem, Listener, Received};
pub use fetching::{Target, fetch};
pub use placing::PathPattern;
pub use site::Site;
