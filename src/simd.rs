//! The instruction set that the fast paths run on, chosen once at run time.
//!
//! Each fast path is one generic function over [`Simd`], marked `#[inline(always)]` so that it is
//! compiled with the features of the [`vectorize!`] arm that calls it.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{
    _MM_HINT_T0, _mm_prefetch, _mm256_or_si256, _mm256_sllv_epi64, _mm256_srlv_epi64, _mm512_shrdv_epi64,
    _pdep_u64, _pext_u64,
};

use fearless_simd::prelude::*;
#[cfg(target_arch = "x86_64")]
use fearless_simd::u64x4;
use fearless_simd::{Level, mask8x64, u8x16, u8x64, u16x32, u64x8};

#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "public only for tests, and named after the instruction sets")]
pub enum Kernel {
    /// No fast path: only the forgiving parsers and the plain rules. Tests compare the others to it.
    Plain,
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
}

impl Kernel {
    /// The scalar kernel needs no feature that a CPU could lack. On x86-64 all code may use SSE2,
    /// and emulating it instead would take several times as long, both to run and to compile.
    #[cfg(target_arch = "x86_64")]
    pub(crate) fn scalar_token() -> fearless_simd::Sse2 {
        Level::baseline().as_sse2().expect("SSE2 is part of x86-64")
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub(crate) fn scalar_token() -> fearless_simd::Fallback {
        fearless_simd::Fallback::new()
    }

    /// The vectors that every CPU of this kind has, for the forgiving parsers.
    #[inline(always)]
    pub(crate) fn baseline_token() -> impl Simd {
        #[cfg(target_arch = "aarch64")]
        return Level::baseline().as_neon().expect("NEON is part of 64-bit Arm");
        #[cfg(not(target_arch = "aarch64"))]
        Self::scalar_token()
    }

    /// The kernels that this CPU can run, the fastest last.
    pub fn available() -> Vec<Self> {
        let mut kernels = vec![Self::Scalar];
        #[cfg(target_arch = "x86_64")]
        kernels.extend(Level::new().as_avx2().map(Self::Avx2));
        #[cfg(target_arch = "x86_64")]
        kernels.extend(Level::new().as_avx512().map(Self::Avx512));
        #[cfg(target_arch = "aarch64")]
        kernels.extend(Level::new().as_neon().map(Self::Neon));
        kernels
    }

    pub(crate) fn best() -> Self {
        Self::available().pop().unwrap_or(Self::Scalar)
    }

    /// As `--kernel` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
        }
    }

    /// Whether [`extract_bits`] is one instruction.
    pub(crate) fn has_bit_extraction(self) -> bool {
        !matches!(self, Self::Plain | Self::Scalar) && cfg!(target_arch = "x86_64")
    }

    pub(crate) fn is_plain(self) -> bool {
        matches!(self, Self::Plain)
    }
}

