//! Writes a program as a SPIR-V listing, the way an unoptimizing compiler would.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::program::{ARRAY, Condition, Expression, Flavour, INPUTS, Operator, Program, Statement, VARIABLES};

/// How many calls may nest below the first.
pub(crate) const DEPTH: u32 = 2;

const VULKAN_HEAD: &str = "OpCapability Shader\nOpCapability GroupNonUniformArithmetic\nOpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main \"main\" %global %group %in %out\nOpDecorate %words ArrayStride 4\nOpDecorate %Block Block
OpMemberDecorate %Block 0 Offset 0\nOpDecorate %in Binding 0\nOpDecorate %out Binding 1\n";
const VULKAN_TYPES: &str = "%words = OpTypeRuntimeArray %u32\n%Block = OpTypeStruct %words
%p_Block = OpTypePointer StorageBuffer %Block\n%p_word = OpTypePointer StorageBuffer %u32
%in = OpVariable %p_Block StorageBuffer\n%out = OpVariable %p_Block StorageBuffer\n%main_type = OpTypeFunction %void
%function = OpTypeFunction %u32 %u32 %u32 %u32\n";
const OPENCL_HEAD: &str = "OpCapability Addresses\nOpCapability Kernel\nOpCapability FunctionPointersINTEL
OpExtension \"SPV_INTEL_function_pointers\"\nOpMemoryModel Physical64 OpenCL\nOpEntryPoint Kernel %main \"main\" %global %group\n";
const OPENCL_TYPES: &str =
    "%p_word = OpTypePointer CrossWorkgroup %u32\n%main_type = OpTypeFunction %void %p_word %p_word
%function = OpTypeFunction %u32 %u32 %u32 %u32 %p_word\n%p_function = OpTypePointer CodeSectionINTEL %function\n";
const COMMON: &str = "OpDecorate %global BuiltIn GlobalInvocationId\nOpDecorate %group BuiltIn WorkgroupId
%void = OpTypeVoid\n%bool = OpTypeBool\n%u8 = OpTypeInt 8 0\n%u16 = OpTypeInt 16 0\n%u32 = OpTypeInt 32 0\n%u64 = OpTypeInt 64 0
%f32 = OpTypeFloat 32\n%v3 = OpTypeVector %u32 3\n%p_v3 = OpTypePointer Input %v3\n%global = OpVariable %p_v3 Input
%group = OpVariable %p_v3 Input\n%p_own = OpTypePointer Function %u32\n";

#[derive(Default)]
struct Writer {
    opencl: bool,
    constants: BTreeSet<(u32, u32)>,
    variables: String,
    code: String,
    next_id: u32,
    function: usize,
    /// The merge block and continue target of each enclosing loop.
    loops: Vec<[String; 2]>,
}

pub(crate) fn listing(program: &Program) -> String {
    let mut writer = Writer { opencl: program.flavour == Flavour::OpenCl, ..Writer::default() };
    let mut functions = writer.main();
    for (index, function) in program.functions.iter().enumerate() {
        functions += &writer.function(index, if function.inline { "None" } else { "DontInline" }, &function.body);
    }
    let (head, types) = if writer.opencl { (OPENCL_HEAD, OPENCL_TYPES) } else { (VULKAN_HEAD, VULKAN_TYPES) };
    let length = writer.number(ARRAY);
    let mut text = format!("OpCapability Int8\nOpCapability Int16\nOpCapability Int64\n{head}{COMMON}{types}");
    for (bits, value) in &writer.constants {
        writeln!(text, "%c{bits}_{value} = OpConstant %u{bits} {value}").unwrap();
    }
    for index in (0..program.functions.len()).filter(|_| writer.opencl) {
        writeln!(text, "%address{index} = OpConstantFunctionPointerINTEL %p_function %f{index}").unwrap();
    }
    format!("{text}%array = OpTypeArray %u32 {length}\n%p_array = OpTypePointer Function %array\n{functions}")
}

macro_rules! put {
    ($writer:expr, $($text:tt)*) => {{
        let text = format!($($text)*);
        writeln!($writer.code, "{text}").unwrap();
    }};
}

/// Writes an instruction and gives its result id.
macro_rules! value {
    ($writer:expr, $($text:tt)*) => {{
        let (text, id) = (format!($($text)*), $writer.id());
        put!($writer, "{id} = {text}");
        id
    }};
}

impl Writer {
    fn id(&mut self) -> String {
        self.next_id += 1;
        format!("%t{}", self.next_id)
    }

