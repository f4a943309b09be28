//! Gathers the accesses of a region that differ only by a constant, so that one guard checks them all and neighbouring
//! words move together.

use lanescope_ir::Type;
use rustc_hash::FxHashMap;

use super::graph::Piece;
use crate::code::{IndexKind, Inst, Meaning, Pattern, Reach, Work};
use crate::steps::address::displacement;
use crate::vector::{Bounds, Reg};

/// Larger constants stay in their registers, so that sums of them fit in 32 bits.
const MOST_BIAS: i64 = 1 << 20;
const MOST_DISPLACEMENT: i64 = 1 << 29;

pub(super) type Constants = FxHashMap<Reg, u64>;

/// What the accesses of a group have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key {
    pub is_store: bool,
    pub base: Reg,
    /// With the position in the region of the instruction that last wrote it.
    pub index: (Reg, Option<usize>),
    pub bias: Reg,
    pub scale: u32,
    pub kind: IndexKind,
}

/// A load or a store, with a constant bias moved into its displacement.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub key: Key,
    pub reach: Reach,
    pub piece: Piece,
    folded_bias: i32,
}

pub(super) struct Group {
    pub key: Key,
    /// Whether each workgroup of the batch has a window of its own, as far from the first as its shared memory is.
    pub moves_with_workgroup: bool,
    /// The pattern that the quick path is for. With [`Pattern::Scattered`] there is none.
    pub pattern: Pattern,
    /// The number of its window.
    pub window: usize,
    /// Each covers one member, or a row of them.
    pub pieces: Vec<Piece>,
    members: Vec<Member>,
}

/// What must be known of memory before a region runs.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Window {
    pub base: Reg,
    pub bias: Reg,
    pub displacement: i32,
    pub is_shared: bool,
    pub bounds: Bounds,
}

impl Member {
    /// `earlier` are the instructions of the region before it. Gives `None` for one that is not compiled.
    pub(super) fn new(inst: &Inst, meaning: &Meaning, earlier: &[Inst], constants: &Constants) -> Option<Self> {
        let (Work::Load(ty, reach) | Work::Store(ty, reach)) = meaning.work else { return None };
        let ([base, index, mut bias, _], scale) = (inst.args, inst.immediates[0].max(1));
        let index_type = if inst.index == IndexKind::Wide { Type::I64 } else { Type::I32 };
        let constant = constants.get(&bias).map(|&bits| index_type.signed(bits));
        let folded_bias = constant.filter(|bias| (-MOST_BIAS..=MOST_BIAS).contains(bias)).unwrap_or(0);
        if constant == Some(folded_bias) {
            bias = Reg::ZERO;
        }
        let displacement = displacement(inst) + folded_bias * i64::from(scale);
        let index = (index, earlier.iter().rposition(|earlier| earlier.result == index));
        (displacement.abs() <= MOST_DISPLACEMENT && i64::from(scale) <= MOST_DISPLACEMENT).then_some(Self {
            key: Key { is_store: matches!(meaning.work, Work::Store(..)), base, index, bias, scale, kind: inst.index },
            reach,
            piece: Piece { displacement: displacement as i32, bytes: ty.bytes() as u8 },
            folded_bias: folded_bias as i32,
        })
    }

    /// Whether it does the same if each vector makes both accesses before the next vector makes either.
    pub(super) fn commutes_with(&self, other: &Self) -> bool {
        let (low, high) = (self.piece, other.piece);
        let (low, high) = if low.displacement < high.displacement { (low, high) } else { (high, low) };
        let are_fields_of_one_element = end(low) <= high.displacement
            && i64::from(end(high) - low.displacement) <= self.key.scale.into()
            && self.key == other.key;
        let are_distinct = self.reach.global.zip(other.reach.global).is_some_and(|(a, b)| a != b);
        !(self.key.is_store || other.key.is_store) || are_distinct || are_fields_of_one_element
    }
}