/// Evaluates `$body` with `$simd` bound to the kernel's token and its features enabled.
///
/// Each use defines its own function for each instruction set, so a profile names it after the function that it stands
/// in, as in `Masks::mark::avx2`. With `Simd::vectorize`, all would have one name.
macro_rules! vectorize {
    ($kernel:expr, $simd:ident => $body:expr) => {{
        use $crate::simd::Kernel;
        match $kernel {
            Kernel::Plain | Kernel::Scalar => {
                let $simd = Kernel::scalar_token();
                vectorize!(@baseline scalar, $body)
            }
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2($simd) => vectorize!(@enable Avx2 avx2, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512($simd) => vectorize!(@enable Avx512 avx512, $simd, $body),
            #[cfg(target_arch = "aarch64")]
            Kernel::Neon($simd) => vectorize!(@baseline neon, $body),
        }
    }};
    (@baseline $name:ident, $body:expr) => {{
        #[inline(never)]
        fn $name<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        $name(#[inline(always)] || $body)
    }};
    (@enable $level:ident $name:ident, $simd:ident, $body:expr) => {{
        // `kernel!` takes no type parameter, so the result comes back through a variable.
        fearless_simd::kernel!(fn $name(simd: $level, body: impl FnOnce()) { body() });
        let mut result = None;
        $name($simd, #[inline(always)] || result = Some($body));
        result.expect("the body has run")
    }};
}
pub(crate) use vectorize;

/// `index`, which must be below the power of two `LIMIT`. Showing the compiler so drops a bounds
/// check from a hot loop. Tests check the claim, since a release build would silently wrap.
#[inline(always)]
pub const fn below<const LIMIT: usize>(index: usize) -> usize {
    debug_assert!(LIMIT.is_power_of_two() && index < LIMIT);
    index % LIMIT
}

/// A bit for each of the 64 bytes that equals `byte`.
#[inline(always)]
pub fn positions<S: Simd>(bytes: u8x64<S>, byte: u8) -> u64 {
    bytes.simd_eq(byte).to_bitmask()
}

/// A table in which `byte & 15` finds `byte` if it is in `set`. No two may share that nibble.
pub const fn by_low_nibble(set: &[u8]) -> [u8; 16] {
    // An unused slot holds a byte that belongs in another slot, so nothing matches it.
    let mut table = *b"\x01\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";
    let mut index = 0;
    while index < set.len() {
        table[set[index] as usize & 15] = set[index];
        index += 1;
    }
    table
}

/// Which of the `bytes` are in the set that `table` was made of.
#[inline(always)]
pub fn are_among<S: Simd>(simd: S, bytes: u8x64<S>, table: &[u8; 16]) -> mask8x64<S> {
    let table = u8x64::block_splat(u8x16::from_slice(simd, table));
    table.swizzle_dyn_within_blocks(bytes & 15).simd_eq(bytes)
}

/// Where the first of the `wanted` bytes is in `text`, from `at` on. Within a short record this is quicker than
/// a call of `memchr`.
#[inline(always)]
pub fn find_nearby<const N: usize>(text: &[u8], mut at: usize, wanted: [u8; N]) -> Option<usize> {
    let hits = |bytes: &[u8; 16]| {
        let bytes = u8x16::load_array_ref(Kernel::baseline_token(), bytes);
        wanted[1..]
            .iter()
            .fold(bytes.simd_eq(wanted[0]), |hits, &byte| hits | bytes.simd_eq(byte))
            .to_bitmask()
    };
    while let Some(bytes) = text.get(at..)?.first_chunk() {
        match hits(bytes) {
            0 => at += 16,
            hits => return Some(at + hits.trailing_zeros() as usize),
        }
    }
    let Some(last) = text.last_chunk() else {
        return (at..text.len()).find(|&at| wanted.iter().any(|&byte| byte == text[at]));
    };
    let hits = hits(last) >> (at + 16 - text.len());
    (hits != 0).then(|| at + hits.trailing_zeros() as usize)
}

/// How often `byte` is among the first `length` bytes of `text`. It is quickest if the text goes on after those.
#[inline(always)]
pub fn count_nearby(text: &[u8], length: usize, byte: u8) -> usize {
    match text.first_chunk() {
        Some(bytes) if length < 64 => {
            (positions(u8x64::load_array_ref(Kernel::baseline_token(), bytes), byte) & ((1 << length) - 1))
                .count_ones() as usize
        }
        _ => memchr::memchr_iter(byte, &text[..length]).count(),
    }
}

/// The bits of `bits` that `mask` selects, packed together at the low end.
#[inline(always)]
pub fn extract_bits<S: Simd>(simd: S, bits: u64, mask: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn pext(avx2: Avx2, bits: u64, mask: u64) -> u64 {
                _pext_u64(bits, mask)
            }
        );
        return pext(avx2, bits, mask);
    }
    let bytes = mask8x64::from_bitmask(simd, bits).to_vector();
    bytes.compress(mask8x64::from_bitmask(simd, mask)).simd_lt(0).to_bitmask()
}

/// Whether [`extract_bits`] is one instruction.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn has_bit_extraction<S: Simd>(simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    return simd.level().as_avx2().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// Writes the `bytes` that have a bit in `kept` to the start of `out`, and anything after them.
#[inline(always)]
pub fn keep_bytes<S: Simd>(simd: S, bytes: &[u8; 64], kept: u64, out: &mut [u8; 64]) {
    // AVX2 has no instruction for it, and eight bytes at a time in a register beat emulating one.
    #[cfg(target_arch = "x86_64")]
    if has_bit_extraction(simd) && simd.level().as_avx512().is_none() {
        for (index, &word) in bytes.as_chunks::<8>().0.iter().enumerate() {
            let mask = deposit_bits(simd, kept >> (8 * index), 0x0101_0101_0101_0101) * 0xff;
            let at = (kept & ((1 << (8 * index)) - 1)).count_ones() as usize;
            out[at..at + 8]
                .copy_from_slice(&extract_bits(simd, u64::from_le_bytes(word), mask).to_le_bytes());
        }
        return;
    }
    u8x64::from_slice(simd, bytes).compress(mask8x64::from_bitmask(simd, kept)).store_slice(out);
}

/// The same for 16-bit numbers. `out` needs room for eight more than can be kept.
#[inline(always)]
pub fn keep_numbers<S: Simd>(numbers: u16x32<S>, kept: u32, out: &mut [u16; 40]) {
    /// For each choice among eight numbers, the bytes of the chosen ones.
    static CHOICES: [[u8; 16]; 256] = {
        let (mut choices, mut at) = ([[0; 16]; 256], 0_usize);
        while at < 16 * 256 {
            let (choice, byte) = (at / 16, at % 16);
            let before = (choice & ((1 << (byte / 2)) - 1)).count_ones() as usize;
            choices[choice][2 * before + byte % 2] = byte as u8;
            at += 1;
        }
        choices
    };
    let simd = numbers.token();
    #[cfg(target_arch = "x86_64")]
    if simd.level().as_avx512().is_some() {
        return numbers.compress(SimdMask::from_bitmask(simd, kept.into())).store_slice(&mut out[..32]);
    }
    let ((low, high), mut at) = (numbers.split(), 0);
    for (eight, choice) in
        [low.split().0, low.split().1, high.split().0, high.split().1].into_iter().zip(kept.to_le_bytes())
    {
        let bytes = u8x16::from_slice(simd, &CHOICES[usize::from(choice)]);
        eight.swizzle_dyn(bytes).store_slice(&mut out[below::<32>(at)..][..8]);
        at += choice.count_ones() as usize;
    }
}

/// The low bits of `bits`, spread out over the places that `mask` selects.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn deposit_bits<S: Simd>(simd: S, mut bits: u64, mut mask: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn pdep(avx2: Avx2, bits: u64, mask: u64) -> u64 {
                _pdep_u64(bits, mask)
            }
        );
        return pdep(avx2, bits, mask);
    }
    let mut spread = 0;
    while bits != 0 {
        spread |= mask & mask.wrapping_neg() & (bits & 1).wrapping_neg();
        mask &= mask.wrapping_sub(1);
        bits >>= 1;
    }
    spread
}

