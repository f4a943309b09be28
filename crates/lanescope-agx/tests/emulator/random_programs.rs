//! Random nests of branches, loops and calls run under masks, against a walk of the tree for each lane alone.

use std::fmt::Write;

use lanescope_agx::isa::Instruction;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{each, program, seeded};

/// A test is of one bit of the value in `r2`.
#[derive(Clone, Debug)]
enum Statement {
    Mix(u8),
    If(u8, Vec<Statement>, Vec<Statement>),
    /// Runs one to four times, by the value's low bits.
    Loop(Vec<Statement>),
    BreakIf(u8),
    ContinueIf(u8),
    Call(Vec<Statement>),
}

fn block() -> impl Strategy<Value = Vec<Statement>> {
    let bit = || 8..30u8;
    let leaf = prop_oneof![3 => any::<u8>().prop_map(Statement::Mix), 1 => bit().prop_map(Statement::BreakIf), 1 => bit().prop_map(Statement::ContinueIf)];
    let statement = leaf.prop_recursive(5, 48, 4, move |inner| {
        let block = || vec(inner.clone(), 0..5);
        prop_oneof![
            (bit(), block(), block()).prop_map(|(bit, yes, no)| Statement::If(bit, yes, no)),
            block().prop_map(Statement::Loop),
            block().prop_map(Statement::Call),
        ]
    });
    vec(statement, 1..5)
}

/// The error says whether the loop is left, or only its round.
fn walk(block: &[Statement], value: &mut u32, in_loop: bool) -> Result<(), bool> {
    for statement in block {
        match statement {
            Statement::Mix(salt) => *value = value.wrapping_mul(181).wrapping_add((*salt).into()),
            Statement::If(bit, yes, no) => walk(if *value >> bit & 1 == 1 { yes } else { no }, value, in_loop)?,
            Statement::Loop(body) => _ = (0..=*value & 3).find(|_| walk(body, value, true) == Err(true)),
            Statement::BreakIf(bit) | Statement::ContinueIf(bit) if in_loop && *value >> bit & 1 == 1 => {
                return Err(matches!(statement, Statement::BreakIf(_)));
            }
            Statement::BreakIf(_) | Statement::ContinueIf(_) => {}
            Statement::Call(body) => walk(body, value, false)?,
        }
    }
    Ok(())
}

#[derive(Default)]
struct Emitter {
    functions: String,
    names: usize,
}

impl Emitter {
    /// `ifs` counts the branches since the innermost loop, if there is one. Each level has its own counter.
    fn block(&mut self, block: &[Statement], level: usize, ifs: Option<usize>) -> String {
        block.iter().map(|statement| self.statement(statement, level, ifs) + "\n").collect()
    }

    fn statement(&mut self, statement: &Statement, level: usize, ifs: Option<usize>) -> String {
        self.names += 1;
        let (name, counter) = (format!("l{}", self.names), format!("r{}", 10 + level));
        let test = |bit| format!("bfeil r3, 0, r2, {bit}, mask 0x1");
        match (statement, ifs) {
            (Statement::Mix(salt), _) => format!("imadd r2, r2, 181, {salt}"),
            (Statement::If(bit, yes, no), _) => {
                let [yes, no] = [yes, no].map(|arm| self.block(arm, level + 1, ifs.map(|ifs| ifs + 1)));
                format!(
                    "{}; if_icmp r0l, ueq, r3, 1, 1; jmp_exec_none {name}\n{yes}{name}: else_fcmp r0l, eq, 0.0, 0.0, 1\n{no}pop_exec r0l, 1",
                    test(bit)
                )
            }
            (Statement::Loop(body), _) => {
                let body = self.block(body, level + 1, Some(0));
                format!(
                    "and {counter}, r2, 3; push_exec r0l, 2; {name}: isub {counter}, {counter}, 1\n{body}\
                     while_icmp r0l, sgte, {counter}, 0, 2; jmp_exec_any {name}; pop_exec r0l, 2"
                )
            }
            (Statement::BreakIf(bit) | Statement::ContinueIf(bit), Some(ifs)) => {
                let pops = ifs + if matches!(statement, Statement::BreakIf(_)) { 2 } else { 1 };
                format!("{}; icmpsel ueq, r0l, r3, 1, {pops}, 0; pop_exec r0l, 0", test(bit))
            }
            (Statement::BreakIf(_) | Statement::ContinueIf(_), None) => String::new(),
            (Statement::Call(body), _) => {
                let body = self.block(body, level + 1, None);
                let _ = writeln!(
                    self.functions,
                    "{name}: stack_store i8, 1, 2, 0, 1, 0; stack_store i32, 1, 0, x, 4, r1, 0, 0\n{body}\
                     stack_load r1, i32, 1, 0, x, 4, 0, 0; stack_store i8, 1, 2, 0, -1, 0; wait 0; ret r1"
                );
                format!("push_exec r0l, 2; call {name}; pop_exec r0l, 2")
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn masks_give_each_lane_what_it_would_get_alone(block in block()) {
        let mut emitter = Emitter::default();
        let main = emitter.block(&block, 0, None);
        let start = |thread: u32| thread.wrapping_mul(0x9e37_79b1);
        let run = program(&format!("mov_imm r0l, 0\n{main}stop\n{}", emitter.functions)).grid(45, 1).words("r2", each(45, start));
        let alone = |thread| {
            let mut value = start(thread);
            walk(&block, &mut value, false).map(|()| value).unwrap()
        };
        prop_assert_eq!(run.values("r2"), each(45, alone));
    }

    #[test]
    fn any_instruction_is_executed_or_refused_and_checking_changes_nothing(candidates in vec(any::<[u128; 2]>(), 40)) {
        for instruction in candidates.iter().filter_map(|[a, b]| Instruction::decode(&(a & b).to_le_bytes())) {
            let hex: Vec<_> = instruction.bytes().map(|byte| format!("{byte:02x}")).collect();
            let run = program(&format!("0: {} {}", hex.concat(), instruction.text_at(0)))
                .words("u0_u1", 0..64)
                .with(|request| request.max_steps = Some(200));
            let values = |run: crate::Run| run.outcome("u0_u1").map(|(_, values)| values);
            prop_assert_eq!(values(run.clone()), values(run.checked()), "{}", instruction);
        }
    }
}
