use std::cell::RefCell;
use std::rc::Rc;

use lanescope_source::preprocess::{Interner, Symbol};

use super::*;
use crate::library::{Namespace, find_function};
use crate::program::BinaryOp::{Add, Divide, Less, Multiply, ShiftLeft, ShiftRight, Subtract};
use crate::program::{
    BinaryOp, Body, Case, Class, Expr, ExprKind as E, Field, Function, Global, Initial, Inlining, Local, Scalar, Space,
    Statement as S, Type, TypeId,
};

const INT: TypeId = TypeId::of(Scalar::Int);
const FLOAT: TypeId = TypeId::of(Scalar::Float);

/// Builds a program from nested calls.
#[derive(Default)]
struct Builder(RefCell<Program>);

impl Builder {
    fn ty(&self, ty: Type) -> TypeId {
        self.0.borrow_mut().types.intern(ty)
    }

    fn to(&self, ty: TypeId) -> TypeId {
        self.ty(Type::Pointer(ty.in_space(Space::Thread)))
    }

    fn add(&self, ty: TypeId, kind: E) -> ExprId {
        self.0.borrow_mut().exprs.push(Expr { kind, ty, span: Span::default() })
    }

    fn type_of(&self, expr: ExprId) -> TypeId {
        self.0.borrow().exprs[expr].ty
    }

    fn number(&self, scalar: Scalar, bits: u64) -> ExprId {
        self.add(TypeId::of(scalar), E::Constant(Constant::Bits(bits)))
    }

    fn int(&self, value: i32) -> ExprId {
        self.number(Scalar::Int, (value as u32).into())
    }

    fn floats<const N: usize>(&self, values: [f32; N]) -> ExprId {
        let ty = self.0.borrow_mut().types.vector(Scalar::Float, N as u8);
        self.add(ty, E::Constant(floats(values)))
    }

    fn op(&self, left: ExprId, op: BinaryOp, right: ExprId) -> ExprId {
        self.add(if op.is_comparison() { TypeId::BOOL } else { self.type_of(left) }, E::Binary(op, left, right))
    }

    /// With its address.
    fn local(&self, name: &str, ty: TypeId) -> (LocalId, ExprId) {
        let local = self.0.borrow_mut().locals.push(Local { name: Interner::new().intern(name), ty, value: None });
        (local, self.add(self.to(ty), E::Local(local)))
    }

    fn global(&self, ty: TypeId, initial: Initial) -> ExprId {
        let global = Global { name: Symbol::default(), ty, space: Space::Constant, initial, span: Span::default() };
        let id = self.0.borrow_mut().globals.push(global);
        self.add(self.to(ty), E::Global(id))
    }

    fn class(&self, is_union: bool, fields: &[TypeId]) -> TypeId {
        let fields = fields.iter().map(|&ty| Field { name: Symbol::default(), ty, offset: 0 }).collect();
        let id = self.0.borrow_mut().types.classes.push(Class { is_union, fields, ..Class::default() });
        self.ty(Type::Class(id))
    }

    fn load(&self, address: ExprId) -> ExprId {
        let ty = self.0.borrow().types.pointee(self.type_of(address)).unwrap().ty;
        self.add(ty, E::Load(address))
    }

    fn store(&self, address: ExprId, value: ExprId) -> ExprId {
        self.add(self.type_of(address), E::Store { value, address })
    }

    fn element(&self, whole: ExprId, index: i32) -> ExprId {
        self.add(self.to(INT), E::Element { whole, index: self.int(index) })
    }

    fn then(&self, first: ExprId, second: ExprId) -> ExprId {
        self.add(self.type_of(second), E::Sequence(vec![first, second]))
    }

    fn function(&self) -> FunctionId {
        let (name, mangled, span, inlining) = (Symbol::default(), String::new(), Span::default(), Inlining::Free);
        let function = Function { name, mangled, span, result: INT, inlining, is_constexpr: true, body: None };
        self.0.borrow_mut().functions.push(function)
    }

    fn define(&self, function: FunctionId, parameters: Vec<LocalId>, statements: Vec<S>) {
        self.0.borrow_mut().functions[function].body = Some(Body { parameters, statements, may_contract: true });
    }

    fn run(&self, expr: ExprId) -> Result<Constant> {
        evaluate(&self.0.borrow(), expr, &mut 100_000)
    }

    #[track_caller]
    fn gives(&self, expr: ExprId, bits: u64) {
        assert_eq!(self.run(expr), Ok(Constant::Bits(bits)));
    }

    #[track_caller]
    fn stops(&self, expr: ExprId, reason: &str) {
        let why = match self.run(expr) {
            Err(Stop::NotConstant(_, why)) => why.to_owned(),
            Err(Stop::Limit(_, excess)) => excess.to_string(),
            other => panic!("{other:?}"),
        };
        assert!(why.contains(reason), "{why}");
    }
}

