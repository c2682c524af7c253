//! Finds the line of best play when a move takes one or two of seven stones, and the last one loses.
use grundy_values::{Csr, Method, Outcome, Play, strategy};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let moves =
        (1..=7_u32).flat_map(|pile| (pile.saturating_sub(2)..pile).map(move |left| (pile, left)));
    let misere = Play {
        misere: true,
        ..Play::default()
    };
    let best = strategy(Csr::from_iter(moves), &misere, Method::Auto)?;
    assert_eq!(best.get(7).outcome, Outcome::Lose);
    assert!(best.line_from(7).eq([7, 5, 4, 2, 1, 0]));
    Ok(())
}
