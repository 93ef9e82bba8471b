//! Judges five claims about So Long Sucker under each form of deals, one line a claim.

mod betrayal;
mod formula;
mod replay;

use std::time::{Duration, Instant};

use parlour::game::{PerfectInformation, PlayerSet};
use parlour::games::so_long_sucker::{Action, Deals, PLAYER_LETTERS, PLAYER_NAMES, SoLongSucker};
use parlour::{Game, Search, Turn};
use replay::{Decision, Replay};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

const RED: usize = 0;
const BLUE: usize = 1;
const YELLOW: usize = 2;
const GREEN: usize = 3;
const SEAT_ORDER: [usize; 4] = [RED, BLUE, YELLOW, GREEN];
/// For each question; one that takes longer is reported as open.
const PATIENCE: Duration = Duration::from_secs(5);
/// For the hardest question, that of K3 with all chips.
const LONG_PATIENCE: Duration = Duration::from_secs(20);
const CHIPS: usize = 7;
const FORMULA_CHIPS: usize = 14;

/// Whether a claim holds, if that was settled, and the evidence.
type Verdict = (Option<bool>, String);

fn main() -> Fallible<()> {
    let claims: [fn(Deals) -> Fallible<Verdict>; 5] =
        [one_pile, gift_of_the_pile, mutual_ruin, nobody_wins_alone, closed_formula];
    for (index, claim) in claims.into_iter().enumerate() {
        let mut groups: Vec<(String, Verdict)> = Vec::new();
        for deals in [Deals::All, Deals::Rescue, Deals::None] {
            let verdict = claim(deals)?;
            match groups.iter_mut().find(|(_, known)| *known == verdict) {
                Some((forms, _)) => *forms += &format!(", {deals}"),
                None => groups.push((deals.to_string(), verdict)),
            }
        }
        let tell = |(forms, (holds, evidence)): (String, Verdict)| {
            let word = holds.map_or("open", |holds| if holds { "confirmed" } else { "refuted" });
            format!("{word} (deals: {forms}): {evidence}.")
        };
        println!("K{} {}", index + 1, groups.into_iter().map(tell).collect::<Vec<_>>().join(" | "));
    }
    Ok(())
}

fn letters(players: PlayerSet) -> String {
    players.iter().map(|player| PLAYER_LETTERS[player]).collect()
}

/// The last placing of a replay at which, or at whose pass, one of `losers` had another move that
/// kept them a possible winner. It gives up after `time`.
fn last_chance(replay: &Replay, losers: PlayerSet, time: Duration) -> Fallible<Verdict> {
    let (game, started) = (&replay.game, Instant::now());
    let mut search = Search::new(game);
    for decisions in replay.decisions.chunk_by(|a, b| a.placing == b.placing).rev() {
        let mut others = Vec::new();
        for Decision { state, action, .. } in decisions {
            let Turn::Player(actor) = game.turn(state) else { continue };
            let is_other = |other: &Action| other != action && losers.contains(actor);
            others.extend(
                game.actions(state).into_iter().filter(is_other).map(|to| (actor, state, to)),
            );
        }
        others.sort_by_key(|(actor, state, other)| {
            -game.promise(&game.next(state, other), PlayerSet::only(*actor))
        });
        let placing = decisions[0].placing;
        for (actor, state, other) in others {
            search = search.time(time.saturating_sub(started.elapsed()));
            match search.may_win(&game.next(state, &other), actor)? {
                Some(false) => {}
                None => return Ok((None, format!("the moves at placing {placing} are unsolved"))),
                Some(true) => {
                    let (name, words) = (PLAYER_NAMES[actor], game.describe(state, other));
                    let evidence = format!(
                        "the last chance to do better is at placing {placing}, where \"{words}\" \
                         leaves {name} a possible winner"
                    );
                    return Ok((Some(true), evidence));
                }
            }
        }
    }
    Ok((Some(false), "no loser could have done better".into()))
}

/// K1: on one pile the order never changes, and whoever the first player passes to wins.
fn one_pile(deals: Deals) -> Fallible<Verdict> {
    let mut second_wins = 0;
    for [second, third] in [[1, 2], [1, 3], [2, 1], [2, 3], [3, 1], [3, 2]] {
        let mut replay = Replay::new(deals, CHIPS)?;
        replay.one_pile([RED, second, third, 6 - second - third], 28)?;
        second_wins += usize::from(replay.position().winner() == Some(second));
    }
    let mut replay = Replay::new(deals, CHIPS)?;
    replay.one_pile(SEAT_ORDER, 28)?;
    let ending = replay.last_move();
    let holds = ending.ends_with("Red is out; Green is out; Yellow is out; Blue wins")
        && replay.position().hand(BLUE) == [0; 4]
        && second_wins == 6;
    let (_, way_out) = last_chance(&replay, PlayerSet::first(4) - PlayerSet::only(BLUE), PATIENCE)?;
    let evidence = format!(
        "the rules force the order, and placing 28 is \"{ending}\"; the player Red passes to wins \
         in {second_wins} of 6 orders, if all keep to the pile; {way_out}"
    );
    Ok((Some(holds), evidence))
}

