//! The claims about the tavern game.

use std::collections::BTreeMap;

use parlour::game::{Stage, StagedGame};
use parlour::games::liars_dice::{Action, Bot, LiarsDice, Match, MatchKind, MatchView, Standing};
use parlour::play::TablePlayer;
use parlour::{Evaluator, Game, Profile, ScoreValue, Strategy, Turn, simulate};

use super::{Fallible, Sizes, Verdict};

const PLAYERS: usize = 3;
/// The player who is stronger than the bots.
const STRONG: usize = 0;

/// What each player pays at a final score: the mugs drunk, less the payoff.
fn bills(standing: &Standing, payoffs: &[f64]) -> Vec<f64> {
    standing
        .counts()
        .iter()
        .zip(payoffs)
        .map(|(&drunk, payoff)| f64::from(drunk) - payoff)
        .collect()
}

/// L5: the payer drinks most, and at 4:4:3 two share the bill.
pub fn the_payer_drinks_most(_: &Sizes) -> Fallible<Verdict> {
    let round = LiarsDice::builder().dice([5; PLAYERS]);
    let game = Match::builder(MatchKind::Tavern).round(round).mugs(11).build()?;
    let (mut stages, mut pending) = (BTreeMap::new(), vec![game.first_score()]);
    while let Some(score) = pending.pop() {
        stages.entry(score).or_insert_with(|| {
            let stage = game.stage(score);
            if let Stage::Round { next, .. } = &stage {
                pending.extend(next);
            }
            stage
        });
    }
    let (mut finals, mut fitting, mut shared) = (0, 0, BTreeMap::new());
    for (score, stage) in stages {
        let Stage::Over(payoffs) = stage else { continue };
        let standing = game.standing(score).ok_or("an unknown score")?;
        let mut table: Vec<_> = standing.counts().iter().zip(bills(&standing, &payoffs)).collect();
        table.sort_by(|a, b| b.0.cmp(a.0));
        let (drunk, bills): (Vec<u8>, Vec<f64>) = table.into_iter().unzip();
        finals += 1;
        fitting +=
            usize::from(drunk.iter().zip(&bills).all(|(&d, &b)| (b > 0.0) == (d == drunk[0])));
        if bills[1] > 0.0 {
            shared.insert(format!("{}:{}:{}", drunk[0], drunk[1], drunk[2]), bills);
        }
    }
    let holds = fitting == finals && shared.get("4:4:3").is_some_and(|b| b == &[5.5, 5.5, 0.0]);
    let splits: Vec<String> = shared.iter().map(|(score, b)| format!("{score} as {b:?}")).collect();
    let evidence = format!(
        "exactly those who drank most pay at {fitting} of the {finals} final scores; the bill is \
         split at {}",
        splits.join(" and at ")
    );
    Ok(Verdict { holds: Some(holds), evidence })
}

