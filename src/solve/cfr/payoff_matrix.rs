//! One player's payoffs as a sparse matrix, from the others' realisation plans to utilities.
//!
//! Entries are grouped by the next player's sequence. Good strategies never play most sequences,
//! so most groups are skipped whole.

use crate::parallel;
use crate::solve::tuning::flat::ENTRIES_PER_BAND;
use crate::tree::SequenceForm;

pub(super) struct PayoffMatrix {
    /// The players other than the owner. The first one's sequences group the entries.
    others: Vec<usize>,
    band_width: usize,
    bands: Vec<Band>,
}

/// The entries of a range of the owner's sequences. Each utility sums its entries in one order
/// however the bands are cut, so the result does not depend on the number of threads.
struct Band {
    /// Where each group begins, and where the last one ends.
    starts: Vec<usize>,
    /// The owner's sequence, counted from the band's first.
    rows: Vec<u32>,
    weights: Vec<f64>,
    /// For each entry, the sequences of the remaining others.
    rest: Vec<u32>,
}

impl PayoffMatrix {
    pub fn new(form: &SequenceForm, owner: usize) -> Self {
        let players = form.players();
        let others: Vec<usize> = (1..players).map(|step| (owner + step) % players).collect();
        let sequences = form.decisions[owner].sequences();
        let count = (form.chance.len() / ENTRIES_PER_BAND).clamp(1, rayon::current_num_threads());
        let band_width = sequences.div_ceil(count);
        let band = |index: usize| {
            Band::new(form, owner, &others, index * band_width..(index + 1) * band_width)
        };
        let bands = parallel::map(0..sequences.div_ceil(band_width), band);
        Self { others, band_width, bands }
    }

    /// Overwrites `utilities`, one for each of the owner's sequences.
    pub fn multiply(&self, plans: &[Vec<f64>], utilities: &mut [f64]) {
        match self.bands.as_slice() {
            [band] => band.multiply(&self.others, plans, utilities),
            bands => {
                let parts = utilities.chunks_mut(self.band_width).zip(bands);
                parallel::map(parts, |(utilities, band)| {
                    band.multiply(&self.others, plans, utilities)
                });
            }
        }
    }
}

impl Band {
    fn new(
        form: &SequenceForm,
        owner: usize,
        others: &[usize],
        own: std::ops::Range<usize>,
    ) -> Self {
        let entries = || {
            form.endings().filter_map(|(chance, sequences, payoffs)| {
                let weight = chance * payoffs[owner];
                let group = others.first().map_or(0, |&other| sequences[other] as usize);
                (weight != 0.0 && own.contains(&(sequences[owner] as usize)))
                    .then_some((group, weight, sequences))
            })
        };
        let groups = others.first().map_or(1, |&other| form.decisions[other].sequences());
        let mut starts = vec![0; groups + 1];
        entries().for_each(|(group, ..)| starts[group + 1] += 1);
        (0..groups).for_each(|group| starts[group + 1] += starts[group]);

        let remaining = others.get(1..).unwrap_or_default();
        let count = starts[groups];
        let (mut rows, mut weights) = (vec![0; count], vec![0.0; count]);
        let mut rest = vec![0; count * remaining.len()];
        let mut free = starts.clone();
        for (group, weight, sequences) in entries() {
            let entry = free[group];
            free[group] += 1;
            rows[entry] = sequences[owner] - own.start as u32;
            weights[entry] = weight;
            for (slot, &other) in rest[entry * remaining.len()..].iter_mut().zip(remaining) {
                *slot = sequences[other];
            }
        }
        Self { starts, rows, weights, rest }
    }

    fn multiply(&self, others: &[usize], plans: &[Vec<f64>], utilities: &mut [f64]) {
        utilities.fill(0.0);
        let (reaches, remaining) = match others.split_first() {
            Some((&first, remaining)) => (plans[first].as_slice(), remaining),
            None => ([1.0].as_slice(), others),
        };
        for (&reach, bounds) in reaches.iter().zip(self.starts.windows(2)) {
            if reach == 0.0 {
                continue;
            }
            let group = bounds[0]..bounds[1];
            let entries = self.rows[group.clone()].iter().zip(&self.weights[group]);
            if remaining.is_empty() {
                entries.for_each(|(&row, weight)| utilities[row as usize] += reach * weight);
                continue;
            }
            let rest = self.rest[bounds[0] * remaining.len()..].chunks_exact(remaining.len());
            for ((&row, weight), sequences) in entries.zip(rest) {
                let factors = remaining.iter().zip(sequences).map(|(&p, &s)| plans[p][s as usize]);
                utilities[row as usize] += reach * weight * factors.product::<f64>();
            }
        }
    }
}
