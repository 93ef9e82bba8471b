//! The claims about the tavern game.

use std::collections::BTreeMap;

use parlour::game::{Stage, StagedGame};
use parlour::games::liars_dice::{Action, Bot, LiarsDice, Match, MatchKind, MatchView, Standing};
use parlour::{Evaluator, Game, Profile, ScoreValue, Strategy, Turn, simulate};

use super::{Fallible, Sizes, Verdict};

const PLAYERS: usize = 3;
/// Each player's, for exact best play against the bots. They are asked about every line at every
/// score, so at the full size an equilibrium strategy meets them in simulated matches instead.
const BOT_DICE: usize = 1;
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

/// Plays each round of a match as if it were the only one. It holds one profile for each seat.
struct EachRound(Vec<Profile<LiarsDice>>);

impl Strategy<Match> for EachRound {
    fn probabilities(
        &self,
        game: &Match,
        player: usize,
        view: &MatchView,
        actions: &[Action],
    ) -> Vec<f64> {
        let seat = game.seats(&view.standing()).iter().position(|&seated| seated == player);
        let ask = |seat: usize| {
            self.0[seat].probabilities(game.first_round(), seat, view.round(), actions)
        };
        seat.and_then(|seat| ask(seat).ok()).unwrap_or_default()
    }

    fn ignores_earlier_rounds(&self) -> bool {
        true
    }
}

/// How the strong player fares.
struct Record {
    /// Shares of the rounds.
    won: f64,
    lost: f64,
    /// The chance of paying any of the bill.
    pays: f64,
    value: f64,
}

impl Record {
    fn new(game: &Match, profile: &Profile<Match>, mugs: usize) -> Fallible<Self> {
        let scores = Evaluator::new(game).scores(profile)?;
        let mut record =
            Self { won: 0.0, lost: 0.0, pays: 0.0, value: scores[0].evaluation.values()[STRONG] };
        for row in &scores {
            let standing = game.standing(row.score).ok_or("an unknown score")?;
            if row.is_final() && bills(&standing, row.evaluation.values())[STRONG] > 0.0 {
                record.pays += row.reach;
            }
            for (outcome, (_, chance)) in game.outcomes(&standing).iter().zip(&row.outcomes) {
                let share = row.reach * chance / mugs as f64;
                record.won += share * f64::from(outcome.winner == STRONG);
                record.lost += share * f64::from(outcome.losers.contains(&STRONG));
            }
        }
        Ok(record)
    }

    /// An estimate from so many simulated `matches`.
    fn simulated(
        game: &Match,
        profile: &Profile<Match>,
        mugs: usize,
        matches: usize,
    ) -> Fallible<Self> {
        let mut record = Self { won: 0.0, lost: 0.0, pays: 0.0, value: 0.0 };
        let (of_match, of_round) = (1.0 / matches as f64, 1.0 / (matches * mugs) as f64);
        for playout in simulate(game, profile, 0).take(matches) {
            let (playout, mut state) = (playout?, game.start());
            for action in &playout.actions {
                let (turn, drunk) = (game.turn(&state), state.standing().counts()[STRONG]);
                state = game.next(&state, action);
                let is_party = [STRONG, (STRONG + 1) % PLAYERS].map(Turn::Player).contains(&turn);
                if *action == Action::Call && is_party {
                    let has_lost = state.standing().counts()[STRONG] > drunk;
                    *if has_lost { &mut record.lost } else { &mut record.won } += of_round;
                }
            }
            record.pays +=
                of_match * f64::from(bills(&state.standing(), &playout.payoffs)[STRONG] > 0.0);
            record.value += of_match * playout.payoffs[STRONG];
        }
        Ok(record)
    }

    fn tell(&self) -> String {
        let [won, lost, pays] = [self.won, self.lost, self.pays].map(|share| 100.0 * share);
        format!(
            "wins {won:.1}% and loses {lost:.1}% of the rounds, pays in {pays:.2}% of the matches \
             and gets {:+.3}",
            self.value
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

fn odds_bots<G: Game>(game: &G) -> parlour::Result<Profile<G>>
where
    Bot: Strategy<G>,
{
    (0..PLAYERS).try_fold(Profile::uniform(game), |all, seat| all.with_player(seat, Bot::Odds))
}

/// L6: a shutout is pointless, so a stronger player throws some rounds, which evens the odds. It
/// holds if best play for the match gains by losing more rounds, wins fewer, and pays more often.
pub fn the_stronger_throws_rounds(sizes: &Sizes) -> Fallible<Verdict> {
    let (dice, mugs) = (sizes.tavern_dice, sizes.mugs);
    let tavern = |dice| {
        Match::builder(MatchKind::Tavern).round(sizes.round(&[dice; PLAYERS])).mugs(mugs).build()
    };
    let game = tavern(dice)?;
    let solution = sizes.solve(&game, 4)?;
    let scores = Evaluator::new(&game).scores(solution.profile())?;
    let to_throw = scores_to_throw(&game, &scores);
    let example = to_throw.first().map(|(at, player)| format!(" (first player {player} at {at})"));

    let one_round = sizes.solve(game.first_round(), 1)?;
    let each_round = EachRound(vec![one_round.profile().clone(); PLAYERS]);
    let simulated = |profile| Record::simulated(&game, &profile, mugs, sizes.matches);
    let in_match = simulated(odds_bots(&game)?.with_player_from(STRONG, solution.profile())?)?;
    let in_rounds = simulated(odds_bots(&game)?.with_player(STRONG, each_round)?)?;

    let game = tavern(BOT_DICE)?;
    let round = game.first_round();
    let round_bots = odds_bots(round)?;
    let responses = (0..PLAYERS).map(|seat| Evaluator::new(round).best_response(&round_bots, seat));
    let each_round = EachRound(responses.collect::<Result<_, _>>()?);
    let bots = odds_bots(&game)?;
    let for_match = Record::new(&game, &Evaluator::new(&game).best_response(&bots, STRONG)?, mugs)?;
    let for_rounds = Record::new(&game, &bots.with_player(STRONG, each_round)?, mugs)?;

    let throws = for_match.lost > for_rounds.lost && for_match.value > for_rounds.value;
    let evens = for_match.won < for_rounds.won && for_match.pays > for_rounds.pays;
    let evidence = format!(
        "with {mugs} mugs and {dice} v {dice} v {dice} dice, at NashConv {:.1e}, a player prefers to \
         lose the round at {} of {} scores{}; against two odds bots, as estimated from {} \
         matches, that strategy {}, and the equilibrium of a single round {}; with {BOT_DICE} die \
         each, exact best play for the match {}, and for each round it {}",
        solution.nash_conv()?,
        to_throw.len(),
        scores.iter().filter(|row| !row.is_final()).count(),
        example.unwrap_or_default(),
        sizes.matches,
        in_match.tell(),
        in_rounds.tell(),
        for_match.tell(),
        for_rounds.tell(),
    );
    Ok(Verdict { holds: Some(!to_throw.is_empty() && throws && evens), evidence })
}
