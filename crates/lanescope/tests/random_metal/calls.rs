//! Functions and their calls.
//!
//! With recursion, any function may call any, and each call uses up one level of `fuel`. Without, a function calls
//! only later ones.

use crate::expressions::convert;
use crate::generator::{Generator, Profile, ROW, ROWS};
use crate::statements::Context;
use crate::types::{Place, Shape, Space, UINT};

const MOST_FUEL: u32 = 3;

#[derive(Clone)]
pub(crate) struct Signature {
    head: String,
    params: Vec<Param>,
    /// A function with no result gives its hash through a reference.
    result: Option<Shape>,
    is_recursive: bool,
}

#[derive(Clone, Copy)]
enum Param {
    Value(Shape),
    /// To an array, it is a pointer.
    Reference(Shape, Space),
}

impl Generator {
    pub(crate) fn functions(&mut self) {
        let count = match self.profile {
            Profile::Arithmetic | Profile::Flow => return,
            Profile::Calls | Profile::Recursion => 1 + self.below(3),
            Profile::Cooperation | Profile::Pressure => 1 + self.below(2),
        };
        self.passed_rows = ROWS.into_iter().filter(|_| self.one_in(2)).collect();
        let is_recursive = self.profile == Profile::Recursion || (self.profile != Profile::Calls && self.one_in(3));
        for index in 0..count {
            let signature = self.signature(index, is_recursive);
            self.line(format!("{};", signature.head));
            self.functions.push(signature);
        }
        (0..count as usize).for_each(|index| self.definition(index));
    }

    fn signature(&mut self, index: u32, is_recursive: bool) -> Signature {
        let most = self.pick(&[3, 6, 18]);
        let params: Vec<_> = (0..self.below(most)).map(|_| self.param()).collect();
        let result = (!self.one_in(5)).then(|| self.shape(0));
        let mut texts = vec!["uint hash".to_owned()];
        texts.extend(params.iter().enumerate().map(|(index, param)| match param {
            Param::Value(shape) => format!("{shape} a{index}"),
            Param::Reference(shape @ Shape::Array(..), space) => format!("{space} {shape}* a{index}"),
            Param::Reference(shape, space) => format!("{space} {shape}& a{index}"),
        }));
        texts.extend(self.passed_rows.iter().map(|(name, space)| format!("{space} {ROW}* {name}")));
        texts.extend((self.profile == Profile::Cooperation).then(|| "uint lane, device Counters* counters".to_owned()));
        texts.extend(is_recursive.then(|| "uint fuel".to_owned()));
        texts.extend(result.is_none().then(|| "thread uint& sink".to_owned()));
        let attribute = if self.one_in(4) { "" } else { "[[clang::noinline]] " };
        let returned = result.map_or("void".to_owned(), |shape| shape.to_string());
        Signature {
            head: format!("{attribute}{returned} f{index}({})", texts.join(", ")),
            params,
            result,
            is_recursive,
        }
    }

    fn param(&mut self) -> Param {
        match self.below(8) {
            0 | 1 => Param::Reference(self.shape(6), Space::Thread),
            2 if !self.passed_rows.is_empty() => {
                let ((_, space), members) = (self.pick(&self.passed_rows.clone()), self.structs[0].clone());
                let member = Some(self.pick(&members)).filter(|shape| shape.element().is_some_and(|ty| !ty.is_float()));
                Param::Reference(member.unwrap_or(members[0]), space)
            }
            _ => Param::Value(self.shape(0)),
        }
    }

