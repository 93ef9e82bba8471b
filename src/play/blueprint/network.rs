//! A network of two hidden layers, and its gradient.
//!
//! Its loops are plain sums of products along the outputs, so every processor gives the same bits.

use pulp::{Arch, Simd, WithSimd};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// The inputs that all rows of a turn share. The first is 1.
pub(super) const TURN: usize = 40;
/// The inputs that the rows of one choice share.
pub(super) const CHOICE: usize = 30;
/// The inputs of one row alone.
pub(super) const ROW: usize = 14;
/// The numbers that describe a hand. An output is a weight for each of them.
pub(super) const HAND: usize = 4;
const WIDE: usize = 96;
const NARROW: usize = 48;
/// The weights of a logit, and then those of a value.
pub(super) const OUT: usize = 2 * HAND;

/// The inputs and outputs of each matrix. One of a single input is a bias.
const SHAPES: [(usize, usize); 7] = [
    (TURN, WIDE),
    (ROW, WIDE),
    (CHOICE, WIDE),
    (WIDE, NARROW),
    (1, NARROW),
    (NARROW, OUT),
    (1, OUT),
];

pub(super) const WEIGHTS: usize =
    (TURN + ROW + CHOICE) * WIDE + (WIDE + 1) * NARROW + (NARROW + 1) * OUT;

/// The inputs of one turn.
pub(super) struct Inputs {
    pub turn: [f32; TURN],
    pub choices: Vec<[f32; CHOICE]>,
    /// Each with the index of its choice, in order.
    pub rows: Vec<(usize, [f32; ROW])>,
}

/// The outputs of each layer, for each row.
pub(super) struct Activations {
    wide: Vec<[f32; WIDE]>,
    narrow: Vec<[f32; NARROW]>,
    pub out: Vec<[f32; OUT]>,
}

pub(super) fn random_weights(random: &mut ChaCha8Rng) -> Vec<f32> {
    let mut weights = Vec::new();
    for (inputs, outputs) in SHAPES {
        let size = if inputs == 1 || outputs == OUT {
            0.01
        } else {
            (4.0 / inputs.max(TURN) as f32).sqrt()
        };
        weights.extend((0..inputs * outputs).map(|_| size * random.random_range(-1.0..1.0)));
    }
    weights
}

fn split(mut weights: &[f32]) -> [&[f32]; 7] {
    SHAPES.map(|(rows, columns)| weights.split_off(..rows * columns).unwrap_or_default())
}

fn split_mut(mut weights: &mut [f32]) -> [&mut [f32]; 7] {
    SHAPES.map(|(rows, columns)| weights.split_off_mut(..rows * columns).unwrap_or_default())
}

#[inline(always)]
fn product<const N: usize>(matrix: &[f32], inputs: &[f32], mut sums: [f32; N]) -> [f32; N] {
    for (row, &input) in matrix.as_chunks::<N>().0.iter().zip(inputs) {
        for at in 0..N {
            sums[at] += input * row[at];
        }
    }
    sums
}

/// The same for inputs of which most are 0.
#[inline(always)]
fn sparse_product<const N: usize>(
    matrix: &[f32],
    inputs: &[f32; WIDE],
    mut sums: [f32; N],
) -> [f32; N] {
    let (mut active, mut count) = ([0u8; 256], 0u8);
    for (index, &input) in (0..).zip(inputs) {
        active[usize::from(count)] = index;
        count += u8::from(input > 0.0);
    }
    let rows = &matrix.as_chunks::<N>().0[..WIDE];
    for index in active[..count.into()].iter().map(|&index| usize::from(index)) {
        for at in 0..N {
            sums[at] += inputs[index] * rows[index][at];
        }
    }
    sums
}

/// Adds each input times its error, over all `rows`, to a matrix.
#[inline(always)]
fn add_outer<const N: usize>(
    matrix: &mut [f32],
    errors: &[[f32; N]],
    input: impl Fn(usize, usize) -> f32,
) {
    for (index, sums) in matrix.as_chunks_mut::<N>().0.iter_mut().enumerate() {
        let mut total = *sums;
        for (row, error) in errors.iter().enumerate() {
            let input = input(row, index);
            for at in 0..N {
                total[at] += input * error[at];
            }
        }
        *sums = total;
    }
}

/// `values` where `gates` are positive, and else 0.
#[inline(always)]
fn gated<const N: usize>(mut values: [f32; N], gates: &[f32; N]) -> [f32; N] {
    for at in 0..N {
        values[at] = if gates[at] > 0.0 { values[at] } else { 0.0 };
    }
    values
}

impl Inputs {
    pub fn forward(&self, weights: &[f32]) -> Activations {
        Arch::new().dispatch(Forward { weights, inputs: self })
    }

    /// Adds to `gradient` that of some rows' outputs times their `errors`.
    pub fn backward(
        &self,
        layers: &Activations,
        errors: &[(usize, [f32; OUT])],
        gradient: &mut Gradient,
    ) {
        Arch::new().dispatch(Backward { inputs: self, layers, errors, gradient });
    }
}

struct Forward<'a> {
    weights: &'a [f32],
    inputs: &'a Inputs,
}

