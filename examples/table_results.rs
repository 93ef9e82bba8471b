//! Measures the table player, on one thread, and prints each figure beside its target.
//!
//! `cargo run --release --example table_results -- [SCALE] [PART...]` plays SCALE times the usual
//! number of games. The parts are `rounds`, `among`, `matches`, `lbr`, `exact` and `moves`.

use std::time::{Duration, Instant};

use parlour::games::liars_dice::{Bot, Builder, LiarsDice, Match, MatchKind, Raise, Rules};
use parlour::play::{Arena, Entrant, Standing, TablePlayer};
use parlour::{Game, Profile, Result, Strategy, Turn, evaluate, simulate};

/// Nothing like these was among the simple players of the fit, and no choice was made by them.
const HELD_OUT: [Bot; 3] = [Bot::Counter, Bot::Follower, Bot::Reader];
/// The players at a table, and what ours should win there in a round among copies of a bot.
const TABLES: [(usize, f64); 3] = [(3, 0.06), (4, 0.05), (6, 0.03)];
const RULES: [Raise; 2] = [Raise::Quantity, Raise::Perudo];

type Part = fn(f64) -> Result<()>;
const PARTS: [(&str, Part); 6] = [
    ("rounds", rounds_among_bots),
    ("among", bots_among_ours),
    ("matches", matches),
    ("lbr", local_best_responses),
    ("exact", small_tables),
    ("moves", moves),
];

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    let scale = words.first().and_then(|word| word.parse().ok());
    words.drain(..usize::from(scale.is_some()));
    if let Some(word) = words.iter().find(|word| PARTS.iter().all(|part| part.0 != *word)) {
        return Err(format!("{word:?} is no scale and no part").into());
    }
    for (_, part) in
        PARTS.iter().filter(|part| words.is_empty() || words.iter().any(|it| it == part.0))
    {
        part(scale.unwrap_or(1.0))?;
    }
    Ok(())
}

fn five_dice(players: usize) -> Builder {
    LiarsDice::builder().dice(vec![5; players])
}

#[derive(Clone, Copy)]
enum Who {
    Ours,
    Bot(Bot),
    Lbr,
}

/// The result of `one` among copies of `others`.
fn among<G: Game>(game: &G, one: Who, others: Who, games: f64) -> Result<Standing>
where
    Bot: Strategy<G>,
{
    let mut arena = Arena::new(game).games((games as usize).max(2 * game.players()));
    for who in std::iter::once(one).chain(vec![others; game.players() - 1]) {
        arena = arena.with(match who {
            Who::Ours => Entrant::table_player("ours", TablePlayer::new(game)?),
            Who::Bot(bot) => Entrant::strategy(bot.to_string(), bot),
            Who::Lbr => Entrant::lbr(),
        });
    }
    Ok(arena.run()?.results.swap_remove(0))
}

fn ends(result: &Standing) -> [f64; 2] {
    result.interval.unwrap_or([f64::MIN, f64::MAX])
}

/// Prints a result that should lie above `target`, or below it.
fn judge(row: &str, result: &Standing, target: f64, should_exceed: bool) {
    let [low, high] = ends(result);
    let verdict = match (low > target, high < target) {
        (false, false) => "open",
        (exceeds, _) if exceeds == should_exceed => "reached",
        _ => "missed",
    };
    let (mean, side) = (result.mean, if should_exceed { "above" } else { "below" });
    println!("{row:44} {mean:+.3} ± {:.3}  {side} {target:+.2}  {verdict}", high - mean);
}

/// The bots with their names, those that were held out last.
fn bots() -> impl Iterator<Item = (Who, String)> {
    let seen = Bot::all().filter(|bot| !HELD_OUT.contains(bot)).map(|bot| (bot, ""));
    let all = seen.chain(HELD_OUT.map(|bot| (bot, " (held out)")));
    all.map(|(bot, mark)| (Who::Bot(bot), format!("{bot}{mark}")))
}

fn rounds_among_bots(scale: f64) -> Result<()> {
    println!("\nA round among copies of one bot");
    for ((players, target), raise) in
        TABLES.into_iter().flat_map(|it| RULES.map(|raise| (it, raise)))
    {
        let game = five_dice(players).raise(raise).build()?;
        for (bot, name) in bots() {
            let result = among(&game, Who::Ours, bot, 1200.0 * scale)?;
            judge(&format!("{players} players, {raise}, {name}"), &result, target, true);
        }
    }
    Ok(())
}

