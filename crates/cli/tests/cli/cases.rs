//! The small cases in `fixtures/`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde::Deserialize;
use serde_json::Value;

use crate::{Sandbox, get_repository_root};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    run: String,
    #[serde(rename = "in")]
    input: String,
    encoding: Option<String>,
    file: Option<String>,
    out: Option<String>,
    json: Option<BTreeMap<String, Value>>,
    means: Option<String>,
    error: Option<Vec<String>>,
    #[serde(default)]
    never: Vec<String>,
    status: Option<i32>,
    settle: Option<String>,
    #[serde(default)]
    companions: BTreeMap<String, String>,
}

impl Case {
    fn encode_input(&self) -> Vec<u8> {
        let with_bom = format!("\u{feff}{}", self.input);
        match self.encoding.as_deref() {
            None => self.input.clone().into(),
            Some("utf-8-sig") => with_bom.into(),
            Some("utf-16") => with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some("utf-32") => with_bom
                .chars()
                .map(u32::from)
                .flat_map(u32::to_le_bytes)
                .collect(),
            Some("latin-1") => self
                .input
                .chars()
                .map(|character| character as u8)
                .collect(),
            Some("gzip") => crate::compressed::compress_gzip(&self.input),
            Some(other) => panic!("no such encoding: {other}"),
        }
    }

    fn check(&self, sandbox: &Sandbox, script: &str) {
        if let Some(text) = &self.out {
            assert_eq!(sandbox.run_ok(script), text.replace(' ', "\t"), "{script}");
        } else if let Some(fields) = &self.json {
            let object: Value = serde_json::from_str(&sandbox.run_ok(script)).unwrap();
            for (key, value) in fields {
                assert_eq!(&object[key], value, "{script}: {key}");
            }
        } else if let Some(graph) = &self.means {
            let answer = sandbox.run_ok(&format!("{script} --json"));
            let object: Value = serde_json::from_str(&answer).unwrap();
            let parse_entry = |entry: &Value| {
                let node = entry["node"]
                    .as_str()
                    .map_or(entry["node"].to_string(), str::to_owned);
                (node, entry["value"].as_u64().unwrap())
            };
            let actual: BTreeMap<_, _> = object["values"]
                .as_array()
                .unwrap()
                .iter()
                .map(parse_entry)
                .collect();
            assert_eq!(actual, compute_values(graph), "{script}");
            assert_eq!(object["edges"], graph.matches('>').count(), "{script}");
        } else {
            let (run, parts) = (sandbox.run(script), self.error.as_ref().unwrap());
            let context = format!("{script}\n{}", run.stderr);
            assert_eq!(
                (run.status, &*run.stdout),
                (self.status.or(Some(1)), ""),
                "{context}"
            );
            let is_in_message = |part: &String| run.stderr.contains(part);
            assert!(run.stderr.starts_with("error: "), "{context}");
            assert!(
                parts.iter().all(is_in_message) && !self.never.iter().any(is_in_message),
                "{context}"
            );
        }
    }
}

/// The value of each node of a graph that is written `a>b | b>c | lone`.
fn compute_values(graph: &str) -> BTreeMap<String, u64> {
    fn compute_value(node: &str, graph: &str) -> u64 {
        let edges = graph.split(" | ").filter_map(|edge| edge.split_once('>'));
        let next = edges.filter(|&(source, _)| source == node);
        let successor_values: BTreeSet<_> = next
            .map(|(_, target)| compute_value(target, graph))
            .collect();
        (0..)
            .find(|value| !successor_values.contains(value))
            .unwrap()
    }
    let nodes = graph.split(" | ").flat_map(|edge| edge.split('>'));
    nodes
        .map(|node| (node.to_owned(), compute_value(node, graph)))
        .collect()
}

#[test]
fn even_cases_pass_from_files_and_pipes() {
    check_cases(0);
}

#[test]
fn odd_cases_pass_from_files_and_pipes() {
    check_cases(1);
}

/// Checks every second case, so that two tests can run in parallel.
fn check_cases(first_index: usize) {
    let text = fs::read_to_string(get_repository_root().join("fixtures/small.toml")).unwrap();
    let groups: BTreeMap<String, BTreeMap<String, Case>> = toml::from_str(&text).unwrap();
    let sandbox = Sandbox::new();
    for (name, case) in groups.values().flatten().skip(first_index).step_by(2) {
        let (file, run) = (
            format!("{name}.{}", case.file.as_deref().unwrap_or("txt")),
            &case.run,
        );
        sandbox.write(&file, case.encode_input());
        for (name, text) in &case.companions {
            sandbox.write(name, text);
        }
        let mut scripts = vec![format!("grundy {run} {file}")];
        if case.file.is_none() {
            scripts.push(format!("cat {file} | grundy {run}"));
        }
        // A sorted file takes the stream sweep, and its pipe the sweep over blocks.
        let names_method = run.contains("--method")
            || run.contains("sums")
            || file.ends_with("sums")
            || case.json.iter().flatten().any(|(key, _)| key == "method");
        if run.starts_with("graph") && !names_method {
            scripts.push(format!("grundy {run} {file} --method levels --threads 2"));
        }
        for mut script in scripts {
            if let Some(options) = &case.settle {
                let names: Vec<_> = options
                    .split(' ')
                    .filter(|word| word.starts_with("--"))
                    .collect();
                sandbox.assert_fails(&script, &names);
                script = format!("{script} {options}");
            }
            case.check(&sandbox, &script);
        }
    }
}