/// K2: Green hands Yellow the pile, and Yellow has won.
fn gift_of_the_pile(deals: Deals) -> Fallible<Verdict> {
    let (mut wins, mut evidence) = (Vec::new(), String::new());
    for colour in SEAT_ORDER {
        let mut replay = Replay::new(deals, CHIPS)?;
        replay.one_pile(SEAT_ORDER, 23)?;
        replay.place(GREEN, None)?;
        replay.play(GREEN, Action::Pass { to: YELLOW })?;
        replay.place(YELLOW, Some(0))?;
        let capture = replay.last_move();
        replay.play(YELLOW, Action::Kill { colour })?;
        let search = Search::new(&replay.game).time(PATIENCE);
        wins.push(search.forces_win(&replay.state, PlayerSet::only(YELLOW))?);
        let held = SEAT_ORDER.map(|player| replay.position().hand(player).iter().sum::<usize>());
        evidence = format!("placing 25 is \"{capture}\", which leaves hands of {held:?} chips");
    }
    let proven = wins.iter().filter(|&&win| win == Some(true)).count();
    let holds = (proven > 0 || !wins.contains(&None)).then_some(proven > 0);
    let proof = format!("Yellow forces a win against all three after {proven} of the 4 kills");
    Ok((holds, format!("{evidence}; {proof}")))
}

/// K3: two players who only start piles and pass to each other both go out, and need not.
fn mutual_ruin(deals: Deals) -> Fallible<Verdict> {
    let pair = PlayerSet::from_iter([RED, BLUE]);
    let ruin = |chips| -> Fallible<Replay> {
        let mut replay = Replay::new(deals, chips)?;
        for [player, other] in [[RED, BLUE], [BLUE, RED]].repeat(chips) {
            replay.place(player, None)?;
            replay.play(player, Action::Pass { to: other })?;
        }
        Ok(replay)
    };
    let replay = ruin(CHIPS)?;
    let both_out = (replay.position().living() & pair).is_empty();
    let (mut avoidable, mut way_out) = last_chance(&replay, pair, LONG_PATIENCE)?;
    for chips in (1..CHIPS).rev() {
        if avoidable.is_none() {
            (avoidable, way_out) = last_chance(&ruin(chips)?, pair, PATIENCE)?;
            way_out = format!("seven chips are out of reach, but with {chips} {way_out}");
        }
    }
    let (ending, mover) = (replay.last_move(), PLAYER_NAMES[replay.position().mover()]);
    let evidence = format!("after placing 14 \"{ending}\", and {mover} moves; {way_out}");
    Ok((avoidable.map(|avoidable| avoidable && both_out), evidence))
}

/// K4: in the real opening nobody forces a win alone. Smaller ones show which help is enough,
/// and a winning pair's play shows when it stops being needed.
fn nobody_wins_alone(deals: Deals) -> Fallible<Verdict> {
    let game = SoLongSucker::opening(4, CHIPS)?.deals(deals);
    let search = Search::new(&game).time(PATIENCE);
    let alone = |player| search.forces_win(&game.start(), PlayerSet::only(player));
    let wins = SEAT_ORDER.into_iter().map(alone).collect::<Result<Vec<_>, _>>()?;
    let beaten = wins.iter().filter(|&&win| win == Some(false)).count();
    let holds = (wins.contains(&Some(true)) || beaten == 4).then_some(beaten == 4);

    let mut evidence = Vec::new();
    for (players, most) in [(4, 3), (3, 7), (2, 7)] {
        let mut runs: Vec<(usize, usize, String)> = Vec::new();
        for chips in 1..=most {
            let game = SoLongSucker::opening(players, chips)?.deals(deals);
            let outcome = Search::new(&game).time(PATIENCE).outcome(&game.start())?;
            if !outcome.open_coalitions().is_empty() {
                break;
            }
            let groups: Vec<_> = outcome.coalitions().iter().copied().map(letters).collect();
            match runs.last_mut() {
                Some((_, last, same)) if *same == groups.join(" ") => *last = chips,
                _ => runs.push((chips, chips, groups.join(" "))),
            }
        }
        for (first, last, groups) in runs {
            let range = if first == last { String::new() } else { format!(" to {last}") };
            evidence.push(format!("{players} players, {first}{range} chips: {groups}"));
        }
    }
    let real = format!("with seven chips, {beaten} of the 4 players lose to the other three");
    let (betrayed, lines) = betrayal::along_winning_play(deals)?;
    let evidence = format!("{real}; minimal coalitions with {}; {lines}", evidence.join("; "));
    Ok((holds.zip(betrayed).map(|(first, second)| first && second), evidence))
}

/// K5: the published formula names the winner of every endgame with two colours.
fn closed_formula(deals: Deals) -> Fallible<Verdict> {
    let (compared, mismatches) = formula::compare(FORMULA_CHIPS, deals)?;
    let example = mismatches.first().map(|position| format!(", such as {position}"));
    let evidence = format!(
        "formula and search differ on {} of all {compared} positions of up to {FORMULA_CHIPS} chips{}",
        mismatches.len(),
        example.unwrap_or_default()
    );
    Ok((Some(mismatches.is_empty()), evidence))
}
