//! The review of a played game, as a table.

use std::path::Path;

use parlour::explore::{MoveVerdict, Prospects, SuckerRecord, SuckerReview};
use parlour::game::PlayerSet;
use parlour::games::so_long_sucker::{PLAYER_LETTERS, SoLongSucker};
use parlour::{Error, Search};

use crate::failure::Failure;
use crate::games::shown::title;
use crate::output::{self, Output};
use crate::progress;

pub fn review_game(
    game: &SoLongSucker,
    search: &Search<'_, SoLongSucker>,
    moves: &Path,
    output: Output,
) -> Result<(), Failure> {
    let actions = SuckerRecord::read(game, moves).map_err(|error| match error {
        Error::Parse { line, reason, .. } => {
            Failure::Input(format!("{}, line {line}: {reason}", moves.display()))
        }
        other => other.into(),
    })?;
    let review = progress::during("judging the moves", || SuckerReview::new(search, &actions))?;
    output.print(&review, || Ok(format!("{}\n\n{}", title(game), text(&review))))
}

fn text(review: &SuckerReview) -> String {
    let heading = ["", "Verdict", "May win", "Force a win", "Move"].map(String::from);
    let mut rows = vec![heading, row("", None, Some(&review.start), "(the start)")];
    for (index, reviewed) in review.moves.iter().enumerate() {
        let (number, after) = (format!("{:>3}.", index + 1), Some(&reviewed.after));
        rows.push(row(&number, Some(reviewed.verdict), after, &reviewed.words));
        for aside in &reviewed.asides {
            rows.push(row("", Some(aside.verdict), None, &format!("({})", aside.words)));
        }
    }
    let mut text = format!("{}\n{}\n", output::table(&rows), review.summary());
    if !review.complete {
        text += "A ? marks what is still open; more --time may settle it.\n";
    }
    text
}

fn row(
    number: &str,
    verdict: Option<MoveVerdict>,
    after: Option<&Prospects>,
    words: &str,
) -> [String; 5] {
    let verdict = verdict.map(|verdict| verdict.to_string()).unwrap_or_default();
    let [winners, forcing] = after.map(columns).unwrap_or_default();
    [number.into(), verdict, winners, forcing, words.into()]
}

/// The possible winners, and the one player or else the pairs who can force a win.
fn columns(at: &Prospects) -> [String; 2] {
    let singly = |players: PlayerSet| players.iter().map(PlayerSet::only).collect::<Vec<_>>();
    let forcing = match at.forced_winner {
        Some(player) => format!("{} alone", PLAYER_LETTERS[player]),
        None => {
            marked(&at.pairs, &[singly(at.open_forced_winners), at.open_pairs.clone()].concat())
        }
    };
    [marked(&singly(at.possible_winners), &singly(at.open_winners)), forcing]
}

fn marked(proven: &[PlayerSet], open: &[PlayerSet]) -> String {
    let letters = |group: &PlayerSet| group.iter().map(|p| PLAYER_LETTERS[p]).collect::<String>();
    let open = open.iter().map(|group| letters(group) + "?");
    proven.iter().map(letters).chain(open).collect::<Vec<_>>().join(" ")
}
