//! What every other part of judge stands on: errors, cancellation, the model, files, and comparing an output with an answer.

pub mod cancel;
pub mod compare;
pub mod error;
pub mod files;
pub mod model;
pub mod pairing;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
