//! So Long Sucker on the command line: its flags, and the answers of the search.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish};
use parlour::explore::Report;
use parlour::game::PlayerSet;
use parlour::games::so_long_sucker::{Action, Deals, PLAYER_LETTERS, PLAYER_NAMES, SoLongSucker};
use parlour::search::Analysis;
use parlour::{Game, Search};
use serde_json::{Value, json};

use crate::games::Presented;
use crate::output::{self, Failure, Output};
use crate::progress;
use crate::solve::Flags;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// A report gets the time that is left, and no less than this.
const LEAST_REPORT_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    /// The number of players in the opening, from 2 to 4
    #[arg(long, value_name = "N", default_value_t = 4, allow_negative_numbers = true)]
    players: usize,
    /// Each player's chips in the opening
    #[arg(long, value_name = "K", default_value_t = 7, allow_negative_numbers = true)]
    chips: usize,
    /// Hands, piles, mover and latest placers, as in "R:ry,B:y,Y: ry,b Y BRY"
    #[arg(long, value_name = "TEXT", num_args = 1.., conflicts_with_all = ["players", "chips"])]
    position: Vec<String>,
    /// When prisoners may be killed or given away: all, rescue or none
    #[arg(long, value_name = "FORM", default_value = "all")]
    deals: Deals,
    #[command(flatten)]
    pub questions: Questions,
}

/// What to ask of the search.
#[derive(clap::Args)]
pub struct Questions {
    /// With solve: only ask whether these players, such as R,B, can force a win
    #[arg(long, value_name = "PLAYERS")]
    coalition: Option<String>,
    /// With solve: also find each player's chance to win
    #[arg(long, conflicts_with = "coalition")]
    chances: bool,
    /// With solve: also write a page that steps along the main line
    #[arg(long, value_name = "PAGE", conflicts_with = "coalition")]
    report: Option<PathBuf>,
}

impl Args {
    pub fn game(&self) -> Result<SoLongSucker, Failure> {
        let game = if self.position.is_empty() {
            SoLongSucker::opening(self.players, self.chips)?
        } else {
            let position = self.position.join(" ").parse();
            SoLongSucker::new(
                position.map_err(|e| Failure::Input(format!("invalid position: {e}")))?,
            )
        };
        Ok(game.deals(self.deals))
    }
}

impl Questions {
    /// Fails if any is asked of a command that does not search.
    pub fn refuse(&self) -> Result<(), Failure> {
        if self.coalition.is_some() || self.chances || self.report.is_some() {
            return Err(Failure::Input(
                "--coalition, --chances and --report are for solving by search".into(),
            ));
        }
        Ok(())
    }
}

impl Presented for SoLongSucker {
    fn title(&self) -> String {
        self.to_string()
    }
}

pub fn solve(
    game: &SoLongSucker,
    questions: &Questions,
    flags: &Flags,
    output: Output,
) -> Result<(), Failure> {
    let (started, time) = (Instant::now(), flags.time.unwrap_or(DEFAULT_TIME));
    let mut search = Search::new(game).memory(flags.memory).time(time);
    search = search.stop_handle(progress::stop_on_interrupt());
    if let Some(threads) = flags.threads {
        search = search.threads(threads);
    }
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.set_message(format!("searching for up to {:.0} s", time.as_secs_f64()));
        spinner.enable_steady_tick(Duration::from_millis(250));
    }

    let mut analysis = None;
    let mut answer = match &questions.coalition {
        Some(text) => {
            let coalition = game.parse_players(text)?;
            Answer::forced(coalition, search.forces_win(&game.start(), coalition)?)
        }
        None => Answer::analysis(game, analysis.insert(search.solve()?)),
    };
    if questions.chances {
        search = search.time(time.saturating_sub(started.elapsed()));
        answer.add_chances(search.win_chances(&game.start())?);
    }
    let (seconds, positions) = (started.elapsed().as_secs_f64(), search.positions());
    // If the page cannot be written, the answer is still worth showing.
    let written = questions.report.as_ref().zip(analysis).map_or(Ok(()), |(page, analysis)| {
        let left = time.saturating_sub(started.elapsed()).max(LEAST_REPORT_TIME);
        Report::so_long_sucker(game, search, &analysis, left)?.write(page)
    });
    drop(spinner);

    let Answer { mut json, rows, main_line, complete } = answer;
    json["converged"] = json!(complete);
    json["algorithm"] = json!("search");
    json["seconds"] = json!(seconds);
    json["positions"] = json!(positions);
    output.print(&json, || {
        let ending = if complete { "all proven" } else { "stopped with questions open" };
        let run = format!("{positions} positions, {seconds:.2} s, {ending}");
        let head = vec![["Game".into(), game.title()], ["Search".into(), run]];
        let mut text = output::table(&[head, rows].concat());
        for (index, sentence) in main_line.iter().enumerate() {
            let heading = if index == 0 { "\nMain line\n" } else { "" };
            text += &format!("{heading}{:>3}. {sentence}\n", index + 1);
        }
        Ok(text)
    })?;
    Ok(written?)
}

