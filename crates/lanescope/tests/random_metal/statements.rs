//! Declarations, assignments and control flow.

use crate::expressions::{convert, digest};
use crate::generator::{Generator, Profile, ROW};
use crate::types::{Place, Scalar, Shape, Space, UINT};

const MOST_ROUNDS: u32 = 4;

/// Where a statement stands.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    /// How many more statements may nest in it.
    pub depth: u32,
    /// How often it may run in one call of its function.
    pub rounds: u32,
    /// Whether it may `break` and `continue`.
    pub in_loop: bool,
    /// Whether the whole threadgroup runs it together.
    pub is_uniform: bool,
}

impl Context {
    fn divergent(self) -> Self {
        Self { depth: self.depth - 1, is_uniform: false, ..self }
    }
}

impl Generator {
    /// The statements of a function, up to its last return.
    pub(crate) fn body(&mut self) {
        let (depth, count) = match (self.profile, self.current) {
            (Profile::Arithmetic, _) => (0, 24),
            (Profile::Flow, _) => (4, 7),
            (_, Some(_)) => (2, 3),
            (_, None) => (2, 7),
        };
        let context = Context { depth, rounds: 1, in_loop: false, is_uniform: self.current.is_none() };
        let outer = self.scope.len();
        (0..2).for_each(|_| self.declaration());
        if self.profile == Profile::Pressure && (self.current.is_none() || self.one_in(4)) {
            self.crowd(context);
        }
        self.call(context);
        self.statements(context, count);
        self.absorb_since(outer);
    }

    pub(crate) fn statements(&mut self, context: Context, count: u32) {
        (0..count).for_each(|_| self.statement(context));
    }

    fn block(&mut self, context: Context) {
        let (outer, count) = (self.scope.len(), 1 + self.below(3));
        self.statements(context, count);
        self.absorb_since(outer);
        if !context.is_uniform && self.one_in(10) {
            self.leave(context);
        }
    }

    fn statement(&mut self, context: Context) {
        if self.profile == Profile::Cooperation && self.one_in(3) {
            return self.cooperate(context);
        }
        match self.below(if context.depth == 0 { 11 } else { 19 }) {
            0..3 => self.declaration(),
            6 => self.rotation(),
            7 => self.pointer(),
            8 | 9 if !self.functions.is_empty() => self.call(context),
            10 if context.in_loop || (!context.is_uniform && self.profile != Profile::Cooperation) => {
                let head = format!("if {}", self.condition(1));
                self.braces(&head, "}", |g| g.leave(context));
            }
            11..15 => {
                let head = format!("if {}", self.condition(1));
                self.braces(&head, "}", |g| g.block(context.divergent()));
                if self.one_in(2) {
                    self.braces("else", "}", |g| g.block(context.divergent()));
                }
            }
            15 => self.switch(context.divergent()),
            16.. if context.rounds < MOST_ROUNDS.pow(3) => self.repeat(context.divergent(), Self::block),
            _ => self.assignment(),
        }
    }

    /// Jumps out, unless that could keep a thread from a barrier.
    fn leave(&mut self, context: Context) {
        if context.in_loop && !self.one_in(5) {
            let jump = self.pick(&["break;", "continue;"]);
            self.line(jump);
        } else if self.current.is_some() {
            self.return_statement();
        } else if self.profile != Profile::Cooperation {
            self.line("if (hash % 5u == 1u) { results[id] = ~hash; return; }");
        }
    }

    fn switch(&mut self, context: Context) {
        let head = format!("switch ({} % 7u)", self.scalar(UINT, 1));
        self.braces(&head, "}", |g| {
            let mut labels = vec!["case 0u:", "case 1u: case 5u:", "case 2u:", "case 6u:", "default:"];
            for _ in 0..2 + g.below(3) {
                let label = labels.swap_remove(g.below(labels.len() as u32) as usize);
                let tail = if g.one_in(4) { "}" } else { "} break;" };
                g.braces(label, tail, |g| g.block(context));
            }
        });
    }

    /// A loop whose counter ends it, whatever the body does.
    fn repeat(&mut self, context: Context, body: impl FnOnce(&mut Self, Context)) {
        let (counter, bound) = (self.name("i"), self.name("n"));
        let limit = match self.below(4) {
            0 => format!("{}u", 1 + self.below(MOST_ROUNDS)),
            _ => format!("({} + hash) % {}u", self.scalar(UINT, 0), MOST_ROUNDS + 1),
        };
        let ty = self.integer_type();
        self.line(format!("{ty} {counter} = 0, {bound} = {ty}({limit});"));
        let (head, tail) = match self.below(4) {
            0 => (format!("while ({counter}++ < {bound})"), "}".to_owned()),
            1 => ("do".to_owned(), format!("}} while (++{counter} < {bound});")),
            _ => (format!("for (; {counter} < {bound}; {counter}++)"), "}".to_owned()),
        };
        self.bind(&counter, Shape::Scalar(ty), Space::Fixed);
        // Variables that go round in the loop make a cycle of copies on its back edge.
        let (shape, count) = (self.shape(0), self.pick(&[0, 0, 2, 3]));
        let ring: Vec<_> = (0..count).map(|_| self.variable(shape).text).collect();
        self.braces(&head, &tail, |g| {
            g.rotate(shape, ring);
            body(g, Context { rounds: context.rounds * MOST_ROUNDS, in_loop: true, ..context });
        });
    }

