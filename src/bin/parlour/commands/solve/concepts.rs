//! `parlour solve` with `--all` or `--concept`.

use std::time::Duration;

use parlour::equilibria::{self, Belief, Continuum, Correlated};
use parlour::formats::Destination;
use parlour::formats::saved::StoredGame;
use parlour::formats::strategy_list::{InformationSets, StrategyList};
use parlour::{Budget, Bytes, Solution, Summary};
use serde_json::{Value, json};

use super::{page, strategy};
use crate::args::{SolverFlags, amount};
use crate::failure::Failure;
use crate::games::{Found, Task, shown, title};
use crate::output::{self, Output};
use crate::{interrupt, progress};

const DEFAULT_TIME: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
#[command(next_help_heading = "Kinds of equilibrium")]
pub struct Kind {
    /// List the equilibria of a small game
    #[arg(long, global = true)]
    all: bool,
    /// List only those in pure strategies
    #[arg(long, global = true)]
    pure: bool,
    /// The kind of equilibrium
    #[arg(long, global = true, value_name = "KIND", default_value = "nash", ignore_case = true)]
    concept: Concept,
    /// The precision of a logit equilibrium, per payoff unit
    #[arg(long, global = true, value_name = "X", allow_hyphen_values = true, value_parser = amount)]
    lambda: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Concept {
    Nash,
    Sequential,
    Correlated,
    CoarseCorrelated,
    Logit,
}

impl Kind {
    /// The task, unless one Nash equilibrium is wanted. `has_run` says whether a flag asks for a
    /// run to be saved, resumed or repeated.
    pub fn task(
        self,
        flags: &SolverFlags,
        has_run: bool,
        report: Option<Destination>,
        output: Output,
    ) -> Result<Option<Find>, Failure> {
        let (lists, is_nash) = (self.all || self.pure, self.concept == Concept::Nash);
        let steers = flags.iterations.is_some() || flags.algorithm != parlour::Algorithm::Auto;
        let is_one_profile = !lists && matches!(self.concept, Concept::Sequential | Concept::Logit);
        let fault = if self.lambda.is_some() != (self.concept == Concept::Logit) {
            "--concept logit and --lambda need each other, as in --concept logit --lambda 2"
        } else if is_nash && !lists {
            return Ok(None);
        } else if lists && !is_nash {
            "--all and --pure list Nash equilibria, and take no other --concept"
        } else if report.is_some() && !is_one_profile {
            "--report shows one strategy profile, not a list or a correlated equilibrium"
        } else if flags.has_research() {
            "--all and --concept take no --trace, and no parameters of an update rule"
        } else if has_run || steers {
            "--all and --concept take no --save, --resume, --seeds, --iterations or --algorithm"
        } else {
            let budget = Budget::new().memory(flags.memory).stop_handle(interrupt::stop_handle());
            let budget = budget.time(flags.time.unwrap_or(DEFAULT_TIME));
            return Ok(Some(Find { kind: self, budget, report, memory: flags.memory, output }));
        };
        Err(Failure::Input(fault.into()))
    }
}

pub struct Find {
    kind: Kind,
    budget: Budget,
    report: Option<Destination>,
    memory: Bytes,
    output: Output,
}

/// An answer for scripts, and for people.
type Printed = (Value, String);

impl Task for Find {
    const WRITES_PAGE: bool = true;