/// `extract_bits` for a mask with few bits. Without an instruction for it, they are taken one by one.
#[inline(always)]
pub fn extract_few_bits<S: Simd>(simd: S, bits: u64, mut mask: u64) -> u64 {
    if has_bit_extraction(simd) {
        return extract_bits(simd, bits, mask);
    }
    let (mut packed, mut count) = (0, 0);
    while mask != 0 {
        packed |= (bits >> mask.trailing_zeros() & 1) << count;
        mask &= mask - 1;
        count += 1;
    }
    packed
}

/// In each lane, the 64 bits of `high` and `low` from bit `shift` on, which must be below 64.
#[inline(always)]
pub fn shift_right_across<S: Simd>(low: u64x8<S>, high: u64x8<S>, shift: u64x8<S>) -> u64x8<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = low.token().level().as_avx512() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn shrdv(avx512: Avx512, words: [[u64; 8]; 3]) -> [u64; 8] {
                let load = |index: usize| u64x8::load_array(avx512, words[index]).into();
                u64x8::simd_from(avx512, _mm512_shrdv_epi64(load(0), load(1), load(2))).to_array()
            }
        );
        return u64x8::load_array(low.token(), shrdv(avx512, [*low, *high, *shift]));
    }
    // AVX2 gives 0 for a shift of 64, which saves a step.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = low.token().level().as_avx2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn across(avx2: Avx2, words: [[u64; 4]; 3]) -> [u64; 4] {
                let load = |index: usize| u64x4::load_array(avx2, words[index]);
                let (low, shift) =
                    (_mm256_srlv_epi64(load(0).into(), load(2).into()), u64x4::splat(avx2, 64) - load(2));
                u64x4::simd_from(avx2, _mm256_or_si256(low, _mm256_sllv_epi64(load(1).into(), shift.into())))
                    .to_array()
            }
        );
        let ((low, high), shift) = ((low.split(), high.split()), shift.split());
        let halves = [across(avx2, [*low.0, *high.0, *shift.0]), across(avx2, [*low.1, *high.1, *shift.1])];
        return u64x4::load_array(shift.0.token(), halves[0])
            .combine(u64x4::load_array(shift.0.token(), halves[1]));
    }
    low >> (shift & 63) | high << 1 << (!shift & 63)
}

