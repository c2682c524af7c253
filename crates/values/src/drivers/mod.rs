//! The orders in which nodes can be given their results. Each driver fills any
//! [`ResultTable`](crate::fold::ResultTable).
//!
//! The sweeps and the levels work in two phases. Threads *gather* in parallel: most edges lead to a
//! node that is finished already, and only add it to their source's accumulator. The other edges are
//! *deferred*, and so are their sources. A *resolver* then finishes those serially, in order.

mod block_sweep;
pub(crate) mod evaluate;
mod gather;
mod grouped;
pub(crate) mod levels;
mod method;
mod plan;
mod resolve;
mod root_order;
pub(crate) mod search;
mod stream_sweep;
#[cfg(test)]
mod tests;

pub(crate) use method::Algorithm;
pub use method::Method;
pub(crate) use plan::{Folded, Plan};
pub(crate) use stream_sweep::{ErasedSource, SweepStats};