impl WithSimd for Forward<'_> {
    type Output = Activations;

    /// It goes layer by layer, so that each matrix stays in the cache.
    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Activations {
        let [by_turn, by_row, by_choice, hidden, hidden_bias, last, last_bias] =
            split(self.weights);
        let (Inputs { turn, choices, rows }, count) = (self.inputs, self.inputs.rows.len());
        let of_turn = product(by_turn, turn, [0.0; WIDE]);
        let (mut wide, mut narrow, mut out) =
            (Vec::with_capacity(count), Vec::with_capacity(count), Vec::with_capacity(count));
        for rows in rows.chunk_by(|a, b| a.0 == b.0) {
            let of_choice = product(by_choice, &choices[rows[0].0], of_turn);
            for (_, row) in rows {
                let sums = product(by_row, row, of_choice);
                wide.push(gated(sums, &sums));
            }
        }
        let bias = product(hidden_bias, &[1.0], [0.0; NARROW]);
        for wide in &wide {
            let sums = sparse_product(hidden, wide, bias);
            narrow.push(gated(sums, &sums));
        }
        let bias = product(last_bias, &[1.0], [0.0; OUT]);
        for narrow in &narrow {
            out.push(product(last, narrow, bias));
        }
        Activations { wide, narrow, out }
    }
}

/// The gradient at some weights.
pub(super) struct Gradient {
    pub sums: Vec<f32>,
    /// The last two matrices, transposed.
    hidden: Vec<f32>,
    last: Vec<f32>,
}

impl Gradient {
    pub fn zero_at(weights: &[f32]) -> Self {
        let transposed = |index: usize| {
            let (matrix, (rows, columns)) = (split(weights)[index], SHAPES[index]);
            (0..rows * columns).map(|at| matrix[at % rows * columns + at / rows]).collect()
        };
        Self { sums: vec![0.0; WEIGHTS], hidden: transposed(3), last: transposed(5) }
    }
}

struct Backward<'a> {
    inputs: &'a Inputs,
    layers: &'a Activations,
    errors: &'a [(usize, [f32; OUT])],
    gradient: &'a mut Gradient,
}

impl WithSimd for Backward<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self { inputs, layers, errors, gradient } = self;
        let (rows, out): (Vec<usize>, Vec<[f32; OUT]>) = errors.iter().copied().unzip();
        let (mut narrow, mut wide) = (Vec::with_capacity(out.len()), Vec::with_capacity(out.len()));
        let (mut choices, mut of_choices, mut of_turn) = (Vec::new(), Vec::new(), [0.0; WIDE]);
        for (&row, error) in rows.iter().zip(&out) {
            let at_narrow =
                gated(product(&gradient.last, error, [0.0; NARROW]), &layers.narrow[row]);
            let at_wide =
                gated(product(&gradient.hidden, &at_narrow, [0.0; WIDE]), &layers.wide[row]);
            of_turn = product(&at_wide, &[1.0], of_turn);
            match of_choices.last_mut().filter(|_| choices.last() == Some(&inputs.rows[row].0)) {
                Some(sums) => *sums = product(&at_wide, &[1.0], *sums),
                None => {
                    choices.push(inputs.rows[row].0);
                    of_choices.push(at_wide);
                }
            }
            narrow.push(at_narrow);
            wide.push(at_wide);
        }
        let [by_turn, by_row, by_choice, hidden, hidden_bias, last, last_bias] =
            split_mut(&mut gradient.sums);
        add_outer(last, &out, |index, at| layers.narrow[rows[index]][at]);
        add_outer(last_bias, &out, |_, _| 1.0);
        add_outer(hidden, &narrow, |index, at| layers.wide[rows[index]][at]);
        add_outer(hidden_bias, &narrow, |_, _| 1.0);
        add_outer(by_row, &wide, |index, at| inputs.rows[rows[index]].1[at]);
        add_outer(by_choice, &of_choices, |index, at| inputs.choices[choices[index]][at]);
        add_outer(by_turn, &[of_turn], |_, at| inputs.turn[at]);
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let random = &mut ChaCha8Rng::seed_from_u64(1);
        let mut weights = random_weights(random);
        weights[WEIGHTS - (NARROW + 1) * OUT..].iter_mut().for_each(|weight| *weight *= 30.0);
        let mut draw = |_| random.random_range(-1.0..1.0);
        let inputs = Inputs {
            turn: std::array::from_fn(&mut draw),
            choices: vec![std::array::from_fn(&mut draw), std::array::from_fn(&mut draw)],
            rows: [0, 0, 1, 1].map(|choice| (choice, std::array::from_fn(&mut draw))).into(),
        };
        let errors = [0, 1, 3].map(|row| (row, std::array::from_fn(&mut draw)));
        let loss = |weights: &[f32]| -> f32 {
            let out = inputs.forward(weights).out;
            let pairs = errors.iter().flat_map(|(row, errors)| out[*row].into_iter().zip(errors));
            pairs.map(|(out, error)| out * error).sum()
        };
        let mut gradient = Gradient::zero_at(&weights);
        inputs.backward(&inputs.forward(&weights), &errors, &mut gradient);
        for index in (0..WEIGHTS).step_by(131) {
            let mut moved = weights.clone();
            moved[index] += 1e-3;
            let slope = (loss(&moved) - loss(&weights)) / 1e-3;
            assert!((slope - gradient.sums[index]).abs() < 0.01, "{index}: {slope}");
        }
    }
}
