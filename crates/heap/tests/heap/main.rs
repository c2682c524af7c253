//! Tests of the public interface.

mod limits;
mod moves;
mod oracle;
mod periods;
mod rules;
mod values;

use grundy_heap::HeapGame;

fn create_game(rule: &str) -> HeapGame {
    HeapGame::new(rule.parse().unwrap())
}

fn get_values(game: &mut HeapGame, heap_count: usize) -> Vec<u64> {
    let values = game.values(heap_count).unwrap();
    values.into_iter().map(|value| value.0).collect()
}
