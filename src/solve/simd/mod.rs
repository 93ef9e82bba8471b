//! The kernels of the solvers that keep a vector of hands.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
pub(crate) mod ranked;
pub(crate) mod rows;
pub(crate) mod squared;
#[cfg(test)]
mod tests;
pub(crate) mod vector;
