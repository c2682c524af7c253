//! Arrays that are far larger than the cache.
//!
//! Each allocation here is a [checkpoint](crate::budget::checkpoint). Within a budget, an array that
//! exceeds the limit or that the system refuses stops the call with an error.

mod arrays;
mod pages;
mod slab;

pub use arrays::{
    allocate_empty, allocate_resident, allocate_resident_serially, allocate_zeroed, ensure_len,
    grow_zeroed, reserve,
};
pub use slab::{PADDING, Slab};
