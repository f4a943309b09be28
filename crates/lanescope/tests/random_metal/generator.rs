//! Writes a kernel that ends, has no race and no undefined behaviour, and whose results have one right value.
//!
//! Expressions have no side effects. Each function folds what it computes into its `hash`, which reaches a buffer.

use crate::calls::Signature;
use crate::types::{Place, Scalar, Shape, Space, UINT};

/// What a kernel stresses. Each has the arithmetic and the memory accesses of the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Profile {
    Arithmetic,
    Flow,
    Calls,
    Recursion,
    Cooperation,
    Pressure,
}

pub(crate) struct Kernel {
    pub source: String,
    pub groups: u32,
    pub group_size: u32,
    pub buffers: Vec<(&'static str, Vec<u8>)>,
}

/// Threadgroups and their size, with whole and partial SIMD groups.
const GRIDS: [(u32, u32); 6] = [(1, 32), (2, 32), (1, 64), (3, 7), (1, 45), (1, 96)];

/// Struct 0 is the row: the type of the inputs, and of each thread's own piece of device and threadgroup memory.
pub(crate) const ROW: Shape = Shape::Struct(0);
const ROW_BYTES: u32 = 256;
const INPUT_ROWS: u32 = 8;

/// The pointers to rows that the kernel has, and may pass on.
pub(crate) const ROWS: [(&str, Space); 4] =
    [("input", Space::Input), ("table", Space::Constant), ("row", Space::Device), ("cell", Space::Threadgroup)];

const PRELUDE: &str = "\
#include <metal_stdlib>
using namespace metal;
template <typename T> T divisor(T x) { return x == T(0) || x == T(-1) ? T(3) : x; }
template <typename T> T bounded(T x) { return clamp(x, T(-32), T(32)); }
uint fold(ulong x) { return uint(x) ^ uint(x >> 32) * 7u; }";

pub(crate) struct Generator {
    state: u64,
    pub profile: Profile,
    pub group_size: u32,
    source: String,
    indent: usize,
    names: u32,
    pub structs: Vec<Vec<Shape>>,
    pub functions: Vec<Signature>,
    /// The rows that every function is given.
    pub passed_rows: Vec<(&'static str, Space)>,
    /// The function being written, unless it is the kernel.
    pub current: Option<usize>,
    /// How many more calls one run of it may make.
    pub calls_left: u32,
    pub scope: Vec<Place>,
}

impl Kernel {
    pub(crate) fn new(seed: u64, profile: Profile) -> Self {
        let mut generator = Generator {
            state: seed ^ profile as u64,
            profile,
            group_size: 0,
            source: String::new(),
            indent: 0,
            names: 0,
            structs: Vec::new(),
            functions: Vec::new(),
            passed_rows: Vec::new(),
            current: None,
            calls_left: 0,
            scope: Vec::new(),
        };
        let (groups, group_size) = generator.pick(&GRIDS);
        generator.group_size = group_size;
        generator.line(PRELUDE);
        generator.structs();
        generator.cooperation_prelude();
        generator.functions();
        generator.kernel();

        let zeros = |each: u32| vec![0; (groups * group_size * each) as usize];
        let mut noise = |bytes: u32| (0..bytes).map(|_| generator.next() as u8).collect();
        let buffers = vec![
            ("inputs", noise(INPUT_ROWS * ROW_BYTES)),
            ("table", noise(ROW_BYTES)),
            ("counters", noise(64)),
            ("rows", zeros(ROW_BYTES)),
            ("results", zeros(4)),
        ];
        Self { source: generator.source, groups, group_size, buffers }
    }
}

impl Generator {
    pub(crate) fn next(&mut self) -> u64 {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state ^ self.state >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    }

    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        (self.next() % u64::from(bound)) as u32
    }

    pub(crate) fn one_in(&mut self, count: u32) -> bool {
        self.below(count) == 0
    }

