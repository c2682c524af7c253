//! What a task inherits from the thread that starts it.

use std::sync::Arc;

use fearless_simd::Level;

use crate::budget::Account;
use crate::cpu;

#[derive(Default)]
pub(super) struct Context {
    account: Option<Arc<Account>>,
    level_override: Option<Level>,
}

impl Context {
    pub(super) fn enter<R>(&self, work: impl FnOnce() -> R) -> R {
        Account::enter(self.account.as_ref(), || {
            cpu::with_level_override(self.level_override, work)
        })
    }

    pub(super) fn current() -> Self {
        Self {
            account: Account::current(),
            level_override: cpu::get_level_override(),
        }
    }

    /// Runs `work` in this context, in a rayon scope. While the thread waits for the scope it may
    /// run jobs of other callers, which must not inherit anything.
    pub(super) fn run_scope<'s>(&self, work: impl FnOnce(&rayon::Scope<'s>)) {
        Self::default().enter(|| rayon::in_place_scope(|scope| self.enter(|| work(scope))));
    }
}
