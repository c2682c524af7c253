//! All benchmark cases.

use super::case::{Case, DataFile, Encoding, HeapJob, Job, Workload};
use super::measure::InputMode;
use crate::game::Question::{Count, Strategy, Values};

const CHOMP: DataFile = DataFile::from_shape("chomp").with_start("11x11");
const NIM: DataFile = DataFile::from_shape("nim").with_start("70,70,70");
const CRAM: DataFile = DataFile::from_shape("cram").with_start("5x5");
const NODE_KAYLES: DataFile = DataFile::from_shape("node-kayles").with_start("3x12");
const WELTER: DataFile = DataFile::from_shape("welter").with_start("5x38");
const WYTHOFF: DataFile = DataFile::from_shape("wythoff-heaps").with_start("320,320");
const FIBONACCI_NIM: DataFile = DataFile::from_shape("fibonacci-nim").with_start("1200");
const MOCK_TURTLES: DataFile = DataFile::from_shape("mock-turtles").with_start("17");
const GEOGRAPHY: DataFile = DataFile::from_shape("geography").with_start("6x6");

const SHUFFLED: DataFile = DataFile::from_shape("shuffled");
const SORTED: DataFile = DataFile::from_shape("sorted");
const RELABELLED: DataFile = DataFile::from_shape("relabelled");
const TREE: DataFile = DataFile::from_shape("tree");
const TREE_RELABELLED: DataFile = DataFile::from_shape("tree-relabelled");

/// Returns each group's name and cases.
pub(super) fn list_groups() -> Vec<(&'static str, Vec<Case>)> {
    let ways = [list_format_cases(), list_option_cases(), list_cycle_cases()];
    vec![
        ("shapes", list_shape_cases()),
        ("games", list_game_cases()),
        ("ways", ways.concat()),
        ("extremes", list_extreme_cases()),
        ("heaps", list_heap_cases()),
    ]
}

fn time_count(file: DataFile) -> Case {
    Case::with_peers(file.name, file.to_job(Count))
}

fn time_codes(name: &'static str, game: DataFile) -> Case {
    Case::with_peers(
        name,
        game.with_format("codes", "codes.edges").to_job(Values),
    )
}

fn time_names(name: &'static str, game: DataFile) -> Case {
    Case::with_peers(
        name,
        game.with_format("names", "names.edges").to_job(Values),
    )
}

fn get_levels_job(file: DataFile) -> Job {
    file.to_job(Count).with_args("--method levels")
}

/// The inputs of the headline figures.
fn list_shape_cases() -> Vec<Case> {
    let mut cases = vec![
        time_count(CHOMP),
        time_count(NIM),
        time_count(CRAM),
        time_count(CHOMP.with_gen_args("chomp-stack", "chomp --order stack")),
        time_count(CHOMP.with_gen_args("chomp-recursion", "chomp --order recursion")),
        time_codes("chomp-codes", CHOMP),
        time_names("chomp-names", CHOMP),
    ];
    let shapes = "upward-sorted upward shuffled sorted deep dense band relabelled deep-relabelled \
                  tree tree-relabelled";
    cases.extend(shapes.split(' ').map(DataFile::from_shape).map(time_count));
    cases
}

/// The other real games, orders, formats and questions.
#[rustfmt::skip]
fn list_game_cases() -> Vec<Case> {
    let time_variant = |game: DataFile, name, args| time_count(game.with_gen_args(name, args));
    let time_levels = |name, game: DataFile| Case::with_both(name, get_levels_job(game), game.to_job(Count));
    let time_strategy = |name, game: DataFile| Case::with_control(name, game.to_job(Strategy), game.to_job(Values));
    let time_adjacency = |name, extension, edge_format, edge_extension| {
        let control = CHOMP.with_format(edge_format, edge_extension).to_job(Values);
        Case::with_control(name, CHOMP.with_format(name, extension).to_job(Values), control)
    };
    vec![
        time_variant(NIM, "nim-stack", "nim --order stack"),
        time_variant(NIM, "nim-recursion", "nim --order recursion"),
        time_variant(CRAM, "cram-stack", "cram --order stack"),
        time_variant(CRAM, "cram-recursion", "cram --order recursion"),
        time_count(NODE_KAYLES),
        time_variant(NODE_KAYLES, "node-kayles-stack", "node-kayles --order stack"),
        time_variant(NODE_KAYLES, "node-kayles-recursion", "node-kayles --order recursion"),
        time_count(WELTER),
        time_variant(WELTER, "welter-stack", "welter --order stack"),
        time_variant(WELTER, "welter-recursion", "welter --order recursion"),
        time_count(WYTHOFF),
        time_variant(WYTHOFF, "wythoff-heaps-stack", "wythoff-heaps --order stack"),
        time_variant(WYTHOFF, "wythoff-heaps-recursion", "wythoff-heaps --order recursion"),
        time_count(MOCK_TURTLES),
        time_count(GEOGRAPHY),
        time_variant(CHOMP.with_start("9x9"), "chomp-small", "chomp"),
        time_levels("levels-chomp", CHOMP),
        time_levels("levels-nim", NIM),
        time_levels("levels-cram", CRAM),
        time_codes("nim-codes", NIM),
        time_names("nim-names", NIM),
        time_codes("cram-codes", CRAM),
        time_names("cram-names", CRAM),
        time_adjacency("adjacency", "adjlist", "edges", "edges"),
        time_adjacency("adjacency-codes", "codes.adjlist", "codes", "codes.edges"),
        time_adjacency("adjacency-names", "names.adjlist", "names", "names.edges"),
        time_strategy("strategy-chomp", CHOMP),
        time_strategy("strategy-nim", NIM),
        time_strategy("strategy-cram", CRAM),
        Case::with_peers("kayles", DataFile::from_shape("kayles").with_format("sums", "sums").to_job(Values)),
    ]
}