fn bots_among_ours(scale: f64) -> Result<()> {
    println!("\nA bot among copies of our player");
    for ((players, _), raise) in TABLES.into_iter().flat_map(|it| RULES.map(|raise| (it, raise))) {
        let game = five_dice(players).raise(raise).build()?;
        for (bot, name) in bots() {
            let result = among(&game, bot, Who::Ours, 400.0 * scale)?;
            judge(&format!("{players} players, {raise}, {name}"), &result, 0.0, false);
        }
    }
    Ok(())
}

fn matches(scale: f64) -> Result<()> {
    println!("\nThe share of matches of Perudo for four that ours wins among copies of one bot");
    let perudo = Rules::Perudo.builder(five_dice(4)).build()?;
    for (bot, name) in bots() {
        judge(&name, &among(&perudo, Who::Ours, bot, 120.0 * scale)?, 0.35, true);
    }
    println!("\nThe tavern for three among odds bots: each bot, against the low end of ours");
    let tavern = Match::builder(MatchKind::Tavern).round(five_dice(3)).build()?;
    let ours = among(&tavern, Who::Ours, Who::Bot(Bot::Odds), 150.0 * scale)?;
    judge("ours", &ours, 0.0, true);
    for (bot, name) in bots() {
        judge(
            &name,
            &among(&tavern, bot, Who::Bot(Bot::Odds), 90.0 * scale)?,
            ends(&ours)[0],
            false,
        );
    }
    Ok(())
}

fn local_best_responses(scale: f64) -> Result<()> {
    println!("\nA local best response among copies of our player, in a round");
    for (players, raise) in [3, 4].into_iter().flat_map(|it| RULES.map(|raise| (it, raise))) {
        let result =
            among(&five_dice(players).raise(raise).build()?, Who::Lbr, Who::Ours, 600.0 * scale)?;
        judge(&format!("{players} players, {raise}"), &result, 0.05, false);
    }
    Ok(())
}

fn small_tables(_: f64) -> Result<()> {
    println!("\nThe exact NashConv of our player; the target is 0.03");
    for (players, faces) in [(3, 4), (4, 3)] {
        let game = LiarsDice::builder().dice(vec![1; players]).faces(faces).build()?;
        let game: &'static LiarsDice = Box::leak(Box::new(game));
        let mut profile = Profile::uniform(game);
        for player in 0..players {
            profile = profile.with_player(player, TablePlayer::new(game)?)?;
        }
        println!("{game}: {:.4}", evaluate(game, &profile)?.nash_conv());
    }
    Ok(())
}

fn moves(scale: f64) -> Result<()> {
    println!("\nThe time of a move, with nothing remembered; the targets are 20 ms and 1 s");
    time_moves(&five_dice(3).build()?, 20.0 * scale)?;
    time_moves(&five_dice(4).reroll(true).build()?, 5.0 * scale)?;
    time_moves(&Rules::Perudo.builder(five_dice(6)).build()?, scale)?;
    time_moves(&Match::builder(MatchKind::Tavern).round(five_dice(3)).build()?, scale)
}

/// Times a new player at each turn of games among odds bots, whose histories are long.
fn time_moves<G: Game + std::fmt::Display>(game: &G, games: f64) -> Result<()>
where
    Bot: Strategy<G>,
{
    let seat = |all: Profile<G>, player| all.with_player(player, Bot::Odds);
    let (bots, mut times) =
        ((0..game.players()).try_fold(Profile::uniform(game), seat)?, Vec::new());
    for playout in simulate(game, &bots, 0).take(games.ceil().max(1.0) as usize) {
        let mut state = game.start();
        for action in playout?.actions {
            if let Turn::Player(player) = game.turn(&state) {
                let started = Instant::now();
                TablePlayer::new(game)?.play(player, &game.view(&state), &game.actions(&state))?;
                times.push(started.elapsed());
            }
            state = game.next(&state, &action);
        }
    }
    times.sort();
    let [median, most]: [Duration; 2] = [times[times.len() / 2], times[times.len() - 1]];
    println!("{game}: {median:.1?} at the median, {most:.1?} at most");
    Ok(())
}
