//! Draws the times of the selectors.

use crate::corpus::Totals;

const WIDTH: f64 = 640.0;
/// Where the bars start, and the length of the longest in a group.
const LEFT: f64 = 150.0;
const LONGEST: f64 = 340.0;
const ROW: f64 = 24.0;

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// An SVG picture with a group of bars for each corpus.
pub fn draw(corpora: &[Totals]) -> String {
    let (mut body, mut y) = (String::new(), ROW);
    body += &format!(
        "<text x=\"12\" y=\"{y}\" font-size=\"15\">Time from prepared IR to MIR on one core; shorter is better</text>\n"
    );
    for totals in corpora {
        y += 1.4 * ROW;
        let (name, files) = (escaped(&totals.name), totals.files);
        body += &format!(
            "<text x=\"12\" y=\"{y:.0}\" font-weight=\"bold\">{name}, {files} files</text>\n"
        );
        let bars = [
            ("LLVM SelectionDAG", totals.selection_dag, "#9aa4ae"),
            ("LLVM GlobalISel", totals.global_isel, "#9aa4ae"),
            ("amdgpu-isel", totals.ours, "#0969da"),
        ];
        let slowest = bars.iter().map(|bar| bar.1).fold(0.0, f64::max);
        for (label, time, colour) in bars {
            y += ROW;
            let (top, length) = (y - 14.0, LONGEST * time / slowest);
            let end = LEFT + length + 8.0;
            body += &format!(
                "<text x=\"12\" y=\"{y:.0}\">{label}</text>\
                 <rect x=\"{LEFT}\" y=\"{top:.0}\" width=\"{length:.1}\" height=\"18\" fill=\"{colour}\"/>\
                 <text x=\"{end:.0}\" y=\"{y:.0}\">{time:.0} ms</text>\n"
            );
        }
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{:.0}\" \
         font-family=\"sans-serif\" font-size=\"13\" fill=\"#1f2328\">\n\
         <rect width=\"100%\" height=\"100%\" rx=\"6\" fill=\"#fff\"/>\n{body}</svg>\n",
        y + 0.75 * ROW
    )
}
