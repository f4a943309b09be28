//! As much of name lookup as the grammar depends on: whether a name is a type, and whether it is a template.
//!
//! A template's members are those of the primary and of all its specializations. A wrong guess here changes how text
//! is read, never what a name refers to.

use lanescope_source::preprocess::{Interner, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::library::{self, BuiltinType};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ScopeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ScopeKind {
    Namespace,
    Class,
    /// The parameters of a template. What is declared under them goes to the scope around.
    Template,
    Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Variable,
    Function,
    Type,
    Namespace,
    /// Not declared, or a built-in function.
    Unknown,
    /// A member of something whose members are not known.
    Dependent,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Meaning {
    pub(super) kind: Kind,
    pub(super) is_template: bool,
    pub(super) members: Option<ScopeId>,
}

pub(super) struct Scope {
    pub(super) kind: ScopeKind,
    pub(super) parent: Option<ScopeId>,
    /// Of a class.
    pub(super) name: Symbol,
    /// The primary template, in whose scope a specialization's members are found too.
    pub(super) primary: Option<ScopeId>,
    /// The first token.
    pub(super) start: u32,
    /// Whether a method has used a name before the class declared it, so that the class must be read again.
    pub(super) is_stale: bool,
    /// Bases, and namespaces that are used or inline.
    imports: Vec<ScopeId>,
    /// The last search that came by.
    visit: u32,
}

#[derive(Clone, Copy, Default)]
struct NameFacts {
    is_declared: bool,
    is_member_template: bool,
    /// The last token at which a function's body asked about the name.
    asked_at: u32,
    built_in: Option<Meaning>,
}

pub(super) struct Scopes {
    pub(super) current: ScopeId,
    /// Whether a function's body is being read, which sees all members of its class.
    pub(super) is_in_body: bool,
    /// Scopes that lookups have searched.
    pub(super) work: usize,
    list: Vec<Scope>,
    /// Each with the token that declares it.
    entries: FxHashMap<(ScopeId, Symbol), (Meaning, u32)>,
    imported: FxHashSet<(ScopeId, ScopeId)>,
    facts: Vec<NameFacts>,
    /// The last token at which a function's body asked about any name.
    asked_at: u32,
    visit: u32,
    waiting: Vec<ScopeId>,
}

impl Meaning {
    pub(super) fn of(kind: Kind) -> Self {
        Self { kind, is_template: false, members: None }
    }

    pub(super) fn is_value(self) -> bool {
        matches!(self.kind, Kind::Variable | Kind::Function)
    }
}

impl Scopes {
    pub(super) const GLOBAL: ScopeId = ScopeId(0);

    pub(super) fn new(names: &mut Interner) -> Self {
        let mut scopes = Self {
            current: Self::GLOBAL,
            is_in_body: false,
            work: 0,
            list: Vec::new(),
            entries: FxHashMap::with_capacity_and_hasher(1024, rustc_hash::FxBuildHasher),
            imported: FxHashSet::default(),
            facts: vec![NameFacts::default(); names.len()],
            asked_at: 0,
            visit: 0,
            waiting: Vec::new(),
        };
        scopes.enter(ScopeKind::Namespace);
        scopes.get(Self::GLOBAL).parent = None;
        for path in [&["metal", "fast"][..], &["metal", "precise"], &["simd"]] {
            for name in path {
                scopes.enter_namespace(names.intern(name));
            }
            scopes.current = Self::GLOBAL;
        }
        scopes
    }

    pub(super) fn get(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.list[id.0 as usize]
    }

    pub(super) fn enter(&mut self, kind: ScopeKind) -> ScopeId {
        let (parent, name, imports) = (Some(self.current), Symbol::default(), Vec::new());
        self.list.push(Scope { kind, parent, name, primary: None, start: 0, is_stale: false, imports, visit: 0 });
        self.current = ScopeId(self.list.len() as u32 - 1);
        self.current
    }

    pub(super) fn enter_namespace(&mut self, name: Symbol) -> ScopeId {
        let outer = self.current;
        let known = self.own(outer, name).filter(|known| known.kind == Kind::Namespace).and_then(|known| known.members);
        self.current = known.unwrap_or_else(|| self.enter(ScopeKind::Namespace));
        self.declare_in(outer, name, Meaning { members: Some(self.current), ..Meaning::of(Kind::Namespace) }, 0);
        self.current
    }

    /// Enters a scope that sees the members of a class or namespace, for what is defined outside it.
    pub(super) fn enter_beside(&mut self, owner: ScopeId) {
        let (scope, mut next) = (self.enter(ScopeKind::Block), Some(owner));
        while let Some(outer) = next.filter(|&outer| outer != Self::GLOBAL) {
            if self.get(outer).kind != ScopeKind::Template {
                self.import(scope, outer);
            }
            next = self.get(outer).parent;
        }
    }

    /// Gives a class the surroundings of its definition, unless a wrong program defines it inside itself.
    pub(super) fn move_under(&mut self, class: ScopeId, parent: ScopeId) {
        let mut around = std::iter::successors(Some(parent), |id| self.list[id.0 as usize].parent);
        if self.list[class.0 as usize].kind == ScopeKind::Class && !around.any(|id| id == class) {
            self.get(class).parent = Some(parent);
        }
    }

    /// The scope that a declaration here adds to.
    pub(super) fn home(&self) -> ScopeId {
        let mut id = self.current;
        while let Scope { kind: ScopeKind::Template, parent: Some(parent), .. } = self.list[id.0 as usize] {
            id = parent;
        }
        id
    }

    pub(super) fn home_kind(&self) -> ScopeKind {
        self.list[self.home().0 as usize].kind
    }

    pub(super) fn import(&mut self, into: ScopeId, from: ScopeId) {
        if self.imported.insert((into, from)) {
            self.get(into).imports.push(from);
        }
    }

    /// Makes the members of an anonymous class those of the scope around it.
    pub(super) fn adopt(&mut self, anonymous: ScopeId) {
        let (home, asked_at) = (self.home(), self.asked_at);
        let is_new = !self.imported.contains(&(home, anonymous));
        self.import(home, anonymous);
        let scope = self.get(home);
        scope.is_stale |= is_new && scope.kind == ScopeKind::Class && asked_at > scope.start;
    }

    pub(super) fn declare(&mut self, name: Symbol, mut meaning: Meaning, at: u32) {
        let home = self.home();
        meaning.is_template |= home != self.current;
        self.declare_in(home, name, meaning, at);
    }

    pub(super) fn declare_in(&mut self, id: ScopeId, name: Symbol, meaning: Meaning, at: u32) {
        let is_new = self.entries.insert((id, name), (meaning, at)).is_none();
        let is_member = self.get(id).kind == ScopeKind::Class;
        let facts = self.facts(name);
        facts.is_declared = true;
        facts.is_member_template |= is_member && meaning.is_template;
        let (asked_at, scope) = (facts.asked_at, self.get(id));
        scope.is_stale |= is_member && is_new && asked_at > scope.start;
        if let Some(primary) = scope.primary {
            self.entries.entry((primary, name)).or_insert((meaning, at));
        }
    }

    /// What the scope itself declares.
    pub(super) fn own(&self, id: ScopeId, name: Symbol) -> Option<Meaning> {
        self.entries.get(&(id, name)).map(|&(meaning, _)| meaning)
    }

    /// An unqualified name at the token `at`. Ahead of `::`, only types and namespaces count.
    pub(super) fn find(&mut self, names: &Interner, name: Symbol, at: u32, is_qualifier: bool) -> Meaning {
        let mut next = self.ask(name, at).is_declared.then_some(self.current);
        self.visit += 1;
        while let Some(id) = next {
            match self.search(id, name, at) {
                Some(meaning) if !(is_qualifier && meaning.is_value()) => return meaning,
                _ => next = self.get(id).parent,
            }
        }
        self.built_in(names, name)
    }

    pub(super) fn find_in(&mut self, names: &Interner, owner: Option<ScopeId>, name: Symbol, at: u32) -> Meaning {
        self.ask(name, at);
        self.visit += 1;
        match owner.map(|id| (self.search(id, name, at), self.get(id).kind)) {
            Some((Some(meaning), _)) => meaning,
            Some((None, ScopeKind::Namespace)) => self.built_in(names, name),
            _ => Meaning::of(Kind::Dependent),
        }
    }

    /// Whether any class has a member template of this name.
    pub(super) fn is_member_template(&mut self, name: Symbol, at: u32) -> bool {
        self.ask(name, at).is_member_template
    }

    /// Searches a scope and all that it imports.
    fn search(&mut self, first: ScopeId, name: Symbol, at: u32) -> Option<Meaning> {
        self.waiting.clear();
        let mut next = Some(first);
        while let Some(id) = next {
            let scope = &mut self.list[id.0 as usize];
            if std::mem::replace(&mut scope.visit, self.visit) != self.visit {
                match self.entries.get(&(id, name)) {
                    Some(&(meaning, declared_at)) if declared_at <= at || self.is_in_body => return Some(meaning),
                    _ => self.waiting.extend(scope.imports.iter().rev()),
                }
                self.work += scope.imports.len();
            }
            next = self.waiting.pop();
        }
        None
    }

    fn built_in(&mut self, names: &Interner, name: Symbol) -> Meaning {
        *self.facts(name).built_in.get_or_insert_with(|| {
            let text = names.text(name);
            let (kind, is_template) = match (library::find_type(text), library::find_missing(text)) {
                (Some(found), _) => (Kind::Type, matches!(found, BuiltinType::Template(_))),
                (_, Some(missing)) if missing.is_type => (Kind::Type, missing.is_template),
                _ => (Kind::Unknown, false),
            };
            Meaning { kind, is_template, members: None }
        })
    }

    fn ask(&mut self, name: Symbol, at: u32) -> NameFacts {
        if self.is_in_body {
            (self.facts(name).asked_at, self.asked_at) = (at, at);
        }
        *self.facts(name)
    }

    fn facts(&mut self, name: Symbol) -> &mut NameFacts {
        if self.facts.len() <= name.index() {
            self.facts.resize(name.index() + 1, NameFacts::default());
        }
        &mut self.facts[name.index()]
    }
}
