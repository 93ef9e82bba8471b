//! Puts the style and the scripts of a page into its one file.

const TEMPLATE: &str = include_str!("../page/page.html");
const STYLE: &str = include_str!("../page/page.css");

/// What the report shares with the live page. Each module comes after those that it imports.
const SHARED: [&str; 8] = [
    include_str!("../page/dom.js"),
    include_str!("../page/summary.js"),
    include_str!("../page/hand.js"),
    include_str!("../page/chart.js"),
    include_str!("../page/beliefs.js"),
    include_str!("../page/actions.js"),
    include_str!("../page/fields.js"),
    include_str!("../page/chips.js"),
];

const REPORT: [&str; 6] = [
    include_str!("../page/command.js"),
    include_str!("../page/bidding.js"),
    include_str!("../page/scores.js"),
    include_str!("../page/sets.js"),
    include_str!("../page/sucker.js"),
    include_str!("../page/main.js"),
];

/// The report, without its figures.
pub(super) fn report() -> String {
    assemble(TEMPLATE, STYLE, &REPORT)
}

#[cfg(feature = "serve")]
pub fn live() -> String {
    let modules = [
        include_str!("../page/live/address.js"),
        include_str!("../page/live/server.js"),
        include_str!("../page/live/pieces.js"),
        include_str!("../page/live/pictures.js"),
        include_str!("../page/live/pads.js"),
        include_str!("../page/live/pointing.js"),
        include_str!("../page/live/hint.js"),
        include_str!("../page/live/review.js"),
        include_str!("../page/live/verdicts.js"),
        include_str!("../page/live/line.js"),
        include_str!("../page/live/play.js"),
        include_str!("../page/live/table.js"),
        include_str!("../page/live/explore.js"),
        include_str!("../page/live/tree.js"),
        include_str!("../page/live/solve.js"),
        include_str!("../page/live/chooser.js"),
        include_str!("../page/live/main.js"),
    ];
    let style = [STYLE, include_str!("../page/live/live.css")].concat();
    assemble(include_str!("../page/live/live.html"), &style, &modules)
}

fn assemble(template: &str, style: &str, own: &[&str]) -> String {
    let script: String = SHARED.iter().chain(own).map(|module| without_imports(module)).collect();
    let link = r#"<link rel="stylesheet" href="page.css">"#;
    let styled = template.replacen(link, &format!("<style>\n{style}</style>"), 1);
    styled.replacen(r#" src="main.js">"#, &format!(">\n{script}"), 1)
}

/// The modules become one, so the imports that the type checker needs are dropped.
fn without_imports(module: &str) -> String {
    let mut is_import = false;
    let keep = |line: &&str| {
        let drops = is_import || line.starts_with("import ");
        is_import = drops && !line.trim_end().ends_with(';');
        !drops
    };
    module.split_inclusive('\n').filter(keep).collect()
}