#[rustfmt::skip]
fn list_format_cases() -> Vec<Case> {
    let compare_files = |name, file: DataFile, control: DataFile| Case::with_control(name, file.to_job(Count), control.to_job(Count));
    let time_encoding = |name, file: DataFile| compare_files(name, file, file.with_encoding(Encoding::Contest));
    let time_sections = |name, args, control| compare_files(name, DataFile::new(name, args), control);
    let time_tree_edges = |name, args| compare_files(name, DataFile::new(name, args).with_format("edges", "edges"), TREE_RELABELLED);
    let time_pipe = |name, file: DataFile| Case::with_both(name, file.to_job(Count).with_input_mode(InputMode::Pipe), file.to_job(Count));
    let time_compressed = |name, file: DataFile, program, extension| {
        let job = file.with_encoding(Encoding::Compressed { program, extension }).to_job(Count);
        Case::with_control(name, job, job.with_input_mode(InputMode::Decompressor(program)))
    };
    vec![
        time_pipe("pipe-shuffled", SHUFFLED),
        time_pipe("pipe-sorted", SORTED),
        time_pipe("pipe-tree", TREE),
        time_encoding("crlf", SHUFFLED.with_encoding(Encoding::Crlf)),
        time_encoding("edges", SHUFFLED.with_format("edges", "edges")),
        // Random 64-bit numbers are in no topological order, so the control is `relabelled`.
        time_encoding("sparse-edges", RELABELLED.with_format("sparse-edges", "sparse.edges")),
        time_encoding("named-edges", SHUFFLED.with_format("named-edges", "named.csv")),
        time_encoding("mtx", SHUFFLED.with_format("mtx", "mtx")),
        time_encoding("packed", RELABELLED.with_encoding(Encoding::Packed)),
        time_compressed("gzip-chomp", CHOMP, "gzip", "txt.gz"),
        time_compressed("gzip-sorted", SORTED, "gzip", "txt.gz"),
        time_compressed("zstd-chomp", CHOMP, "zstd", "txt.zst"),
        time_compressed("zstd-sorted", SORTED, "zstd", "txt.zst"),
        time_sections("sections-graph", "shuffled --sections edges", SHUFFLED),
        time_sections("sections-tree", "tree --sections edges", TREE),
        time_sections("sections-tree-mixed", "tree-relabelled --sections counts,edges --pointing mixed", TREE_RELABELLED),
        time_tree_edges("tree-edges", "tree --order shuffled"),
        time_tree_edges("tree-edges-up", "tree --order shuffled --pointing up"),
        time_tree_edges("tree-edges-mixed", "tree --order shuffled --pointing mixed"),
        time_tree_edges("tree-edges-relabelled", "tree-relabelled --pointing mixed"),
    ]
}

#[rustfmt::skip]
fn list_option_cases() -> Vec<Case> {
    let compare_args = |name, file: DataFile, args, control_args| {
        Case::with_control(name, file.to_job(Count).with_args(args), file.to_job(Count).with_args(control_args))
    };
    vec![
        Case::with_both("levels", get_levels_job(SHUFFLED), SHUFFLED.to_job(Count)),
        compare_args("memory-shuffled", SHUFFLED, "--memory 100MB", ""),
        compare_args("memory-chomp", CHOMP, "--memory 100MB", ""),
        Case::with_control("values", SHUFFLED.to_job(Values), SHUFFLED.to_job(Count)),
        compare_args("list-removals", SHUFFLED, "--list", ""),
        compare_args("list-swaps", TREE, "--list", ""),
        Case::with_control("toward-root", DataFile::new("toward-root", "tree --toward root").to_job(Count), TREE.to_job(Count)),
        compare_args("2-threads-shuffled", SHUFFLED, "--threads 2", "--threads 1"),
        compare_args("2-threads-relabelled", RELABELLED, "--threads 2", "--threads 1"),
        compare_args("2-threads-chomp", CHOMP, "--threads 2", "--threads 1"),
    ]
}

