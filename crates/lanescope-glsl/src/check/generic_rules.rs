//! What the functions on cooperative matrices, cooperative vectors and tensors ask of their arguments.

use lanescope_spirv::spec::{Op, Scope};

use super::{Checked, Checker, Site};
use crate::features;
use crate::tree::{ExprId, ExprKind, Function, Intrinsic, Scalar, Storage, Type, TypeId};

/// The bit of a tensor's operands that announces a value for what lies outside.
pub(crate) const OUT_OF_BOUNDS_VALUE: u32 = 2;

impl Checker<'_> {
    pub(super) fn check_generic(&mut self, intrinsic: Intrinsic, arguments: &[ExprId], site: Site) -> Checked<()> {
        use Intrinsic as I;
        match intrinsic {
            I::Saturate => self.check_saturation(self.type_of(arguments[0]), self.type_of(arguments[1]), site),
            I::CooperativeMatrixMulAdd => self.check_matrix_product(arguments, site),
            I::CooperativeMatrixLoad
            | I::CooperativeMatrixStore
            | I::CooperativeTensorStore
            | I::VectorLoad
            | I::VectorStore
            | I::VectorReduceSum => self.check_buffer(arguments, 1, site),
            I::Reshape(op) => {
                self.check_reshape(op, self.type_of(arguments[0]), self.type_of(arguments[arguments.len() - 1]), site)
            }
            I::CooperativeTensorLoad => {
                self.check_buffer(arguments, 1, site).and_then(|()| self.check_decoders(arguments, site))
            }
            I::CooperativeReduce => {
                self.refuse_if(
                    self.tree.constant(arguments[2]).is_none(),
                    site,
                    "the kind of reduction must be known while compiling",
                )?;
                let component = self.component_of(arguments[1]);
                self.check_callback(arguments[3], &[component; 2], component, site)
            }
            I::CooperativePerElement => {
                let is_same = self.tree.same_type(self.tree[arguments[0]].ty, self.tree[arguments[1]].ty);
                self.refuse_if(!is_same, site, "the result must have the type of the matrix")?;
                let component = self.component_of(arguments[1]);
                let more = arguments[3..].iter().map(|&argument| self.component_of(argument));
                let parameters: Vec<_> = [TypeId::UINT, TypeId::UINT, component].into_iter().chain(more).collect();
                self.check_callback(arguments[2], &parameters, component, site)
            }
            I::VectorMatMul { has_bias } => {
                self.check_buffer(arguments, 3, site)?;
                if has_bias {
                    self.check_buffer(arguments, 6, site)?;
                }
                self.check_constants(
                    arguments,
                    if has_bias { &[2, 5, 8, 9, 10, 11, 12] } else { &[2, 5, 6, 7, 8, 9] },
                    site,
                )
            }
            I::VectorOuterProduct => {
                let is_same = self.type_of(arguments[0]).scalar() == self.type_of(arguments[1]).scalar();
                self.refuse_if(!is_same, site, "the vectors must have the same type of component")?;
                self.check_buffer(arguments, 2, site).and_then(|()| self.check_constants(arguments, &[5, 6], site))
            }
            I::TensorRead | I::TensorWrite | I::TensorSize => self.check_tensor_access(intrinsic, arguments, site),
            _ => Ok(()),
        }
    }

    fn type_of(&self, value: ExprId) -> Type {
        self.tree[self.tree[value].ty]
    }

    /// What a function gets for each element of a matrix, or for all alike.
    fn component_of(&self, value: ExprId) -> TypeId {
        if let Type::CooperativeMatrix(matrix) = self.type_of(value) {
            TypeId::scalar(matrix.scalar)
        } else {
            self.tree[value].ty
        }
    }

    /// For an array with an offset after it.
    fn check_buffer(&mut self, arguments: &[ExprId], position: usize, site: Site) -> Checked<()> {
        if self.type_of(arguments[position + 1]) == Type::Scalar(Scalar::Uint64) {
            self.require(&features::WIDE_INDICES, site, "an offset of 64 bits")?;
        }
        self.refuse_if(
            !self.is_shared_memory(arguments[position]),
            site,
            "the array must be in a buffer or be `shared`",
        )
    }

    fn check_constants(&self, arguments: &[ExprId], positions: &[usize], site: Site) -> Checked<()> {
        match positions.iter().find(|&&position| !self.tree[arguments[position]].qualifier.is_constant()) {
            Some(position) => Err(self.error(site, format!("argument {} must be a constant", position + 1))),
            None => Ok(()),
        }
    }

    fn check_saturation(&self, to: Type, from: Type, site: Site) -> Checked<()> {
        let is_float8 = |ty: Type| matches!(ty.scalar(), Some(Scalar::E5M2 | Scalar::E4M3));
        self.refuse_if(!is_float8(to), site, "the result must be of `floate5m2_t` or `floate4m3_t`")?;
        let is_number = from.scalar().is_some_and(|scalar| scalar != Scalar::Bool);
        self.refuse_if(is_float8(from) || !is_number, site, "the value must be of another type of number")?;
        let is_alike = match (to, from) {
            (Type::CooperativeMatrix(to), Type::CooperativeMatrix(from)) => {
                to.extents().map(|extent| extent.value) == from.extents().map(|extent| extent.value)
            }
            (Type::LongVector(to), Type::LongVector(from)) => to.length.value == from.length.value,
            _ => to.vector_size().is_some() && to.vector_size() == from.vector_size(),
        };
        self.refuse_if(!is_alike, site, "the value and the result must have the same shape")
    }

    /// Each invocation has one row of a matrix, or one column of a B, as its components or packed into words.
    fn check_reshape(&self, op: Op, from: Type, to: Type, site: Site) -> Checked<()> {
        // The bits are unknown if the length can be specialized.
        let elements = |ty: Type| {
            let Type::Array(element, size) = ty else { return None };
            let (scalar, length) = (self.tree.scalar_of(element)?, self.tree.extent(size)?);
            Some((scalar, length.specialized.is_none().then(|| u64::from(length.value) * u64::from(scalar.bits()))))
        };
        let (matrix, (scalar, bits)) = match (from, to, elements(from), elements(to)) {
            (Type::CooperativeMatrix(matrix), _, _, Some(array))
            | (_, Type::CooperativeMatrix(matrix), Some(array), _) => (matrix, array),
            (.., Some((_, Some(from))), Some((_, Some(to)))) if op == Op::BitCastArrayQCOM => {
                return self.refuse_if(from != to, site, "the arrays must have the same size in bits");
            }
            _ => return Ok(()),
        };
        let is_ragged =
            op == Op::CompositeExtractCoopMatQCOM && matrix.usage < Some(2) && bits.is_some_and(|bits| bits != 256);
        let rules = [
            (
                scalar != Scalar::Uint && scalar != matrix.scalar,
                "the array must hold the matrix's components, or `uint`s",
            ),
            (matrix.scope.value != Scope::Subgroup as u32, "the matrix must have the scope `gl_ScopeSubgroup`"),
            (is_ragged, "the array for a matrix A or B must have 32 bytes"),
        ];
        rules.into_iter().try_for_each(|(is_broken, rule)| self.refuse_if(is_broken, site, rule))
    }

    fn check_matrix_product(&self, arguments: &[ExprId], site: Site) -> Checked<()> {
        let [a, b, c] = [0, 1, 2].map(|index| match self.type_of(arguments[index]) {
            Type::CooperativeMatrix(matrix) => matrix,
            _ => unreachable!("the overload takes cooperative matrices"),
        });
        let is_in_order = a.usage.is_none() || [a.usage, b.usage, c.usage] == [0, 1, 2].map(Some);
        self.refuse_if(!is_in_order, site, "the matrices must have the uses A, B and Accumulator, in this order")?;
        let is_one_scope = self.tree.same_extent(a.scope, b.scope) && self.tree.same_extent(a.scope, c.scope);
        self.refuse_if(!is_one_scope, site, "the matrices must have the same scope")?;
        let pairs = [(a.columns, b.rows), (a.rows, c.rows), (b.columns, c.columns)];
        let fit = pairs.into_iter().all(|(first, second)| self.tree.same_extent(first, second));
        self.refuse_if(!fit, site, "the sizes of the matrices must be MxK, KxN and MxN")
    }

    /// The function that an argument names.
    fn callback(&self, argument: ExprId, site: Site) -> Checked<&Function> {
        let ExprKind::Function(function) = self.tree[argument].kind else {
            return Err(self.error(site, "expected the bare name of a function"));
        };
        let function = &self.tree[function];
        if function.parameters.iter().any(|&parameter| self.tree[parameter].qualifier.storage != Storage::ReadOnly) {
            return Err(
                self.error(site, format!("all parameters of `{}` must be `const in`", self.text(function.name)))
            );
        }
        Ok(function)
    }

    fn check_callback(&self, argument: ExprId, parameters: &[TypeId], result: TypeId, site: Site) -> Checked<()> {
        let function = self.callback(argument, site)?;
        let takes_them = function.parameters.len() == parameters.len()
            && function.parameters.iter().zip(parameters).all(|(&own, &ty)| self.tree.same_type(self.tree[own].ty, ty));
        if takes_them && function.result == result {
            return Ok(());
        }
        let parameters: Vec<_> = parameters.iter().map(|&ty| self.tree.spell(ty)).collect();
        let (name, result) = (self.text(function.name), self.tree.spell(result));
        Err(self.error(site, format!("`{name}` must be `{result} {name}({})`", parameters.join(", "))))
    }

    /// A function that decodes one element may be followed by one that decodes several.
    fn check_decoders(&mut self, arguments: &[ExprId], site: Site) -> Checked<()> {
        let component = self.type_of(arguments[0]).scalar();
        let first = arguments.iter().position(|&it| self.tree[it].ty == TypeId::FUNCTION).unwrap_or(arguments.len());
        for (index, &decoder) in arguments[first..].iter().enumerate() {
            if index > 0 {
                self.require(&features::DECODE_VECTOR, site, "a second function")?;
            }
            let function = self.callback(decoder, site)?;
            let types: Vec<_> = function.parameters.iter().map(|&it| self.tree[self.tree[it].ty]).collect();
            let takes_them =
                matches!(types[..], [Type::Reference(_), Type::Array(TypeId::UINT, _), Type::Array(TypeId::UINT, _)]);
            self.refuse_if(!takes_them, site, "a function that decodes takes a reference and two arrays of `uint`")?;
            let result = self.tree[function.result];
            let (has_shape, rule) = if index == 0 {
                (matches!(result, Type::Scalar(_)), "the first function must return one of the matrix's components")
            } else {
                let is_open = matches!(result, Type::LongVector(vector) if vector.length.specialized.is_some());
                (
                    is_open || matches!(result.fixed_length(), Some(2 | 4 | 8)),
                    "the second function must return 2, 4 or 8 of the matrix's components",
                )
            };
            self.refuse_if(!has_shape || result.scalar() != component, site, rule)?;
        }
        Ok(())
    }

    fn check_tensor_access(&self, intrinsic: Intrinsic, arguments: &[ExprId], site: Site) -> Checked<()> {
        let Type::Tensor(scalar, rank) = self.type_of(arguments[0]) else {
            unreachable!("the overload takes a tensor")
        };
        if intrinsic == Intrinsic::TensorSize {
            let is_inside = self.known_scalar(arguments[1]).is_some_and(|axis| axis.as_u64() < rank.value.into());
            return self.refuse_if(!is_inside, site, "the dimension must be a constant below the tensor's rank");
        }
        let count = self.tree.component_count(self.tree[arguments[1]].ty);
        self.refuse_if(
            count != rank.value as usize,
            site,
            "there must be a coordinate for each dimension of the tensor",
        )?;
        let is_element = |value: ExprId| self.tree.scalar_of(self.tree[value].ty) == Some(scalar);
        self.refuse_if(!is_element(arguments[2]), site, "the data must have the type of the tensor's elements")?;
        let operands = self
            .known_scalar(arguments[3])
            .ok_or_else(|| self.error(site, "the operands must be known while compiling"))?;
        if operands.as_u64() as u32 & OUT_OF_BOUNDS_VALUE == 0 {
            return Ok(());
        }
        self.refuse_if(
            intrinsic == Intrinsic::TensorWrite,
            site,
            "only a read can have a value for what is out of bounds",
        )?;
        let has_value = arguments.get(4).is_some_and(|&value| self.tree.constant(value).is_some() && is_element(value));
        self.refuse_if(!has_value, site, "a constant of the tensor's type of element must follow the operands")
    }
}
