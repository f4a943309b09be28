//! What has been declared where.

use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use lanescope_source::preprocess::{Interner, Symbol};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::check::template::{Pattern, TemplateName};
use crate::check::{ScopeId, TemplateId, VariableId};
use crate::fault::Fault;
use crate::library::{self, BuiltinType, Namespace};
use crate::program::{ClassId, Constant, FunctionId, LocalId, Qualified, TypeId, Types};
use crate::syntax::Access;
use crate::text::Span;

/// What a name can stand for.
#[derive(Clone, Debug)]
pub(in crate::check) enum Entity {
    Namespace(ScopeId),
    Type(Qualified),
    /// Of a class, an alias or a variable.
    Template(TemplateName),
    Function(FunctionId),
    FunctionTemplate(TemplateId),
    Library(library::Function),
    /// `is_function_constant_defined`
    IsDefined,
    Variable(VariableId),
    Local {
        local: LocalId,
        declared: Qualified,
        owner: Option<FunctionId>,
    },
    /// A variable as a lambda has it: in this field of its class. Where nothing is evaluated, it is still the original.
    Capture {
        class: ClassId,
        field: u32,
        original: Option<Rc<Entity>>,
    },
    /// The indices lead through anonymous structs and unions.
    Field(ClassId, Rc<[u32]>),
    /// An enumerator, or a template's parameter.
    Value(TypeId, Constant),
    /// While it is expanded, its name stands for the item at `current`.
    Pack {
        items: Rc<[Entity]>,
        current: Option<usize>,
    },
    /// A template's parameter while a signature is read as a pattern.
    Hole(Rc<Pattern>),
    Failed(Fault),
    /// Overload resolution goes on without it.
    FailedFunction(Fault),
}

/// What a name can have any number of.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

impl Entity {
    pub(in crate::check) fn is_function(&self) -> bool {
        matches!(self, Self::Function(_) | Self::FunctionTemplate(_) | Self::Library(_) | Self::FailedFunction(_))
    }

    pub(super) fn overload(&self) -> Option<Overload> {
        match *self {
            Self::Function(function) => Some(Overload::Function(function)),
            Self::FunctionTemplate(template) => Some(Overload::Template(template)),
            _ => None,
        }
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Namespace(a), Self::Namespace(b)) => a == b,
            (Self::Type(a), Self::Type(b)) => a == b,
            (Self::Template(a), Self::Template(b)) => a == b,
            (Self::Function(a), Self::Function(b)) => a == b,
            (Self::FunctionTemplate(a), Self::FunctionTemplate(b)) => a == b,
            (Self::Library(a), Self::Library(b)) => a == b,
            (Self::IsDefined, Self::IsDefined) => true,
            (Self::Variable(a), Self::Variable(b)) => a == b,
            (Self::Value(a, x), Self::Value(b, y)) => a == b && x == y,
            _ => false,
        }
    }
}

#[derive(Clone, Debug)]
pub(in crate::check) struct Member {
    pub entity: Entity,
    /// The name in its declaration. Outside a class, it is hidden from earlier tokens. Built-in names have none.
    pub span: Option<Span>,
    /// For what is not public, the class that declares it.
    pub restriction: Option<(Access, ClassId)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum ScopeKind {
    /// An anonymous one has the empty name.
    Namespace(Symbol),
    Class(ClassId),
    Enum,
    /// The arguments of a template, or the current items of packs.
    Arguments,
    Block,
}

pub(in crate::check) struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// Each `using namespace`, with its token.
    pub usings: Vec<(ScopeId, u32)>,
    /// The inline namespaces in it.
    pub inline: Vec<ScopeId>,
    /// Whether it is the body of a loop or a branch, which cannot declare again what its head has.
    pub is_controlled: bool,
    /// One bit for each name, modulo 64, so that most scopes are passed without a search.
    filter: u64,
}

pub(in crate::check) struct Scopes {
    list: PrimaryMap<ScopeId, Scope>,
    members: FxHashMap<(ScopeId, Symbol), SmallVec<[Member; 1]>>,
    /// By symbol, whether the built-in meanings of a name have been entered.
    is_seeded: Vec<bool>,
    pub global: ScopeId,
    pub metal: ScopeId,
    fast: ScopeId,
    precise: ScopeId,
    simd: ScopeId,
}

impl std::ops::Index<ScopeId> for Scopes {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.list[id]
    }
}

impl std::ops::IndexMut<ScopeId> for Scopes {
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.list[id]
    }
}