/// Each word's successor within its half of the vector. The last word of a half gets any other.
#[inline(always)]
pub fn next_words<S: Simd>(words: u64x8<S>) -> u64x8<S> {
    #[cfg(target_arch = "x86_64")]
    if words.token().level().as_avx512().is_some() {
        return words.rotate_elements_left::<1>();
    }
    let (low, high) = words.split();
    low.rotate_elements_left::<1>().combine(high.rotate_elements_left::<1>())
}

pub const PREFETCH_DISTANCE: usize = 4096;

/// Asks for the bytes a page past `text[at]`, since the CPU's own prefetcher stops at page ends.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn prefetch_ahead<S: Simd, Byte>(simd: S, text: &[Byte], at: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn prefetch(avx2: Avx2, address: *const u8) {
                _mm_prefetch::<_MM_HINT_T0>(address.cast());
            }
        );
        prefetch(avx2, text.as_ptr().cast::<u8>().wrapping_add(at + PREFETCH_DISTANCE));
    }
}

/// The 512 bits that start `bits` into `bytes[at]`. The second load supplies each word's top bits.
#[inline(always)]
pub fn shifted_words<S: Simd>(simd: S, bytes: &[u8], at: usize, bits: u32) -> u64x8<S> {
    debug_assert!(bits < 8);
    let window = &bytes[at..at + 65];
    load_words(simd, window, 0) >> bits | load_words(simd, window, 1) << (8 - bits)
}

#[inline(always)]
pub fn load_words<S: Simd>(simd: S, bytes: &[u8], at: usize) -> u64x8<S> {
    as_words(u8x64::from_slice(simd, &bytes[at..at + 64]))
}

#[inline(always)]
pub fn store_words<S: Simd>(words: u64x8<S>, bytes: &mut [u8], at: usize) {
    as_bytes(words).store_slice(&mut bytes[at..at + 64]);
}

#[inline(always)]
pub fn as_words<S: Simd>(bytes: u8x64<S>) -> u64x8<S> {
    little_endian(bytes.bitcast())
}

#[inline(always)]
pub fn as_bytes<S: Simd>(words: u64x8<S>) -> u8x64<S> {
    little_endian(words).bitcast()
}

#[inline(always)]
fn little_endian<S: Simd>(words: u64x8<S>) -> u64x8<S> {
    if cfg!(target_endian = "big") { words.swap_bytes() } else { words }
}