    fn constant(&mut self, bits: u32, value: u32) -> String {
        self.constants.insert((bits, value));
        format!("%c{bits}_{value}")
    }

    fn number(&mut self, value: u32) -> String {
        self.constant(32, value)
    }

    fn local(&mut self, initial: &str) -> String {
        let id = self.id();
        writeln!(self.variables, "{id} = OpVariable %p_own Function").unwrap();
        put!(self, "OpStore {id} {initial}");
        id
    }

    fn word(&mut self, buffer: &str, index: &str) -> String {
        if self.opencl {
            value!(self, "OpInBoundsPtrAccessChain %p_word {buffer} {index}")
        } else {
            value!(self, "OpAccessChain %p_word {buffer} {} {index}", self.number(0))
        }
    }

    fn main(&mut self) -> String {
        put!(self, "%main = OpFunction %void None %main_type");
        if self.opencl {
            put!(self, "%in = OpFunctionParameter %p_word\n%out = OpFunctionParameter %p_word");
        }
        put!(self, "{} = OpLabel", self.id());
        let [id, group] = [Expression::GlobalId, Expression::GroupId].map(|position| self.expression(&position));
        let result = value!(
            self,
            "OpFunctionCall %u32 %f0 {id} {group} {} {}",
            self.number(DEPTH),
            if self.opencl { "%in" } else { "" }
        );
        put!(self, "OpStore {} {result}\nOpReturn\nOpFunctionEnd", self.word("%out", &id));
        std::mem::take(&mut self.code)
    }

    fn function(&mut self, index: usize, control: &str, body: &[Statement]) -> String {
        self.function = index;
        let mut head = format!("%f{index} = OpFunction %u32 {control} %function\n");
        for name in ["a", "b", "depth"] {
            writeln!(head, "%{name}{index} = OpFunctionParameter %u32").unwrap();
        }
        if self.opencl {
            writeln!(head, "%in{index} = OpFunctionParameter %p_word").unwrap();
        }
        writeln!(head, "{} = OpLabel\n%array{index} = OpVariable %p_array Function", self.id()).unwrap();
        let mut places = Vec::new();
        for (variable, initial) in
            [format!("%a{index}"), format!("%b{index}"), self.number(2), self.number(3)].iter().enumerate()
        {
            writeln!(head, "{} = OpVariable %p_own Function", self.variable(variable)).unwrap();
            put!(self, "OpStore {} {initial}", self.variable(variable));
            places.push(self.variable(variable));
        }
        for element in 0..ARRAY {
            places.push(self.element(&Expression::Constant(element)));
            put!(self, "OpStore {} {}", places[places.len() - 1], self.number(5 + element));
        }
        self.statements(body);
        let digest = places.iter().fold(self.number(0), |digest, place| {
            value!(
                self,
                "OpIAdd %u32 {} {}",
                value!(self, "OpIMul %u32 {digest} {}", self.number(31)),
                value!(self, "OpLoad %u32 {place}")
            )
        });
        format!(
            "{head}{}{}OpReturnValue {digest}\nOpFunctionEnd\n",
            std::mem::take(&mut self.variables),
            std::mem::take(&mut self.code)
        )
    }

    fn variable(&self, variable: usize) -> String {
        format!("%v{}_{variable}", self.function)
    }

    fn modulo(&mut self, value: &Expression, divisor: u32) -> String {
        value!(self, "OpUMod %u32 {} {}", self.expression(value), self.number(divisor))
    }

    fn element(&mut self, index: &Expression) -> String {
        value!(self, "OpAccessChain %p_own %array{} {}", self.function.to_owned(), self.modulo(index, ARRAY))
    }

    fn merge(&mut self, text: &str) {
        if !self.opencl {
            put!(self, "{text} None");
        }
    }

    /// Each side returns the instruction that ends it, if it does not go on to the merge block.
    fn branch(&mut self, test: &str, then: impl FnOnce(&mut Self) -> Option<String>, otherwise: &[Statement]) {
        let [yes, no, end] = [(); 3].map(|()| self.id());
        self.merge(&format!("OpSelectionMerge {end}"));
        put!(self, "OpBranchConditional {test} {yes} {no}\n{yes} = OpLabel");
        put!(self, "{}\n{no} = OpLabel", then(self).unwrap_or(format!("OpBranch {end}")));
        self.statements(otherwise);
        put!(self, "OpBranch {end}\n{end} = OpLabel");
    }

