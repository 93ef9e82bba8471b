//! What follows from the rules alone.

use parlour::games::liars_dice::{Action, Bid, Builder, Dice, LiarsDice, Raise, State};
use parlour::{Game, Turn};

use super::{Fallible, Sizes, Verdict};

/// L1: five dice are used because a roll of five always lacks some face.
pub fn five_dice_lack_a_face(_: &Sizes) -> Fallible<Verdict> {
    let game = LiarsDice::builder().dice([5, 6]).build()?;
    let complete = |size: usize| {
        let is_complete = |(dice, _): &(Dice, f64)| game.faces().all(|face| dice.count(face) > 0);
        let rolls = 6f64.powi(size as i32);
        let chance: f64 = game.rolls(size).filter(is_complete).map(|(_, chance)| chance).sum();
        ((chance * rolls).round() as u64, rolls)
    };
    let (five, six) = (complete(5), complete(6));
    let evidence = format!(
        "exactly {} of the {} rolls of five dice show every face, and {} of the {} rolls of six, so \
         five is the most that always lacks one",
        five.0, five.1, six.0, six.1
    );
    Ok(Verdict { holds: Some(five.0 == 0 && six.0 > 0), evidence })
}

/// Whether the raises after two 5s are as L2 states them.
pub fn raises_are_as_stated() -> Fallible<bool> {
    let allows = |raise: Raise, bids: &[Bid]| -> Fallible<bool> {
        let game = LiarsDice::builder().raise(raise).build()?;
        let history = [Action::Bid(Bid::new(2, 5))];
        let (_, _, actions) = game.situation(&game.dice_showing(&[1; 5])?, &history)?;
        Ok(bids.iter().all(|&bid| actions.contains(&Action::Bid(bid))))
    };
    let threes = (1..=6).map(|face| Bid::new(3, face));
    let higher: Vec<Bid> = threes.chain([Bid::new(2, 6)]).collect();
    let one_six = [Bid::new(1, 6)];
    Ok(allows(Raise::Quantity, &higher)?
        && !allows(Raise::Quantity, &one_six)?
        && allows(Raise::Max, &one_six)?)
}

/// The payoffs of "three 6s, four 6s, call" among 15 dice of which so many are `sixes`.
pub fn replay(options: Builder, sixes: usize) -> Fallible<Vec<f64>> {
    let game = options.dice([5, 5, 5]).build()?;
    let faces: Vec<u8> = (0..15).map(|die| if die < sixes { 6 } else { 1 }).collect();
    let mut actions = Vec::new();
    for hand in faces.chunks(5) {
        actions.push(Action::Roll(game.dice_showing(hand)?));
    }
    actions.extend([Action::Bid(Bid::new(3, 6)), Action::Bid(Bid::new(4, 6)), Action::Call]);
    let mut state = game.start();
    for action in actions {
        if !game.actions(&state).contains(&action) {
            return Err(format!("\"{action}\" is not legal").into());
        }
        state = game.next(&state, &action);
    }
    Ok((0..3).map(|player| game.payoff(&state, player).to_f64()).collect())
}

/// The most rerolls that player 0 can still make. Low bids and any one roll keep all options open.
pub fn longest_chain(game: &LiarsDice, state: &State) -> usize {
    let turn = game.turn(state);
    if turn == Turn::Over {
        return 0;
    }
    let actions = game.actions(state);
    let is_reroll =
        |action: &&Action| turn == Turn::Player(0) && matches!(action, Action::LayOpen(_));
    let after = |action: &Action| longest_chain(game, &game.next(state, action));
    let rerolls = actions.iter().filter(is_reroll).map(|action| 1 + after(action));
    rerolls.max().unwrap_or(0).max(after(&actions[0]))
}
