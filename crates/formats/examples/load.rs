//! Loads a graph in any format, and lists its edges as the file names them.
use grundy_formats::{Error, Hints, Input, Loaded, load};

fn main() -> Result<(), Error> {
    let path = std::env::args_os().nth(1);
    let input = path.map_or(Ok(Input::from_bytes(b"from,to\nstart,end\n")), Input::open)?;
    let Loaded { csr, labels, .. } = load(input, &Hints::default())?;
    for node in 0..csr.node_count() {
        for &target in csr.successors(node) {
            println!("{} -> {}", labels.get(node), labels.get(target));
        }
    }
    Ok(())
}
