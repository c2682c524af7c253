//! Packed files: the version 1 fixture, round trips, levels, and every way to damage a small one.

use std::io::{self, Read};

use grundy_csr::{Csr, EdgeSlice, EdgeSource, Rows};
use grundy_formats::error::PackedError;
use grundy_formats::labels::{InvalidLabels, Names, NodeNumbers};
use grundy_formats::packed::Writer;
use grundy_formats::{Fault, Format, Graph, Hints, Input, Labels, load};
use grundy_runtime::{Budget, TrackingAllocator};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[global_allocator]
static ALLOCATOR: TrackingAllocator = TrackingAllocator::SYSTEM;

/// A link to the repository's fixture, so that the package holds a copy.
const FIXTURE: &[u8] = include_bytes!("version-1.grundy");

type Pair = (u32, u32);

/// What goes into a file. Its rows are sorted.
#[derive(Debug, PartialEq)]
struct Contents {
    graph: Csr<'static>,
    labels: Labels<'static>,
    stones: Option<Vec<u64>>,
}

fn create_hints() -> Hints {
    Hints {
        format: Some(Format::Packed),
        ..Hints::default()
    }
}

impl Contents {
    fn new(node_count: u32, edges: &[Pair]) -> Self {
        let Ok(mut graph) = Csr::build(EdgeSlice::new(node_count, edges).unwrap());
        graph.sort_rows();
        let labels = Labels::Range {
            first: 0,
            count: node_count,
        };
        Self {
            graph,
            labels,
            stones: None,
        }
    }

    fn read(input: Input<'_>) -> Result<Self, PackedError> {
        let mut loaded = load(input, &create_hints()).map_err(|error| match error.fault() {
            Fault::Packed(cause) => *cause,
            other => panic!("{other}"),
        })?;
        loaded.csr.sort_rows();
        Ok(Self {
            graph: loaded.csr,
            labels: loaded.labels,
            stones: loaded.stones,
        })
    }

    fn write(&self, bytes: &mut Vec<u8>) -> io::Result<()> {
        let Ok(rows) = Rows::build(&self.graph);
        Writer::new(&rows).write(&self.labels, self.stones.as_deref(), bytes)
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes).unwrap();
        bytes
    }
}

/// The arrays of a file with levels and nothing else, encoded as `docs/packed-format.md` says.
#[derive(Clone, Debug)]
struct Arrays {
    rows: Vec<Vec<u32>>,
    nodes: Vec<u32>,
    level_starts: Vec<u32>,
}

impl Arrays {
    fn decode(bytes: &[u8]) -> Self {
        let words = Vec::from_iter(
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|&word| u32::from_le_bytes(word)),
        );
        let (offsets, rest) = words[12..].split_at(2 * (words[4] as usize + 1));
        let (targets, rest) = rest.split_at(words[6] as usize);
        let (nodes, rest) = rest.split_at(words[4] as usize);
        let offsets = Vec::from_iter(offsets.iter().step_by(2).map(|&offset| offset as usize));
        Self {
            rows: offsets
                .array_windows()
                .map(|&[start, end]| targets[start..end].to_vec())
                .collect(),
            nodes: nodes.to_vec(),
            level_starts: rest[..rest.len() - 1].to_vec(),
        }
    }

    fn encode(&self) -> Vec<u8> {
        let (targets, level_count) = (self.rows.concat(), self.level_starts.len() as u32 - 1);
        let mut words = vec![
            1,
            1,
            self.rows.len() as u32,
            level_count,
            targets.len() as u32,
            0,
            0,
            0,
            0,
            0,
            0,
            0,
        ];
        for row in &self.rows {
            words.extend([words[words.len() - 2] + row.len() as u32, 0]);
        }
        words.extend([&targets[..], &self.nodes, &self.level_starts, &[0]].concat());
        with_checksum([b"\x89GRUNDY\n", bytemuck::cast_slice(&words)].concat())
    }

    fn find_level(&self, rank: u32) -> usize {
        self.level_starts.partition_point(|&start| start <= rank)
    }
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let (covered, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(covered).to_le_bytes();
    bytes
}

/// What is wrong with `bytes`, which must be the same in memory and in a stream.
fn find_error(bytes: &[u8]) -> Option<PackedError> {
    let error = Contents::read(Input::from_bytes(bytes)).err();
    assert_eq!(error, Contents::read(Input::from_reader(bytes)).err());
    error
}

#[test]
fn version_1_is_read_and_written_to_the_byte() {
    let expected = Contents {
        labels: Labels::Names(Names::from_parts(vec![0, 5, 9, 12, 14], b"startleftendup").unwrap()),
        stones: Some(vec![3, 0, u64::MAX, 2]),
        ..Contents::new(4, &[(0, 3), (1, 2), (0, 1), (0, 2)])
    };
    assert_eq!(expected.to_bytes(), FIXTURE);
    assert_eq!(Contents::read(Input::from_bytes(FIXTURE)), Ok(expected));
}