/// What the search found, for scripts and for people.
struct Answer {
    json: Value,
    rows: Vec<[String; 2]>,
    main_line: Vec<String>,
    complete: bool,
}

impl Answer {
    fn forced(coalition: PlayerSet, forced: Option<bool>) -> Self {
        let verdict = forced.map_or("still open", |forced| if forced { "yes" } else { "no" });
        Self {
            json: json!({ "coalition": letters(coalition), "forced": forced }),
            rows: vec![
                ["Coalition".into(), team(coalition)],
                ["Forces a win".into(), verdict.into()],
            ],
            main_line: Vec::new(),
            complete: forced.is_some(),
        }
    }

    fn analysis(game: &SoLongSucker, analysis: &Analysis<Action>) -> Self {
        let (outcome, start) = (analysis.outcome(), game.start());
        let lists = |sets: &[PlayerSet]| sets.iter().copied().map(letters).collect::<Vec<_>>();
        let teams = |sets: &[PlayerSet]| sets.iter().copied().map(team).collect::<Vec<_>>();
        let words = |actions: &[Action]| {
            actions.iter().map(|&action| game.describe(&start, action)).collect::<Vec<_>>()
        };
        let main_line = game.narrate(&start, analysis.main_line());
        let json = json!({
            "possible_winners": letters(outcome.possible_winners()),
            "coalitions": lists(outcome.coalitions()),
            "kingmakers": letters(analysis.kingmakers()),
            "best_moves": words(analysis.best_moves()),
            "main_line": main_line,
            "open": {
                "possible_winners": letters(outcome.open_winners()),
                "coalitions": lists(outcome.open_coalitions()),
                "kingmakers": letters(analysis.open_kingmakers()),
                "best_moves": words(analysis.open_moves()),
            },
        });
        let mut rows = vec![
            row(
                "Possible winners",
                names(outcome.possible_winners()),
                names(outcome.open_winners()),
            ),
            row("Force a win", teams(outcome.coalitions()), teams(outcome.open_coalitions())),
            row("Kingmakers", names(analysis.kingmakers()), names(analysis.open_kingmakers())),
        ];
        for (title, moves) in
            [("Best moves", analysis.best_moves()), ("Open moves", analysis.open_moves())]
        {
            let titles = std::iter::once(title).chain(std::iter::repeat(""));
            rows.extend(titles.zip(words(moves)).map(|(title, words)| [title.into(), words]));
        }
        Self { json, rows, main_line, complete: analysis.is_complete() }
    }

    fn add_chances(&mut self, chances: Option<Vec<f64>>) {
        let text = chances.as_ref().map_or("still open".into(), |chances| {
            let each = PLAYER_NAMES.iter().zip(chances).map(|(name, p)| format!("{name} {p:.6}"));
            each.collect::<Vec<_>>().join(", ")
        });
        self.rows.insert(1, ["Win chances".into(), text]);
        self.complete &= chances.is_some();
        self.json["win_chances"] = json!(chances);
    }
}

fn row(title: &str, proven: Vec<String>, open: Vec<String>) -> [String; 2] {
    let text = match (proven.is_empty(), open.is_empty()) {
        (true, true) => "nobody".into(),
        (false, true) => proven.join(", "),
        (true, false) => format!("still open: {}", open.join(", ")),
        (false, false) => format!("{}; still open: {}", proven.join(", "), open.join(", ")),
    };
    [title.into(), text]
}

fn letters(players: PlayerSet) -> Vec<char> {
    players.iter().map(|player| PLAYER_LETTERS[player]).collect()
}

fn names(players: PlayerSet) -> Vec<String> {
    players.iter().map(|player| PLAYER_NAMES[player].into()).collect()
}

fn team(players: PlayerSet) -> String {
    names(players).join("+")
}
