//! What a program computes, by walking its tree. It shares nothing with the engine.
//!
//! Statements run on a list of lanes. Given one lane, that is the plain meaning of the program; given a subgroup, the
//! lanes that run a statement together are those that maximal reconvergence demands.

use std::cell::Cell;

use crate::program::{ARRAY, Condition, Expression, INPUTS, Operator, Program, Statement, VARIABLES};

pub(crate) struct Evaluator<'a> {
    pub program: &'a Program,
    pub inputs: &'a [u32],
    pub group_size: u32,
    /// How many more statements may run. A program that uses them all takes too long to be worth a test.
    pub fuel: Cell<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Running,
    Broken,
    Continued,
    Returned(u32),
}

struct Lane {
    id: u32,
    variables: [u32; VARIABLES],
    array: [u32; ARRAY as usize],
    status: Status,
}

impl Evaluator<'_> {
    /// Calls a function for lanes that are each given as a global id and two arguments.
    pub(crate) fn call(&self, function: usize, depth: u32, callers: &[(u32, [u32; 2])]) -> Vec<u32> {
        let lane = |&(id, [a, b]): &(u32, [u32; 2])| Lane {
            id,
            variables: [a, b, 2, 3],
            array: [5, 6, 7],
            status: Status::Running,
        };
        let mut lanes: Vec<_> = callers.iter().map(lane).collect();
        self.run(&self.program.functions[function].body, depth, lanes.iter_mut().collect());
        let result = |lane: &Lane| match lane.status {
            Status::Returned(value) => value,
            _ => lane
                .variables
                .iter()
                .chain(&lane.array)
                .fold(0u32, |digest, &value| digest.wrapping_mul(31).wrapping_add(value)),
        };
        lanes.iter().map(result).collect()
    }

    fn run(&self, statements: &[Statement], depth: u32, mut lanes: Vec<&mut Lane>) {
        for statement in statements {
            lanes.retain(|lane| lane.status == Status::Running);
            self.fuel.set(self.fuel.get().saturating_sub(lanes.len()));
            if !lanes.is_empty() && self.fuel.get() > 0 {
                self.statement(statement, depth, &mut lanes);
            }
        }
    }

    fn statement(&self, statement: &Statement, depth: u32, lanes: &mut [&mut Lane]) {
        match statement {
            Statement::Assign(variable, value) => {
                for lane in lanes {
                    lane.variables[*variable] = self.value(value, lane);
                }
            }
            Statement::Rotate => lanes.iter_mut().for_each(|lane| lane.variables.rotate_left(1)),
            Statement::SetElement(index, value) => {
                for lane in lanes {
                    lane.array[(self.value(index, lane) % ARRAY) as usize] = self.value(value, lane);
                }
            }
            Statement::If(condition, then, otherwise) => {
                let holds: Vec<_> = lanes.iter().map(|lane| self.holds(condition, lane)).collect();
                self.run(then, depth, some(lanes, |at| holds[at]));
                self.run(otherwise, depth, some(lanes, |at| !holds[at]));
            }
            Statement::Switch(selector, cases) => {
                let mut places: Vec<_> = lanes.iter().map(|lane| self.value(selector, lane) as usize % 4).collect();
                for (case, (body, falls)) in cases.iter().enumerate() {
                    self.run(body, depth, some(lanes, |at| places[at] == case));
                    places.iter_mut().filter(|place| *falls && **place == case).for_each(|place| *place += 1);
                }
            }
            Statement::Loop(count, body) => {
                let counts: Vec<_> = lanes.iter().map(|lane| self.value(count, lane) % 5).collect();
                for round in 0..5 {
                    self.run(body, depth, some(lanes, |at| round < counts[at]));
                    change(lanes.iter_mut().map(|lane| &mut **lane), Status::Continued, Status::Running);
                }
                change(lanes.iter_mut().map(|lane| &mut **lane), Status::Broken, Status::Running);
            }
            Statement::Break(condition, body) => {
                let holds: Vec<_> = lanes.iter().map(|lane| self.holds(condition, lane)).collect();
                self.run(body, depth, some(lanes, |at| holds[at]));
                change(some(lanes, |at| holds[at]), Status::Running, Status::Broken);
            }
            Statement::Continue(condition) => {
                lanes
                    .iter_mut()
                    .filter(|lane| self.holds(condition, lane))
                    .for_each(|lane| lane.status = Status::Continued);
            }
            Statement::Return(condition, value) => {
                for lane in lanes.iter_mut().filter(|lane| self.holds(condition, lane)) {
                    lane.status = Status::Returned(self.value(value, lane));
                }
            }
            Statement::Call(..) if depth == 0 => {}
            Statement::Call(variable, choice, callees, args) => {
                let first: Vec<_> =
                    lanes.iter().map(|lane| choice.as_ref().is_none_or(|choice| self.holds(choice, lane))).collect();
                for (callee, side) in callees.iter().zip([true, false]) {
                    let callers = some(lanes, |at| first[at] == side);
                    let inputs: Vec<_> = callers
                        .iter()
                        .map(|lane| (lane.id, args.each_ref().map(|arg| self.value(arg, lane))))
                        .collect();
                    callers
                        .into_iter()
                        .zip(self.call(*callee, depth - 1, &inputs))
                        .for_each(|(lane, result)| lane.variables[*variable] = result);
                }
            }
            Statement::Gotos(entry, blocks) => {
                for lane in lanes {
                    let mut at = usize::from(!self.holds(entry, lane));
                    for _ in 0..6 {
                        let (body, condition, targets) = &blocks[at];
                        self.run(body, depth, vec![lane]);
                        at = targets[usize::from(!self.holds(condition, lane))];
                    }
                }
            }
            Statement::Scan(variable, value) => {
                let values: Vec<_> = lanes.iter().map(|lane| self.value(value, lane)).collect();
                for (at, lane) in lanes.iter_mut().enumerate() {
                    lane.variables[*variable] =
                        values.iter().chain(&values[..=at]).fold(0, |sum, &value| value.wrapping_add(sum));
                }
            }
        }
    }

    fn holds(&self, Condition(a, b): &Condition, lane: &Lane) -> bool {
        self.value(a, lane) % 7 < self.value(b, lane) % 8
    }

    fn value(&self, expression: &Expression, lane: &Lane) -> u32 {
        let both = |pair: &[Expression; 2]| pair.each_ref().map(|side| self.value(side, lane));
        match expression {
            Expression::Constant(value) => *value,
            Expression::Variable(variable) => lane.variables[*variable],
            Expression::GlobalId => lane.id,
            Expression::GroupId => lane.id / self.group_size,
            Expression::Input(index) => self.inputs[(self.value(index, lane) % INPUTS) as usize],
            Expression::Element(index) => lane.array[(self.value(index, lane) % ARRAY) as usize],
            Expression::Select(condition, pair) => both(pair)[usize::from(!self.holds(condition, lane))],
            Expression::Float(pair) => {
                let [a, b] = both(pair).map(|value| (value & 0xfff) as f32);
                (a * b + a) as u32
            }
            Expression::Integer(operator, bits, pair) => {
                let [a, b] = both(pair).map(|value| i128::from(value) % (1 << bits));
                let signed = |value: i128| value - (value >> (bits - 1) << bits);
                let exact = match operator {
                    Operator::Add => a + b,
                    Operator::Subtract => a - b,
                    Operator::Multiply => a * b,
                    Operator::Xor => a ^ b,
                    Operator::Divide => a / (b | 1),
                    Operator::SignedRemainder => signed(a) % signed(b | 1),
                    Operator::ShiftRight => signed(a) >> (b & 7),
                };
                exact.rem_euclid(1 << bits) as u32
            }
        }
    }
}

fn some<'a>(lanes: &'a mut [&mut Lane], chosen: impl Fn(usize) -> bool) -> Vec<&'a mut Lane> {
    lanes.iter_mut().enumerate().filter(|(at, _)| chosen(*at)).map(|(_, lane)| &mut **lane).collect()
}

fn change<'a>(lanes: impl IntoIterator<Item = &'a mut Lane>, from: Status, to: Status) {
    lanes.into_iter().filter(|lane| lane.status == from).for_each(|lane| lane.status = to);
}
