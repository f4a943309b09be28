//! A small language of divergent programs, and a generator for it. Every program ends.

pub(crate) const VARIABLES: usize = 4;
pub(crate) const ARRAY: u32 = 3;
pub(crate) const INPUTS: u32 = 61;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Flavour {
    /// Structured control flow.
    Vulkan,
    /// The same with subgroup operations, whose results depend on which lanes run together.
    Subgroups,
    /// No merge instructions, but gotos, recursion and function pointers.
    OpenCl,
}

#[derive(Debug)]
pub(crate) struct Program {
    pub flavour: Flavour,
    /// The kernel calls the first, and stores what it returns.
    pub functions: Vec<Function>,
}

/// Its parameters are its first two variables, and how many more calls may nest.
#[derive(Debug)]
pub(crate) struct Function {
    pub inline: bool,
    pub body: Vec<Statement>,
}

#[derive(Debug)]
pub(crate) enum Statement {
    Assign(usize, Expression),
    /// Each variable gets the next one's value, which makes cycles of moves.
    Rotate,
    SetElement(Expression, Expression),
    If(Condition, Vec<Statement>, Vec<Statement>),
    /// Cases 0, 1, ... of the value modulo 4, each with whether it falls into the next.
    Switch(Expression, Vec<(Vec<Statement>, bool)>),
    /// Repeats the value modulo 5 times.
    Loop(Expression, Vec<Statement>),
    Break(Condition, Vec<Statement>),
    Continue(Condition),
    Return(Condition, Expression),
    /// Calls the first function where the condition holds, else the second.
    Call(usize, Option<Condition>, [usize; 2], [Expression; 2]),
    /// Starts in one of the first two blocks. Each goes on to one of two others, until six have run.
    Gotos(Condition, Vec<(Vec<Statement>, Condition, [usize; 2])>),
    /// The inclusive sum over the subgroup's active lanes, plus their total.
    Scan(usize, Expression),
}

#[derive(Debug)]
pub(crate) struct Condition(pub Expression, pub Expression);

#[derive(Debug)]
pub(crate) enum Expression {
    Constant(u32),
    Variable(usize),
    GlobalId,
    GroupId,
    Input(Box<Expression>),
    Element(Box<Expression>),
    /// Computed in this many bits.
    Integer(Operator, u32, Box<[Expression; 2]>),
    /// `a * b + a` of the low twelve bits, as floats.
    Float(Box<[Expression; 2]>),
    Select(Box<Condition>, Box<[Expression; 2]>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Xor,
    /// By the second operand with its lowest bit set.
    Divide,
    SignedRemainder,
    /// By the second operand modulo 8.
    ShiftRight,
}

pub(crate) struct Generator {
    state: u64,
    flavour: Flavour,
    functions: usize,
    current: usize,
}

impl Generator {
    pub(crate) fn new(seed: u64, flavour: Flavour) -> Self {
        Self { state: seed, flavour, functions: 0, current: 0 }
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % limit
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub(crate) fn program(&mut self) -> Program {
        self.functions = 1 + self.below(3);
        let functions = (0..self.functions).map(|index| {
            self.current = index;
            Function { inline: self.below(3) > 0, body: self.statements(3, false) }
        });
        Program { functions: functions.collect(), flavour: self.flavour }
    }

    fn statements(&mut self, depth: usize, in_loop: bool) -> Vec<Statement> {
        (0..self.below(4) + depth / 2).map(|_| self.statement(depth, in_loop)).collect()
    }

    fn statement(&mut self, depth: usize, in_loop: bool) -> Statement {
        let (opencl, inner) = (self.flavour == Flavour::OpenCl, depth.saturating_sub(1));
        match self.below(20) {
            0..=2 if depth > 0 => {
                Statement::If(self.condition(), self.statements(inner, in_loop), self.statements(inner, in_loop))
            }
            // These are unrolled.
            3 if depth > 0 => Statement::Loop(Expression::Constant(self.below(5) as u32), self.statements(inner, true)),
            4..=6 if depth > 0 => Statement::Loop(self.expression(1), self.statements(inner, true)),
            7 if depth > 0 => {
                // Vulkan leaves open whether lanes that fall into a case meet those that start there.
                let may_fall = self.flavour != Flavour::Subgroups;
                let cases =
                    (0..=self.below(3)).map(|_| (self.statements(inner, in_loop), may_fall && self.below(2) == 0));
                let cases = cases.collect();
                Statement::Switch(self.expression(1), cases)
            }
            8 if depth > 0 && opencl => {
                let block = |_| (self.statements(inner, in_loop), self.condition(), [self.below(3), self.below(3)]);
                let blocks = (0..3).map(block).collect();
                Statement::Gotos(self.condition(), blocks)
            }
            8 | 9 | 15 if self.flavour == Flavour::Subgroups => {
                Statement::Scan(self.below(VARIABLES), self.expression(1))
            }
            10 if in_loop => Statement::Break(self.condition(), self.statements(0, false)),
            11 if in_loop => Statement::Continue(self.condition()),
            12 if self.below(2) == 0 => Statement::Return(self.condition(), self.expression(2)),
            13 | 14 if opencl || self.current + 1 < self.functions => {
                let first = if opencl { 0 } else { self.current + 1 };
                let callees = [(); 2].map(|()| first + self.below(self.functions - first));
                let choice = (opencl && self.below(2) == 0).then(|| self.condition());
                Statement::Call(self.below(VARIABLES), choice, callees, [self.expression(1), self.expression(1)])
            }
            16 => Statement::SetElement(self.expression(1), self.expression(1)),
            17 => Statement::Rotate,
            _ => Statement::Assign(self.below(VARIABLES), self.expression(2)),
        }
    }

    fn condition(&mut self) -> Condition {
        Condition(self.expression(1), self.expression(0))
    }

    fn expression(&mut self, depth: usize) -> Expression {
        use Operator::{Add, Divide, Multiply, ShiftRight, SignedRemainder, Subtract, Xor};
        let pair = |this: &mut Self| Box::new([this.expression(depth - 1), this.expression(depth - 1)]);
        match self.below(if depth == 0 { 8 } else { 20 }) {
            0 => Expression::Constant(self.pick(&[0, 1, 2, 3, 4, 8, 77, 0x8000_0000, u32::MAX])),
            1 => Expression::GlobalId,
            2 => Expression::GroupId,
            3..8 => Expression::Variable(self.below(VARIABLES)),
            8 | 9 => Expression::Input(Box::new(self.expression(depth - 1))),
            10 => Expression::Element(Box::new(self.expression(depth - 1))),
            11 => Expression::Float(pair(self)),
            12 => Expression::Select(Box::new(Condition(self.expression(0), self.expression(0))), pair(self)),
            _ => {
                let operator = self.pick(&[Add, Add, Subtract, Multiply, Xor, Divide, SignedRemainder, ShiftRight]);
                Expression::Integer(operator, self.pick(&[8, 16, 32, 32, 32, 32, 64]), pair(self))
            }
        }
    }
}