fn floats<const N: usize>(values: [f32; N]) -> Constant {
    let lanes = values.map(|value| Constant::Bits(value.to_bits().into()));
    if N == 1 { lanes[0].clone() } else { Constant::Parts(lanes.into()) }
}

fn give(value: ExprId) -> S {
    S::Return(Some(value), Span::default())
}

#[test]
fn narrow_floats_round_to_nearest_even() {
    for (scalar, infinity) in [(Scalar::Half, 0x7c00), (Scalar::Bfloat, 0x7f80)] {
        for bits in 0..infinity - 1 {
            let (low, high) = (float_value(scalar, bits), float_value(scalar, bits + 1));
            let tie = low.midpoint(high);
            let rounded = [low, -low, tie.next_down(), tie, tie.next_up()].map(|value| float_bits(scalar, value));
            assert_eq!(rounded, [bits, bits | 0x8000, bits, bits + bits % 2, bits + 1]);
        }
        assert_eq!([f64::INFINITY, 1e300].map(|value| float_bits(scalar, value)), [infinity; 2]);
        assert!(float_value(scalar, float_bits(scalar, f64::NAN)).is_nan());
    }
    assert_eq!((float_value(Scalar::Half, 0x3e00), float_value(Scalar::Bfloat, 0x3fc0)), (1.5, 1.5));
}

#[test]
fn numbers_wrap_and_convert() {
    let b = Builder::default();
    b.gives(b.op(b.int(i32::MIN), Divide, b.int(-1)), 0x8000_0000);
    b.gives(b.op(b.int(-8), ShiftRight, b.int(33)), 0xffff_fffc);
    b.gives(b.op(b.number(Scalar::Ulong, u64::MAX), ShiftLeft, b.number(Scalar::Ulong, 63)), 1 << 63);
    b.gives(b.op(b.floats([1.0]), Divide, b.floats([0.0])), 0x7f80_0000);
    b.stops(b.op(b.int(1), Divide, b.int(0)), "divides by zero");
    b.gives(b.add(INT, E::Convert(b.floats([-2.9]))), 0xffff_fffe);
    b.stops(b.add(INT, E::Convert(b.floats([3e9]))), "cannot hold");
    b.gives(b.add(FLOAT, E::Convert(b.number(Scalar::Ulong, (1 << 60) + (1 << 36) + 1))), 0x5d80_0001);
    b.gives(b.add(TypeId::of(Scalar::Ulong), E::Bitcast(b.floats([1.0, -2.0]))), 0xc000_0000_3f80_0000);
}

#[test]
fn vectors_matrices_and_built_in_functions_work_by_lane() {
    let b = Builder::default();
    let (two, three) = (b.floats([1.0, 10.0]), b.floats([1.0, 10.0, 100.0]));
    let ty = b.ty(Type::Matrix { scalar: Scalar::Float, columns: 2, rows: 3 });
    let matrix = b.add(ty, E::Compose(vec![b.floats([1.0, 2.0, 3.0]), b.floats([4.0, 5.0, 6.0])]));
    assert_eq!(b.run(b.add(b.type_of(three), E::Binary(Multiply, matrix, two))), Ok(floats([41.0, 52.0, 63.0])));
    assert_eq!(b.run(b.add(b.type_of(two), E::Binary(Multiply, three, matrix))), Ok(floats([321.0, 654.0])));
    assert_eq!(b.run(b.op(matrix, Subtract, matrix)), Ok(Constant::Zero));
    let call = |name, arguments: &[ExprId]| {
        b.add(b.type_of(arguments[0]), E::Library(find_function(Namespace::Metal, name).unwrap(), arguments.to_vec()))
    };
    assert_eq!(b.run(call("max", &[two, b.floats([f32::NAN, 20.0])])), Ok(floats([1.0, 20.0])));
    b.gives(call("clz", &[b.number(Scalar::Ushort, 1)]), 15);
    b.gives(call("min", &[b.int(-1), b.int(1)]), 0xffff_ffff);
    b.stops(call("simd_sum", &[b.int(1)]), "built-in function");
}

