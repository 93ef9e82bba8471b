//! The claims, and the sizes at which they are judged.

mod rounds;
mod rules;
mod tavern;

use std::fmt;
use std::time::Duration;

use parlour::games::liars_dice::{Builder, LiarsDice};
use parlour::{Game, Solution, Solver};

pub type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

pub const ALL: [fn(&Sizes) -> Fallible<Verdict>; 8] = [
    rules::five_dice_lack_a_face,
    rounds::the_raise_rule_matters_most,
    rounds::three_players_settle_so,
    rounds::two_rerolls_at_most,
    tavern::the_payer_drinks_most,
    tavern::the_stronger_throws_rounds,
    rounds::some_serials_are_better,
    rounds::bots_are_easy_to_beat,
];

/// The sizes of the games that are solved. What needs no solving is always judged at full size.
pub struct Sizes {
    pub duel_dice: usize,
    pub trio_dice: usize,
    pub reroll_dice: usize,
    pub tavern_dice: usize,
    pub faces: usize,
    pub mugs: usize,
    /// The tavern matches, and the single rounds, that are played against bots.
    pub matches: usize,
    pub digits: usize,
    /// For exact best responses to the bots, which are asked about every line.
    pub bot_dice: usize,
    /// The NashConv at which a solve stops.
    pub target: f64,
    /// For a solve; the hardest get a few times as much.
    pub time: Duration,
}

impl Sizes {
    fn round(&self, dice: &[usize]) -> Builder {
        LiarsDice::builder().dice(dice.iter().copied()).faces(self.faces)
    }

    fn solve<G: Game>(&self, game: &G, times: u32) -> Fallible<Solution<G>> {
        Ok(Solver::new(game).target(self.target).time(self.time * times).solve()?)
    }
}

pub struct Verdict {
    /// `None` if the bounds are too wide to tell.
    pub holds: Option<bool>,
    pub evidence: String,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = self.holds.map_or("open", |holds| if holds { "holds" } else { "refuted" });
        write!(f, "{word}: {}.", self.evidence)
    }
}

fn signed(values: &[f64], digits: usize) -> String {
    values.iter().map(|value| format!("{value:+.digits$}")).collect::<Vec<_>>().join(" ")
}
