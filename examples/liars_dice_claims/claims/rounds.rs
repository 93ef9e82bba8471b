//! The claims that need single rounds solved.

use parlour::games::liars_dice::{Bid, Bot, Builder, Dice, LiarsDice, PatternValue, Raise, Wild};
use parlour::play::{Arena, Entrant, TablePlayer};
use parlour::{Bounds, Game, Profile, evaluate};

use super::{Fallible, Sizes, Verdict, rules, signed};

/// Two opponents are hard to lose to if a player wins this much a round from them. Of the two rounds
/// in three that a player is party to, that is two won for each one lost.
const EASY: f64 = 0.22;

fn value(sizes: &Sizes, options: Builder, times: u32) -> Fallible<Bounds> {
    Ok(sizes.solve(&options.build()?, times)?.bounds()?)
}

fn difference(a: Bounds, b: Bounds) -> Bounds {
    [a.low() - b.high(), a.high() - b.low()].into()
}

/// L2: the rules `quantity` and `max` allow different raises, and of the ways in which the rules
/// vary, this is the main one.
pub fn the_raise_rule_matters_most(sizes: &Sizes) -> Fallible<Verdict> {
    let (as_stated, dice) = (rules::raises_are_as_stated()?, sizes.duel_dice);
    let plain = || sizes.round(&[dice; 2]);
    let base = value(sizes, plain(), 2)?;
    let change = |options, times| Fallible::Ok(difference(value(sizes, options, times)?, base));
    let raise = change(plain().raise(Raise::Max), 2)?;
    let wild = change(plain().wild(Wild::Ones), 1)?;
    let reroll = change(plain().reroll(true), 4)?;
    let least = |change: Bounds| change.low().max(-change.high()).max(0.0);
    let most = |change: Bounds| change.high().max(-change.low());
    let is_main = least(raise) > most(wild).max(most(reroll));
    let is_not = most(raise) < least(wild).max(least(reroll));
    let evidence = format!(
        "the raises after 2x5 are {}as stated; at {dice} v {dice} dice the opener's value of \
         {base:.3} moves by {raise:.3} stakes under max, by {wild:.3} with wild ones, and by \
         {reroll:.3} with rerolls",
        if as_stated { "" } else { "not " },
    );
    let holds = (is_main || is_not || !as_stated).then_some(as_stated && is_main);
    Ok(Verdict { holds, evidence })
}

/// L3: who gets what after "three 6s, four 6s, call" among three players.
pub fn three_players_settle_so(sizes: &Sizes) -> Fallible<Verdict> {
    let plain = |options: Builder| options.stake(5.0);
    let cut = |options: Builder| plain(options).cut(1.0);
    let sweep = |options: Builder| cut(options).everyone_loses(true);
    // Without `black_box`, Rust 1.95 in a release build reuses a builder that a form has changed.
    let fresh = || std::hint::black_box(LiarsDice::builder());
    let replay = |form: &dyn Fn(Builder) -> Builder, sixes| rules::replay(form(fresh()), sixes);
    let (short, exact, swept) = (replay(&cut, 3)?, replay(&cut, 4)?, replay(&sweep, 4)?);
    let holds = replay(&plain, 3)? == [0.0, -5.0, 5.0]
        && replay(&plain, 4)? == [0.0, 5.0, -5.0]
        && (short == [1.0, -5.0, 4.0] && exact == [1.0, 4.0, -5.0] && swept == [-5.0, 10.0, -5.0])
        && replay(&sweep, 5)? == exact;

    let table = LiarsDice::builder().dice([5, 5, 5]).build()?;
    let at_least = |sixes| 100.0 * table.odds(Bid::new(sixes, 6), &Dice::default());
    let forms: [(&str, &dyn Fn(Builder) -> Builder); 3] =
        [("no cut", &plain), ("cut 1", &cut), ("cut 1 and everyone loses", &sweep)];
    let mut solved = Vec::new();
    for (name, form) in forms {
        let solution = sizes.solve(&form(sizes.round(&[sizes.trio_dice; 3])).build()?, 1)?;
        let (values, error) = (signed(solution.values(), 2), solution.nash_conv()?);
        solved.push(format!("{values} with {name} (NashConv {error:.1e})"));
    }
    let evidence = format!(
        "at stake 5 and cut 1, opener, bidder and caller get {} with under four 6s (chance \
         {:.2}%), else {} ({:.2}%), and {} if everyone loses to exactly four ({:.2}%); at {dice} v \
         {dice} v {dice} dice the seats' values are {}",
        signed(&short, 0),
        100.0 - at_least(4),
        signed(&exact, 0),
        at_least(4),
        signed(&swept, 0),
        at_least(4) - at_least(5),
        solved.join(", "),
        dice = sizes.trio_dice,
    );
    Ok(Verdict { holds: Some(holds), evidence })
}

