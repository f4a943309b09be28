//! The text form. Ids print as they do in debug output, and each instruction ends with its origin.

use std::fmt::{self, Display, Formatter, Write};

use crate::function::{Edge, Exit, Function, Value};
use crate::op::{Op, Order};
use crate::program::{FunctionId, Origin, Program, Storage};
use crate::scalar::float_value;
use crate::types::Type;

const COMMENT_COLUMN: usize = 60;

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.interface.workgroup_size;
        let (name, subgroup) = (&self.interface.entry, self.interface.subgroup_size);
        writeln!(f, "kernel {name:?} = {}, workgroup {x}x{y}x{z}, subgroup {subgroup}", self.entry)?;
        for (id, global) in &self.globals {
            let (name, size) = (&global.variable.name, global.variable.size);
            match &global.storage {
                Storage::Resource(index) => {
                    writeln!(f, "{id} = {:?} {name:?}", self.interface.resources[*index].place)?;
                }
                Storage::Shared { .. } => writeln!(f, "{id} = shared {name:?}, {size} bytes")?,
                Storage::Private => writeln!(f, "{id} = private {name:?}, {size} bytes")?,
                Storage::Static(_) => writeln!(f, "{id} = static {name:?}, {size} bytes")?,
            }
        }
        self.bodies().try_for_each(|(id, function)| Printer { program: self, function }.write(f, id))
    }
}

struct Printer<'a> {
    program: &'a Program,
    function: &'a Function,
}

impl Printer<'_> {
    fn write(&self, f: &mut Formatter<'_>, id: FunctionId) -> fmt::Result {
        let function = self.function;
        let results = list(function.results.iter().map(Type::to_string));
        writeln!(f, "\nfunction {id} {:?} -> ({results})", function.name.as_deref().unwrap_or_default())?;
        for slot in crate::passes::live_slots(function) {
            writeln!(f, "    {slot} = slot {:?}, {} bytes", function.slots[slot].name, function.slots[slot].size)?;
        }
        for &block in &function.layout {
            let data = &function.blocks[block];
            writeln!(
                f,
                "{block}({}):",
                list(data.params.iter().map(|&param| format!("{param}: {}", function.ty(param))))
            )?;
            for &value in &data.body {
                let node = &function.nodes[value];
                let result = if node.ty == Type::Void { String::new() } else { format!("{value}: {} = ", node.ty) };
                self.line(f, &format!("{result}{} {}", mnemonic(node.op), self.values(&node.args)), node.origin)?;
            }
            let exit = match &data.exit {
                Exit::Jump(edge) => format!("jump {}", self.edge(edge)),
                Exit::Branch(test, [a, b]) => {
                    format!("branch {}, {}, {}", self.value(*test), self.edge(a), self.edge(b))
                }
                Exit::Return(values) => format!("return {}", self.values(values)),
            };
            self.line(f, &exit, data.exit_origin)?;
        }
        Ok(())
    }

    fn line(&self, f: &mut Formatter<'_>, text: &str, origin: Origin) -> fmt::Result {
        let origin = &self.program.origins[origin];
        write!(f, "    {:COMMENT_COLUMN$} ; {:#x}", text.trim_end(), origin.offset)?;
        if let Some(source) = origin.source {
            write!(f, " {}:{}", self.program.files[source.file as usize].name.escape_debug(), source.line)?;
        }
        f.write_char('\n')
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
