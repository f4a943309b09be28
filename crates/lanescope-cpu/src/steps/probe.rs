//! Probes and `printf`. The argument is the condition, and the first immediate indexes the code's calls for the values.

use lanescope_ir::Type;
use lanescope_ir::probe::Purpose;
use lanescope_launch::number::Value;
use lanescope_runner::Action;

use super::{by_width, step};
use crate::Kernel;
use crate::code::Inst;
use crate::log::{Fault, Operands};
use crate::machine::Machine;
use crate::mask::Mask;
use crate::memory::{Owner, image_at};
use crate::record::steps::recorder;
use crate::vector::{Frame, Reg};

step!(Probe(m, inst) {
    let lanes = m.active & m.frame.mask(inst.args[0]);
    if !lanes.is_empty() {
        observe(m, inst, lanes);
    }
});

#[inline(never)]
fn observe(m: &mut Machine, inst: &Inst, lanes: Mask) {
    let kernel = m.context.kernel;
    let probe = kernel.probe_at(inst.site).expect("the site is this probe's");
    if let Purpose::Record(event) = &probe.purpose {
        return recorder(m).observe(m, inst, event, lanes);
    }
    let registers = &kernel.code.calls[inst.immediates[0] as usize].args;
    let mut numbers = Vec::new();
    m.charge_lanes(lanes);
    for lane in lanes.lanes() {
        let frame = m.frame;
        let bits = registers.iter().map(|&(reg, ty)| read(frame, reg, ty, lane));
        if let Purpose::Print(_) | Purpose::Trace(_) = probe.purpose {
            m.context.log.borrow_mut().records.add(m.sighting(inst.site, lane), bits);
            continue;
        }
        numbers.clear();
        numbers.extend(bits.zip(&probe.numbers).filter_map(|(bits, &number)| Some(Value::new(number?, bits))));
        let fault = match probe.purpose {
            Purpose::OutsideImage { writes } => Some(outside_image(kernel, writes, &numbers)),
            Purpose::NotFinite { results, .. } => not_finite(&numbers[..results], &numbers[results..]),
            _ => Some(Fault::Undefined { operands: Operands::new(&numbers) }),
        };
        if let Some(fault) = fault {
            m.report(inst.site, lane, fault);
        }
    }
}

pub(crate) fn read(frame: Frame, reg: Reg, ty: Type, lane: usize) -> u64 {
    by_width!(ty.bits(), T => lanescope_ir::scalar::Lane::to_bits(frame.lane::<T>(reg, lane)))
}

fn outside_image(kernel: &Kernel, writes: bool, values: &[Value]) -> Fault {
    let handle = values[0].to_integer().unwrap_or(0) as u64;
    let owner = match image_at(&kernel.program, handle) {
        Some((global, 0, _)) if kernel.layout.elements[global].1 == 0 => Owner::Global(global),
        Some((global, element, _)) => Owner::Element(global, element),
        None => Owner::Nobody,
    };
    let action = if writes { Action::Write } else { Action::Read };
    Fault::OutsideImage { action, owner, handle, numbers: Operands::new(&values[1..]) }
}

/// A NaN or an infinity that an operand already was is only handed on.
fn not_finite(results: &[Value], operands: &[Value]) -> Option<Fault> {
    let has = |test: fn(f64) -> bool| operands.iter().any(|operand| test(operand.to_f64()));
    let (has_nan, has_infinity) = (has(f64::is_nan), has(f64::is_infinite));
    let is_new = |result: f64| !has_nan && (result.is_nan() || result.is_infinite() && !has_infinity);
    let &result = results.iter().find(|result| is_new(result.to_f64()))?;
    Some(Fault::NotFinite { result, operands: Operands::new(operands) })
}
