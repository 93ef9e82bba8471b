//! A hash of what a game's rules do, by which a file recognises its game.
//!
//! It covers turns, numbers of actions, information sets, probabilities and payoffs, but no names.
//! Files depend on every detail here, so it uses no hasher or generator that a library may change.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::game::walk::{Node, Walk, play};
use crate::{Game, Result, Turn};

/// Of a large game, the hash covers this many first histories and some random lines of play.
const SAMPLED_HISTORIES: u64 = 20_000;
const LINES: usize = 200;

#[derive(Serialize, Deserialize)]
pub(super) struct Fingerprint {
    /// The number of histories covered, in preorder.
    histories: u64,
    hash: String,
}

impl Fingerprint {
    pub fn new<G: Game>(game: &G, is_whole: bool) -> Result<Self> {
        Self::covering(game, if is_whole { u64::MAX } else { SAMPLED_HISTORIES })
    }

    /// Whether it covers more histories than are sampled of a large game.
    pub fn is_past_the_sample(&self) -> bool {
        self.histories > SAMPLED_HISTORIES
    }

    pub fn matches<G: Game>(&self, game: &G) -> Result<bool> {
        Ok(Self::covering(game, self.histories)?.hash == self.hash)
    }

    fn covering<G: Game>(game: &G, most: u64) -> Result<Self> {
        let mut digest = Digest { game, hash: game.players() as u64, sets: FxHashMap::default() };
        let (mut walk, mut histories) = (Walk::new(game), 0);
        while histories < most && walk.advance()? {
            digest.add_node(walk.node());
            histories += 1;
        }
        if histories == most && walk.advance()? {
            for _ in 0..LINES {
                let (_, ending) = play(game, |node| {
                    digest.add_node(node);
                    Ok((digest.hash % node.actions.len() as u64) as usize)
                })?;
                digest.add_node(&ending);
            }
        }
        Ok(Self { histories, hash: format!("{:016x}", digest.hash) })
    }
}

struct Digest<'a, G: Game> {
    game: &'a G,
    hash: u64,
    /// Information sets are numbered as they are met.
    sets: FxHashMap<(usize, G::View), u64>,
}

impl<G: Game> Digest<'_, G> {
    /// One step of SplitMix64.
    fn add(&mut self, word: u64) {
        let mut hash = (self.hash ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        hash = (hash ^ (hash >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        hash = (hash ^ (hash >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.hash = hash ^ (hash >> 31);
    }

    fn add_node(&mut self, node: &Node<G>) {
        self.add(node.actions.len() as u64);
        if let Turn::Player(player) = node.turn {
            let next = self.sets.len() as u64;
            let set = *self.sets.entry((player, self.game.view(&node.state))).or_insert(next);
            self.add(player as u64);
            self.add(set);
        }
        // Adding zero turns -0 into 0.
        node.floats().for_each(|number| self.add((number + 0.0).to_bits()));
    }
}