    fn run(self, game: &'static StoredGame) -> Result<(), Failure> {
        let (Self { kind, budget, report, memory, output }, spinner) =
            (self, progress::spinner("solving"));
        let budget = budget.holding(shown(game).held());
        // The answer is worth listing even if the time has just run out.
        let sets = || InformationSets::all(game, &Budget::new());
        // On the public tree, a game shows its own tables and at most a short list, as it does for Nash.
        let profile = |solution: &Solution<StoredGame>, gap| -> Result<Printed, Failure> {
            let summary = solution.summary();
            if summary.public_edges.is_none() {
                return Ok(one(summary, Some(&sets()?.of_solution(solution)?), Some(gap)));
            }
            let list = strategy::list(game, solution, output, DEFAULT_TIME);
            let (mut json, mut text) = one(summary, list.as_ref(), Some(gap));
            let (profile, budget) = (solution.profile().clone(), budget.clone());
            let found = Found { game, profile, summary: summary.clone(), budget };
            match shown(game).details_key().filter(|_| output.is_json()) {
                Some(key) => json[key] = shown(game).details(&found).ok().flatten().into(),
                None => {
                    text += &format!("\n{}", shown(game).highlights(&found).unwrap_or_default())
                }
            }
            Ok((json, text))
        };
        let mut written = Ok(());
        let (mut json, text) = match kind.concept {
            Concept::Nash => {
                let list = if kind.pure { equilibria::pure } else { equilibria::all };
                let (found, sets) = (list(game, &budget)?, sets()?);
                let each = found
                    .solutions
                    .iter()
                    .map(|s| Ok(one(s.summary(), Some(&sets.of_solution(s)?), None)));
                many(each.collect::<parlour::Result<_>>()?, &found.continua, found.complete)
            }
            Concept::Correlated => lottery(&equilibria::correlated(game, &budget)?),
            Concept::CoarseCorrelated => lottery(&equilibria::coarse_correlated(game, &budget)?),
            Concept::Logit => {
                let found = equilibria::logit(game, kind.lambda.unwrap_or_default(), &budget)?;
                written = page::write(report.as_ref(), None, game, &found.solution, memory);
                let gap = ("gap", found.gap, "in probability, from the logit response");
                profile(&found.solution, gap)?
            }
            Concept::Sequential => {
                let found = equilibria::sequential(game, &budget)?;
                let gap =
                    ("sequential_gap", found.gap, "payoff units, from any information set on");
                written = page::write(report.as_ref(), None, game, &found.solution, memory);
                with_beliefs(profile(&found.solution, gap)?, &found.beliefs)
            }
        };
        drop(spinner);
        json["game"] = json!(title(game));
        output
            .print(&json, || Ok(output::table(&[["Game".into(), title(game)]]) + "\n" + &text))?;
        written
    }
}

/// A `gap` comes with its key and its meaning.
fn one(summary: &Summary, list: Option<&StrategyList>, gap: Option<(&str, f64, &str)>) -> Printed {
    let mut json = json!(summary);
    list.iter().for_each(|list| json["strategy"] = json!(list));
    let exact = summary.exact_values.iter().map(|exact| ["Exact values".into(), exact.join("  ")]);
    let mut rows: Vec<[String; 2]> = exact.collect();
    rows.push(["Values".into(), output::values(&summary.values)]);
    rows.push(["NashConv".into(), output::nash_conv(summary.nash_conv)]);
    if let Some((key, gap, meaning)) = gap {
        json[key] = json!(gap);
        rows.push(["Gap".into(), format!("{gap:.2e} {meaning}")]);
    }
    (
        json,
        output::table(&rows)
            + &list
                .map(|list| strategy::describe(list, || "--json lists it all"))
                .unwrap_or_default(),
    )
}

fn many(each: Vec<Printed>, continua: &[Continuum], complete: bool) -> Printed {
    let proof = if complete { "none is missing" } else { "there may be more" };
    let between = match continua.len() {
        0 => String::new(),
        1 => ", and a continuum through them".into(),
        count => format!(", and {count} continua through them"),
    };
    let mut text = format!("Equilibria found: {}{between}; {proof}\n", each.len());
    for Continuum { equilibria, dimension, .. } in continua {
        let numbers: Vec<String> = equilibria.iter().map(usize::to_string).collect();
        text += &format!(
            "A continuum of dimension {dimension} joins the equilibria {}\n",
            numbers.join(", ")
        );
    }
    for (number, (_, one)) in each.iter().enumerate() {
        text += &format!("\nEquilibrium {number}\n{one}");
    }
    let list: Vec<Value> = each.into_iter().map(|(json, _)| json).collect();
    let mut json = json!({ "continua": continua, "complete": complete });
    json["equilibria"] = list.into();
    (json, text)
}

fn lottery(found: &Correlated) -> Printed {
    let figures = output::table(&[
        ["Exact values".into(), found.exact_values.join("  ")],
        ["Values".into(), output::values(&found.values)],
        ["Gap".into(), output::nash_conv(found.gap)],
    ]);
    let players = (0..found.values.len()).map(|player| format!("Player {player}"));
    let mut rows = vec![["Probability".into()].into_iter().chain(players).collect::<Vec<_>>()];
    for draw in &found.distribution {
        rows.push([&draw.exact].into_iter().chain(&draw.actions).cloned().collect());
    }
    (json!(found), format!("{figures}\n{}", output::table(&rows)))
}

fn with_beliefs((mut json, text): Printed, beliefs: &[Belief]) -> Printed {
    json["beliefs"] = json!(beliefs);
    let mut rows = vec![["Player", "Information set", "Belief"].map(String::from)];
    for belief in beliefs.iter().filter(|belief| belief.histories.len() > 1) {
        let histories = belief.histories.iter().map(|history| format!("[{history}]"));
        let shares = output::mix(histories.zip(belief.probabilities.iter().copied()));
        rows.push([belief.player.to_string(), belief.label.clone(), shares]);
    }
    (json, if rows.len() > 1 { format!("{text}\n{}", output::table(&rows)) } else { text })
}
