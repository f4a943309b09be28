//! Writes a shader that ends and reads nothing undefined. It keeps its state in variables of every kind that the
//! optimizer tells apart, and changes them under divergent control flow.

use proptest::prelude::Rng;
use proptest::test_runner::TestRng;

const HEAD: &str = "#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 24) in;
layout(constant_id = 0) const uint KNOB = 1;
layout(push_constant) uniform Push { uvec2 pushed; };
layout(binding = 0) buffer Out { uint results[]; };
struct Pair { uint first; uvec2 second; };
#define ID gl_GlobalInvocationID.x
uint kept, unread;
";
const FUNCTIONS: u32 = 3;

pub(crate) struct Generator {
    random: TestRng,
    names: u32,
    /// Whatever can be read and assigned here. `#` stands for an index of 0 or 1.
    places: Vec<String>,
    /// The functions before the current one.
    callable: u32,
}

impl Generator {
    pub(crate) fn shader(random: TestRng) -> String {
        let mut generator = Self { random, names: 0, places: Vec::new(), callable: 0 };
        let mut text = HEAD.to_owned();
        for function in 0..FUNCTIONS {
            generator.places = ["given", "changed", "kept", "results[ID]"].map(str::to_owned).into();
            generator.callable = function;
            let body = generator.statements(3, false);
            let sum = generator.places.join(" * 31u + ").replace('#', "1");
            text.extend([format!("uint f{function}(uint given, inout uint changed) {{\n{body}return {sum};\n}}\n")]);
        }
        text + "void main() { kept = 5u; uint x = ID; uint y = f2(ID * 77u, x); results[ID] ^= x + y * 3u + kept; }\n"
    }

    fn below(&mut self, limit: u32) -> u32 {
        self.random.next_u32() % limit
    }

    fn statements(&mut self, depth: u32, is_in_loop: bool) -> String {
        (0..2 + self.below(4)).map(|_| self.statement(depth, is_in_loop) + "\n").collect()
    }

    fn block(&mut self, depth: u32, is_in_loop: bool) -> String {
        let outer = self.places.len();
        let body = self.statements(depth - 1, is_in_loop);
        self.places.truncate(outer);
        format!("{{\n{body}}}")
    }

    fn statement(&mut self, depth: u32, is_in_loop: bool) -> String {
        self.names += 1;
        let (name, place, value, test) = (format!("v{}", self.names), self.place(), self.value(2), self.test());
        let other = self.value(1);
        let (text, parts): (_, &[_]) = match self.below(if depth == 0 { 13 } else { 19 }) {
            0 => (format!("uint {name} = {value};"), &[""]),
            1 => (format!("uint {name}; if ({test}) {name} = {value}; else {name} = {other};"), &[""]),
            2 => (format!("uvec2 {name}; {name}.y = {value}; {name}.x = {other};"), &[".x", ".y"]),
            3 => (format!("Pair {name} = Pair({value}, uvec2({other}));"), &[".first", ".second.x", ".second[#]"]),
            4 => (format!("uint {name}[2] = uint[]({value}, {other});"), &["[#]"]),
            5 => (format!("uint {name} = {value}; unread = {name}++;"), &[""]),
            6 if self.callable > 0 => {
                (format!("uint {name} = f{}({value}, {place});", self.below(self.callable)), &[""])
            }
            7 if is_in_loop => (format!("if ({test}) {};", ["break", "continue"][self.below(2) as usize]), &[]),
            8 => (format!("if ({test} && {value} % 5u == 0u) return {other};"), &[]),
            9 => {
                (format!("float {name}; {place} += uint(4. * modf(float({value} % 64u) / 4., {name}) + {name});"), &[])
            }
            6..=10 => (format!("{place} = {value};"), &[]),
            11 | 12 => (format!("{place} += {value};"), &[]),
            13 => (format!("if ({test} || ++{place} % 3u == 0u) {}", self.block(depth, is_in_loop)), &[]),
            14 => {
                (format!("if ({test}) {} else {}", self.block(depth, is_in_loop), self.block(depth, is_in_loop)), &[])
            }
            15 => (format!("for (uint {name} = {value} % 3u; {name} < 3u; {name}++) {}", self.block(depth, true)), &[]),
            16 => (format!("uint {name} = 0u; do {} while (++{name} < 3u && {test});", self.block(depth, true)), &[]),
            17 => (format!("for (;;) {{ {} break; }}", self.block(depth, false)), &[]),
            _ => {
                let [a, b, c] = [(); 3].map(|()| self.block(depth, is_in_loop));
                (format!("switch ({value} % 4u) {{ case 0u: {a} case 1u: case 2u: {b} break; default: {c} }}"), &[])
            }
        };
        self.places.extend(parts.iter().map(|part| format!("{name}{part}")));
        text
    }

    fn place(&mut self) -> String {
        let (chosen, index) = (self.below(self.places.len() as u32), self.below(5));
        self.places[chosen as usize].replace('#', ["0", "1", "0", "1", "given & 1u"][index as usize])
    }

    fn test(&mut self) -> String {
        format!("({} & {}u) != 0u", self.value(1), 1 << self.below(4))
    }

    fn value(&mut self, depth: u32) -> String {
        match self.below(if depth == 0 { 6 } else { 13 }) {
            0..=3 => self.place(),
            4 => format!("{}u", self.below(4)),
            5 => ["ID", "KNOB", "pushed.x", "pushed[given & 1u]"][self.below(4) as usize].to_owned(),
            6 => format!("subgroupAdd({})", self.value(depth - 1)),
            7 => format!("max({}, {})", self.value(depth - 1), self.value(0)),
            8 => format!("({} ? {} : {})", self.test(), self.value(depth - 1), self.value(0)),
            choice => {
                format!("({} {} {})", self.value(depth - 1), ["+", "-", "*", "^"][choice as usize - 9], self.value(0))
            }
        }
    }
}
