//! Overload resolution. Each candidate's arguments are really converted, and the losers' nodes are never used.

mod explain;
mod library;

use std::cmp::Ordering;

use lanescope_source::preprocess::Symbol;
use smallvec::SmallVec;

use crate::check::Checker;
use crate::check::convert::{Rank, Users};
use crate::check::declare::Receiver;
use crate::check::expr::Operand;
use crate::check::names::{Entity, Member};
use crate::check::report::{again, attempt, survive};
use crate::check::template::Written;
use crate::fault::{Fault, Result};

use crate::program::{ExprId, FunctionId, Space, TypeId};
use crate::text::Span;

pub(super) struct Call<'c, 'a> {
    pub name: Symbol,
    pub object: Object<'c, 'a>,
    pub written: Option<&'c [Written<'a>]>,
    pub arguments: &'c [Operand<'a>],
    pub users: Users,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) enum Object<'c, 'a> {
    None,
    Given(&'c Operand<'a>),
    /// For an operator: a method takes the first argument as its object.
    FirstArgument,
}

pub(super) struct Candidate {
    pub callee: Callee,
    pub member: Member,
    /// A method's object is the first. Defaults are not yet added.
    pub arguments: Vec<ExprId>,
    pub ranks: SmallVec<[Rank; 6]>,
}

#[derive(Clone, Copy)]
pub(super) enum Callee {
    Declared(FunctionId),
    /// With its result.
    Library(crate::library::Function, TypeId),
}

pub(super) enum Failure {
    NoneFits(Vec<(Option<Span>, Misfit)>),
    Ambiguous(Vec<Candidate>),
}

pub(super) enum Misfit {
    Count { least: usize, most: usize },
    Argument { index: usize, wanted: TypeId },
    Object(FunctionId),
    Fault(Fault),
}

type Fit<T> = std::result::Result<T, Misfit>;

impl Callee {
    pub(super) fn declared(self) -> Option<FunctionId> {
        if let Self::Declared(function) = self { Some(function) } else { None }
    }
}

