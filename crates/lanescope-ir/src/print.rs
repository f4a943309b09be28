//! The text form. Ids print as they do in debug output, and each instruction ends with its origin.

use std::fmt::{self, Display, Formatter, Write};

use crate::function::{Block, Edge, Exit, Function, Value};
use crate::op::{Op, Order};
use crate::program::{FunctionId, Origin, Program, Storage, Variable};
use crate::scalar::float_value;
use crate::types::Type;

const COMMENT_COLUMN: usize = 64;

/// What a line of the text stands for.
#[derive(Clone, Copy)]
pub enum Line {
    /// The kernel, a variable, or nothing.
    Declaration,
    Function(FunctionId),
    Block(Block),
    Instruction(Value, Origin),
    Exit(Block, Origin),
}

type Visit<'v> = &'v mut dyn FnMut(Line, &str);

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut result = Ok(());
        self.lines(&mut |line, text| {
            result = result.and_then(|()| match line {
                Line::Instruction(_, origin) | Line::Exit(_, origin) => self.write_with_origin(f, text, origin),
                _ => writeln!(f, "{text}"),
            });
        });
        result
    }
}

impl Program {
    /// Gives the text line by line, without the comments that tell of origins.
    pub fn lines(&self, visit: Visit) {
        let [x, y, z] = self.interface.workgroup_size;
        let (name, subgroup) = (&self.interface.entry, self.interface.subgroup_size);
        visit(
            Line::Declaration,
            &format!("kernel {name:?} = {}, workgroup {x}x{y}x{z}, subgroup {subgroup}", self.entry),
        );
        for (id, global) in &self.globals {
            let (name, size) = (&global.variable.name, global.variable.size);
            let text = match &global.storage {
                Storage::Resource(index) => format!("{id} = {:?} {name:?}", self.interface.resources[*index].place),
                Storage::Shared { .. } => format!("{id} = shared {name:?}, {size} bytes"),
                Storage::Private => format!("{id} = private {name:?}, {size} bytes"),
                Storage::Static(_) => format!("{id} = static {name:?}, {size} bytes"),
            };
            visit(Line::Declaration, &text);
        }
        for (id, function) in self.bodies() {
            visit(Line::Declaration, "");
            Printer { function }.lines(id, visit);
        }
    }

    fn write_with_origin(&self, f: &mut Formatter<'_>, text: &str, origin: Origin) -> fmt::Result {
        let origin = &self.origins[origin];
        write!(f, "{text:COMMENT_COLUMN$} ; {:#x}", origin.offset)?;
        if let Some(source) = origin.source {
            write!(f, " {}:{}", self.files[source.file as usize].name.escape_debug(), source.line)?;
        }
        f.write_char('\n')
    }
}

struct Printer<'a> {
    function: &'a Function,
}

impl Printer<'_> {
    fn lines(&self, id: FunctionId, visit: Visit) {
        let function = self.function;
        let (name, results) = (function.name.as_deref(), list(function.results.iter().map(Type::to_string)));
        visit(Line::Function(id), &format!("function {id} {:?} -> ({results})", name.unwrap_or_default()));
        for slot in crate::passes::live_slots(function) {
            let Variable { name, size, .. } = &function.slots[slot];
            visit(Line::Declaration, &format!("    {slot} = slot {name:?}, {size} bytes"));
        }
        for &block in &function.layout {
            let data = &function.blocks[block];
            let params = list(data.params.iter().map(|&param| format!("{param}: {}", function.ty(param))));
            visit(Line::Block(block), &format!("{block}({params}):"));
            for &value in &data.body {
                let node = &function.nodes[value];
                let result = if node.ty == Type::Void { String::new() } else { format!("{value}: {} = ", node.ty) };
                let text = format!("    {result}{} {}", mnemonic(node.op), self.values(&node.args));
                visit(Line::Instruction(value, node.origin), text.trim_end());
            }
            let exit = match &data.exit {
                Exit::Jump(edge) => format!("    jump {}", self.edge(edge)),
                Exit::Branch(test, [a, b]) => {
                    format!("    branch {}, {}, {}", self.value(*test), self.edge(a), self.edge(b))
                }
                Exit::Return(values) => format!("    return {}", self.values(values)),
            };
            visit(Line::Exit(block, data.exit_origin), exit.trim_end());
        }
    }

    fn edge(&self, edge: &Edge) -> String {
        if edge.args.is_empty() {
            edge.target.to_string()
        } else {
            format!("{}({})", edge.target, self.values(&edge.args))
        }
    }

    fn values(&self, values: &[Value]) -> String {
        list(values.iter().map(|&value| self.value(value)))
    }

    fn value(&self, value: Value) -> String {
        let node = &self.function.nodes[value];
        match (node.op, node.ty) {
            (Op::Const(bits), Type::Bool) => (bits != 0).to_string(),
            (Op::Const(bits), Type::Ptr) => format!("{bits:#x}"),
            (Op::Const(bits), Type::F64) => format!("{:?}", f64::from_bits(bits)),
            (Op::Const(bits), ty) if ty.is_float() => format!("{:?}", float_value(ty, bits) as f32),
            (Op::Const(bits), ty) => ty.signed(bits).to_string(),
            (Op::Unset, _) => "unset".to_owned(),
            (Op::Global(id), _) => format!("&{id}"),
            (Op::Slot(id), _) => format!("&{id}"),
            (Op::Function(id), _) => format!("&{id}"),
            (Op::Given(number), _) => format!("given.{number}"),
            _ => value.to_string(),
        }
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

pub(crate) fn mnemonic(op: Op) -> String {
    let order = |order: Order| {
        [(order.acquire, ".acquire"), (order.release, ".release")].map(|(on, word)| if on { word } else { "" }).concat()
    };
    let text = match op {
        Op::Scalar(op) => format!("{op:?}"),
        Op::Builtin(builtin) => format!("{builtin:?}"),
        Op::Load(access) if access.invariant => "load.invariant".to_owned(),
        Op::Load(access) => format!("load.{:?}{}", access.space, if access.volatile { ".volatile" } else { "" }),
        Op::Store(access) => format!("store.{:?}", access.space),
        Op::Atomic(op, space, ordering) => format!("atomic.{op:?}.{space:?}{}", order(ordering)),
        Op::Fence(ordering) => format!("fence{}", order(ordering)),
        Op::Ballot { word } => format!("ballot.{word}"),
        Op::Combine(op, span) => format!("combine.{op:?}.{span:?}"),
        other => format!("{other:?}"),
    };
    text.to_lowercase().replace('(', ".").replace(')', "")
}
