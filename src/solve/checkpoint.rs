//! The state of a run, from which it can go on.

use std::fmt;

use serde::de::{EnumAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::cfr::merged::{MergedEngine, MergedState};
use super::cfr::narrow::{NarrowEngine, NarrowState};
use super::cfr::sampling::{SamplingEngine, SamplingState};
use super::cfr::whole::{WholeEngine, WholeState};
use super::cfr::wide::{WideEngine, WideState};
use super::engine::Engine;
use super::grow::{GrowEngine, GrowState};
use super::stages::{Schedule, StagesEngine};
use crate::{Algorithm, Game};

/// Declares [`Checkpoint`] from the number that each kind of state has in saved files.
macro_rules! checkpoints {
    ($($number:literal => $variant:ident($state:ty),)*) => {
        #[derive(Clone)]
        pub(crate) enum Checkpoint {
            $($variant($state),)*
            /// A state that no solver takes. The run goes on by a warm start from its strategy.
            Unknown(u32),
        }

        impl Serialize for Checkpoint {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self {
                    $(Self::$variant(state) => serializer.serialize_newtype_variant("", $number, "", state),)*
                    Self::Unknown(number) => serializer.serialize_unit_variant("", *number, ""),
                }
            }
        }

        impl<'de> Visitor<'de> for CheckpointVisitor {
            type Value = Checkpoint;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("the state of a solver")
            }

            fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<Checkpoint, A::Error> {
                match data.variant()? {
                    $(($number, state) => state.newtype_variant().map(Checkpoint::$variant),)*
                    (number, _) => Ok(Checkpoint::Unknown(number)),
                }
            }
        }
    };
}

// A state that changes its layout takes a new number. The numbers that are left out have been used.
checkpoints! {
    2 => Sampling(SamplingState),
    4 => Merged(MergedState),
    7 => Whole(WholeState),
    8 => OutcomeSampling(SamplingState),
    10 => Narrow(NarrowState),
    11 => Grow(GrowState),
    12 => Stages(Schedule),
    14 => Wide(WideState),
}

/// The number of the state that named rules once had on the flat tree.
pub(super) const FIRST_FLAT_STATE: u32 = 0;

struct CheckpointVisitor;

impl<'de> Deserialize<'de> for Checkpoint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("", &[], CheckpointVisitor)
    }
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
    Wide: WideEngine<'_>,
    Grow: GrowEngine<'_>,
    Stages: StagesEngine<'_, G>,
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
