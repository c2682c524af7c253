//! Memory budgets, task scheduling and SIMD dispatch for the grundy crates.
//!
//! A [`Budget`] bounds the memory of any call into those crates, and can cancel it:
//!
//! ```
//! use grundy_runtime::{Budget, ResourceError, TrackingAllocator};
//!
//! #[global_allocator]
//! static ALLOCATOR: TrackingAllocator = TrackingAllocator::SYSTEM;
//!
//! fn main() {
//!     let allocate = |len| grundy_runtime::memory::allocate_zeroed::<u8>(len).len();
//!     let budget = Budget::new(1_000_000);
//!     assert!(budget.run(|| allocate(1_000)).is_ok());
//!     assert!(matches!(budget.run(|| allocate(2_000_000)), Err(ResourceError::OutOfMemory { .. })));
//! }
//! ```
//!
//! The modules hold what the other crates share.

// This crate and those above it read vectors of bytes as words.
#[cfg(target_endian = "big")]
compile_error!("grundy needs a little-endian machine");

pub mod budget;
pub mod cpu;
pub mod file;
pub mod memory;
pub mod spill;
pub mod tasks;

pub use budget::{Budget, ResourceError, TrackingAllocator};
