//! Draws the ratios as bars on a scale of doublings, either side of "the same".

use std::fmt::Write;

use super::report::{ORIGINAL, Row};

const ROW_HEIGHT: usize = 18;
/// Where a ratio of 1 is, and how far a doubling goes.
const AXIS: f64 = 320.0;
const DOUBLING: f64 = 64.0;

pub fn draw(rows: &[Row]) -> String {
    let bars: Vec<(&str, f64)> = rows
        .iter()
        .filter(|row| [ORIGINAL, "kopium"].contains(&row.peer))
        .map(|row| (row.work.as_str(), row.ratio()))
        .collect();
    let height = (bars.len() + 2) * ROW_HEIGHT;
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" font-family="sans-serif" font-size="12">
<rect width="720" height="{height}" fill="#fff"/>
<text x="{AXIS}" y="16" text-anchor="middle" font-weight="bold">Times better than k8s-openapi, or than kopium for imported CRDs</text>
"##
    );
    for (index, (work, ratio)) in bars.into_iter().enumerate() {
        let work = work.replace('`', "");
        let (top, length) = ((index + 1) * ROW_HEIGHT + 8, ratio.log2() * DOUBLING);
        let (left, colour) = if length < 0.0 {
            (AXIS + length, "#c0392b")
        } else {
            (AXIS, "#2b6cb0")
        };
        let (width, label, baseline) = (length.abs(), AXIS + length.max(0.0) + 4.0, top + 11);
        let _ = writeln!(
            svg,
            r#"<rect x="{left:.0}" y="{top}" width="{width:.0}" height="13" fill="{colour}"/><text x="8" y="{baseline}">{work}</text><text x="{label:.0}" y="{baseline}">{ratio:.1}</text>"#
        );
    }
    svg + &format!("<path d=\"M{AXIS} 22V{height}\" stroke=\"#555\"/>\n</svg>\n")
}
