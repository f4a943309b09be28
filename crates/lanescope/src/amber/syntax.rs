//! What a script declares and commands. Names have become indices, and numbers bits.

use std::sync::Arc;
use std::time::Duration;

use lanescope_ir::image::{Picture, Sampler};
use lanescope_launch::number::Value;
use lanescope_source::Span;
use lanescope_spirv::Version;

use super::types::{Literal, Shape};

#[derive(Debug, Default)]
pub(super) struct Declarations {
    pub shaders: Vec<Shader>,
    pub buffers: Vec<Buffer>,
    pub pipelines: Vec<Pipeline>,
    pub commands: Vec<Command>,
    pub is_robust: bool,
    pub timeout: Option<Duration>,
    pub skipped_optimizations: Vec<Span>,
}

#[derive(Debug)]
pub(super) struct Shader {
    pub language: Language,
    pub version: Option<Version>,
    pub text: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Glsl,
    Metal,
    Wgsl,
    Assembly,
    /// A binary, or a hex dump of one.
    Words,
}

#[derive(Clone, Debug)]
pub(super) enum Text {
    /// A part of the script, with the number of lines in front of it.
    Inline(Span, u32),
    File(FileName),
}

#[derive(Clone, Debug)]
pub(super) struct FileName {
    pub path: String,
    pub span: Span,
}

#[derive(Debug)]
pub(super) struct Buffer {
    pub name: String,
    pub span: Span,
    pub element: Arc<Shape>,
    pub contents: Contents,
    /// There is one if it has a width and a format, unless a file or a copy is to give them.
    pub picture: Option<Picture>,
}

/// A count is one of elements. A fill with no values gives zeros.
#[derive(Debug)]
pub(super) enum Contents {
    Values(Vec<Value>),
    Fill { count: u64, element: Vec<Value> },
    Series { count: u64, start: Literal, step: Literal },
    TextFile(FileName),
    BinaryFile(FileName),
    Png { file: FileName, levels: u32 },
}

#[derive(Clone, Debug)]
pub(super) struct Pipeline {
    pub shader: usize,
    pub entry: Option<String>,
    pub constants: Vec<(u32, Value)>,
    pub workgroup_size: Option<[u32; 3]>,
    pub subgroup_size: Option<SubgroupSize>,
    pub bindings: Vec<Binding>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum SubgroupSize {
    Exactly(u32),
    Least,
    Most,
}

#[derive(Clone, Debug)]
pub(super) struct Binding {
    pub span: Span,
    pub target: Target,
    pub source: Source,
    /// For each image that has a sampler of its own.
    pub sampler: Option<Sampler>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Descriptor {
        set: u32,
        binding: u32,
    },
    PushConstants,
    /// By its name or its index.
    Argument(String),
}

#[derive(Clone, Debug)]
pub(super) enum Source {
    /// One for each element of an array of buffers.
    Views(Vec<View>),
    Samplers(Vec<Sampler>),
    Value(Value),
    WorkgroupBytes(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    pub buffer: usize,
    pub offset: u64,
    /// By default, to the end.
    pub length: Option<u64>,
    /// The first level of an image that the kernel sees.
    pub level: u32,
}

#[derive(Debug)]
pub(super) struct Command {
    pub span: Span,
    pub action: Action,
}

#[derive(Debug)]
pub(super) enum Action {
    Run { pipeline: usize, groups: [u32; 3] },
    Copy { from: usize, to: usize },
    Expect(Expectation),
    Repeat { count: u64, body: Vec<Command> },
}

#[derive(Debug)]
pub(super) enum Expectation {
    /// Each value has its offset in the buffer, and its place in the script.
    Values {
        buffer: usize,
        relation: Relation,
        values: Vec<(u64, Wanted, Span)>,
    },
    Same([usize; 2]),
    /// The root of the mean of the squared differences is at most this.
    Near([usize; 2], f64),
    /// The distance between the histograms of two images is at most this.
    Alike([usize; 2], f64),
    Patch(Patch),
}

/// A rectangle of one colour.
#[derive(Debug)]
pub(super) struct Patch {
    pub buffer: usize,
    pub corner: [u32; 2],
    pub size: [u32; 2],
    /// From red on, in 255ths. A tolerance is a share of 1.
    pub channels: Vec<(u8, Relation)>,
}

/// Amber rounds a wanted float to 32 bits at the least.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wanted {
    pub stored_as: lanescope_launch::number::Number,
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Relation {
    Equal,
    Within(f64),
    WithinPercent(f64),
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    /// How far a tolerance lets a number be from `wanted`.
    pub(super) fn allowance(self, wanted: f64) -> f64 {
        match self {
            Self::Within(most) => most,
            Self::WithinPercent(percent) => wanted.abs() * percent / 100.0,
            _ => 0.0,
        }
    }
}
