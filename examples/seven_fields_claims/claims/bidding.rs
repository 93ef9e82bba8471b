//! The claims about bidding and about teams.

use parlour::games::seven_fields::{Action, Adjacency, Builder, Payoff, SevenFields, View};
use parlour::{Profile, Solver, evaluate};

use super::replay::{best_ending, endings, payoff, play, winners};
use super::{Fallible, Finding};

const MOST_BUDGET: usize = 5;
const MOST_PRICE: usize = 10;
const SEEDS: u64 = 8;
const TARGET: f64 = 1e-3;
const ITERATIONS: u64 = 50_000;

fn table(budgets: &[usize], adjacency: Adjacency) -> Builder {
    SevenFields::builder().budgets(budgets.iter().copied()).adjacency(adjacency)
}

/// Picks 7, outbids the other by 1, and steps to 6 if the other shows it.
fn seven_and_raise(game: &SevenFields, view: &View, actions: &[Action]) -> Vec<f64> {
    let meets_six = game.history(view).iter().any(|&(_, action)| action == Action::Reveal(6));
    let is_planned = |action: &Action| match action {
        Action::Pick(cards) => cards.fields() == [7],
        Action::Raise(_) => true,
        Action::StepDown => meets_six,
        Action::Stay => !meets_six,
        _ => false,
    };
    let chosen = actions.iter().position(is_planned).unwrap_or(0);
    (0..actions.len()).map(|index| f64::from(index == chosen)).collect()
}

/// S1: of two players the richer always wins, by picking 7 and raising as far as needed.
pub fn richer_always_wins(adjacency: Adjacency) -> Fallible<Vec<Finding>> {
    let mut tables = 0;
    for (more, less) in (1..=MOST_BUDGET).flat_map(|more| (0..more).map(move |less| (more, less))) {
        for (richer, budgets) in [(0, [more, less]), (1, [less, more])] {
            let game = table(&budgets, adjacency).build()?;
            let rules = game.clone();
            let plan =
                move |view: &View, actions: &[Action]| seven_and_raise(&rules, view, actions);
            let profile = Profile::uniform(&game).with_player(richer, plan)?;
            let conceded = evaluate(&game, &profile)?.best_response_values()[1 - richer];
            if conceded > 0.0 {
                return Finding::alone(false, format!("at {budgets:?} the poorer gets {conceded}"));
            }
            tables += 1;
        }
    }
    let evidence = format!(
        "an exact best response to that plan wins nothing, at all {tables} tables with unequal \
         budgets of up to {MOST_BUDGET}"
    );
    Finding::alone(true, evidence)
}

/// S3: B shows 5 and A is on 6. A should buy the step at any price, and then use it as prescribed.
pub fn six_buys_the_step(adjacency: Adjacency) -> Fallible<Vec<Finding>> {
    let judge = |kind: Payoff| {
        let game = table(&[0, MOST_PRICE, 0], adjacency).payoff(kind).build()?;
        let flaw = flaw_in_buying(&game)?;
        let sound = format!(
            "the three steps are A's best and end as stated, and buying is never worse than \
             revealing, for any card of C at any price up to {MOST_PRICE}"
        );
        let reading = format!("payoff {kind}");
        Ok(Finding { reading, holds: flaw.is_none(), evidence: flaw.unwrap_or(sound) })
    };
    [Payoff::Prize, Payoff::Pot].into_iter().map(judge).collect()
}

/// The seats are B, A and C.
fn flaw_in_buying(game: &SevenFields) -> Fallible<Option<String>> {
    let line = |card: u8, own: Action, last: &[Action]| {
        let actions = [&[Action::Reveal(5), own, Action::Reveal(card)], last].concat();
        play(game, &[&[5], &[6], &[card]], &actions)
    };
    let prescribed: [(u8, Action, &[usize]); 3] =
        [(5, Action::StepDown, &[1]), (6, Action::StepDown, &[0, 1]), (7, Action::StepUp, &[1, 2])];
    for (card, step, stated) in prescribed {
        let ending = line(card, Action::Raise(1), &[step])?;
        let (best, most) = best_ending(game, line(card, Action::Raise(1), &[])?, 1)?;
        if winners(game, &ending)? != stated {
            return Ok(Some(format!("if C shows {card}, A's step does not end as stated")));
        } else if most > payoff(game, &ending, 1) {
            let field = game.final_fields(&best).ok_or("the game is not over")?[1];
            let how = if winners(game, &best)? == [1] { "wins alone" } else { "does better" };
            return Ok(Some(format!("if C shows {card}, A {how} on {field}, not by \"{step}\"")));
        }
    }
    for (price, card) in (1..=MOST_PRICE).flat_map(|price| (1..=7).map(move |card| (price, card))) {
        let (_, bought) = best_ending(game, line(card, Action::Raise(price), &[])?, 1)?;
        let revealed = payoff(game, &line(card, Action::Reveal(6), &[])?, 1);
        if bought < revealed {
            return Ok(Some(format!(
                "if C shows {card}, a step at the price of {price} leaves A {bought:+}, and \
                 revealing {revealed:+}"
            )));
        }
    }
    Ok(None)
}

