//! An SVG plot of value against heap. A few heaps are drawn as dots. More are counted in a grid of
//! shaded cells, so the size of the image does not depend on their number.

use std::io::Write;
use std::ops::RangeInclusive;

use anyhow::Result;
use grundy_heap::{Period, Rule, Sequence};
use indicatif::HumanCount;
use itertools::Itertools;

use super::get_value;
use crate::output::Output;

/// The size of the area inside the axes, in pixels.
const WIDTH: f64 = 800.0;
const HEIGHT: f64 = 400.0;
const MAX_TITLE_LEN: usize = 60;
const MAX_DOT_COUNT: u64 = 2000;
const MAX_COLUMN_COUNT: u64 = 200;
const MAX_ROW_COUNT: u64 = 320;
/// The colors of cells, from the fewest heaps to the most.
const SHADES: [&str; 4] = ["#a6c8e8", "#5c9bd1", "#2565a8", "#0b2f5e"];

/// An axis whose range is divided into bins of equal length.
struct Axis {
    min: u64,
    /// The distance from `min` to the last number.
    span: u64,
    bin_len: u64,
    bin_count: u64,
}

impl Axis {
    fn new(range: &RangeInclusive<u64>, max_bin_count: u64) -> Self {
        let (min, span) = (*range.start(), range.end() - range.start());
        let bin_len = span / max_bin_count + 1;
        let bin_count = span / bin_len + 1;
        Self {
            min,
            span,
            bin_len,
            bin_count,
        }
    }

    /// The position of `number`, from 0 to 1.
    fn locate(&self, number: u64) -> f64 {
        ((number - self.min) as f64 + 0.5) / (self.bin_count as f64 * self.bin_len as f64)
    }

    fn get_bin(&self, index: u64) -> RangeInclusive<u64> {
        let offset = index * self.bin_len;
        self.min + offset..=self.min + self.span.min(offset.saturating_add(self.bin_len - 1))
    }

    /// At most `max_count` round numbers, each with its position.
    fn list_ticks(&self, max_count: u64) -> impl Iterator<Item = (HumanCount, f64)> {
        let steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
        let step = steps
            .into_iter()
            .find(|step| self.span / step < max_count)
            .unwrap_or(u64::MAX);
        let ticks = (self.min.div_ceil(step)..=(self.min + self.span) / step)
            .map(move |index| index * step);
        ticks.map(|tick| (HumanCount(tick), self.locate(tick)))
    }
}

pub(super) fn write_plot(
    rule: &Rule,
    sequence: &Sequence,
    heaps: &RangeInclusive<u64>,
    output: &mut Output,
) -> Result<()> {
    let max_value = count_values(sequence, heaps.clone())
        .map(|(value, _)| value)
        .fold(0, u64::max);
    let has_dots = heaps.end() - heaps.start() < MAX_DOT_COUNT;
    let column_count = if has_dots {
        MAX_DOT_COUNT
    } else {
        MAX_COLUMN_COUNT
    };
    let x_axis = Axis::new(heaps, column_count);
    let y_axis = Axis::new(&(0..=max_value), MAX_ROW_COUNT);
    let title = format_title(rule, sequence.period());
    let grid = draw_grid(&x_axis, &y_axis);
    let marks = match has_dots {
        true => draw_dots(sequence, &x_axis, &y_axis),
        false => draw_cells(sequence, &x_axis, &y_axis),
    };
    let svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='980' height='490' viewBox='-95 -40 980 490' \
         font-family='sans-serif' font-size='12' text-anchor='middle'>\n\
         <rect x='-95' y='-40' width='980' height='490' fill='white'/>\n\
         <text x='400' y='-16' font-size='16'>{title}</text>\n\
         <text x='400' y='440'>heap</text>\n\
         <text transform='translate(-80 200) rotate(-90)'>value</text>\n\
         {grid}{marks}<path d='M0 0V{HEIGHT}H{WIDTH}' fill='none' stroke='#444'/>\n</svg>\n"
    );
    Ok(output.write_all(svg.as_bytes())?)
}

/// A rule has no character that XML would have to escape.
fn format_title(rule: &Rule, period: Option<Period>) -> String {
    let mut title = format!("Values of the heap game {rule}");
    if title.chars().count() > MAX_TITLE_LEN {
        title = format!("{title:.MAX_TITLE_LEN$}…");
    }
    if let Some(Period { preperiod, period }) = period {
        let (preperiod, period) = (HumanCount(preperiod), HumanCount(period));
        title += &format!(": period {period} from heap {preperiod}");
    }
    title
}

