//! The review of a played game: a verdict on each move, and who could win after it.

mod alliance;
mod prospects;
mod record;

use std::fmt;
use std::ops::Range;

use serde::Serialize;

pub use alliance::AllianceEnd;
pub use prospects::Prospects;
pub use record::SuckerRecord;

use crate::games::so_long_sucker::{Action, PLAYER_NAMES, SoLongSucker, State};
use crate::{Error, Game, Result, Search, Turn};
use prospects::{Answers, Asking};

/// A game of So Long Sucker, judged move by move. All that it states is proven, and the rest is
/// marked as open.
///
/// ```
/// use parlour::explore::{MoveVerdict, SuckerReview};
/// use parlour::{Search, games::SoLongSucker};
///
/// let game = SoLongSucker::new("R:r2,B:b br R".parse()?);
/// let actions = game.parse_moves("Red puts r on pile 1 and kills b")?;
/// let review = SuckerReview::new(&Search::new(&game), &actions)?;
/// assert_eq!(review.moves[0].verdict, MoveVerdict::Best);
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SuckerReview {
    /// Who could win before the first move.
    pub start: Prospects,
    /// One for each sentence of [`SoLongSucker::narrate`].
    pub moves: Vec<ReviewedMove>,
    /// The first move that is proven to let a player do without an ally.
    pub alliance_end: Option<AllianceEnd>,
    /// The winner, if the game was played to its end.
    pub winner: Option<usize>,
    /// Whether nothing is open.
    pub complete: bool,
}

/// A move and its verdict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// Who made it.
    pub player: usize,
    /// The move in words.
    #[serde(rename = "move")]
    pub words: String,
    /// What it did to that player's prospects.
    pub verdict: MoveVerdict,
    /// The other decisions that it covers, unless they were best: a go without a deal before it, or
    /// another player's choice of the captured chip to kill.
    pub asides: Vec<Aside>,
    /// How many actions have been played by its end.
    pub actions: usize,
    /// The position after it.
    pub position: String,
    /// Who could win after it.
    #[serde(flatten)]
    pub after: Prospects,
}

/// A decision that has no sentence of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Aside {
    /// Who made it.
    pub player: usize,
    /// The decision in words.
    #[serde(rename = "move")]
    pub words: String,
    /// What it did to that player's prospects.
    pub verdict: MoveVerdict,
}

/// What a move did to the prospects of the player who made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MoveVerdict {
    /// It gave nothing away.
    Best,
    /// The player could force a win alone before it, and not after it.
    LostForcedWin,
    /// The player was a possible winner before it, and not after it.
    LostPossibleWin,
    /// The player could no longer win, and took another player's possible win away.
    Kingmaker,
    /// Time ran out.
    Open,
}

impl fmt::Display for MoveVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl SuckerReview {
    /// Reviews `actions`, from the start of the search's game. The search's limits are those of the
    /// whole review, and easy questions are settled first. An illegal action is an error.
    pub fn new(search: &Search<'_, SoLongSucker>, actions: &[Action]) -> Result<Self> {
        let line = Line::new(search.game(), actions)?;
        let mut answers = Answers::new(&line.states);
        search.ask_in_rounds(|ask| {
            let review = line.review(&mut answers.asking(ask))?;
            Ok((review.complete, review))
        })
    }

    /// In a sentence, when a player stopped needing an ally.
    pub fn summary(&self) -> String {
        match (&self.alliance_end, self.start.forced_winner) {
            (Some(end), _) => end.sentence(),
            (_, Some(player)) => format!("{} needed no ally from the start.", PLAYER_NAMES[player]),
            _ => "No move is proven to let a player force a win alone.".into(),
        }
    }
}

struct Line<'a> {
    game: &'a SoLongSucker,
    actions: &'a [Action],
    /// The state before each action, and the last.
    states: Vec<State>,
}

impl<'a> Line<'a> {
    fn new(game: &'a SoLongSucker, actions: &'a [Action]) -> Result<Self> {
        let mut states = vec![game.start()];
        for (index, action) in actions.iter().enumerate() {
            let state = &states[index];
            if !game.actions(state).contains(action) {
                let place = game.view_label(state);
                let reason = format!("action {}, {action:?}, is not legal at {place}", index + 1);
                return Err(Error::option("moves", reason));
            }
            states.push(game.next(state, action));
        }
        Ok(Self { game, actions, states })
    }