    /// Takes one from a counter, and gives whether it was above zero.
    fn count_down(&mut self, counter: &str) -> String {
        let left = value!(self, "OpLoad %u32 {counter}");
        put!(self, "OpStore {counter} {}", value!(self, "OpISub %u32 {left} {}", self.number(1)));
        value!(self, "OpINotEqual %bool {left} {}", self.number(0))
    }

    /// Returns nothing, in the form that `branch` takes.
    fn statements(&mut self, statements: &[Statement]) -> Option<String> {
        for statement in statements {
            self.statement(statement);
        }
        None
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Assign(variable, value) => {
                put!(self, "OpStore {1} {0}", self.expression(value), self.variable(*variable));
            }
            Statement::Rotate => {
                let values: Vec<_> =
                    (0..VARIABLES).map(|variable| self.expression(&Expression::Variable(variable))).collect();
                (0..VARIABLES)
                    .for_each(|at| put!(self, "OpStore {} {}", self.variable(at), values[(at + 1) % VARIABLES]));
            }
            Statement::SetElement(index, value) => {
                put!(self, "OpStore {} {}", self.element(index), self.expression(value));
            }
            Statement::If(condition, then, otherwise) => self.when(condition, |this| this.statements(then), otherwise),
            Statement::Break(condition, body) => {
                self.when(condition, |this| this.statements(body).or(this.leave_loop(0)), &[]);
            }
            Statement::Continue(condition) => self.when(condition, |this| this.leave_loop(1), &[]),
            Statement::Return(condition, value) => {
                self.when(condition, |this| Some(format!("OpReturnValue {}", this.expression(value))), &[]);
            }
            Statement::Switch(selector, cases) => self.switch(selector, cases),
            Statement::Loop(count, body) => {
                let count = self.modulo(count, 5);
                let (counter, [header, start, next, end]) = (self.local(&count), [(); 4].map(|()| self.id()));
                put!(self, "OpBranch {header}\n{header} = OpLabel");
                let goes_on = self.count_down(&counter);
                self.merge(&format!("OpLoopMerge {end} {next}"));
                put!(self, "OpBranchConditional {goes_on} {start} {end}\n{start} = OpLabel");
                self.loops.push([end.clone(), next.clone()]);
                self.statements(body);
                self.loops.pop();
                put!(self, "OpBranch {next}\n{next} = OpLabel\nOpBranch {header}\n{end} = OpLabel");
            }
            Statement::Call(variable, choice, callees, args) => {
                let has_room = value!(self, "OpINotEqual %bool %depth{} {}", self.function.to_owned(), self.number(0));
                let call = |this: &mut Self| {
                    put!(this, "OpStore {1} {0}", this.call(choice.as_ref(), *callees, args), this.variable(*variable));
                    None
                };
                self.branch(&has_room, call, &[]);
            }
            Statement::Gotos(entry, blocks) => {
                let five = self.number(5);
                let (counter, [labels @ .., end]) = (self.local(&five), [(); 4].map(|()| self.id()));
                put!(self, "OpBranchConditional {} {} {}", self.condition(entry), labels[0], labels[1]);
                for (label, (body, condition, [then, otherwise])) in labels.iter().zip(blocks) {
                    put!(self, "{label} = OpLabel");
                    self.statements(body);
                    let choose = self.id();
                    put!(self, "OpBranchConditional {} {choose} {end}\n{choose} = OpLabel", self.count_down(&counter));
                    put!(
                        self,
                        "OpBranchConditional {} {} {}",
                        self.condition(condition),
                        labels[*then],
                        labels[*otherwise]
                    );
                }
                put!(self, "{end} = OpLabel");
            }
            Statement::Scan(variable, value) => {
                let (value, scope) = (self.expression(value), self.number(3));
                let [part, all] = ["InclusiveScan", "Reduce"]
                    .map(|span| value!(self, "OpGroupNonUniformIAdd %u32 {scope} {span} {value}"));
                put!(self, "OpStore {1} {0}", value!(self, "OpIAdd %u32 {part} {all}"), self.variable(*variable));
            }
        }
    }

    fn when(&mut self, condition: &Condition, then: impl FnOnce(&mut Self) -> Option<String>, otherwise: &[Statement]) {
        let test = self.condition(condition);
        self.branch(&test, then, otherwise);
    }

    fn leave_loop(&self, way: usize) -> Option<String> {
        self.loops.last().map(|targets| format!("OpBranch {}", targets[way]))
    }

    fn switch(&mut self, selector: &Expression, cases: &[(Vec<Statement>, bool)]) {
        let (selector, labels) = (self.modulo(selector, 4), (0..=cases.len()).map(|_| self.id()).collect::<Vec<_>>());
        let end = &labels[cases.len()];
        self.merge(&format!("OpSelectionMerge {end}"));
        let targets: Vec<_> = (0..cases.len()).map(|case| format!("{case} {}", labels[case])).collect();
        put!(self, "OpSwitch {selector} {end} {}", targets.join(" "));
        for (case, (body, falls)) in cases.iter().enumerate() {
            put!(self, "{} = OpLabel", labels[case]);
            self.statements(body);
            put!(self, "OpBranch {}", if *falls { &labels[case + 1] } else { end });
        }
        put!(self, "{end} = OpLabel");
    }

    fn call(&mut self, choice: Option<&Condition>, [first, second]: [usize; 2], args: &[Expression; 2]) -> String {
        let ([a, b], caller) = (args.each_ref().map(|arg| self.expression(arg)), self.function);
        let depth = value!(self, "OpISub %u32 %depth{caller} {}", self.number(1));
        let args = format!("{a} {b} {depth} {}", if self.opencl { format!("%in{caller}") } else { String::new() });
        let Some(choice) = choice else { return value!(self, "OpFunctionCall %u32 %f{first} {args}") };
        let pointer = value!(self, "OpSelect %p_function {} %address{first} %address{second}", self.condition(choice));
        value!(self, "OpFunctionPointerCallINTEL %u32 {pointer} {args}")
    }

    fn condition(&mut self, Condition(a, b): &Condition) -> String {
        value!(self, "OpULessThan %bool {} {}", self.modulo(a, 7), self.modulo(b, 8))
    }

    fn expression(&mut self, expression: &Expression) -> String {
        match expression {
            Expression::Constant(value) => self.number(*value),
            Expression::Variable(variable) => value!(self, "OpLoad %u32 {}", self.variable(*variable)),
            Expression::GlobalId => value!(self, "OpCompositeExtract %u32 {} 0", value!(self, "OpLoad %v3 %global")),
            Expression::GroupId => value!(self, "OpCompositeExtract %u32 {} 0", value!(self, "OpLoad %v3 %group")),
            Expression::Element(index) => value!(self, "OpLoad %u32 {}", self.element(index)),
            Expression::Input(index) => {
                let (index, buffer) = (
                    self.modulo(index, INPUTS),
                    if self.opencl { format!("%in{}", self.function) } else { "%in".to_owned() },
                );
                value!(self, "OpLoad %u32 {}", self.word(&buffer, &index))
            }
            Expression::Select(condition, pair) => {
                value!(
                    self,
                    "OpSelect %u32 {} {} {}",
                    self.condition(condition),
                    self.expression(&pair[0]),
                    self.expression(&pair[1])
                )
            }
            Expression::Float(pair) => {
                let [a, b] =
                    pair.each_ref().map(|side| value!(self, "OpConvertUToF %f32 {}", self.modulo(side, 0x1000)));
                value!(
                    self,
                    "OpConvertFToU %u32 {}",
                    value!(self, "OpFAdd %f32 {} {a}", value!(self, "OpFMul %f32 {a} {b}"))
                )
            }
            Expression::Integer(operator, bits, pair) => {
                let [a, b] = pair.each_ref().map(|side| self.expression(side));
                let [a, mut b] =
                    [a, b].map(|side| if *bits == 32 { side } else { value!(self, "OpUConvert %u{bits} {side}") });
                let (name, guard) = match operator {
                    Operator::Add => ("IAdd", None),
                    Operator::Subtract => ("ISub", None),
                    Operator::Multiply => ("IMul", None),
                    Operator::Xor => ("BitwiseXor", None),
                    Operator::Divide => ("UDiv", Some(("Or", 1))),
                    Operator::SignedRemainder => ("SRem", Some(("Or", 1))),
                    Operator::ShiftRight => ("ShiftRightArithmetic", Some(("And", 7))),
                };
                if let Some((guard, mask)) = guard {
                    b = value!(self, "OpBitwise{guard} %u{bits} {b} {}", self.constant(*bits, mask));
                }
                let result = value!(self, "Op{name} %u{bits} {a} {b}");
                if *bits == 32 { result } else { value!(self, "OpUConvert %u32 {result}") }
            }
        }
    }
}
