//! Times the `cfr` crate: `cfr-peer GAME ALGORITHM THREADS TARGET SECONDS`. It prints a line of
//! JSON for each check, as `benches/compare.py` reads them.

use std::error::Error;
use std::time::Instant;

use cfr::{GameTree, Moves, NodeType, Outcomes, PlayerNum, RegretParams, SolveMethod, SolveParams};
use parlour::games::liars_dice::{LiarsDice, Wild};
use parlour::games::{Goofspiel, Leduc};
use parlour::{Game, Turn};

/// A state of one of Parlour's games, with its actions and chances once it is opened.
struct Node<'a, G: Game> {
    game: &'a G,
    state: G::State,
    actions: Vec<G::Action>,
    chances: Vec<f64>,
}

impl<'a, G: Game> Node<'a, G> {
    fn new(game: &'a G, state: G::State) -> Self {
        Self { game, state, actions: Vec::new(), chances: Vec::new() }
    }

    fn child(&self, index: usize) -> Self {
        Self::new(self.game, self.game.next(&self.state, &self.actions[index]))
    }
}

impl<G: Game> cfr::Game for Node<'_, G> {
    type Action = u8;
    type Infoset = G::View;
    type ChanceInfoset = ();
    type Chance = Self;
    type Player = Self;

    fn into_node(mut self) -> NodeType<Self> {
        let (game, turn) = (self.game, self.game.turn(&self.state));
        if turn == Turn::Over {
            return NodeType::Terminal(game.payoff(&self.state, 0).to_f64());
        }
        self.actions = game.actions(&self.state);
        if let Turn::Player(player) = turn {
            let player = [PlayerNum::One, PlayerNum::Two][player];
            return NodeType::Player(player, game.view(&self.state), self);
        }
        self.chances = game.chances(&self.state).iter().map(|chance| chance.to_f64()).collect();
        NodeType::Chance(None, self)
    }
}

impl<G: Game> Outcomes<Self> for Node<'_, G> {
    fn len(&self) -> usize {
        self.actions.len()
    }

    fn get(&self, index: usize) -> (f64, Self) {
        (self.chances[index], self.child(index))
    }
}

impl<G: Game> Moves<Self> for Node<'_, G> {
    fn len(&self) -> usize {
        self.actions.len()
    }

    fn apply(&self, index: usize) -> Self {
        self.child(index)
    }

    fn action(&self, index: usize) -> u8 {
        index as u8
    }
}

struct Settings {
    method: SolveMethod,
    regret: RegretParams,
    threads: usize,
    target: f64,
    limit: f64,
}

/// The crate cannot go on from a result, so each check is a longer run from the start.
fn measure<G: Game>(
    game: &G,
    Settings { method, regret, threads, target, limit }: Settings,
) -> Result<(), Box<dyn Error>> {
    let started = Instant::now();
    let tree = GameTree::from_game(Node::new(game, game.start()))?;
    let set_up = started.elapsed().as_secs_f64();
    let mut iterations = 0;
    loop {
        let (started, params) = (Instant::now(), SolveParams { regret, ..SolveParams::default() });
        let (strategies, _) = tree.solve(method, iterations, 0.0, threads, params)?;
        let solving = started.elapsed().as_secs_f64();
        let (info, seconds) = (strategies.get_info(), set_up + solving);
        let nash_conv = info.player_regret(PlayerNum::One) + info.player_regret(PlayerNum::Two);
        println!(r#"{{"iterations":{iterations},"seconds":{seconds},"nash_conv":{nash_conv}}}"#);
        if nash_conv <= target || seconds >= 0.8 * limit {
            return Ok(());
        }
        // NashConv falls more slowly than the square of the iterations, so this stays short of the
        // target until the last small step.
        let hopeful = (nash_conv / target).sqrt().clamp(1.05, 30.0);
        let factor = hopeful.min(1.05 * (limit - set_up) / solving);
        iterations = ((iterations as f64 * factor).ceil() as u64).max(iterations + 2);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, game, algorithm, threads, target, limit] = arguments.as_slice() else {
        return Err("usage: cfr-peer leduc:RANKS|goofspiel:CARDS|dice:DICE,DICE,FACES \
                    dcfr|cfr+|external THREADS TARGET SECONDS"
            .into());
    };
    let (method, regret) = match algorithm.as_str() {
        "external" => (SolveMethod::External, RegretParams::default()),
        "dcfr" => (SolveMethod::Full, RegretParams::dcfr()),
        _ => (SolveMethod::Full, RegretParams::cfr_plus()),
    };
    let (threads, target, limit) = (threads.parse()?, target.parse()?, limit.parse()?);
    let settings = Settings { method, regret, threads, target, limit };
    let (name, numbers) = game.split_once(':').ok_or("the game has no colon")?;
    let numbers = numbers.split(',').map(str::parse).collect::<Result<Vec<usize>, _>>()?;
    match (name, numbers.as_slice()) {
        ("leduc", &[ranks]) => measure(&Leduc::with(2, ranks)?, settings),
        ("goofspiel", &[cards]) => measure(&Goofspiel::new(cards)?, settings),
        ("dice", &[first, second, faces]) => {
            let dice = LiarsDice::builder().dice([first, second]).faces(faces).wild(Wild::Top);
            measure(&dice.build()?, settings)
        }
        _ => Err(format!("{game} is no game").into()),
    }
}
