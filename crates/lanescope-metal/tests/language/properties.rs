//! Damaged programs are refused with a place, or give a valid module.

use std::sync::LazyLock;

use lanescope_spirv::{Module, validate};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::{Case, compiled};

const KERNEL: &str = "
    struct Pair { float2 v; int n = 1; int twice() const { return n * 2; } };
    enum class Mode { fast, exact }; constant int table[2] = { 1, 2 }; constant bool flag [[function_constant(0)]];
    template <class T, int N> T sum(const thread T (&items)[N]) { T all = 0; for (T x : items) all += x; return all; }
    kernel void k(device Pair *out, threadgroup atomic_int *count, uint me [[thread_position_in_grid]]) {
        half list[] = { 1, 2.5h }; Pair pair { float2(me, 1) }; thread int &n = pair.n; float2x2 m(2);
        switch (me % 3) { case 0: pair.v.yx = m * pair.v; break; default: n <<= table[flag ? 0 : 1]; }
        while (n-- > 0 && !flag) atomic_fetch_add_explicit(count, int(Mode::exact), memory_order_relaxed);
        out[me] = pair; *(device float *)out += simd_sum(sum(list)) + as_type<float>(pair.twice());
    }";

static SOURCES: LazyLock<Vec<String>> =
    LazyLock::new(|| ["cxx", "metal"].into_iter().flat_map(Case::all_in).map(|case| case.source).collect());

/// Each edit puts one piece of the source in the place of another.
fn survives(source: &str, edits: &[(Index, Index)]) -> bool {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut pieces: Vec<_> = source.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b)).collect();
    for (to, from) in edits {
        let (to, from) = (to.index(pieces.len()), from.index(pieces.len()));
        pieces[to] = pieces[from];
    }
    let compilation = compiled(&String::from_utf8(pieces.concat()).unwrap());
    match compilation.words {
        Some(words) => Module::from_words("test.spv", words).is_ok_and(|module| validate(&module, None).is_ok()),
        None => compilation.diagnostics.first().is_some_and(|first| !first.labels.is_empty()),
    }
}

#[test]
fn the_kernel_that_is_damaged_compiles() {
    assert!(compiled(KERNEL).words.is_some() && survives(KERNEL, &[]));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_case_is_survived(source: Index, edits in prop::collection::vec(any::<(Index, Index)>(), 1..3)) {
        prop_assert!(survives(source.get::<String>(&SOURCES), &edits));
    }

    #[test]
    fn a_damaged_kernel_is_survived(edit: (Index, Index)) {
        prop_assert!(survives(KERNEL, &[edit]));
    }
}