#[rustfmt::skip]
fn list_cycle_cases() -> Vec<Case> {
    // The reference solver takes cubic time on this shape, so its size is fixed.
    const GAPS: DataFile = DataFile::new("gaps", "gaps --nodes 4501");
    let time_shape = |shape| Case::with_control(shape, DataFile::from_shape(shape).to_job(Count), RELABELLED.to_job(Count));
    let time_strategy = |name, shape| {
        Case::with_control(name, DataFile::from_shape(shape).to_job(Strategy), DataFile::from_shape(shape).to_job(Values))
    };
    let time_loop = |name, file: DataFile, args| Case::with_control(name, file.with_gen_args(name, args).to_job(Count), get_levels_job(file));
    vec![
        time_shape("cyclic"),
        time_shape("back-edges"),
        time_shape("ring"),
        time_shape("rings"),
        time_strategy("strategy-cyclic", "cyclic"),
        time_strategy("strategy-back-edges", "back-edges"),
        time_strategy("strategy-ring", "ring"),
        time_strategy("strategy-rings", "rings"),
        time_loop("loop-beside", CHOMP, "chomp --loop beside"),
        time_loop("loop-above", CHOMP, "chomp --loop above"),
        time_loop("loop-below", CHOMP, "chomp --loop below"),
        time_loop("gaps-loop-beside", GAPS, "gaps --nodes 4501 --loop beside"),
        time_loop("gaps-loop-above", GAPS, "gaps --nodes 4501 --loop above"),
        time_loop("gaps-loop-below", GAPS, "gaps --nodes 4501 --loop below"),
    ]
}

/// Inputs unlike those of the other groups, to expose overfitting to them.
#[rustfmt::skip]
fn list_extreme_cases() -> Vec<Case> {
    let files = [
        ("skewed",            "skewed --order shuffled"),
        ("hubs",              "hubs --order shuffled"),
        ("layers",            "layers --order shuffled --numbering random"),
        ("deep-700",          "deep --width 700"),
        ("deep-100000",       "deep --width 100000"),
        ("last-astray",       "random --order last-astray"),
        ("nearly-sorted",     "random --order nearly-sorted"),
        ("descending",        "random --order descending"),
        ("upward-descending", "random --numbering reversed"),
        ("sparse",            "sparse"),
        ("short-numbers",     "shuffled --degree 200000 --counts 0..9"),
        ("long-counts",       "shuffled --degree 1 --counts 1000000000000000000..9000000000000000000"),
        ("chain",             "chain"),
        ("chain-relabelled",  "chain --order shuffled --numbering random"),
        ("fan",               "fan"),
        ("complete",          "complete --order shuffled"),
        ("wythoff",           "wythoff"),
        ("path",              "path"),
        ("path-relabelled",   "path --numbering random"),
        ("star",              "star"),
        ("few-counts",        "tree --distinct 3"),
        ("one-digit-counts",  "tree --counts 1..9"),
        ("contest-graph",     "shuffled --nodes 1000000 --edges 1000000"),
        ("contest-tree",      "tree --nodes 100000"),
        ("three-nodes",       "chain --nodes 3"),
    ];
    let files = files.map(|(name, args)| DataFile::new(name, args));
    [FIBONACCI_NIM].into_iter().chain(files).map(time_count).collect()
}

/// The values of the octal games are those that `ogsolve` 0.0.7 prints.
#[rustfmt::skip]
fn list_heap_cases() -> Vec<Case> {
    [
        ("heap-0.6",    "0.6",    1_048_575, 236, Some("rc")),
        ("heap-0.376",  "0.376",  262_143,   33,  Some("rc")),
        ("heap-0.354",  "0.354",  2_097_151, 14,  Some("rc")),
        ("heap-0.106",  "0.106",  4_194_303, 4,   Some("rc2")),
        ("heap-0.161",  "0.161",  2_097_151, 14,  Some("rc")),
        ("heap-0.007",  "0.007",  65_535,    521, Some("naive")),
        ("heap-grundy", "grundy", 1_048_575, 129, None),
    ]
    .map(|(name, rule, heap, expected_value, ogsolve_method)| {
        Case { name, workload: Workload::Heap(HeapJob { rule, heap, expected_value, ogsolve_method }) }
    })
    .into()
}