    fn actor(&self, index: usize) -> usize {
        match self.game.turn(&self.states[index]) {
            Turn::Player(actor) => actor,
            _ => unreachable!("an action was legal here"),
        }
    }

    /// Late positions are the cheapest, and what they prove helps with the earlier ones.
    fn review(&self, answers: &mut Asking<'_, '_>) -> Result<SuckerReview> {
        let (sentences, mut moves) = (self.game.sentences(&self.states[0], self.actions), vec![]);
        for (index, (told, words)) in sentences.iter().enumerate().rev() {
            let after = answers.prospects(told.end)?;
            let player = self.actor(told.start);
            let own_end = told.clone().find(|&at| self.actor(at) != player).unwrap_or(told.end);
            let verdict = self.verdict(told.start..own_end, answers)?;
            let silent_from = index.checked_sub(1).map_or(0, |before| sentences[before].0.end);
            let mut asides = Vec::new();
            for at in (silent_from..told.start).chain(own_end..told.end) {
                let verdict = self.verdict(at..at + 1, answers)?;
                if verdict != MoveVerdict::Best {
                    let words = self.game.describe(&self.states[at], self.actions[at]);
                    asides.push(Aside { player: self.actor(at), words, verdict });
                }
            }
            let (words, position) = (words.clone(), self.states[told.end].position().to_string());
            let actions = told.end;
            moves.push(ReviewedMove { player, words, verdict, asides, actions, position, after });
        }
        moves.reverse();
        let start = answers.prospects(0)?;
        let is_settled = |reviewed: &ReviewedMove| {
            let mut verdicts = reviewed.asides.iter().map(|aside| aside.verdict);
            reviewed.after.is_complete()
                && reviewed.verdict != MoveVerdict::Open
                && verdicts.all(|verdict| verdict != MoveVerdict::Open)
        };
        let later = moves.iter().map(|reviewed| (reviewed.actions, &reviewed.after));
        let prospects: Vec<_> = [(0, &start)].into_iter().chain(later).collect();
        Ok(SuckerReview {
            complete: start.is_complete() && moves.iter().all(is_settled),
            alliance_end: AllianceEnd::find(self.game, self.actions, &prospects),
            winner: self.states[self.actions.len()].position().winner(),
            start,
            moves,
        })
    }

    /// The verdict on a run of one player's actions.
    fn verdict(&self, run: Range<usize>, answers: &mut Asking<'_, '_>) -> Result<MoveVerdict> {
        if run.clone().all(|at| self.game.actions(&self.states[at]).len() == 1) {
            return Ok(MoveVerdict::Best);
        }
        let player = self.actor(run.start);
        let (after, before) = (answers.winners(run.end)?, answers.winners(run.start)?);
        let can_force = |at: &Prospects| match at.open_forced_winners.contains(player) {
            true => None,
            false => Some(at.forced_winner == Some(player)),
        };
        let may_win = |at: &Prospects, player| {
            (!at.open_winners.contains(player)).then_some(at.possible_winners.contains(player))
        };
        let loses = |before, after| match (before, after) {
            (Some(false), _) | (_, Some(true)) => Some(false),
            (Some(true), Some(false)) => Some(true),
            _ => None,
        };
        let ends_hope = |player| loses(may_win(&before, player), may_win(&after, player));
        let others: Vec<_> = (0..self.game.players()).map(ends_hope).collect();
        Ok(match (loses(can_force(&before), can_force(&after)), may_win(&before, player)) {
            (Some(true), _) => MoveVerdict::LostForcedWin,
            (None, _) => MoveVerdict::Open,
            _ if may_win(&after, player) == Some(true) => MoveVerdict::Best,
            _ if ends_hope(player) == Some(true) => MoveVerdict::LostPossibleWin,
            (_, Some(false)) if others.contains(&Some(true)) => MoveVerdict::Kingmaker,
            (_, Some(false)) if !others.contains(&None) => MoveVerdict::Best,
            _ => MoveVerdict::Open,
        })
    }
}
