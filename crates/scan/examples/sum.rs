//! Sums the integers of a file, on all cores.
use grundy_scan::{Error, Input, Numbers};

fn main() -> Result<(), Error> {
    let path = std::env::args_os().nth(1);
    let input = path.map_or(Ok(Input::from_bytes(b"1 2 3")), Input::open)?;
    let (count, sums) = Numbers::new(input).read(u64::MAX, u128::default, |sum, batch| {
        *sum += batch.numbers().iter().map(|&n| u128::from(n)).sum::<u128>();
        Ok::<_, Error>(())
    })?;
    println!("{count} numbers add up to {}", sums.iter().sum::<u128>());
    Ok(())
}
