//! Queries about piles against the same queries about a `Position`.

use grundy_values::{Csr, CyclicSolution, Position, Rows};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn piles_agree_with_positions(
        edges in vec((0..8_u32, 0..8_u32), 0..14),
        piles in vec((0..8_u32, 0..5_u64), 0..5),
    ) {
        let graph = Csr::from_iter(edges.into_iter().chain([(7, 0)]));
        let rows = Rows::from(&graph);
        let mut solution = CyclicSolution::new(graph);
        let mut position = Position::new();
        piles.iter().for_each(|&(node, count)| position.add(node, count));

        prop_assert_eq!(solution.outcome_of_piles(&piles), solution.outcome(&position));
        let Ok(expected) = solution.winning_moves(&position);
        prop_assert_eq!(solution.winning_moves_of_piles(&piles, &rows), Vec::from_iter(expected));
    }
}