impl<'c, 'a> Call<'c, 'a> {
    pub(super) fn new(name: Symbol, arguments: &'c [Operand<'a>], span: Span) -> Self {
        Self { name, object: Object::None, written: None, arguments, users: Users::Allowed, span }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn choose(
        &mut self,
        members: &[Member],
        call: &Call<'_, 'a>,
    ) -> Result<std::result::Result<Candidate, Failure>> {
        let (mut fitting, mut misfits) = (Vec::new(), Vec::new());
        for member in members {
            self.check_budget(call.span)?;
            let function = match member.entity {
                Entity::Function(_) if call.written.is_some() => continue,
                Entity::Function(function) => Ok(function),
                Entity::FunctionTemplate(template) => {
                    let skipped = usize::from(
                        matches!(call.object, Object::FirstArgument)
                            && self.is_class_scope(self.templates[template].home),
                    );
                    attempt(self.deduce_call(
                        template,
                        call.written.unwrap_or_default(),
                        &call.arguments[skipped..],
                        call.span,
                    ))?
                }
                Entity::FailedFunction(ref fault) => Err(again(fault, call.span)),
                Entity::Library(function) if function.is_for_users() || !self.text.is_users(call.span) => {
                    self.library_candidates(function, member, call, &mut fitting)?;
                    continue;
                }
                _ => continue,
            };
            match function
                .map_or_else(|fault| Ok(Err(Misfit::Fault(fault))), |function| self.candidate(function, member, call))?
            {
                Ok(candidate) => fitting.push(candidate),
                Err(misfit) => misfits.push((member.span, misfit)),
            }
        }
        if fitting.is_empty() { Ok(Err(Failure::NoneFits(misfits))) } else { self.best(fitting, call.arguments.len()) }
    }

    pub(super) fn choose_or_fail(&mut self, members: &[Member], call: &Call<'_, 'a>) -> Result<Candidate> {
        self.choose(members, call)?.map_err(|failure| self.explain(failure, call))
    }

    fn candidate(&mut self, function: FunctionId, member: &Member, call: &Call<'_, 'a>) -> Result<Fit<Candidate>> {
        let mut candidate = Candidate {
            callee: Callee::Declared(function),
            member: member.clone(),
            arguments: Vec::new(),
            ranks: SmallVec::new(),
        };
        let info = &self.functions[function];
        let (parameters, receiver) = (info.parameters.clone(), info.receiver);
        let (object, skipped) = match (call.object, receiver) {
            (Object::Given(object), _) => (Some(object), 0),
            (Object::FirstArgument, Receiver::Method(..)) => (call.arguments.first(), 1),
            _ => (None, 0),
        };
        let (least, most) =
            (info.defaults.iter().rposition(Option::is_none).map_or(0, |last| last + 1), parameters.len());
        if !(least..=most).contains(&(call.arguments.len() - skipped)) {
            return Ok(Err(Misfit::Count { least, most }));
        }
        match (receiver, object) {
            (Receiver::Method(class, qualifiers), _) => {
                let Some(bound) = object.and_then(|object| self.bind_object(object, class, qualifiers)) else {
                    return Ok(Err(Misfit::Object(function)));
                };
                candidate.arguments.push(bound.expr);
                candidate.ranks.push(bound.rank);
            }
            // Objects are built in thread memory, and then copied.
            (Receiver::Constructor(_, space), _) if space != Space::Thread => return Ok(Err(Misfit::Object(function))),
            (_, Some(_)) => candidate.ranks.push(Rank::UNRANKED),
            _ => {}
        }
        Ok(self.convert_arguments(&mut candidate, &parameters, call, skipped)?.map(|()| candidate))
    }

    pub(super) fn convert_arguments(
        &mut self,
        candidate: &mut Candidate,
        parameters: &[TypeId],
        call: &Call<'_, 'a>,
        skipped: usize,
    ) -> Result<Fit<()>> {
        for ((index, argument), &wanted) in call.arguments.iter().enumerate().skip(skipped).zip(parameters) {
            match survive(self.convert(argument, wanted, call.users))? {
                Ok(Some(converted)) => {
                    candidate.arguments.push(converted.expr);
                    candidate.ranks.push(converted.rank);
                }
                Ok(None) => return Ok(Err(Misfit::Argument { index, wanted })),
                Err(fault) => return Ok(Err(Misfit::Fault(fault))),
            }
        }
        Ok(Ok(()))
    }

    pub(super) fn best(
        &mut self,
        mut fitting: Vec<Candidate>,
        count: usize,
    ) -> Result<std::result::Result<Candidate, Failure>> {
        let mut leader = 0;
        for index in 1..fitting.len() {
            if self.is_better(&fitting[index], &fitting[leader], count)? {
                leader = index;
            }
        }
        let mut rivals = Vec::new();
        for index in (0..fitting.len()).filter(|&index| index != leader) {
            if !self.is_better(&fitting[leader], &fitting[index], count)? {
                rivals.push(index);
            }
        }
        let is_library = |&index: &usize| matches!(fitting[index].callee, Callee::Library(..));
        if rivals.is_empty() {
            return Ok(Ok(fitting.swap_remove(leader)));
        }
        rivals.push(leader);
        // Our overloads are not exactly Apple's, so a tie among them goes to the one for the arguments' common type.
        if rivals.iter().all(is_library) {
            return Ok(Ok(fitting.swap_remove(rivals.into_iter().min().unwrap_or(leader))));
        }
        let tied = fitting.into_iter().enumerate().filter(|(index, _)| rivals.contains(index));
        Ok(Err(Failure::Ambiguous(tied.map(|(_, candidate)| candidate).collect())))
    }

    fn is_better(&mut self, a: &Candidate, b: &Candidate, count: usize) -> Result<bool> {
        let has = |wanted: Ordering| a.ranks.iter().zip(&b.ranks).any(|(a, b)| a.compare(*b) == wanted);
        if has(Ordering::Greater) || has(Ordering::Less) {
            return Ok(!has(Ordering::Greater));
        }
        let is_instance = |function: FunctionId| self.functions[function].origin.is_some();
        let is_users = |function: FunctionId| self.text.is_users(self.program.functions[function].span);
        let owner = |function: FunctionId| self.scopes.class(self.functions[function].home);
        Ok(match (a.callee, b.callee) {
            // What `using` brings from a base gives way to the class's own.
            (Callee::Declared(a), Callee::Declared(b))
                if is_instance(a) == is_instance(b)
                    && let (Some(a), Some(b)) = (owner(a), owner(b))
                    && a != b =>
            {
                self.base_path(a, b).is_some()
            }
            (Callee::Declared(a), Callee::Declared(b)) if is_instance(a) && is_instance(b) => {
                is_users(a) && !is_users(b) || self.is_more_specialized(a, b, count)?
            }
            (Callee::Declared(a), Callee::Declared(b)) => !is_instance(a) && is_instance(b),
            // A user would not define a function that Apple's library has with the same parameters.
            (Callee::Declared(a), Callee::Library(..)) => !is_instance(a),
            (Callee::Library(..), Callee::Declared(b)) => is_instance(b),
            (Callee::Library(..), Callee::Library(..)) => false,
        })
    }
}
