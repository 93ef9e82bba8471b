//! Follows a running search: shows which questions are settled, and saves it now and then.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use parlour::Search;
use parlour::games::so_long_sucker::{PLAYER_LETTERS, SoLongSucker};
use parlour::search::Question;

use crate::progress;

const TICK: Duration = Duration::from_millis(200);
const AUTOSAVE_INTERVAL: Duration = Duration::from_secs(5);
/// The search runs this many times as long as the last save took, so saving never slows it much.
const PATIENCE: u32 = 20;

/// Runs `work`, which uses `search`, under a progress bar, and calls `save` at intervals.
pub fn during<T>(
    search: &Search<'_, SoLongSucker>,
    save: impl Fn() + Send,
    work: impl FnOnce() -> T,
) -> T {
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let (bar, mut due) = (progress::counter(), Instant::now() + AUTOSAVE_INTERVAL);
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let questions = search.questions();
                bar.set_length(questions.len() as u64);
                bar.set_position(
                    questions.iter().filter(|(_, answer)| answer.is_some()).count() as u64
                );
                bar.set_message(summary(&questions));
                let started = Instant::now();
                if started >= due {
                    save();
                    due = Instant::now() + AUTOSAVE_INTERVAL.max(started.elapsed() * PATIENCE);
                }
            }
        });
        let _ends_the_watch = running;
        work()
    })
}

/// Such as "win R+ B?  force R- B- RB?", with + for yes, - for no and ? for open.
fn summary(questions: &[(Question, Option<bool>)]) -> String {
    let mut groups = ["win", "force", "kingmaker"].map(|title| vec![title.to_owned()]);
    for &(question, answer) in questions {
        let (group, who): (_, String) = match question {
            Question::MayWin(player) => (0, PLAYER_LETTERS[player].into()),
            Question::Forces(players) => (1, players.iter().map(|p| PLAYER_LETTERS[p]).collect()),
            Question::Decides(player) => (2, PLAYER_LETTERS[player].into()),
            _ => continue,
        };
        groups[group].push(who + answer.map_or("?", |yes| if yes { "+" } else { "-" }));
    }
    let asked = groups.iter().filter(|words| words.len() > 1);
    asked.map(|words| words.join(" ")).collect::<Vec<_>>().join("  ")
}
