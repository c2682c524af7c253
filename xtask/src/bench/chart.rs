//! The bar chart of speed-ups.

use svg::Document;
use svg::node::element::{Line, Rectangle, Text};

use super::report::Row;

const WIDTH: f64 = 760.0;
const ROW_HEIGHT: f64 = 28.0;
const BAR_HEIGHT: f64 = 18.0;
// The margins hold the title, the case names and the label of the longest bar.
const TOP_MARGIN: f64 = 48.0;
const LEFT_MARGIN: f64 = 170.0;
const RIGHT_MARGIN: f64 = 200.0;
const PADDING: f64 = 8.0;
const TEXT_COLOR: &str = "#1f2328";
const BAR_COLOR: &str = "#6aa6dd";

struct Bar<'a> {
    case_name: &'a str,
    speed_up: f64,
    other_name: &'a str,
}

impl<'a> Bar<'a> {
    /// Compares `grundy` with the fastest other program, or else with the control.
    fn new(row: &'a Row) -> Option<Self> {
        let peers = row
            .peers
            .iter()
            .filter_map(|(_, stats)| stats.as_ref().ok());
        let other = peers
            .min_by_key(|stats| stats.time)
            .or(row.control.as_ref())?;
        Some(Self {
            case_name: row.name,
            speed_up: row.get_speed_up(other),
            other_name: &other.name,
        })
    }
}

/// Returns `None` if no row has anything to compare with.
pub(super) fn draw_chart(rows: &[Row]) -> Option<Document> {
    let bars: Vec<_> = rows.iter().filter_map(Bar::new).collect();
    let max_speed_up = bars.iter().map(|bar| bar.speed_up).reduce(f64::max)?;
    let scale = (WIDTH - LEFT_MARGIN - RIGHT_MARGIN) / max_speed_up.max(1.0);
    let get_x = |speed_up: f64| (LEFT_MARGIN + speed_up * scale).round();
    let bottom = TOP_MARGIN + ROW_HEIGHT * bars.len() as f64;
    let create_text =
        |text: &str, x: f64, y: f64| Text::new(text).set("x", x).set("y", y).set("dy", "0.35em");

    // An opaque background keeps the text legible on a dark page.
    let background = Rectangle::new().set("width", "100%").set("height", "100%");
    let title = "Speed-up of grundy over the program or run that is named";
    let title = create_text(title, 2.0 * PADDING, TOP_MARGIN / 2.0);
    let mut document = Document::new()
        .set("viewBox", (0.0, 0.0, WIDTH, bottom + ROW_HEIGHT))
        .set("width", WIDTH)
        .set("font-family", "sans-serif")
        .set("font-size", 13)
        .set("fill", TEXT_COLOR)
        .add(background.set("fill", "white"))
        .add(title.set("font-size", 16).set("font-weight", "bold"));
    for (index, bar) in bars.iter().enumerate() {
        let y = TOP_MARGIN + ROW_HEIGHT * (index as f64 + 0.5);
        let rectangle = Rectangle::new()
            .set("x", LEFT_MARGIN)
            .set("y", y - BAR_HEIGHT / 2.0)
            .set("width", get_x(bar.speed_up) - LEFT_MARGIN)
            .set("height", BAR_HEIGHT)
            .set("fill", BAR_COLOR);
        let label = format!("{:.1}× {}", bar.speed_up, bar.other_name);
        document = document
            .add(create_text(bar.case_name, LEFT_MARGIN - PADDING, y).set("text-anchor", "end"))
            .add(rectangle)
            .add(create_text(
                &label,
                get_x(bar.speed_up.max(1.0)) + PADDING,
                y,
            ));
    }
    let line = Line::new()
        .set("x1", get_x(1.0))
        .set("x2", get_x(1.0))
        .set("y1", TOP_MARGIN)
        .set("y2", bottom)
        .set("stroke", TEXT_COLOR)
        .set("stroke-dasharray", 3);
    let caption = create_text("equal speed", get_x(1.0), bottom + ROW_HEIGHT / 2.0);
    Some(document.add(line).add(caption.set("text-anchor", "middle")))
}
