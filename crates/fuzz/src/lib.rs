//! What the targets share: the ways to read one text, which must all agree.

mod case;
mod gather;

use std::sync::Once;

use grundy_formats::{Error, SourceLocation};

pub use case::Case;
pub use gather::{List, gather};

/// An [`Error`] that can be compared.
#[derive(Debug, PartialEq, Eq)]
pub struct Refusal {
    pub location: Option<SourceLocation>,
    pub message: String,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self {
            location: error.location(),
            message: error.fault().to_string(),
        }
    }
}

/// Makes rayon's pool of the fuzzer's own thread and one more.
pub fn use_two_threads() {
    static POOL: Once = Once::new();
    POOL.call_once(|| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2);
        pool.use_current_thread().build_global().unwrap();
    });
}
