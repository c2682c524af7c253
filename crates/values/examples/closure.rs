//! Solves subtract-a-square from its rule alone, with no edge stored.
use grundy_values::{Nimber, Values};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let values = Values::from_moves(40, |pile| (1..=pile.isqrt()).map(move |k| pile - k * k))?;
    let losing: Vec<u32> = (0..40)
        .filter(|&pile| values.get(pile) == Nimber(0))
        .collect();
    assert_eq!(losing, [0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39]);
    Ok(())
}