#[test]
fn pointers_stay_within_their_objects() {
    let b = Builder::default();
    let ty = b.ty(Type::Array { element: INT, length: Some(3) });
    let table = b.global(ty, Initial::Constant(b.run(b.add(ty, E::Compose(vec![b.int(5), b.int(6)]))).unwrap()));
    let offset = |count| b.add(b.to(INT), E::Offset { pointer: b.element(table, 1), count: b.int(count) });
    b.gives(b.load(offset(-1)), 5);
    b.gives(b.load(offset(1)), 0);
    b.gives(b.add(TypeId::of(Scalar::Long), E::Distance { to: offset(2), from: offset(-1) }), 3);
    b.gives(b.op(offset(0), Less, offset(2)), 1);
    assert!(matches!(b.run(offset(2)), Ok(Constant::Address(_, path)) if *path == [3]));
    b.stops(b.load(offset(2)), "bounds");
    b.stops(offset(-2), "bounds");
    b.gives(b.load(b.add(b.to(INT), E::Convert(table))), 5);
    b.stops(b.add(b.to(FLOAT), E::Convert(offset(0))), "another type");
    b.stops(b.store(offset(0), b.int(1)), "changes a variable");
}

#[test]
fn only_what_is_constant_and_initialized_can_be_read() {
    let b = Builder::default();
    let ((id, variable), (_, empty)) = (b.local("x", INT), b.local("e", b.class(false, &[])));
    b.stops(b.load(variable), "not constant");
    b.stops(variable, "address of a local");
    assert_eq!(b.run(b.load(empty)), Ok(Constant::Zero));
    b.0.borrow_mut().locals[id].value = Some(Constant::Bits(7));
    b.gives(b.load(variable), 7);
    assert_eq!(b.run(b.load(b.global(INT, Initial::FunctionConstant(0)))), Err(Stop::FunctionConstant));

    let (_, array) = b.local("", b.ty(Type::Array { element: INT, length: Some(2) }));
    let filled = b.store(b.element(array, 0), b.int(4));
    b.gives(b.load(filled), 4);
    b.stops(b.then(filled, b.load(b.element(array, 1))), "not initialized");
    b.stops(b.then(filled, b.load(array)), "uninitialized");
    let (_, huge) = b.local("", b.ty(Type::Array { element: INT, length: Some(1 << 30) }));
    b.stops(b.store(b.element(huge, 0), b.int(1)), "more than 1048576 elements");

    let (_, object) = b.local("", b.class(true, &[INT, INT]));
    let field = |index| b.add(b.to(INT), E::Field { object, index });
    let held = b.store(field(1), b.int(3));
    assert_eq!(b.run(b.then(held, b.load(object))), Ok(Constant::Member(1, Rc::new(Constant::Bits(3)))));
    b.stops(b.then(held, b.load(field(0))), "union");
}

#[test]
fn calls_have_their_own_variables_and_a_limit() {
    let b = Builder::default();
    let (sum, (parameter, n), (_, temporary)) = (b.function(), b.local("n", INT), b.local("", INT));
    let call = |argument| b.add(INT, E::Call(sum, vec![argument]));
    assert_eq!(b.run(call(b.int(1))), Err(Stop::NeedsBody(sum)));
    let end = S::If { condition: b.op(b.load(n), Less, b.int(1)), then: vec![give(b.int(0))], otherwise: Vec::new() };
    let rest = b.op(call(b.op(b.load(n), Subtract, b.int(1))), Add, b.load(temporary));
    b.define(sum, vec![parameter], vec![end, S::Expr(b.store(temporary, b.load(n))), give(rest)]);
    b.gives(call(b.int(511)), 511 * 256);
    b.stops(call(b.int(512)), "512 deep");
    b.define(sum, vec![parameter], vec![give(n)]);
    b.stops(b.load(b.add(b.to(INT), E::Call(sum, vec![b.int(1)]))), "life has ended");
    b.0.borrow_mut().functions[sum].is_constexpr = false;
    b.stops(call(b.int(1)), "not `constexpr`");
}

#[test]
fn loops_and_switches_run_until_the_fuel_is_spent() {
    let b = Builder::default();
    let (function, (parameter, i), (local, total)) = (b.function(), b.local("i", INT), b.local("total", INT));
    let span = Span::default();
    let raise = |address, amount| b.store(address, b.op(b.load(address), Add, b.int(amount)));
    let case = |value, body| Case { values: vec![value], is_default: value == 9, body };
    let cases = vec![
        case(1, vec![S::Expr(raise(total, 1))]),
        case(2, vec![S::Expr(raise(total, 10)), S::Break(span)]),
        case(9, vec![S::Continue(span)]),
    ];
    let body = vec![S::Switch { value: b.load(i), cases }, S::Expr(raise(total, 100))];
    let repeat =
        S::Loop { condition: Some(b.op(b.load(i), Less, b.int(2))), is_do: true, body, step: Some(raise(i, 1)), span };
    let statements = vec![S::Declare(local), S::Expr(b.store(total, b.int(0))), repeat, give(b.load(total))];
    b.define(function, vec![parameter], statements);
    let from = |first| b.add(INT, E::Call(function, vec![b.int(first)]));
    b.gives(from(0), 111);
    b.gives(from(2), 110);
    b.stops(from(i32::MIN), "too many steps");
}
