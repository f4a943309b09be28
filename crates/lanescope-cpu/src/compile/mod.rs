//! Turns the IR into the engine's code.

mod access;
mod addressing;
mod division;
mod emit;
mod exits;
mod fuse;
mod lifetimes;
mod patterns;
mod registers;
mod schedule;
mod survey;
mod unroll;

use cranelift_entity::EntityRef;
use lanescope_ir::flow::Flow;
use lanescope_ir::passes::{self, LaunchSize, close_loops, hoist, simplify};
use lanescope_ir::probe::Purpose;
use lanescope_ir::uniformity::Uniformity;
use lanescope_ir::{Function, Op, Program, Type, Value};
pub(crate) use survey::Survey;

use crate::code::Code;
use crate::geometry::Geometry;
use crate::vector::Isa;
use crate::{Error, Settings};

pub(crate) fn compile(
    program: &mut Program,
    survey: &Survey,
    geometry: &Geometry,
    size: LaunchSize,
    settings: &Settings,
) -> Result<Code, Error> {
    let path = settings.vector_path;
    let isa =
        Isa::new(path).ok_or_else(|| Error(format!("this processor cannot run the {} vector path", path.name())))?;
    let uniformity = |function: &Function| Uniformity::new(function, &Flow::new(function), geometry.together());
    let records = program.probes.values().any(|probe| matches!(probe.purpose, Purpose::Record(_)));
    let is_worth_tuning = size == LaunchSize::Large;
    let mut code = Code::default();
    for id in program.bodies().map(|(id, _)| id).collect::<Vec<_>>() {
        passes::run(program, id, "fix the grid", |function| fix_workgroup_counts(function, geometry.grid.groups));
        if is_worth_tuning && !settings.check {
            passes::run(program, id, "flatten", |function| flatten(function, &uniformity(function)));
        }
        if is_worth_tuning && passes::run(program, id, "divide", |function| division::expand(function, uniformity)) {
            passes::run(program, id, "simplify", simplify);
        }
        if is_worth_tuning && passes::run(program, id, "unroll", unroll::unroll) {
            passes::run(program, id, "simplify", simplify);
        }
        passes::run(program, id, "addressing", |function| {
            addressing::regroup(function, &uniformity(function), geometry);
        });
        passes::run(program, id, "hoist", hoist);
        passes::run(program, id, "simplify", simplify);
        passes::run(program, id, "fuse", |function| fuse::fuse(function, &uniformity(function)));
        passes::run(program, id, "close loops", close_loops);
        let uniformity = uniformity(&program.functions[id]);
        passes::run(program, id, "schedule", |function| schedule::uniform_first(function, &uniformity, settings.check));
        let target = emit::Target { isa, check: settings.check, records, size, survey, geometry };
        code.functions[id] = emit::function(&mut code, program, id, &uniformity, target)?;
    }
    Ok(code)
}

/// Parting lanes and joining them again costs as much as many operations, and a branch that all take alike as few.
fn flatten(function: &mut Function, uniformity: &Uniformity) {
    let known = function.nodes.len();
    let may_vary = |condition: Value| condition.index() >= known || uniformity.varies(condition);
    passes::flatten_up_to(function, |condition| if may_vary(condition) { 20 } else { 4 });
}

fn fix_workgroup_counts(function: &mut Function, groups: [u32; 3]) {
    let mut replacements = lanescope_ir::function::Replacements::default();
    for value in function.instructions().collect::<Vec<_>>() {
        if let Op::Builtin(lanescope_ir::op::Builtin::WorkgroupCount(dimension)) = function.nodes[value].op {
            replacements.insert(value, function.number(Type::I32, groups[usize::from(dimension)].into()));
        }
    }
    function.apply(&replacements);
    passes::remove_dead_code(function);
}