#[test]
fn any_flipped_bit_and_any_other_length_is_refused() {
    for bit in 0..FIXTURE.len() * 8 {
        let mut damaged = FIXTURE.to_vec();
        damaged[bit / 8] ^= 1 << (bit % 8);
        match (bit / 8, find_error(&damaged).unwrap()) {
            (0..8, PackedError::Magic)
            | (8..12, PackedError::Version(_))
            | (12..48, _)
            | (48.., PackedError::Checksum) => {}
            other => panic!("{other:?}"),
        }
    }
    let declared_len = FIXTURE.len() as u64;
    for len in 1..declared_len {
        let expected = match len {
            ..8 => PackedError::Magic,
            8..48 => PackedError::Header,
            48.. => PackedError::TooShort(declared_len, len),
        };
        assert_eq!(find_error(&FIXTURE[..len as usize]), Some(expected));
    }
    let endless = Input::from_reader(FIXTURE.chain(io::repeat(0)));
    assert_eq!(
        Contents::read(endless),
        Err(PackedError::TooLong(declared_len))
    );
}

#[test]
fn an_invalid_file_is_refused_despite_its_checksum() {
    let cyclic = Contents::new(1, &[(0, 0)]).to_bytes();
    let cases: [(&[u8], usize, &[u8], PackedError); 11] = [
        (FIXTURE, 8, &[2], PackedError::Version(2)),
        (FIXTURE, 12, &[0b1_1011], PackedError::Header),
        (FIXTURE, 12, &[0b1111], PackedError::Header),
        (
            FIXTURE,
            24,
            &[0xff; 8],
            PackedError::TooShort(u64::MAX, FIXTURE.len() as u64),
        ),
        (FIXTURE, 56, &[9], PackedError::Offsets),
        (
            FIXTURE,
            128,
            &[0],
            PackedError::Labels(InvalidLabels::Offsets),
        ),
        (FIXTURE, 172, &[4], PackedError::Levels),
        (FIXTURE, 172, &[3], PackedError::Levels),
        (FIXTURE, 176, &[1], PackedError::Ranks),
        (FIXTURE, 196, &[2], PackedError::Levels),
        (&cyclic, 64, &[1], PackedError::Targets),
    ];
    for (bytes, offset, patch, expected) in cases {
        let mut bytes = bytes.to_vec();
        bytes[offset..][..patch.len()].copy_from_slice(patch);
        assert_eq!(
            find_error(&with_checksum(bytes)),
            Some(expected),
            "at {offset}"
        );
    }
}

#[test]
fn parts_that_do_not_match_are_not_written() {
    for (first, count, stones) in [(0, 3, &[0, 0][..]), (0, 2, &[0]), (u64::MAX, 2, &[0, 0])] {
        let contents = Contents {
            labels: Labels::Range { first, count },
            stones: Some(stones.to_vec()),
            ..Contents::new(2, &[])
        };
        let mut bytes = Vec::new();
        let error = contents.write(&mut bytes).unwrap_err();
        assert_eq!(
            (error.kind(), bytes.len()),
            (io::ErrorKind::InvalidInput, 0)
        );
    }
}

#[test]
fn invalid_ranks_and_needless_levels_are_refused() {
    let check = |nodes: &[u32], level_starts: &[u32]| {
        let (rows, nodes) = (vec![vec![], vec![], vec![0]], nodes.to_vec());
        find_error(
            &Arrays {
                rows,
                nodes,
                level_starts: level_starts.to_vec(),
            }
            .encode(),
        )
    };
    assert_eq!(check(&[1, 2, 0], &[0, 2, 3]), None);
    for nodes in [[1, 1, 0], [1, 3, 0]] {
        assert_eq!(check(&nodes, &[0, 2, 3]), Some(PackedError::Ranks));
    }
    for starts in [
        &[0][..],
        &[0, 2],
        &[2, 3],
        &[0, 3],
        &[0, 2, 2, 3],
        &[0, 1, 2, 3],
    ] {
        assert_eq!(check(&[1, 2, 0], starts), Some(PackedError::Levels));
    }
}

#[test]
fn levels_of_many_batches_are_checked() {
    let (node_count, width) = (90_000, 30_000);
    let get_edge = |node| (node, (node / width + 1) * width + node * 7 % width);
    let contents = Contents::new(
        node_count,
        &Vec::from_iter((0..node_count - width).map(get_edge)),
    );
    let (bytes, mut arrays) = (contents.to_bytes(), Arrays::decode(&contents.to_bytes()));
    assert!(arrays.encode() == bytes);
    assert!(Contents::read(Input::from_bytes(&bytes)) == Ok(contents));
    arrays.rows[node_count as usize - 1] = vec![2 * width];
    assert_eq!(find_error(&arrays.encode()), Some(PackedError::Levels));
}