/// L4: with five dice a player can reroll at most twice.
pub fn two_rerolls_at_most(sizes: &Sizes) -> Fallible<Verdict> {
    let game = LiarsDice::builder().reroll(true).build()?;
    let (chain, dice) = (rules::longest_chain(&game, &game.start()), sizes.reroll_dice);
    // Two dice allow no reroll, so the option is the opener's alone.
    let with = |reroll| value(sizes, sizes.round(&[dice, 2]).reroll(reroll), 1);
    let (without, with) = (with(false)?, with(true)?);
    let evidence = format!(
        "the longest chain with five dice is {chain} rerolls; at {dice} v 2 dice, where only the \
         opener can reroll, that takes the value from {without:.3} to {with:.3}, so the option is \
         worth {:.3} stakes",
        difference(with, without)
    );
    Ok(Verdict { holds: Some(chain == 2), evidence })
}

/// L7: some banknote serials are better to play than others.
pub fn some_serials_are_better(sizes: &Sizes) -> Fallible<Verdict> {
    let game = LiarsDice::builder().banknotes(sizes.digits).build()?;
    let solution = sizes.solve(&game, 3)?;
    let (opener, second) =
        (game.pattern_values(solution.profile(), 0)?, game.pattern_values(solution.profile(), 1)?);
    let in_either_seat = |own: &PatternValue| {
        let other = second.iter().find(|other| other.pattern == own.pattern).unwrap_or(own);
        let best = (own.best_response_value + other.best_response_value) / 2.0;
        (own.pattern.clone(), (own.value + other.value) / 2.0, best)
    };
    let mut ranked: Vec<_> = opener.iter().map(in_either_seat).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (top, bottom) = ranked.first().zip(ranked.last()).ok_or("there are no patterns")?;
    let (lead, error) = (top.1 - bottom.2, solution.nash_conv()?);
    let list: Vec<String> =
        ranked.iter().map(|(name, value, _)| format!("{name} {value:+.3}")).collect();
    let evidence = format!(
        "with {} digits, at NashConv {error:.1e}, the patterns are worth {} on average over both \
         seats; even a best response leaves the last {lead:.3} behind the first",
        sizes.digits,
        list.join(", ")
    );
    Ok(Verdict { holds: (lead > error).then_some(true), evidence })
}

/// L8: two simple computer opponents are so poor that it is hard to lose to them.
pub fn bots_are_easy_to_beat(sizes: &Sizes) -> Fallible<Verdict> {
    let (table, small) = (sizes.round(&[sizes.trio_dice; 3]), sizes.round(&[sizes.bot_dice; 3]));
    let (table, small) = (table.build()?, small.build()?);
    let (mut results, mut lowest, mut highest) = (Vec::new(), f64::MAX, f64::MAX);
    for bot in [Bot::Random, Bot::Odds] {
        let ours =
            Arena::new(&table).with(Entrant::table_player("ours", TablePlayer::new(&table)?));
        let arena = (0..2).fold(ours, |arena, _| arena.with(Entrant::strategy("bot", bot)));
        let ours = arena.games(sizes.matches).run()?.results.swap_remove(0);
        let [low, high] = ours.interval.ok_or("too few games for an interval")?;
        (lowest, highest) = (lowest.min(low), highest.min(high));
        let bots = (0..3).try_fold(Profile::uniform(&small), |all, at| all.with_player(at, bot))?;
        let best = evaluate(&small, &bots)?.best_response_values().iter().sum::<f64>() / 3.0;
        results.push(format!(
            "among two {bot} bots the table player wins {:+.3} a round ({low:+.3} to {high:+.3}), \
             and an exact best response {best:+.3}",
            ours.mean
        ));
    }
    let evidence = format!(
        "{}; the estimates are from {} rounds with {} dice each, and the exact figures with {}; \
         winning {EASY} a round from both counts as easy",
        results.join("; "),
        sizes.matches,
        sizes.trio_dice,
        sizes.bot_dice,
    );
    Ok(Verdict { holds: (lowest >= EASY || highest < EASY).then_some(lowest >= EASY), evidence })
}
