//! A program that has not installed the tracking allocator.

use std::assert_matches;

use grundy_runtime::{Budget, ResourceError};

#[test]
fn a_limit_that_cannot_be_measured_is_refused() {
    assert_matches!(
        Budget::new(1 << 30).run(|| 7),
        Err(ResourceError::AllocatorNotInstalled)
    );
    assert_matches!(Budget::unlimited().run(|| 7), Ok(7));
}
