//! `kayles N`: the value of a row of N pins.
//!
//! A move knocks down one pin or two neighbours, and leaves two rows. States are the numbers up to N,
//! so no hash table is needed. The time is quadratic in N.
use std::process::ExitCode;

use grundy_rules::Values;

fn main() -> ExitCode {
    let sizes: Result<Vec<u32>, _> = std::env::args().skip(1).map(|size| size.parse()).collect();
    let Ok(&[pins @ 0..=1_000_000]) = sizes.as_deref() else {
        eprintln!("usage: kayles N, for a row of at most 1000000 pins");
        return ExitCode::from(2);
    };
    let rows = |rest: u32| (0..rest / 2 + 1).map(move |left| [left, rest - left]);
    let values = Values::from_sums(pins + 1, |row| (row.saturating_sub(2)..row).flat_map(rows));
    println!("{}", values.expect("every move leaves less").get(pins));
    ExitCode::SUCCESS
}
