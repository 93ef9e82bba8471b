//! What `solve` prints.

use parlour::formats::saved::StoredGame;
use parlour::formats::strategy_list::StrategyList;
use parlour::{Algorithm, Summary, TracePoint};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::strategy;
use crate::failure::Failure;
use crate::games::title;
use crate::output::{self, Output};

pub struct Answer<'a> {
    pub game: &'a StoredGame,
    pub summary: &'a Summary,
    /// The warning for a strategy that is far from an equilibrium.
    pub caution: Option<&'static str>,
    pub seeds: Option<Seeds>,
    pub strategy: Option<StrategyList>,
    /// The game's own tables with their key in JSON. For people they are one string.
    pub tables: Option<(&'static str, Value)>,
}

/// The runs from several seeds.
pub struct Seeds {
    json: Value,
    text: String,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Keys<'a> {
    game: &'a str,
    #[serde(flatten)]
    summary: &'a Summary,
    #[serde(flatten)]
    tables: Map<String, Value>,
    #[serde(flatten)]
    seeds: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strategy: Option<StrategyList>,
}

impl Answer<'_> {
    pub fn print(self, output: Output) -> Result<(), Failure> {
        let Self { game, summary, caution, seeds, strategy, tables } = self;
        let title = title(game);
        let keys = Keys {
            game: &title,
            summary,
            strategy,
            tables: tables.into_iter().map(|(key, tables)| (key.into(), tables)).collect(),
            seeds: seeds.as_ref().map(|seeds| &seeds.json),
        };
        output.print(&keys, || {
            let tables: String = keys.tables.values().filter_map(Value::as_str).collect();
            let seeds = seeds.as_ref().map_or("", |seeds| &seeds.text);
            let strategy = keys
                .strategy
                .as_ref()
                .map(|list| strategy::describe(list, || strategy::remedy(game)))
                .unwrap_or_default();
            Ok(format!("{}\n{seeds}{strategy}{tables}", describe(title.clone(), summary, caution)))
        })
    }
}

impl Seeds {
    /// `ranges` has each player's lowest and highest value.
    pub fn new(runs: &[(u64, Summary)], ranges: &[[f64; 2]]) -> Self {
        Self { json: seeds_json(runs, ranges), text: describe_seeds(runs, ranges) }
    }
}

fn describe(title: String, summary: &Summary, caution: Option<&str>) -> String {
    let tree = match (summary.public_edges, summary.algorithm) {
        (Some(edges), _) => format!(" on a public tree of {edges} actions"),
        (_, Algorithm::Mccfr | Algorithm::OutcomeSampling | Algorithm::Search) => String::new(),
        _ => " on the flat tree".into(),
    };
    let ending = if summary.converged { "target reached" } else { "stopped before the target" };
    let plural = if summary.iterations == 1 { "" } else { "s" };
    let mut rows = vec![
        ["Game".into(), title],
        ["Method".into(), format!("{}{tree}", summary.algorithm)],
        [
            "Run".into(),
            format!("{} iteration{plural}, {:.2} s, {ending}", summary.iterations, summary.seconds),
        ],
    ];
    if let Some(variant) = &summary.variant {
        rows.insert(2, ["Variant".into(), variant.clone()]);
    }
    rows.extend(summary.exact_values.iter().map(|exact| ["Exact values".into(), exact.join("  ")]));
    rows.extend(
        summary
            .nash_conv
            .iter()
            .flat_map(|&exact| output::proven(&summary.values, exact, summary.bounds)),
    );
    rows.extend(summary.off_path_gain.map(|gain| {
        let least = if summary.public_edges.is_some() { "at least " } else { "" };
        let gain = output::nash_conv(gain);
        [
            "Off the path".into(),
            format!("a player could gain {least}{gain} there, if all mistakes are equally likely"),
        ]
    }));
    rows.extend(summary.estimate.iter().flat_map(output::estimated));
    let remedy = match (summary.converged, summary.memory_limited) {
        (true, _) => "Ask for a lower --target.",
        (false, true) => "Allow more --memory, and then more --time.",
        (false, false) => "Allow more --time or --iterations.",
    };
    rows.extend(caution.map(|caution| ["Warning".into(), format!("{caution} {remedy}")]));
    output::table(&rows) + &describe_trace(&summary.trace)
}

fn describe_trace(trace: &[TracePoint]) -> String {
    if trace.is_empty() {
        return String::new();
    }
    let row = |&TracePoint { iteration, seconds, average, last, .. }: &TracePoint| {
        [
            iteration.to_string(),
            format!("{seconds:.4}"),
            format!("{average:.9e}"),
            format!("{last:.9e}"),
        ]
    };
    let heading = ["Iteration", "Seconds", "NashConv of the average", "of the last iterate"];
    let rows: Vec<_> =
        [heading.map(String::from)].into_iter().chain(trace.iter().map(row)).collect();
    format!("\n{}", output::table(&rows))
}

fn seeds_json(runs: &[(u64, Summary)], ranges: &[[f64; 2]]) -> Value {
    let run = |(seed, run): &(u64, Summary)| {
        json!({
            "seed": seed,
            "values": run.values,
            "nash_conv": run.nash_conv,
            "converged": run.converged,
        })
    };
    let runs: Vec<Value> = runs.iter().map(run).collect();
    json!({ "seeds": runs, "value_ranges": ranges })
}

fn describe_seeds(runs: &[(u64, Summary)], ranges: &[[f64; 2]]) -> String {
    let mut rows = vec![["Seed", "NashConv", "Values"].map(String::from)];
    for (seed, run) in runs {
        let distance = run.nash_conv.map_or("unknown; values estimated".into(), output::nash_conv);
        rows.push([seed.to_string(), distance, output::values(&run.values)]);
    }
    for (end, name) in ["Lowest", "Highest"].into_iter().enumerate() {
        let values: Vec<f64> = ranges.iter().map(|range| range[end]).collect();
        rows.push([name.into(), String::new(), output::values(&values)]);
    }
    format!(
        "{}The other figures are those of the run with the least NashConv.\n\n",
        output::table(&rows)
    )
}
