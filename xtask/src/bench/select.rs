//! Resolves the names on the command line.

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::case::Case;
use super::catalog::list_groups;
use super::peer::{GAME_SCOPES, Peer};

/// Returns the selected cases of each group that has any. A name is a case, a group or `all`.
pub(super) fn select_groups(names: &[String]) -> Result<Vec<Vec<Case>>> {
    let mut groups = list_groups();
    let is_match = |name: &str, group, case: &Case| ["all", group, case.name].contains(&name);
    for name in names {
        if !groups
            .iter()
            .any(|(group, cases)| cases.iter().any(|case| is_match(name, group, case)))
        {
            let mut lines = groups.iter().map(|(group, cases)| {
                format!(
                    "  {group}: {}",
                    cases.iter().map(|case| case.name).format(" ")
                )
            });
            bail!(
                "unknown case `{name}`; the groups are:\n{}",
                lines.join("\n")
            );
        }
    }
    for (group, cases) in &mut groups {
        cases.retain(|case| names.iter().any(|name| is_match(name, group, case)));
    }
    let groups = groups.into_iter().map(|(_, cases)| cases);
    Ok(groups.filter(|cases| !cases.is_empty()).collect())
}

/// A misspelled scope would silently exclude its peer.
pub(super) fn check_scopes(peers: &[Peer]) -> Result<()> {
    let cases = list_groups().into_iter().flat_map(|(_, cases)| cases);
    let mut known = GAME_SCOPES.map(|(name, _)| name).to_vec();
    known.extend(
        cases
            .filter_map(|case| case.get_peer_job())
            .map(|job| job.file.name),
    );
    for scope in peers.iter().flat_map(|peer| &peer.scopes) {
        ensure!(
            known.contains(&scope.as_str()),
            "the scope `{scope}` is not `graphs`, `trees` or an input"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::case::{STANDARD_SIZE, Workload};
    use crate::generate::Input;

    #[test]
    fn every_case_has_a_unique_name_and_valid_arguments() {
        let cases = select_groups(&["all".into()]).unwrap().concat();
        assert!(cases.iter().map(|case| case.name).all_unique());
        for case in cases {
            if let Workload::File { job, control, .. } = case.workload {
                for file in [job].into_iter().chain(control).map(|job| job.file) {
                    let args = file.format_gen_args("10kB".parse().unwrap());
                    assert!(Input::from_args(&args).is_ok(), "{args}");
                    assert!(file.to_spec(STANDARD_SIZE).is_ok(), "{file:?}");
                }
            }
        }
    }

    #[test]
    fn names_select_cases_and_groups() {
        let groups = select_groups(&["shapes".into(), "crlf".into()]).unwrap();
        let summary = groups.iter().map(|cases| (cases[0].name, cases.len()));
        assert_eq!(summary.collect_vec(), [("chomp", 18), ("crlf", 1)]);
        assert!(select_groups(&["shufled".into()]).is_err());
    }
}