/// S8: a team does better than the same seats playing alone. Alone there are many equilibria, so it
/// must do better than in some of those found, and worse than in none.
pub fn a_team_does_better(adjacency: Adjacency) -> Fallible<Vec<Finding>> {
    let together = table(&[1, 1, 1], adjacency).teams([0, 0, 1]).build()?;
    let alone = table(&[1, 1, 1], adjacency).build()?;
    let solver = |game| Solver::new(game).target(TARGET).iterations(ITERATIONS);
    let guarantee = solver(&together).solve()?.bounds()?;
    let spread = solver(&alone).solve_seeds(0..SEEDS)?;
    let error = spread.worst_nash_conv().ok_or("there is no exact NashConv")?;
    let sums = spread.runs().iter().map(|(_, run)| run.values[0] + run.values[1]);
    let least = sums.clone().fold(f64::MAX, f64::min);
    let most = sums.clone().fold(f64::MIN, f64::max);
    let beaten = sums.filter(|sum| guarantee.low() > sum + error).count();
    let evidence = format!(
        "at budgets 1,1,1 the team of seats 0 and 1 can guarantee {guarantee:.4}; alone they get \
         {least:.3} to {most:.3} together in equilibria from {SEEDS} seeds (NashConv up to \
         {error:.1e}), and the team does strictly better than in {beaten} of them"
    );
    Finding::alone(beaten > 0 && guarantee.high() + error >= most, evidence)
}

/// S9: when a team shows 7 and hides 5, players on 1 to 4 have no reason to raise. The team has seats
/// 0 and 2, and seat 1 decides, either as the only other or with one more behind.
pub fn low_fields_give_up(adjacency: Adjacency) -> Fallible<Vec<Finding>> {
    let (mut placings, mut reasons) = (0, Vec::new());
    for (fourth, own) in (0..=7).flat_map(|fourth| (1..=4).map(move |own| (fourth, own))) {
        let seats = if fourth == 0 { 3 } else { 4 };
        let teams = [0, 1, 0, 2][..seats].to_vec();
        let game = table(&vec![1; seats], adjacency).teams(teams).payoff(Payoff::Pot).build()?;
        let cards: [&[u8]; 3] = [&[5, 7], &[own], &[fourth]];
        let after = |action| play(&game, &cards[..seats - 1], &[Action::Reveal(7), action]);
        // A bid of 1 cannot be topped, so the rest is up to the bidder.
        let (_, raised) = best_ending(&game, after(Action::Raise(1))?, 1)?;
        let revealed = endings(&game, after(Action::Reveal(own))?);
        let revealed = revealed.iter().map(|ending| payoff(&game, ending, 1));
        let (worst, best) =
            (revealed.clone().fold(f64::MAX, f64::min), revealed.fold(f64::MIN, f64::max));
        placings += 1;
        if raised > worst {
            let range =
                if worst == best { format!("{worst:+}") } else { format!("{worst:+} to {best:+}") };
            reasons.push(format!(
                "with another player on {fourth}, one on {own} gets {raised:+} by raising and \
                 {range} by revealing"
            ));
        }
    }
    let evidence = match reasons.as_slice() {
        [] => format!(
            "raising never beats revealing, in all {placings} placings of one or two others"
        ),
        some => format!("{} ({} of {placings} placings)", some.join("; "), some.len()),
    };
    Finding::alone(reasons.is_empty(), evidence)
}

/// S10: against a second team that shows 4 and hides 6, the winner depends on who buys the step.
pub fn a_second_team_unsettles(adjacency: Adjacency) -> Fallible<Vec<Finding>> {
    let game = table(&[1; 4], adjacency).teams([0, 1, 0, 1]).payoff(Payoff::Pot).build()?;
    let result = |buyer: usize, rest: [Action; 2]| -> Fallible<(&str, f64)> {
        let actions = [[Action::Reveal(7), Action::Reveal(4)], rest].concat();
        let (ending, _) = best_ending(&game, play(&game, &[&[5, 7], &[4, 6]], &actions)?, buyer)?;
        let seats = winners(&game, &ending)?;
        let words = match seats.iter().filter(|&&seat| game.teams()[seat] == 0).count() {
            0 => "loses",
            own if own == seats.len() => "wins",
            _ => "shares the win",
        };
        Ok((words, payoff(&game, &ending, 0)))
    };
    let first = result(0, [Action::Raise(1), Action::Reveal(6)])?;
    let second = result(1, [Action::Reveal(5), Action::Raise(1)])?;
    let nobody = result(0, [Action::Reveal(5), Action::Reveal(6)])?;
    let tell = |(words, payoff): (&str, f64)| format!("{words} ({payoff:+})");
    let evidence = format!(
        "the first team {} if it buys the step, {} if the second does, and {} if nobody does",
        tell(first),
        tell(second),
        tell(nobody)
    );
    Finding::alone(first.0 != second.0, evidence)
}
