//! Arithmetic on vectors of hands.

#[cfg(target_arch = "x86_64")]
mod avx2;
pub(crate) mod kernels;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(test)]
mod tests;
pub(crate) mod vector;
