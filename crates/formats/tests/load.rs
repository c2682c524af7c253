//! One graph, loaded from every format.

use grundy_csr::Rows;
use grundy_formats::{Ambiguity, Error, Fault, Hints, Input, Loaded, load, packed};

const CONTEST: &[u8] = b"3 2\n1 0 5\n2 1\n3 2\n";
const NAMED: &[u8] = b"from,to\nb,a\nc,b\n";
const SPARSE: &[u8] = b"from,to\n20,7\n300,20\n";

fn try_load(bytes: &[u8]) -> Result<Loaded, Error> {
    let mut in_place = load(Input::from_bytes(bytes), &Hints::default())?;
    let mut streamed = load(Input::from_reader(bytes), &Hints::default())?;
    in_place.csr.sort_rows();
    streamed.csr.sort_rows();
    assert_eq!(in_place, streamed);
    Ok(in_place)
}

fn edges(Loaded { csr, labels, .. }: &Loaded) -> Vec<String> {
    let row = |node| {
        let targets = csr.successors(node).iter();
        targets.map(move |&target| format!("{}>{}", labels.get(node), labels.get(target)))
    };
    (0..csr.node_count()).flat_map(row).collect()
}

#[test]
fn every_text_format_is_detected() {
    let matrix = b"%%MatrixMarket matrix coordinate pattern general\n3 3 2\n2 1\n3 2\n";
    let utf16 = "\u{feff}from,to\n2,1\n3,2\n".encode_utf16();
    let utf16: Vec<u8> = utf16.flat_map(u16::to_le_bytes).collect();
    for (text, expected, stones) in [
        (CONTEST, ["2>1", "3>2"], Some(vec![1, 0, 5])),
        (NAMED, ["b>a", "c>b"], None),
        (SPARSE, ["20>7", "300>20"], None),
        (matrix, ["2>1", "3>2"], None),
        (&utf16, ["2>1", "3>2"], None),
    ] {
        let loaded = try_load(text).unwrap();
        assert_eq!(edges(&loaded), expected);
        assert_eq!(loaded.stones, stones);
    }
}

#[test]
fn a_packed_file_loads_as_its_text_did() {
    for text in [CONTEST, NAMED, SPARSE] {
        let loaded = try_load(text).unwrap();
        let (rows, mut packed) = (Rows::from(loaded.csr.clone()), Vec::new());
        packed::Writer::new(&rows)
            .write(&loaded.labels, loaded.stones.as_deref(), &mut packed)
            .unwrap();
        assert_eq!(try_load(&packed).unwrap(), loaded);
    }
}

#[test]
fn a_file_with_two_readings_needs_a_hint() {
    let text = b"2 1\n1 1\n2 1\n";
    std::assert_matches!(
        try_load(text).unwrap_err().fault(),
        Fault::Ambiguous(Ambiguity::ContestOrEdges(_))
    );
    let hints = Hints {
        needs_stones: true,
        ..Hints::default()
    };
    let loaded = load(Input::from_bytes(text), &hints).unwrap();
    assert_eq!(edges(&loaded), ["2>1"]);
}