fn draw_grid(x_axis: &Axis, y_axis: &Axis) -> String {
    let has_long_labels = x_axis.min + x_axis.span >= 10_u64.pow(11);
    let mut svg = String::new();
    for (label, position) in x_axis.list_ticks(if has_long_labels { 4 } else { 7 }) {
        let x = WIDTH * position;
        svg += &format!("<path d='M{x:.1} 0V405' stroke='#ddd'/>");
        svg += &format!("<text x='{x:.1}' y='419'>{label}</text>\n");
    }
    for (label, position) in y_axis.list_ticks(10) {
        let y = HEIGHT * (1.0 - position);
        svg += &format!("<path d='M-5 {y:.1}H{WIDTH}' stroke='#ddd'/>");
        svg += &format!("<text x='-8' y='{y:.1}' dy='4' text-anchor='end'>{label}</text>\n");
    }
    svg
}

fn draw_dots(sequence: &Sequence, x_axis: &Axis, y_axis: &Axis) -> String {
    // A dot is a line of length 0 with round ends.
    let mut path = String::new();
    for heap in x_axis.min..=x_axis.min + x_axis.span {
        let x = WIDTH * x_axis.locate(heap);
        let y = HEIGHT * (1.0 - y_axis.locate(get_value(sequence, heap)));
        path += &format!("M{x:.1} {y:.1}h0");
    }
    let (color, size) = (SHADES[2], (WIDTH / x_axis.bin_count as f64).clamp(3.0, 7.0));
    format!("<path stroke='{color}' stroke-width='{size:.1}' stroke-linecap='round' d='{path}'/>\n")
}

/// Pairs of a value and a number of `heaps` that have it. A period stands for all its repetitions.
fn count_values(
    sequence: &Sequence,
    heaps: RangeInclusive<u64>,
) -> impl Iterator<Item = (u64, u64)> {
    let (min, max) = heaps.into_inner();
    let Period { preperiod, period } = sequence.period().unwrap_or(Period {
        preperiod: u64::MAX,
        period: 1,
    });
    let last_distinct = max.min(min.max(preperiod).saturating_add(period - 1));
    (min..=last_distinct).map(move |heap| {
        let repeat_count = if heap < preperiod {
            0
        } else {
            (max - heap) / period
        };
        (get_value(sequence, heap), repeat_count.saturating_add(1))
    })
}

fn draw_cells(sequence: &Sequence, x_axis: &Axis, y_axis: &Axis) -> String {
    let mut rows = vec![vec![0; x_axis.bin_count as usize]; y_axis.bin_count as usize];
    for column in 0..x_axis.bin_count {
        for (value, count) in count_values(sequence, x_axis.get_bin(column)) {
            rows[(value / y_axis.bin_len) as usize][column as usize] += count;
        }
    }
    // Shades are spaced by the logarithm of the count, so that a single heap stays visible.
    let max_count = rows.iter().flatten().copied().fold(1, u64::max);
    let get_shade = |count: u64| {
        let level = ((count as f64).log(max_count as f64 + 1.0) * SHADES.len() as f64) as usize;
        (count > 0).then_some(level.min(SHADES.len() - 1))
    };
    // Each run of cells with one shade is a horizontal line, in units of cells.
    let mut paths = SHADES.map(|_| String::new());
    for (y, row) in rows.iter().enumerate() {
        let mut x = 0;
        for (len, shade) in row.iter().copied().map(get_shade).dedup_with_count() {
            if let Some(shade) = shade {
                paths[shade] += &format!("M{x} {y}h{len}");
            }
            x += len;
        }
    }
    let cell_width = WIDTH / x_axis.bin_count as f64;
    let cell_height = HEIGHT / y_axis.bin_count as f64;
    let scale = format!("scale({cell_width} -{cell_height})");
    let mut svg = format!("<g transform='translate(0 {HEIGHT}) {scale} translate(0 .5)'>\n");
    for (color, path) in SHADES.iter().zip(paths) {
        svg += &format!("<path stroke='{color}' d='{path}'/>\n");
    }
    svg + "</g>\n<text x='800' y='440' text-anchor='end' fill='#666'>darker cells hold more heaps</text>\n"
}
