//! Sampling and gathering, by the formulas of Vulkan's chapter on image operations.
//!
//! The sampler's state is a value like any other. It is nearly always a constant in the end, and then only the code for
//! its own filters and address modes is left.

use lanescope_spirv::spec::Op as Spv;

use super::cube::Face;
use super::texel::Beyond;
use super::{Level, Options, View};
use crate::builder::Builder;
use crate::image::{Address, CUBE_FACES, Compare, Dimension, Filter, Property, Sampler};
use crate::lower::arithmetic::{clamp_index, modulo};
use crate::lower::geometry::length;
use crate::lower::index::Inst;
use crate::lower::{Lowerer, Result};
use crate::scalar::ScalarOp as S;
use crate::{Type, Value};

/// The corners of a square in the order in which a gather returns them, counted along its rows.
const GATHERED: [usize; 4] = [2, 3, 1, 0];

/// One sample, before its level is chosen.
struct Lookup {
    view: View,
    state: Value,
    /// One for each side.
    coordinates: Vec<Value>,
    offset: Vec<Value>,
    /// For a cube, the layer of its first face.
    layer: Option<Value>,
    face: Option<Face>,
    /// The depth that each texel is compared with.
    reference: Option<Value>,
}

impl Lowerer<'_> {
    pub(super) fn sample_image(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let is_gather = matches!(inst.op, Spv::ImageGather | Spv::ImageDrefGather);
        let has_third = !matches!(inst.op, Spv::ImageSampleExplicitLod | Spv::ImageSampleProjExplicitLod);
        let options = self.image_options(inst, 2 + usize::from(has_third))?;
        let third = has_third.then(|| self.scalar(inst, 2)).transpose()?;
        let (lookup, direction) = self.lookup(inst, &options, third.filter(|_| inst.op != Spv::ImageGather))?;
        let texel = if is_gather {
            self.gather(inst, &lookup, &options, third.filter(|_| inst.op == Spv::ImageGather))?
        } else {
            let detail = self.detail(inst, &lookup, &direction, &options)?;
            self.between_levels(&lookup, detail)?
        };
        self.image_result(inst, &texel)
    }

    /// Also gives the coordinates as the kernel has them.
    fn lookup(&mut self, inst: &Inst, options: &Options, reference: Option<Value>) -> Result<(Lookup, Vec<Value>)> {
        let (view, [_, state]) = (self.view(inst, self.result_component(inst)?)?, self.vector(inst, 0)?);
        let mut given: Vec<_> = self.scalars(inst, 1)?.iter().map(|&coordinate| self.real(coordinate)).collect();
        let (b, ty, mut reference) = (&self.b, view.ty, reference.map(|depth| self.real(depth)));
        let is_projected = matches!(inst.op, Spv::ImageSampleProjExplicitLod | Spv::ImageSampleProjDrefExplicitLod);
        let count = if ty.dimension == Dimension::Cube { 3 } else { ty.sides().into() };
        if given.len() < count + usize::from(ty.is_array || is_projected) {
            return Err(inst.invalid("has too few coordinates"));
        }
        if is_projected {
            let divisor = given[count];
            given.iter_mut().chain(&mut reference).for_each(|value| *value = b.fdiv(*value, divisor));
        }
        let zero = b.int(Type::I32, 0);
        let face = (ty.dimension == Dimension::Cube).then(|| Face::of(b, [given[0], given[1], given[2]]));
        let layer = ty.is_array.then(|| {
            let (layers, each) =
                (self.level(&view, zero).size[usize::from(ty.sides())], face.map_or(1, |_| CUBE_FACES));
            let wanted = b.convert(S::FToS, b.unary(S::RoundEven, given[count]), Type::I32);
            b.mul(clamp_index(b, wanted, b.binary(S::UDiv, layers, each)), each)
        });
        given.truncate(count);
        let coordinates = face.map_or(given.clone(), |face| face.coordinates(b, [given[0], given[1], given[2]]).into());
        let offsets = options.offset.iter().flat_map(|offset| offset.iter()).map(|&offset| self.word(offset));
        let offset = offsets.chain([zero; 3]).collect();
        Ok((Lookup { view, state, coordinates, offset, layer: layer.or(face.map(|_| zero)), face, reference }, given))
    }

    /// OpenCL samples at integers too.
    fn real(&self, value: Value) -> Value {
        self.b.convert(if self.b.ty(value).is_float() { S::FConvert } else { S::SToF }, value, Type::F32)
    }

    fn state(&self, lookup: &Lookup, (first, bits): (u32, u32)) -> Value {
        self.b.and(self.b.resize(self.b.lshr(lookup.state, first), Type::I32), (1u32 << bits) - 1)
    }

    /// The level of detail, within the sampler's limits.
    fn detail(&self, inst: &Inst, lookup: &Lookup, direction: &[Value], options: &Options) -> Result<Value> {
        let b = &self.b;
        let mut detail = match (options.level, &options.gradients) {
            (Some(level), _) => self.real(level),
            (None, Some(gradients)) if gradients.iter().all(|gradient| gradient.len() >= direction.len()) => {
                let [across, down] = [0, 1].map(|at| self.texels_per_step(lookup, direction, &gradients[at]));
                b.unary(S::Log2, b.fmax(across, down))
            }
            _ => return Err(inst.invalid("needs a level, or a gradient for each coordinate")),
        };
        detail = options.least_level.map_or(detail, |least| b.fmax(detail, self.real(least)));
        let half = |field| self.real(b.bitcast(b.resize(self.state(lookup, field), Type::I16), Type::F16));
        let [least, greatest] = Sampler::DETAIL.map(half);
        let has_limits = b.ne(self.state(lookup, Sampler::HAS_DETAIL), 0);
        Ok(b.select(has_limits, b.fmin(b.fmax(detail, least), greatest), detail))
    }

    fn texels_per_step(&self, lookup: &Lookup, direction: &[Value], gradient: &[Value]) -> Value {
        let (b, size) = (&self.b, self.level(&lookup.view, self.b.int(Type::I32, 0)).size);
        let mut steps: Vec<_> = gradient[..direction.len()].iter().map(|&step| self.real(step)).collect();
        if let (Some(face), &[x, y, z], &[dx, dy, dz]) = (lookup.face, direction, &steps[..]) {
            let ([s, t, major], [ds, dt, dmajor]) = (face.project(b, [x, y, z]), face.project(b, [dx, dy, dz]));
            let slope =
                |(minor, step)| b.fdiv(b.fsub(b.fmul(major, step), b.fmul(minor, dmajor)), b.fmul(major, major));
            steps = [(s, ds), (t, dt)].map(|pair| b.fmul(slope(pair), 0.5)).into();
        }
        length(b, &steps.iter().zip(size).map(|(&step, side)| b.fmul(step, self.real(side))).collect::<Vec<_>>())
    }

    fn between_levels(&mut self, lookup: &Lookup, detail: Value) -> Result<Vec<Value>> {
        let (b, is_float) = (&self.b, lookup.view.component.is_float());
        let [magnify, minify, mipmap] =
            [Sampler::MAGNIFY, Sampler::MINIFY, Sampler::MIPMAP].map(|field| self.state(lookup, field));
        let is_linear = b.eq(b.select(b.flt(b.like(detail, 0.0), detail), minify, magnify), Filter::Linear as u32);
        let mut pictures = self.program.descriptors.iter().flatten().filter_map(|descriptor| descriptor.picture);
        if pictures.all(|picture| picture.levels == 1) {
            return self.filtered(lookup, b.int(Type::I32, 0), is_linear);
        }
        let last = self.real(b.sub(self.describe_handle(lookup.view.handle, Property::Levels), 1));
        let depth = b.select(b.ne(mipmap, 0), b.fmax(b.fmin(detail, last), 0.0), 0.0);
        let blends = b.and(b.eq(mipmap, Filter::Linear as u32 + 1), u32::from(is_float));
        let upper = b.select(blends, b.unary(S::Floor, depth), b.unary(S::Ceil, b.fsub(depth, 0.5)));
        let (level, weight) = (b.convert(S::FToS, upper, Type::I32), b.fsub(depth, upper));
        let needs_next = b.and(blends, b.fne(weight, 0.0));
        let first = self.filtered(lookup, level, is_linear)?;
        if !is_float {
            return Ok(first);
        }
        let blended = |this: &mut Self| {
            let second = this.filtered(lookup, this.b.add(level, 1), is_linear)?;
            Ok(blend(&this.b, &first, &second, weight))
        };
        self.either(needs_next, blended, |_, _| Ok(first.clone()))
    }

    /// Integers are never blended.
    fn filtered(&mut self, lookup: &Lookup, level: Value, is_linear: Value) -> Result<Vec<Value>> {
        let level = self.level(&lookup.view, level);
        let nearest = |this: &mut Self| {
            let corner = this.first_texel(lookup, level, 0.0).0;
            let at = if lookup.face.is_some() {
                corner.iter().zip(level.size).map(|(&at, side)| clamp_index(&this.b, at, side)).collect()
            } else {
                corner
            };
            this.texels(lookup, level, &[at]).map(|texels| texels.concat())
        };
        if !lookup.view.component.is_float() {
            return nearest(self);
        }
        let linear = |this: &mut Self| {
            let (corner, weights) = this.first_texel(lookup, level, 0.5);
            let mut texels = this.texels(lookup, level, &this.box_from(&corner))?;
            for weight in weights {
                texels = texels.chunks_exact(2).map(|pair| blend(&this.b, &pair[0], &pair[1], weight)).collect();
            }
            Ok(texels.concat())
        };
        self.either(is_linear, linear, |this, _| nearest(this))
    }

    /// The texel in which the sample lies once it is moved back by `shift`, and how far into that texel.
    fn first_texel(&self, lookup: &Lookup, level: Level, shift: f64) -> (Vec<Value>, Vec<Value>) {
        let (b, in_texels) = (&self.b, self.b.ne(self.state(lookup, Sampler::IN_TEXELS), 0));
        let axes = lookup.coordinates.iter().zip(level.size).zip(&lookup.offset);
        axes.map(|((&coordinate, side), &offset)| {
            let position = b.fsub(b.select(in_texels, coordinate, b.fmul(coordinate, self.real(side))), shift);
            let whole = b.unary(S::Floor, position);
            // This leaves room to step to a neighbour without wrapping around.
            let bounded = b.fmax(b.fmin(whole, f64::from(1 << 30)), f64::from(-1 << 30));
            (b.add(b.convert(S::FToS, bounded, Type::I32), offset), b.fsub(position, whole))
        })
        .unzip()
    }

    /// The two, four or eight texels from a corner on, with the first coordinate changing fastest.
    fn box_from(&self, corner: &[Value]) -> Vec<Vec<Value>> {
        let moved = |steps: u32| (0u32..).zip(corner).map(|(axis, &at)| self.b.add(at, steps >> axis & 1)).collect();
        (0..1 << corner.len()).map(moved).collect()
    }

    /// The components of each texel, wherever the address modes or a cube's edges put it.
    fn texels(&mut self, lookup: &Lookup, level: Level, places: &[Vec<Value>]) -> Result<Vec<Vec<Value>>> {
        let indices: Vec<_> = places.iter().map(|at| self.wrapped(lookup, level, at)).collect();
        let loaded = self.load_texels(&lookup.view, &indices)?;
        let compared = |texel: &[Value]| match lookup.reference {
            Some(reference) => vec![self.compared(lookup, reference, texel[0])],
            None => texel.to_vec(),
        };
        let (b, texels): (_, Vec<_>) = (&self.b, loaded.chunks_exact(4).map(compared).collect());
        if lookup.face.is_none() || texels.len() != 4 || !lookup.view.component.is_float() {
            return Ok(texels);
        }
        // Three faces meet at a corner, so the fourth texel there is the mean of the others.
        let mended = places.iter().enumerate().map(|(own, at)| {
            let is_corner = b.not(b.or(b.ult(at[0], level.size[0]), b.ult(at[1], level.size[0])));
            let mean = |channel: usize| {
                let [first, second, third] = [1, 2, 3].map(|other| texels[own ^ other][channel]);
                b.select(is_corner, b.fdiv(b.fadd(b.fadd(first, second), third), 3.0), texels[own][channel])
            };
            (0..texels[own].len()).map(mean).collect()
        });
        Ok(mended.collect())
    }

    fn wrapped(&self, lookup: &Lookup, level: Level, at: &[Value]) -> (Value, Beyond) {
        let b = &self.b;
        if let (Some(face), Some(first), &[column, row]) = (lookup.face, lookup.layer, at) {
            let [column, row, face] = face.across_edge(b, [column, row], level.size[0]);
            let [column, row] = [column, row].map(|at| clamp_index(b, at, level.size[0]));
            return (self.texel_index(level, &[column, row, b.add(first, face)]), None);
        }
        let (mut inside, mut is_border) = (Vec::new(), b.int(Type::Bool, 0));
        for ((&at, side), field) in at.iter().zip(level.size).zip(Sampler::ADDRESS) {
            let is = |mode: Address| b.eq(self.state(lookup, field), mode as u32);
            let folded = |at| b.xor(at, b.ashr(at, 31));
            let mirrored = b.sub(b.sub(side, 1), folded(b.sub(modulo(b, at, b.shl(side, 1)), side)));
            let clamped = clamp_index(b, b.select(is(Address::MirrorClamp), folded(at), at), side);
            inside.push(b.select(
                is(Address::Repeat),
                modulo(b, at, side),
                b.select(is(Address::Mirror), mirrored, clamped),
            ));
            is_border = b.or(is_border, b.and(b.not(b.ult(at, side)), is(Address::Border)));
        }
        inside.extend(lookup.layer);
        (self.texel_index(level, &inside), Some((is_border, self.state(lookup, Sampler::BORDER))))
    }

    fn compared(&self, lookup: &Lookup, reference: Value, depth: Value) -> Value {
        let (b, stated) = (&self.b, self.state(lookup, Sampler::COMPARE));
        let relations = b.select(b.ne(stated, 0), b.sub(stated, 1), Compare::LessOrEqual as u32);
        let bit = |compare: Compare| b.int(Type::I32, compare as u64);
        let others = b.select(b.feq(reference, depth), bit(Compare::Equal), bit(Compare::Greater));
        let relation = b.select(b.flt(reference, depth), bit(Compare::Less), others);
        b.select(b.ne(b.and(relations, relation), 0), b.float(Type::F32, 1.0), 0.0)
    }

    fn gather(
        &mut self,
        inst: &Inst,
        lookup: &Lookup,
        options: &Options,
        channel: Option<Value>,
    ) -> Result<Vec<Value>> {
        let number = options.level.map(|level| self.b.convert(S::FToS, self.real(level), Type::I32));
        let level = self.level(&lookup.view, number.unwrap_or(self.b.int(Type::I32, 0)));
        let corner @ [_, _] = &self.first_texel(lookup, level, 0.5).0[..] else {
            return Err(inst.invalid("needs an image with two sides"));
        };
        let (places, order) = match options.offsets.as_deref() {
            None => (self.box_from(corner), GATHERED),
            Some(offsets @ [_, _, _, _, _, _, _, _]) => {
                let moved =
                    |by: &[Value]| corner.iter().zip(by).map(|(&at, &by)| self.b.add(at, self.word(by))).collect();
                (offsets.chunks_exact(2).map(moved).collect(), [0, 1, 2, 3])
            }
            Some(_) => return Err(inst.invalid("needs four offsets")),
        };
        let texels = self.texels(lookup, level, &places)?;
        Ok(order.map(|at| channel.map_or(texels[at][0], |channel| self.pick(&texels[at], channel))).into())
    }
}

/// A texel that has no weight does not count, even if it is infinite.
fn blend(b: &Builder, first: &[Value], second: &[Value], weight: Value) -> Vec<Value> {
    let (rest, has_weight) = (b.fsub(b.like(weight, 1.0), weight), b.fne(weight, 0.0));
    let blended = |(&x, &y)| b.select(has_weight, b.fadd(b.fmul(x, rest), b.fmul(y, weight)), x);
    first.iter().zip(second).map(blended).collect()
}
