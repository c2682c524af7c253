//! Real games, exported as a user's program would: it searches from the start position, numbers
//! each state on discovery, and writes each move as it is tried.

mod explore;
mod rules;
mod start;

pub(super) use self::explore::GameGraph;
pub(super) use self::rules::Rules;
pub(super) use self::start::Start;

#[derive(Clone, Copy)]
pub(super) struct RealGame {
    /// Fails if the start position is invalid for the game.
    pub(super) create_rules: fn(&Start) -> anyhow::Result<Rules>,
    /// Maps the steps from 1 to [`MAX_STEP`](Self::MAX_STEP) to start positions of increasing size.
    pub(super) get_start: fn(u16) -> Start,
}

impl RealGame {
    pub(super) const MAX_STEP: u64 = 60_000;
}
