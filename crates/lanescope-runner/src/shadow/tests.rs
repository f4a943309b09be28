use super::*;
use crate::Grid;

const INVOCATIONS: usize = 16;

/// What a verdict says, apart from which of several racing accesses it names.
fn gist(verdict: Verdict, action: Action) -> (bool, bool) {
    (verdict.race.is_some(), verdict.unwritten && action != Action::Write)
}

#[test]
fn a_batch_gets_the_verdicts_of_its_accesses_one_by_one() {
    let grid = Grid { groups: [1000, 1, 1], group_size: [INVOCATIONS as u32, 1, 1], subgroup_size: 4 };
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    let (mut races, mut deferred) = (0, 0);
    for round in 0..600 {
        let (is_shared, size) = (round % 3 != 0, [64, 80, 8192][below(3)]);
        let (mut order, mut group) = (Order::new(&grid), 0);
        let [mut together, mut apart] =
            [(); 2].map(|()| Shadow::new(size as u64, is_shared, is_shared && round % 2 == 0));
        order.start_group(group);
        for site in 0..60 {
            match below(20) {
                0 => {
                    group += 1;
                    order.start_group(group);
                }
                1..8 => order.workgroup_barrier(),
                8 => order.subgroup_barrier(4..8),
                _ => {}
            }
            let action =
                [Action::Read, Action::Read, Action::Read, Action::Write, Action::Write, Action::AtomicWrite][below(6)];
            let (bytes, stride, start) =
                ([4, 4, 4, 4, 4, 4, 8, 2][below(8)], [0, 4, 4, 4, 8][below(5)], [0, 0, 4, 4064][below(4)]);
            let lanes: Vec<u8> = (0..INVOCATIONS as u8).step_by([1, 1, 1, 5][below(4)]).collect();
            let offsets: Vec<u32> = lanes
                .iter()
                .map(|&lane| ((start + usize::from(lane) * stride) % size).min(size - bytes) as u32)
                .collect();
            let (all, mut notable) =
                (Accesses { first: order.record(site, 0), bytes, lanes: &lanes, offsets: &offsets }, Vec::new());
            together.access_all(&mut order, action, all, &mut notable);
            deferred += usize::from(!together.backlog.is_empty());
            for (position, (record, offset)) in all.iter().enumerate() {
                let want = gist(apart.access(&mut order, record, action, offset, bytes), action);
                let got = notable
                    .iter()
                    .find(|(at, _)| *at == position)
                    .map_or_else(Verdict::default, |&(_, verdict)| verdict);
                assert_eq!(gist(got, action), want, "round {round}, site {site}, lane {position}");
                races += usize::from(want.0);
            }
        }
    }
    assert!(races > 1000 && deferred > 1000, "{races} races, {deferred} batches deferred");
}
