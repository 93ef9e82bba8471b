//! The state of a run, from which it can go on.

use serde::{Deserialize, Serialize};

use super::cfr::bidding::{
    BiddingEngine, MatchEngine, Plain, PlainState, Redeals, RedealsState, Schedule,
};
use super::cfr::merged::{MergedEngine, MergedState};
use super::cfr::narrow::{NarrowEngine, NarrowState};
use super::cfr::public::{PublicEngine, PublicState};
use super::cfr::sampling::{SamplingEngine, SamplingState};
use super::cfr::whole::{FlatState, WholeEngine, WholeState};
use super::engine::Engine;
use super::stages::{StagesEngine, StagesState};
use crate::{Algorithm, Game};

/// Saved files hold the number of the variant, so a new one goes last.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Checkpoint {
    Flat(FlatState),
    Public(PublicState),
    Sampling(SamplingState),
    Stages(StagesState),
    Merged(MergedState),
    Bidding(PlainState),
    Match(Schedule),
    Whole(WholeState),
    OutcomeSampling(SamplingState),
    Redeals(RedealsState),
    Narrow(NarrowState),
}

/// An engine whose state can be stored.
pub(crate) trait Resumable<G: Game>: Engine<G> {
    fn checkpoint(&self) -> Checkpoint;

    /// The same without a copy, at the end of a run.
    fn into_checkpoint(self: Box<Self>) -> Checkpoint;
}

/// Implements [`Resumable`] by the engine's own methods `state` and `into_state`.
macro_rules! resumable {
    ($($variant:ident: $engine:ty,)*) => {$(
        impl<G: Game> Resumable<G> for $engine {
            fn checkpoint(&self) -> Checkpoint {
                Checkpoint::$variant(self.state())
            }

            fn into_checkpoint(self: Box<Self>) -> Checkpoint {
                Checkpoint::$variant(self.into_state())
            }
        }
    )*};
}

resumable! {
    Whole: WholeEngine<'_, G>,
    Merged: MergedEngine<'_>,
    Narrow: NarrowEngine<'_>,
    Public: PublicEngine<'_>,
    Stages: StagesEngine<'_, G>,
    Bidding: BiddingEngine<'_, Plain>,
    Redeals: BiddingEngine<'_, Redeals<'_>>,
    Match: MatchEngine<'_, G>,
}

impl Checkpoint {
    fn sampling(algorithm: Algorithm) -> fn(SamplingState) -> Self {
        if algorithm == Algorithm::OutcomeSampling { Self::OutcomeSampling } else { Self::Sampling }
    }
}

impl<G: Game> Resumable<G> for SamplingEngine<'_, G> {
    fn checkpoint(&self) -> Checkpoint {
        Checkpoint::sampling(self.algorithm)(self.state())
    }

    fn into_checkpoint(self: Box<Self>) -> Checkpoint {
        Checkpoint::sampling(self.algorithm)(self.into_state())
    }
}