    pub(crate) fn declare(&mut self, shape: Shape, value: &str) -> Place {
        let name = self.name("v");
        self.line(format!("{} = {value};", shape.declare(&name)));
        self.bind(&name, shape, Space::Thread);
        Place { text: name, shape, space: Space::Thread }
    }

    pub(crate) fn variable(&mut self, shape: Shape) -> Place {
        let value = self.value(shape, 2);
        self.declare(shape, &value)
    }

    fn declaration(&mut self) {
        let longest = self.pick(&[4, 8, 20]);
        let shape = self.shape(longest);
        self.variable(shape);
    }

    fn assignment(&mut self) {
        let Some(place) = self.find(|place| place.space.is_writable() && place.shape != ROW) else {
            return self.declaration();
        };
        let is_whole = matches!(place.shape, Shape::Vector(..)) && !self.one_in(3);
        let (target, shape) = match self.element(&place) {
            Some((text, ty)) if !is_whole => (text, Shape::Scalar(ty)),
            _ => (place.text, place.shape),
        };
        let value = self.value(shape, 2);
        let is_float = shape.element().is_some_and(Scalar::is_float);
        let operator = if !is_float && shape.element().is_some() && self.one_in(2) { "^=" } else { "=" };
        // The least and the greatest of two zeros may have either sign, which must not show in a buffer.
        let unsigned_zero =
            if is_float && place.space == Space::Device { format!(" + {shape}(0)") } else { String::new() };
        self.line(format!("{target} {operator} {value}{unsigned_zero};"));
    }

    /// Moves the values of up to four variables around.
    fn rotation(&mut self) {
        let is_variable = |place: &Place| place.space == Space::Thread && !matches!(place.shape, Shape::Array(..));
        let Some(first) = self.find(is_variable) else { return };
        let mut ring = vec![first.text.clone()];
        for _ in 0..=self.below(3) {
            let other =
                self.find(|place| is_variable(place) && place.shape == first.shape && !ring.contains(&place.text));
            ring.extend(other.map(|place| place.text));
        }
        self.rotate(first.shape, ring);
    }

    fn rotate(&mut self, shape: Shape, mut ring: Vec<String>) {
        if ring.len() > 1 {
            ring.push("held".to_owned());
            let moves: Vec<_> = ring.windows(2).map(|pair| pair.join(" = ")).collect();
            self.line(format!("{{ {shape} held = {}; {}; }}", ring[0], moves.join("; ")));
        }
    }

    /// A pointer that leads to one of two places, depending on the thread.
    fn pointer(&mut self) {
        let has_address = |place: &Place| matches!(place.shape, Shape::Scalar(_) | Shape::Array(..));
        let Some(first) = self.find(|place| has_address(place) && place.space != Space::Fixed) else { return };
        let kind = |place: &Place| (place.space, place.shape.element());
        let second = self.find(|place| has_address(place) && kind(place) == kind(&first)).unwrap_or(first.clone());
        let [Some((one, ty)), Some((other, _))] = [&first, &second].map(|place| self.element(place)) else { return };
        let (name, condition) = (self.name("p"), self.condition(0));
        self.line(format!("{} {ty}* {name} = {condition} ? &{one} : &{other};", first.space));
        self.bind(&format!("(*{name})"), Shape::Scalar(ty), first.space);
    }

    /// Makes 150 to 300 values, and changes them all in a loop, so that none can be computed later or again.
    fn crowd(&mut self, context: Context) {
        let types: Vec<_> = (0..150 + self.below(151)).map(|_| self.scalar_type()).collect();
        let mut crowd = Vec::new();
        for ty in types {
            self.line("hash = hash * 1664525u + 1013904223u;");
            crowd.push((self.declare(Shape::Scalar(ty), &convert("hash", UINT, ty)).text, ty));
        }
        self.repeat(context.divergent(), |g, context| {
            for (index, (name, ty)) in crowd.iter().enumerate() {
                let (other, from) = g.pick(&crowd);
                let other = convert(&other, from, *ty);
                g.line(if ty.is_float() {
                    format!("{name} = abs({name}) - abs({other});")
                } else {
                    format!("{name} ^= ~{other};")
                });
                if index == crowd.len() / 2 {
                    g.call(context);
                    g.statements(context, 2);
                }
            }
        });
    }

    /// Folds the variables that were declared since the scope had this length into the hash.
    pub(crate) fn absorb_since(&mut self, outer: usize) {
        for Place { text, shape, .. } in self.scope.split_at(outer).1.to_vec() {
            match shape {
                Shape::Scalar(ty) => self.line(format!("hash = hash * 31u + {};", digest(&text, ty))),
                Shape::Vector(ty, length) | Shape::Array(ty, length) => {
                    let element = digest(&format!("{text}[k]"), ty);
                    self.line(format!("for (uint k = 0; k < {length}; k++) hash = hash * 31u + {element};"));
                }
                Shape::Struct(_) => {}
            }
        }
    }
}