    pub(crate) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize].clone()
    }

    pub(crate) fn find(&mut self, fits: impl Fn(&Place) -> bool) -> Option<Place> {
        let fitting: Vec<_> = (0..self.scope.len()).filter(|&index| fits(&self.scope[index])).collect();
        let index = (!fitting.is_empty()).then(|| self.pick(&fitting))?;
        Some(self.scope[index].clone())
    }

    pub(crate) fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub(crate) fn line(&mut self, text: impl AsRef<str>) {
        self.source.extend([&"  ".repeat(self.indent), text.as_ref(), "\n"]);
    }

    /// Writes `head { ... tail`. What is declared inside is forgotten afterwards.
    pub(crate) fn braces(&mut self, head: &str, tail: &str, body: impl FnOnce(&mut Self)) {
        self.line(format!("{head} {{"));
        let outer = self.scope.len();
        self.indent += 1;
        body(self);
        self.indent -= 1;
        self.scope.truncate(outer);
        self.line(tail);
    }

    /// Makes a name known, with the members that it has. The inputs are random bytes, so their floats are left out.
    pub(crate) fn bind(&mut self, text: &str, shape: Shape, space: Space) {
        if let Shape::Struct(index) = shape {
            for (member, shape) in self.structs[index].clone().into_iter().enumerate() {
                self.bind(&format!("{text}.m{member}"), shape, space);
            }
        }
        if space.is_writable() || shape.element().is_some_and(|ty| !ty.is_float()) {
            self.scope.push(Place { text: text.to_owned(), shape, space });
        }
    }

    pub(crate) fn integer_type(&mut self) -> Scalar {
        let bits = self.pick(&[8, 16, 32, 32, 32, 64]);
        self.pick(&[Scalar::Signed(bits), Scalar::Unsigned(bits)])
    }

    pub(crate) fn scalar_type(&mut self) -> Scalar {
        if self.one_in(5) { Scalar::Float(self.pick(&[16, 32])) } else { self.integer_type() }
    }

    /// A scalar, a vector, or an array of at most `longest` elements.
    pub(crate) fn plain_shape(&mut self, longest: u32) -> Shape {
        let ty = self.scalar_type();
        match self.below(5) {
            0 => Shape::Vector(ty, 2 + self.below(3)),
            1 if longest > 0 => Shape::Array(ty, 1 + self.below(longest)),
            _ => Shape::Scalar(ty),
        }
    }

    pub(crate) fn shape(&mut self, longest: u32) -> Shape {
        if self.one_in(7) { Shape::Struct(1 + self.below(2) as usize) } else { self.plain_shape(longest) }
    }

    /// Every struct starts with `uint`s, which can carry a hash. No member takes more than 32 bytes.
    fn structs(&mut self) {
        let mut row = vec![Shape::Array(UINT, 8)];
        row.extend((0..3).map(|_| Shape::Vector(self.scalar_type(), 2 + self.below(3))));
        row.extend((0..3).map(|_| Shape::Array(self.scalar_type(), 4)));
        self.structs.push(row);
        for most in [2, 6] {
            let others: Vec<_> = (0..=self.below(most)).map(|_| self.plain_shape(4)).collect();
            self.structs.push([vec![Shape::Scalar(UINT)], others].concat());
        }
        for (index, members) in self.structs.clone().into_iter().enumerate() {
            let members: Vec<_> =
                (0..).zip(members).map(|(index, shape)| shape.declare(&format!("m{index}"))).collect();
            self.line(format!("struct S{index} {{ {}; }};", members.join("; ")));
        }
    }

    fn kernel(&mut self) {
        self.line("kernel void random_kernel(device const S0* inputs [[buffer(0)]], constant S0* table [[buffer(1)]],");
        self.line("    device Counters* counters [[buffer(2)]], device S0* rows [[buffer(3)]],");
        self.line("    device uint* results [[buffer(4)]], uint id [[thread_position_in_grid]],");
        self.line("    uint local [[thread_index_in_threadgroup]], uint group [[threadgroup_position_in_grid]],");
        (self.current, self.calls_left) = (None, 10);
        self.braces("    uint lane [[thread_index_in_simdgroup]])", "}", |g| {
            g.line(format!("device const S0* input = inputs + id % {INPUT_ROWS}u;"));
            g.line("device S0* row = rows + id;");
            let has_cell = g.one_in(3) || g.passed_rows.contains(&ROWS[3]);
            if has_cell {
                g.line(format!("threadgroup S0 cells[{}];", g.group_size));
                g.line("threadgroup S0* cell = cells + local;");
                g.line("*cell = *row;");
            }
            for (name, space) in &ROWS[..3 + usize::from(has_cell)] {
                g.bind(&format!("(*{name})"), ROW, *space);
            }
            g.line("uint hash = id * 2654435761u + input->m0[0];");
            for name in ["hash", "id", "local", "group", "lane"] {
                g.bind(name, Shape::Scalar(UINT), Space::Fixed);
            }
            g.open_threadgroup();
            g.body();
            g.close_threadgroup();
            g.line("results[id] = hash;");
        });
    }
}
