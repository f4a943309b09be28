use lanescope_agx::flow::Flow;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{flows, kernel};

#[test]
fn deep_nesting_has_one_edge_past_each_level() {
    const DEPTH: usize = 10_000;
    let (down, up) = ("if_icmp r0l, ult, r2, 4, 1\n".repeat(DEPTH), "pop_exec r0l, 1\n".repeat(DEPTH));
    let blocks = kernel(&format!("{down}mov_imm r3, 0\n{up}stop")).blocks;
    assert!((0..DEPTH).all(|level| blocks[level].successors == [level + 1, 2 * DEPTH - level]));
}

#[test]
fn arguments_and_results_pass_through_a_long_chain_of_calls() {
    let links: Vec<_> = (1..2_000).map(|link| format!("compute f{link}:\ncall f{}\nret r1\n", link - 1)).collect();
    let flows = flows(&format!(
        "compute f0:\niadd r12l, r13, r14\nret r1\n{}compute shader:\nwait 0\ncall f1999\nmov r2l, r12l\nstop",
        links.concat()
    ));
    assert_eq!(flows[0].live, [7, 3]);
    assert_eq!(flows[2_000].live, [4, 7, 2, 0]);
}

/// Random bytes are seldom a mask instruction or a near jump, so those are mixed in.
fn piece() -> impl Strategy<Value = Vec<u8>> {
    let jump = (prop::sample::select(vec![0x00, 0x10, 0x20]), -60..60i32)
        .prop_map(|(opcode, distance)| [&[opcode, 0xc0], &distance.to_le_bytes()[..]].concat());
    let mask = (prop::sample::select(vec![0x42, 0x52]), any::<u8>(), prop::sample::select(vec![0, 0x44]))
        .prop_map(|(opcode, kind, source)| vec![opcode, kind, source, 0, 0, 0]);
    let count = (0..5u8).prop_map(|count| vec![0x62, 0, count, 0]);
    let ret = Just(vec![0x14, 0x02]);
    prop_oneof![3 => vec(any::<u8>(), 8..9), 2 => jump, 4 => mask, 1 => count, 1 => ret]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_blocks_of_any_bytes_cover_their_rows(pieces in vec(piece(), 1..60), noise in vec(any::<u8>(), 0..200)) {
        let mut code = lanescope_agx::read("input", b"compute shader:\nstop").unwrap();
        let shader = &mut code.shaders[0];
        shader.bytes = [pieces.concat(), noise].concat();
        shader.functions[0].range = 0..shader.bytes.len();
        let (flow, rows) = (Flow::of(shader, &shader.functions[0]), shader.rows(0..shader.bytes.len()).count());
        prop_assert!(flow.blocks.iter().flat_map(|block| block.rows.clone()).eq(0..rows));
        prop_assert!(flow.blocks.iter().flat_map(|block| &block.successors).all(|&next| next < flow.blocks.len()));
        prop_assert_eq!(flow.live.len(), rows);
    }
}
