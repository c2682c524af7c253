//! Compressed input, from files and pipes.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::{Sandbox, format_path_graph};

/// With no compression, so that a test can damage one chosen byte of the text.
pub(crate) fn compress_gzip(text: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(text.as_ref()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_input_may_be_compressed_and_damage_is_named() {
    let sandbox = Sandbox::new();
    // Each text is longer than the megabyte that detection reads.
    let graph = format_path_graph(100_000);
    sandbox.write("graph", &graph);
    let stones: String = (2..100_000)
        .map(|node| format!("{node},3000000\n"))
        .collect();
    let tree = format!(
        "360000\n{}\n{}\n",
        ["1"; 360_000].join(" "),
        ["1"; 359_999].join(" ")
    );
    for (script, text) in [
        ("grundy graph removals in", &graph),
        ("cat in | grundy graph removals", &graph),
        ("grundy graph check --strict in", &graph),
        ("grundy graph removals graph --stones in", &stones),
        ("grundy tree swaps in", &tree),
        ("grundy tree check --strict in", &tree),
    ] {
        sandbox.write("in", text);
        let (expected, mut bytes) = (sandbox.run_ok(script), compress_gzip(text));
        sandbox.write("in", &bytes);
        assert_eq!(sandbox.run_ok(script), expected, "{script}");

        sandbox.write("in", &bytes[..bytes.len() - 1]);
        sandbox.assert_fails(script, &["gzip", "ends too soon"]);
        // The syntax error comes long before the checksum.
        bytes[1000] = b'x';
        sandbox.write("in", &bytes);
        sandbox.assert_fails(script, &["gzip", "damaged"]);
    }
}