    fn definition(&mut self, index: usize) {
        let Signature { head, params, .. } = self.functions[index].clone();
        (self.current, self.calls_left) = (Some(index), 4);
        self.braces(&head, "}", |g| {
            for (name, space) in g.passed_rows.clone() {
                g.bind(&format!("(*{name})"), ROW, space);
            }
            g.bind("hash", Shape::Scalar(UINT), Space::Fixed);
            let outer = g.scope.len();
            for (index, param) in params.into_iter().enumerate() {
                match param {
                    Param::Value(shape) => g.bind(&format!("a{index}"), shape, Space::Thread),
                    Param::Reference(shape, space) => g.bind(&format!("a{index}"), shape, space),
                }
            }
            // The arguments are used up either before the calls, or after them.
            let keeps_arguments = g.one_in(2);
            if !keeps_arguments {
                g.absorb_since(outer);
            }
            g.braces("", "}", Self::body);
            if keeps_arguments {
                g.absorb_since(outer);
            }
            g.return_statement();
        });
    }

    /// The first scalar of a result carries the hash.
    pub(crate) fn return_statement(&mut self) {
        let Some(shape) = self.current.and_then(|index| self.functions[index].result) else {
            return self.line("sink ^= hash; return;");
        };
        let first = match shape {
            Shape::Struct(_) => ".m0",
            Shape::Vector(..) => ".x",
            _ => "",
        };
        let (value, hash) =
            (self.value(shape, 1), convert("(hash ^ hash >> 16)", UINT, shape.element().unwrap_or(UINT)));
        self.line(format!("{{ {shape} result = {value}; result{first} = {hash}; return result; }}"));
    }

    pub(crate) fn call(&mut self, context: Context) {
        let is_recursive = self.functions.first().is_some_and(|signature| signature.is_recursive);
        let first = self.current.filter(|_| !is_recursive).map_or(0, |index| index + 1);
        let callees: Vec<_> = (first..self.functions.len()).collect();
        if callees.is_empty() || context.rounds > self.calls_left {
            return;
        }
        self.calls_left -= context.rounds;
        let callee = self.pick(&callees);
        match self.current {
            _ if !is_recursive => self.call_with(callee, None),
            Some(_) => self.braces("if (fuel > 0u)", "}", |g| {
                let outer = g.scope.len();
                g.call_with(callee, Some("fuel - 1u".to_owned()));
                g.absorb_since(outer);
            }),
            None => self.call_with(callee, Some(format!("(hash >> 8) % {}u", MOST_FUEL + 1))),
        }
    }

    fn call_with(&mut self, callee: usize, fuel: Option<String>) {
        let Signature { params, result, .. } = self.functions[callee].clone();
        let mut args = vec!["hash".to_owned()];
        args.extend(params.into_iter().map(|param| self.argument(param)));
        args.extend(self.passed_rows.iter().map(|(name, _)| (*name).to_owned()));
        args.extend((self.profile == Profile::Cooperation).then(|| "lane, counters".to_owned()));
        args.extend(fuel);
        let args = args.join(", ");
        match result {
            Some(shape) => drop(self.declare(shape, &format!("f{callee}({args})"))),
            None => self.line(format!("f{callee}({args}, hash);")),
        }
    }

    /// A reference may lead to anything that fits, such as what the caller's own caller has lent it.
    fn argument(&mut self, param: Param) -> String {
        let (shape, space) = match param {
            Param::Value(shape) => return self.value(shape, 0),
            Param::Reference(shape, space) => (shape, space),
        };
        let holds = |place: &Place| match (place.shape, shape) {
            (Shape::Array(ty, has), Shape::Array(wanted, needs)) => ty == wanted && has >= needs,
            (Shape::Array(ty, _), Shape::Scalar(wanted)) => ty == wanted,
            _ => place.shape == shape,
        };
        let place = self.find(|place| place.space == space && holds(place)).unwrap_or_else(|| self.variable(shape));
        match (place.shape, shape) {
            (Shape::Array(_, has), Shape::Array(_, needs)) => {
                format!("{} + {}", place.text, self.index(has - needs + 1))
            }
            (Shape::Array(_, has), _) => format!("{}[{}]", place.text, self.index(has)),
            _ => place.text,
        }
    }
}