fn end(piece: Piece) -> i32 {
    piece.displacement + i32::from(piece.bytes)
}

/// The groups of these members, and their windows.
pub(super) fn gather(members: impl Iterator<Item = Member>, has_several_workgroups: bool) -> (Vec<Group>, Vec<Window>) {
    let (mut groups, mut windows) = (Vec::<Group>::new(), Vec::new());
    for member in members {
        let Member { key, reach: Reach { is_shared, pattern, .. }, .. } = member;
        let moves_with_workgroup = is_shared && has_several_workgroups;
        match groups.iter_mut().find(|group| group.key == key) {
            Some(group) => group.members.push(member),
            None => groups.push(Group {
                key,
                moves_with_workgroup,
                pattern,
                window: 0,
                pieces: Vec::new(),
                members: vec![member],
            }),
        }
    }
    for group in &mut groups {
        group.choose_pieces();
        let window = group.needs();
        group.window = windows.iter().position(|known| *known == window).unwrap_or_else(|| {
            windows.push(window);
            windows.len() - 1
        });
    }
    (groups, windows)
}

impl Group {
    /// The piece that moves a member: its own, or a row of words.
    pub(super) fn piece_of(&self, member: Piece) -> Piece {
        let holds = |&&row: &&Piece| {
            let offset = member.displacement - row.displacement;
            row == member || member.bytes == 4 && offset >= 0 && offset % 4 == 0 && end(member) <= end(row)
        };
        self.pieces.iter().find(holds).copied().unwrap_or(member)
    }

    fn choose_pieces(&mut self) {
        let Key { is_store, scale, .. } = self.key;
        if is_store && self.pattern == Pattern::Equal {
            self.pattern = Pattern::Scattered;
        }
        let mut sorted: Vec<_> = self.members.iter().map(|member| member.piece).collect();
        sorted.sort_by_key(|piece| (piece.displacement, piece.bytes));
        sorted.dedup();
        let has_rows = self.pattern == Pattern::Scattered || self.pattern == Pattern::Consecutive && scale > 4;
        let mut rest = &sorted[..];
        while let [first, ..] = *rest {
            let word = |number: usize| Piece { displacement: first.displacement + 4 * number as i32, bytes: 4 };
            let words = (0..4).take_while(|&number| has_rows && rest.get(number) == Some(&word(number))).count();
            let (count, bytes) = match words {
                // A load may take a fourth word along, unless that lies in the next element.
                3 if is_store || scale < 16 => (2, 8),
                3 | 4 => (words, 16),
                2 => (2, 8),
                _ => (1, first.bytes),
            };
            self.pieces.push(Piece { bytes, ..first });
            rest = &rest[count..];
        }
        if self.pattern == Pattern::Consecutive && self.pieces.iter().any(|piece| u32::from(piece.bytes) != scale) {
            self.pattern = Pattern::Scattered;
        }
    }

    pub(super) fn is_shared(&self) -> bool {
        self.members[0].reach.is_shared
    }

    /// The displacement that the pieces are counted from.
    pub(super) fn start(&self) -> i32 {
        self.pieces[0].displacement
    }

    fn needs(&self) -> Window {
        let Key { base, bias, scale, kind, .. } = self.key;
        let bytes = self.pieces.iter().map(|&piece| end(piece) - self.start()).max().unwrap_or(0) as u32;
        // Within these indices, no folded bias makes the sum wrap.
        let most = i32::MAX - 1 - MOST_BIAS as i32;
        let least_bias = self.members.iter().map(|member| member.folded_bias).min().unwrap_or(0);
        let least = if kind == IndexKind::Unsigned { -least_bias } else { -most };
        let bias = if kind == IndexKind::Wide { Reg::ZERO } else { bias };
        let bounds = Bounds { bytes, scale, least, most };
        Window { base, bias, displacement: self.start(), is_shared: self.is_shared(), bounds }
    }
}