impl Scopes {
    pub(in crate::check) fn new(names: &mut Interner) -> Self {
        let mut list = PrimaryMap::new();
        let global = list.push(Scope::new(ScopeKind::Namespace(Symbol::default()), None));
        let (members, is_seeded) = Default::default();
        let mut scopes =
            Self { list, members, is_seeded, global, metal: global, fast: global, precise: global, simd: global };
        let mut namespace = |scopes: &mut Self, parent, name| {
            let name = names.intern(name);
            let scope = scopes.open(ScopeKind::Namespace(name), parent);
            scopes.bind(parent, name, Entity::Namespace(scope));
            scope
        };
        let metal = namespace(&mut scopes, global, "metal");
        scopes.metal = metal;
        scopes.fast = namespace(&mut scopes, metal, "fast");
        scopes.precise = namespace(&mut scopes, metal, "precise");
        scopes.simd = namespace(&mut scopes, global, "simd");
        scopes.list[scopes.simd].usings.push((metal, 0));
        scopes.is_seeded = vec![false; names.len()];
        scopes
    }

    pub(in crate::check) fn open(&mut self, kind: ScopeKind, parent: ScopeId) -> ScopeId {
        self.list.push(Scope::new(kind, Some(parent)))
    }

    pub(in crate::check) fn add(&mut self, scope: ScopeId, name: Symbol, member: Member) {
        self.list[scope].filter |= bit(name);
        self.members.entry((scope, name)).or_default().push(member);
    }

    /// Adds a name that is seen from everywhere in the scope.
    pub(in crate::check) fn bind(&mut self, scope: ScopeId, name: Symbol, entity: Entity) {
        self.add(scope, name, Member { entity, span: None, restriction: None });
    }

    /// Gives the latest declaration of a name another meaning.
    pub(in crate::check) fn replace(&mut self, scope: ScopeId, name: Symbol, entity: Entity) {
        if let Some(member) = self.members.get_mut(&(scope, name)).and_then(|members| members.last_mut()) {
            member.entity = entity;
        }
    }

    pub(in crate::check) fn own(&self, scope: ScopeId, name: Symbol) -> &[Member] {
        if self.list[scope].filter & bit(name) == 0 {
            return &[];
        }
        self.members.get(&(scope, name)).map_or(&[], SmallVec::as_slice)
    }

    /// A scope and those around it, from the inside out.
    pub(in crate::check) fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.list[scope].parent)
    }

    /// The class whose members a scope holds.
    pub(in crate::check) fn class(&self, scope: ScopeId) -> Option<ClassId> {
        if let ScopeKind::Class(class) = self[scope].kind { Some(class) } else { None }
    }

    pub(in crate::check) fn namespace_around(&self, scope: ScopeId) -> ScopeId {
        self.outwards(scope).find(|&scope| matches!(self[scope].kind, ScopeKind::Namespace(_))).unwrap_or(self.global)
    }

    /// The scope that a declaration adds its name to.
    pub(in crate::check) fn home(&self, scope: ScopeId) -> ScopeId {
        self.outwards(scope).find(|&scope| self[scope].kind != ScopeKind::Arguments).unwrap_or(self.global)
    }

    /// The names declared in these scopes, sorted.
    pub(super) fn names_in(&self, scopes: &[ScopeId]) -> Vec<Symbol> {
        let mut names: Vec<_> = self.members.keys().filter(|key| scopes.contains(&key.0)).map(|key| key.1).collect();
        names.sort_unstable();
        names
    }

    /// Enters what the library has under a name when the name is first looked up, so that start-up builds no table.
    pub(super) fn seed(&mut self, name: Symbol, text: &str, types: &mut Types) {
        if std::mem::replace(&mut self.is_seeded[name.index()], true) {
            return;
        }
        if let Some(builtin) = library::find_type(text) {
            let entity = match builtin {
                BuiltinType::Type(ty) => Entity::Type(types.intern(ty).plain()),
                BuiltinType::Template(template) => Entity::Template(TemplateName::Builtin(template)),
            };
            self.bind(self.metal, name, entity.clone());
            self.bind(self.global, name, entity);
            return;
        }
        if text == "is_function_constant_defined" {
            self.bind(self.metal, name, Entity::IsDefined);
            self.bind(self.global, name, Entity::IsDefined);
        }
        let homes = [
            (Namespace::Global, self.global),
            (Namespace::Metal, self.metal),
            (Namespace::Fast, self.fast),
            (Namespace::Precise, self.precise),
        ];
        for (namespace, scope) in homes {
            if let Some(function) = library::find_function(namespace, text) {
                self.bind(scope, name, Entity::Library(function));
            }
        }
    }
}

impl Scope {
    fn new(kind: ScopeKind, parent: Option<ScopeId>) -> Self {
        Self { kind, parent, usings: Vec::new(), inline: Vec::new(), is_controlled: false, filter: 0 }
    }
}

fn bit(name: Symbol) -> u64 {
    1 << (name.index() % 64)
}
