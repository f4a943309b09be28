//! Probes and `printf`. The argument is the condition, and the first immediate indexes the code's calls for the values.

use lanescope_ir::Type;
use lanescope_ir::probe::Purpose;
use lanescope_launch::number::Value;

use super::{by_width, step};
use crate::code::Inst;
use crate::log::{Fault, Operands};
use crate::machine::Machine;
use crate::mask::Mask;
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

/// A NaN or an infinity that an operand already was is only handed on.
fn not_finite(results: &[Value], operands: &[Value]) -> Option<Fault> {
    let has = |test: fn(f64) -> bool| operands.iter().any(|operand| test(operand.to_f64()));
    let (has_nan, has_infinity) = (has(f64::is_nan), has(f64::is_infinite));
    let is_new = |result: f64| !has_nan && (result.is_nan() || result.is_infinite() && !has_infinity);
    let &result = results.iter().find(|result| is_new(result.to_f64()))?;
    Some(Fault::NotFinite { result, operands: Operands::new(operands) })
}
