//! The measurements, and their Markdown table.

use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

/// The measurements of one program in one case.
#[derive(Clone, Debug)]
pub(super) struct Stats {
    pub(super) name: String,
    pub(super) input_bytes: u64,
    /// The median of all runs.
    pub(super) time: Duration,
    /// The maximum resident set size of all runs.
    pub(super) peak_bytes: u64,
}

#[derive(Debug)]
pub(super) struct Row {
    pub(super) name: &'static str,
    /// The number that was printed, or the line count of a table.
    pub(super) answer: u64,
    pub(super) is_checked: bool,
    /// True if `grundy` prints a table and its control prints a number.
    pub(super) has_line_rate: bool,
    /// `None` if the case has no input file.
    pub(super) read_time: Option<Duration>,
    pub(super) grundy: Stats,
    pub(super) control: Option<Stats>,
    /// The other programs, each with its column heading.
    pub(super) peers: Vec<(String, Result<Stats>)>,
}

impl Row {
    pub(super) fn get_speed_up(&self, other: &Stats) -> f64 {
        other.time.div_duration_f64(self.grundy.time)
    }

    /// Returns each cell with its column heading.
    fn format_cells(&self) -> Vec<(&str, String)> {
        let (time, input_bytes) = (self.grundy.time, self.grundy.input_bytes as f64);
        let suffix = if self.is_checked { "" } else { " (unchecked)" };
        let mut cells = vec![
            ("Case", self.name.to_owned()),
            ("Answer", format!("{}{suffix}", self.answer)),
        ];
        if let Some(read_time) = self.read_time {
            cells.push(("Input MB", format_millions(input_bytes)));
            cells.push(("Read s", format_seconds(read_time)));
            cells.push(("MB/s", format_millions(input_bytes / time.as_secs_f64())));
        }
        cells.push(("grundy s", format_seconds(time)));
        cells.push(("Peak MB", format_millions(self.grundy.peak_bytes as f64)));
        if let Some(control) = &self.control {
            let ratio = self.get_speed_up(control).recip();
            let ratio_per_byte = ratio * control.input_bytes as f64 / input_bytes;
            cells.push(("Control", control.name.clone()));
            cells.push(("Control s", format_seconds(control.time)));
            cells.push(("Time ratio", format!("{ratio:.2}")));
            cells.push(("Per byte", format!("{ratio_per_byte:.2}")));
            if self.has_line_rate && time > control.time {
                let rate = self.answer as f64 / (time - control.time).as_secs_f64();
                cells.push(("M lines/s", format_millions(rate)));
            }
        }
        for (heading, stats) in &self.peers {
            let cell = match stats {
                Ok(stats) if stats.name == *heading => self.format_peer(stats),
                Ok(stats) => format!("{}: {}", stats.name, self.format_peer(stats)),
                Err(_) => "failed".into(),
            };
            cells.push((heading, cell));
        }
        cells
    }

    fn format_peer(&self, stats: &Stats) -> String {
        let (time, peak) = (
            format_seconds(stats.time),
            format_millions(stats.peak_bytes as f64),
        );
        format!("{time} s, {peak} MB, **{:.1}x**", self.get_speed_up(stats))
    }
}

fn format_millions(amount: f64) -> String {
    format!("{:.0}", amount / 1e6)
}

fn format_seconds(time: Duration) -> String {
    let precision = if time.as_millis() < 10 { 4 } else { 3 };
    format!("{:.precision$}", time.as_secs_f64())
}

/// Formats the table, followed by the mean speed-up over each peer that ran in several cases.
pub(super) fn format_report(rows: &[Row]) -> String {
    let mut report = format_table(rows);
    let headings = rows.iter().flat_map(|row| &row.peers).map(|peer| &peer.0);
    for heading in headings.unique() {
        let get_speed_up = |row: &Row| {
            let (_, stats) = row.peers.iter().find(|peer| peer.0 == *heading)?;
            stats.as_ref().ok().map(|stats| row.get_speed_up(stats))
        };
        let logarithms = rows
            .iter()
            .filter_map(get_speed_up)
            .map(f64::ln)
            .collect_vec();
        if let count @ 2.. = logarithms.len() {
            let mean = (logarithms.iter().sum::<f64>() / count as f64).exp();
            report +=
                &format!("\nGeometric mean speed-up over {heading}, {count} cases: {mean:.2}x\n");
        }
    }
    report
}

/// The table has every column that some row has.
fn format_table(rows: &[Row]) -> String {
    let rows = rows.iter().map(Row::format_cells).collect_vec();
    let headings = rows.iter().flatten().map(|&(heading, _)| heading).unique();
    let mut lines = vec![String::from("|"); rows.len() + 2];
    for (index, heading) in headings.enumerate() {
        let cells = rows.iter().map(|row| {
            let cell = row.iter().find(|cell| cell.0 == heading);
            cell.map_or("", |cell| cell.1.as_str())
        });
        let width = cells.clone().map(str::len).fold(heading.len(), usize::max);
        let delimiter = format!("{:->width$}", if index == 0 { "-" } else { ":" });
        for (line, cell) in lines
            .iter_mut()
            .zip([heading, &delimiter].into_iter().chain(cells))
        {
            *line += &match index {
                0 => format!(" {cell:<width$} |"),
                _ => format!(" {cell:>width$} |"),
            };
        }
    }
    lines.join("\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn report_has_the_columns_of_all_rows_and_the_geometric_mean() {
        let create_stats = |name: &str, megabytes: u64, millis| Stats {
            name: name.into(),
            input_bytes: megabytes * 1_000_000,
            time: Duration::from_millis(millis),
            peak_bytes: 50_000_000,
        };
        let create_row = |name, control, peer_millis: Option<u64>| Row {
            name,
            answer: 7,
            is_checked: true,
            has_line_rate: false,
            read_time: Some(Duration::from_millis(100)),
            grundy: create_stats(name, 1000, 500),
            control,
            peers: Vec::from_iter(
                peer_millis.map(|millis| ("peer".into(), Ok(create_stats("peer", 1000, millis)))),
            ),
        };
        let rows = [
            create_row("crlf", Some(create_stats("lf", 800, 250)), None),
            create_row("deep", None, Some(2000)),
            create_row("band", None, Some(4500)),
        ];
        let expected = "\
| Case | Answer | Input MB | Read s | MB/s | grundy s | Peak MB | Control | Control s | Time ratio | Per byte |                     peer |
| ---- | -----: | -------: | -----: | ---: | -------: | ------: | ------: | --------: | ---------: | -------: | -----------------------: |
| crlf |      7 |     1000 |  0.100 | 2000 |    0.500 |      50 |      lf |     0.250 |       2.00 |     1.60 |                          |
| deep |      7 |     1000 |  0.100 | 2000 |    0.500 |      50 |         |           |            |          | 2.000 s, 50 MB, **4.0x** |
| band |      7 |     1000 |  0.100 | 2000 |    0.500 |      50 |         |           |            |          | 4.500 s, 50 MB, **9.0x** |

Geometric mean speed-up over peer, 2 cases: 6.00x
";
        assert_eq!(format_report(&rows), expected);
    }
}