/// Plays each round of a match as if it were the only one.
struct EachRound(TablePlayer<'static, LiarsDice>);

impl Strategy<Match> for EachRound {
    fn probabilities(
        &self,
        game: &Match,
        player: usize,
        view: &MatchView,
        actions: &[Action],
    ) -> Vec<f64> {
        let seat = game.seats(&view.standing()).iter().position(|&seated| seated == player);
        seat.and_then(|seat| self.0.play(seat, view.round(), actions).ok()).unwrap_or_default()
    }

    fn ignores_earlier_rounds(&self) -> bool {
        true
    }
}

/// A mean over matches, with the half width of its 95% interval.
#[derive(Clone, Copy)]
struct Mean {
    value: f64,
    margin: f64,
}

impl Mean {
    fn of(samples: &[f64]) -> Self {
        let count = samples.len() as f64;
        let value = samples.iter().sum::<f64>() / count;
        let variance = samples.iter().map(|x| (x - value).powi(2)).sum::<f64>() / (count - 1.0);
        Self { value, margin: 1.96 * (variance / count).sqrt() }
    }

    /// `None` if the two cannot be told apart.
    fn exceeds(self, other: Self) -> Option<bool> {
        let lead = self.value - other.value;
        (lead.abs() > self.margin.hypot(other.margin)).then_some(lead > 0.0)
    }

    fn percent(self) -> String {
        format!("{:.1}% ± {:.1}", 100.0 * self.value, 100.0 * self.margin)
    }
}

/// How the strong player fares.
struct Record {
    /// Shares of the rounds.
    won: Mean,
    lost: Mean,
    /// The chance of paying any of the bill.
    pays: Mean,
    value: Mean,
}

impl Record {
    fn new(game: &Match, profile: &Profile<Match>, sizes: &Sizes) -> Fallible<Self> {
        let mut samples: [Vec<f64>; 4] = Default::default();
        for playout in simulate(game, profile, 0).take(sizes.matches) {
            let (playout, mut state, mut won, mut lost) = (playout?, game.start(), 0.0, 0.0);
            for action in &playout.actions {
                let (turn, drunk) = (game.turn(&state), state.standing().counts()[STRONG]);
                state = game.next(&state, action);
                let is_party = [STRONG, (STRONG + 1) % PLAYERS].map(Turn::Player).contains(&turn);
                if *action == Action::Call && is_party {
                    let has_lost = state.standing().counts()[STRONG] > drunk;
                    *if has_lost { &mut lost } else { &mut won } += 1.0 / sizes.mugs as f64;
                }
            }
            let pays = f64::from(bills(&state.standing(), &playout.payoffs)[STRONG] > 0.0);
            let figures = [won, lost, pays, playout.payoffs[STRONG]];
            samples.iter_mut().zip(figures).for_each(|(all, figure)| all.push(figure));
        }
        let [won, lost, pays, value] = samples.map(|all| Mean::of(&all));
        Ok(Self { won, lost, pays, value })
    }

    fn tell(&self) -> String {
        let [won, lost, pays] = [self.won, self.lost, self.pays].map(Mean::percent);
        format!(
            "wins {won} and loses {lost} of the rounds, pays in {pays} of the matches and gets \
             {:+.2} ± {:.2}",
            self.value.value, self.value.margin
        )
    }
}

/// The scores at which some player gets more by losing the round than by either other's losing it,
/// and by more than the NashConv at the next scores. Each comes with that player.
fn scores_to_throw(game: &Match, scores: &[ScoreValue]) -> Vec<(Standing, usize)> {
    let rows: BTreeMap<u64, &ScoreValue> = scores.iter().map(|row| (row.score, row)).collect();
    let prefers_to_lose = |standing: &Standing, player: usize| {
        let (mut losing, mut otherwise) = (f64::MAX, f64::MIN);
        for outcome in game.outcomes(standing) {
            let next = &rows[&outcome.next.score()].evaluation;
            match outcome.losers.contains(&player) {
                true => losing = losing.min(next.values()[player] - next.nash_conv()),
                false => otherwise = otherwise.max(next.values()[player] + next.nash_conv()),
            }
        }
        losing > otherwise + 1e-9
    };
    let standings =
        scores.iter().filter(|row| !row.is_final()).filter_map(|row| game.standing(row.score));
    standings
        .filter_map(|at| Some((at, (0..PLAYERS).find(|&p| prefers_to_lose(&at, p))?)))
        .collect()
}

/// L6: a shutout is pointless, so a stronger player throws some rounds, which evens the odds. It
/// holds if good play for the match gains by losing more rounds, wins fewer, and pays more often.
pub fn the_stronger_throws_rounds(sizes: &Sizes) -> Fallible<Verdict> {
    let (dice, mugs) = (sizes.tavern_dice, sizes.mugs);
    let tavern = Match::builder(MatchKind::Tavern).round(sizes.round(&[dice; PLAYERS])).mugs(mugs);
    // A profile owns its strategies, and a table player borrows its game.
    let game: &'static Match = Box::leak(Box::new(tavern.build()?));
    let solution = sizes.solve(game, 4)?;
    let scores = Evaluator::new(game).scores(solution.profile())?;
    let to_throw = scores_to_throw(game, &scores);
    let example = to_throw.first().map(|(at, player)| format!(" (first player {player} at {at})"));

    let bots =
        (0..PLAYERS).try_fold(Profile::uniform(game), |all, at| all.with_player(at, Bot::Odds))?;
    let for_match = bots.clone().with_player(STRONG, TablePlayer::new(game)?)?;
    let for_rounds = bots.with_player(STRONG, EachRound(TablePlayer::new(game.first_round())?))?;
    let [for_match, for_rounds] = [for_match, for_rounds].map(|it| Record::new(game, &it, sizes));
    let (for_match, for_rounds) = (for_match?, for_rounds?);

    let parts = [
        Some(!to_throw.is_empty()),
        for_match.lost.exceeds(for_rounds.lost),
        for_match.value.exceeds(for_rounds.value),
        for_rounds.won.exceeds(for_match.won),
        for_match.pays.exceeds(for_rounds.pays),
    ];
    let holds = if parts.contains(&Some(false)) {
        Some(false)
    } else {
        (!parts.contains(&None)).then_some(true)
    };
    let evidence = format!(
        "with {mugs} mugs and {dice} v {dice} v {dice} dice, at NashConv {:.1e}, a player prefers to \
         lose the round at {} of {} scores{}; against two odds bots, as estimated from {} \
         matches, the table player {} when it plays for the match, and {} when it plays for each \
         round",
        solution.nash_conv()?,
        to_throw.len(),
        scores.iter().filter(|row| !row.is_final()).count(),
        example.unwrap_or_default(),
        sizes.matches,
        for_match.tell(),
        for_rounds.tell(),
    );
    Ok(Verdict { holds, evidence })
}