#[test]
fn a_row_and_a_file_larger_than_the_budget_are_written_and_read() {
    const NODE_COUNT: u32 = 1000;
    const EDGE_COUNT: u32 = 1_500_000;
    let get_edge = |index: u32| (500, index * 7 % NODE_COUNT / 2 * 2 + 1);
    let edges = Vec::from_iter((0..EDGE_COUNT).map(get_edge));
    let contents = Contents::new(NODE_COUNT, &edges);
    let budget = Budget::new(3 * u64::from(EDGE_COUNT));
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(2)
        .build()
        .unwrap();

    let mut bytes = Vec::with_capacity(5 * EDGE_COUNT as usize);
    pool.install(|| budget.run(|| contents.write(&mut bytes)))
        .unwrap()
        .unwrap();
    let arrays = Arrays::decode(&bytes);
    assert!(arrays.rows.iter().all(|row| row.is_sorted()));
    for input in [Input::from_bytes(&bytes), Input::from_reader(&bytes[..])] {
        let solve = || {
            let graph: Graph = Graph::open(input, &create_hints()).unwrap();
            assert!(graph.edges.can_replay());
            let solution = grundy_values::solve(graph.edges, grundy_values::Method::Auto).unwrap();
            (solution.edge_count(), solution.get(500).0)
        };
        assert_eq!(
            pool.install(|| budget.run(solve)).unwrap(),
            (EDGE_COUNT.into(), 1)
        );
    }
    assert!(Contents::read(Input::from_bytes(&bytes)) == Ok(contents));
}

/// Any numbering, with one edge repeated often enough to overflow a byte.
fn acyclic_graphs() -> impl Strategy<Value = (u32, Vec<Pair>)> {
    (1..40_u32).prop_flat_map(|node_count| {
        let pairs = vec((0..node_count, 0..node_count), 0..node_count as usize * 2);
        let nodes = Just(Vec::from_iter(0..node_count)).prop_shuffle();
        let repeat_counts = prop::sample::select(&[0, 126, 127, 128, 254, 255, 256, 511]);
        (pairs, nodes, repeat_counts).prop_map(move |(pairs, nodes, repeat_count)| {
            let to_edge = |&(a, b): &Pair| (nodes[a.max(b) as usize], nodes[a.min(b) as usize]);
            let mut edges = Vec::from_iter(pairs.iter().filter(|(a, b)| a != b).map(to_edge));
            if let Some(&first) = edges.first() {
                edges.extend(vec![first; repeat_count]);
            }
            (node_count, edges)
        })
    })
}

/// The edges on a longest path, by relaxing every edge often enough.
fn find_longest_path(node_count: u32, edges: &[Pair]) -> usize {
    let mut depths = vec![0; node_count as usize];
    for &(source, target) in (0..node_count).flat_map(|_| edges) {
        depths[target as usize] = depths[target as usize].max(depths[source as usize] + 1);
    }
    depths.into_iter().fold(0, usize::max)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn contents_come_back_from_any_address_and_from_a_stream(
        counts in prop_oneof![50 => vec(any::<u64>(), 0..12), 1 => Just(vec![7; 40_000])],
        pairs in vec((0..12_u32, 0..12_u32), 0..16),
        (has_stones, kind, shift) in (any::<bool>(), 0..3, 0..8_usize),
    ) {
        let count = counts.len() as u32;
        let edges: Vec<_> = pairs.into_iter().filter(|&(a, b)| a.max(b) < count).collect();
        let list_evens = |len: u32| Vec::from_iter((0..u64::from(len)).map(|node| 2 * node));
        let contents = Contents {
            labels: match kind {
                0 => Labels::Range { first: 5, count },
                1 => Labels::Numbers(NodeNumbers::new(list_evens(count)).unwrap()),
                _ => Labels::Names(Names::from_parts(list_evens(count + 1), b"ab".repeat(counts.len())).unwrap()),
            },
            stones: has_stones.then_some(counts),
            ..Contents::new(count, &edges)
        };
        let bytes = [vec![0; shift], contents.to_bytes()].concat();
        for input in [Input::from_bytes(&bytes[shift..]), Input::from_reader(&bytes[shift..])] {
            prop_assert_eq!(&Contents::read(input).unwrap(), &contents);
        }
    }

    #[test]
    fn levels_are_minimal_and_independent_of_the_edge_order((node_count, mut edges) in acyclic_graphs()) {
        let contents = Contents::new(node_count, &edges);
        let bytes = contents.to_bytes();
        prop_assert_eq!(Arrays::decode(&bytes).level_starts.len(), find_longest_path(node_count, &edges) + 2);

        edges.reverse();
        let Ok(rows) = Rows::build(EdgeSlice::new(node_count, &edges).unwrap().with_batch_size(3));
        let mut reordered = Vec::new();
        Writer::new(&rows).write(&contents.labels, None, &mut reordered).unwrap();
        prop_assert_eq!(&reordered, &bytes);
        prop_assert_eq!(Contents::read(Input::from_bytes(&bytes)), Ok(contents));
    }

    #[test]
    fn an_added_edge_must_lead_to_a_lower_level((node_count, edges) in acyclic_graphs(), ends: [prop::sample::Index; 2]) {
        let mut arrays = Arrays::decode(&Contents::new(node_count, &edges).to_bytes());
        let [source, target] = ends.map(|rank| rank.index(node_count as usize) as u32);
        arrays.rows[source as usize].push(target);
        let is_invalid = arrays.find_level(target) >= arrays.find_level(source);
        prop_assert_eq!(find_error(&arrays.encode()), is_invalid.then_some(PackedError::Levels));
    }
}
