use std::collections::HashMap;

use grundy_heap::{HeapGame, Nimber, Outcome};
use proptest::prelude::*;

use crate::create_game;
use crate::oracle::{NaiveGame, any_rule, seeded_config};

type MoveList = Vec<(u64, Vec<u64>)>;

fn list_winning_moves(game: &mut HeapGame, heaps: &[u64]) -> MoveList {
    let moves = game.winning_moves(heaps).unwrap();
    let mut moves = Vec::from_iter(moves.map(|each| (each.heap(), each.parts().to_vec())));
    moves.sort();
    moves
}

/// Searches the game tree, with neither mex nor XOR.
fn search_winning_moves(
    game: &NaiveGame,
    heaps: &[u64],
    cache: &mut HashMap<Vec<u64>, MoveList>,
) -> MoveList {
    let mut heaps = heaps.to_vec();
    heaps.sort();
    if let Some(moves) = cache.get(&heaps) {
        return moves.clone();
    }
    let mut moves = Vec::new();
    for (index, &heap) in heaps.iter().enumerate() {
        for parts in game.list_moves(heap) {
            let next_heaps = [&heaps[..index], &parts, &heaps[index + 1..]].concat();
            if search_winning_moves(game, &next_heaps, cache).is_empty() {
                moves.push((heap, parts));
            }
        }
    }
    moves.sort();
    moves.dedup();
    cache.insert(heaps, moves.clone());
    moves
}

proptest! {
    #![proptest_config(seeded_config(200))]

    #[test]
    fn moves_match_a_search_of_the_game_tree(
        rule in any_rule(),
        heaps in prop::collection::vec(0..9_u64, 0..4),
    ) {
        let expected = search_winning_moves(&NaiveGame::new(&rule), &heaps, &mut HashMap::new());
        let mut game = create_game(&rule);
        let outcome = game.nim_sum(&heaps).unwrap().outcome();
        prop_assert_eq!(outcome == Outcome::Lose, expected.is_empty());
        prop_assert_eq!(list_winning_moves(&mut game, &heaps), expected);
    }

    #[test]
    fn moves_beyond_a_period_match_the_values(rule in any_rule(), heap in 0..700_u64, other in 0..50_u64) {
        let naive = NaiveGame::new(&rule);
        let values = naive.compute_values(700);
        let mut expected = Vec::from_iter(naive.list_moves(heap).into_iter().map(|parts| (heap, parts)));
        expected.retain(|(_, parts)| {
            parts.iter().fold(0, |sum, &part| sum ^ values[part as usize]) == values[other as usize]
        });
        let mut moves = list_winning_moves(&mut create_game(&rule), &[other, heap]);
        moves.retain(|&(source, _)| source == heap);
        prop_assert_eq!(moves, expected);
    }
}

#[test]
fn huge_heaps_need_no_scan_of_their_splits() {
    let mut kayles = create_game("0.77");
    assert_eq!(list_winning_moves(&mut kayles, &[u64::MAX, u64::MAX]), []);
    for heap in u64::MAX - 12..=u64::MAX {
        for other in 0..30 {
            // Some of these positions have finitely many winning moves, and some have 10^17.
            let moves = Vec::from_iter(kayles.winning_moves(&[heap, other]).unwrap().take(100));
            let is_loss = kayles.nim_sum(&[heap, other]).unwrap() == Nimber(0);
            assert_eq!(moves.is_empty(), is_loss);
            for each in moves {
                let untouched = if each.heap() == heap { other } else { heap };
                let heaps = [each.parts(), &[untouched]].concat();
                assert_eq!(kayles.nim_sum(&heaps).unwrap(), Nimber(0));
                assert!(matches!(
                    each.heap() - each.parts().iter().sum::<u64>(),
                    1 | 2
                ));
            }
        }
    }
}
