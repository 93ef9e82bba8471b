//! Draws NashConv against iterations on logarithmic axes, one panel for each game.

use std::error::Error;
use std::path::Path;

use parlour::TracePoint;
use plotters::prelude::*;

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(153, 153, 153),
    RGBColor(230, 159, 0),
    RGBColor(0, 114, 178),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
/// Lower figures are drawn at this one.
const FLOOR: f64 = 1e-12;

pub struct Panel {
    pub name: &'static str,
    pub curves: Vec<Curve>,
}

pub struct Curve {
    pub name: &'static str,
    pub points: Vec<TracePoint>,
}

fn power_of_ten(number: &f64) -> String {
    let raised = |sign: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(sign.to_digit(10)? as usize);
    let exponent = (number.log10().round() as i32).to_string();
    format!("10{}", exponent.chars().map(|sign| raised(sign).unwrap_or('⁻')).collect::<String>())
}

pub fn draw(panels: &[Panel], path: &Path) -> Result<(), Box<dyn Error>> {
    let rows = panels.len().div_ceil(2);
    let page = SVGBackend::new(path, (1000, 380 * rows as u32)).into_drawing_area();
    page.fill(&WHITE)?;
    for (index, (area, panel)) in page.split_evenly((rows, 2)).iter().zip(panels).enumerate() {
        let place = |at: &TracePoint| (at.iteration as f64, at.average.max(FLOOR));
        let all = || panel.curves.iter().flat_map(|curve| &curve.points).map(place);
        let last = all().map(|(x, _)| x).fold(1.0, f64::max);
        let least = all().map(|(_, y)| y).fold(1.0, f64::min);
        let mut chart = ChartBuilder::on(area)
            .caption(panel.name, ("serif", 22))
            .margin(16)
            .x_label_area_size(46)
            .y_label_area_size(70)
            .build_cartesian_2d((1.0..last).log_scale(), (least / 2.0..10.0).log_scale())?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style(("serif", 18))
            .x_desc("Iterations")
            .y_desc("NashConv of the average")
            .x_label_formatter(&power_of_ten)
            .y_label_formatter(&power_of_ten)
            .draw()?;
        for (curve, colour) in panel.curves.iter().zip(COLOURS) {
            let style = colour.stroke_width(2);
            chart
                .draw_series(LineSeries::new(curve.points.iter().map(place), style))?
                .label(curve.name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        if index == 0 {
            let mut legend = chart.configure_series_labels();
            legend.position(SeriesLabelPosition::LowerLeft).label_font(("serif", 16)).draw()?;
        }
    }
    Ok(page.present()?)
}
