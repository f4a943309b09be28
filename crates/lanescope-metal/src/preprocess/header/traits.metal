// <metal_type_traits> and <metal_utility>.
//
// Names of our own start with an underscore, out of the user's way. `void_t` and `is_empty` are missing
// on purpose: Apple's headers lack them, so projects add their own to this namespace.

namespace metal {

template <class _T, _T _V> struct integral_constant {
    static constexpr constant _T value = _V;
    using value_type = _T;
    using type = integral_constant;
    constexpr operator _T() const { return _V; }
    constexpr _T operator()() const { return _V; }
};
template <bool _B> using bool_constant = integral_constant<bool, _B>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <class _T> _T declval();

// These declare the primary template of a trait together with its short form.
#define _TYPE_TRAIT(name, ...) \
    template <class _T> struct name { using type = __VA_ARGS__; }; \
    template <class _T> using name##_t = typename name<_T>::type;
#define _TEST(name, ...) \
    template <class _T> struct name : bool_constant<__VA_ARGS__> {}; \
    template <class _T> constexpr constant bool name##_v = name<_T>::value;
#define _RELATION(name, ...) \
    template <class _T, class _U> struct name : bool_constant<__VA_ARGS__> {}; \
    template <class _T, class _U> constexpr constant bool name##_v = name<_T, _U>::value;

template <bool _B, class _T = void> struct enable_if {};
template <class _T> struct enable_if<true, _T> { using type = _T; };
template <bool _B, class _T = void> using enable_if_t = typename enable_if<_B, _T>::type;

template <bool _B, class _T, class _U> struct conditional { using type = _T; };
template <class _T, class _U> struct conditional<false, _T, _U> { using type = _U; };
template <bool _B, class _T, class _U> using conditional_t = typename conditional<_B, _T, _U>::type;

_RELATION(is_same, false)
template <class _T> struct is_same<_T, _T> : true_type {};
_RELATION(is_convertible, __is_convertible(_T, _U))
_RELATION(is_base_of, __is_base_of(_T, _U))

_TYPE_TRAIT(add_const, const _T)
_TYPE_TRAIT(remove_const, _T)
template <class _T> struct remove_const<const _T> { using type = _T; };
_TYPE_TRAIT(remove_volatile, _T)
template <class _T> struct remove_volatile<volatile _T> { using type = _T; };
_TYPE_TRAIT(remove_cv, remove_const_t<remove_volatile_t<_T>>)
_TYPE_TRAIT(remove_addrspace, _T)
template <class _T> struct remove_addrspace<device _T> { using type = _T; };
template <class _T> struct remove_addrspace<constant _T> { using type = _T; };
template <class _T> struct remove_addrspace<threadgroup _T> { using type = _T; };
template <class _T> using _bare = remove_cv_t<remove_addrspace_t<_T>>;

_TYPE_TRAIT(remove_reference, _T)
template <class _T> struct remove_reference<thread _T&> { using type = _T; };
template <class _T> struct remove_reference<thread _T&&> { using type = _T; };
_TYPE_TRAIT(remove_extent, _T)
template <class _T, size_t _N> struct remove_extent<_T[_N]> { using type = _T; };
template <class _T, class _Else> struct _pointee { using type = _Else; };
#define _IN(space) \
    template <class _T> struct remove_reference<space _T&> { using type = space _T; }; \
    template <class _T, class _Else> struct _pointee<space _T*, _Else> { using type = space _T; };
_IN(device) _IN(constant) _IN(threadgroup)
#undef _IN
template <class _T, class _Else> struct _pointee<thread _T*, _Else> { using type = _T; };
_TYPE_TRAIT(remove_pointer, typename _pointee<_bare<_T>, _T>::type)
template <class _T> struct _decay { using type = _bare<_T>; };
template <class _T, size_t _N> struct _decay<_T[_N]> { using type = thread _T*; };
_TYPE_TRAIT(decay, typename _decay<remove_reference_t<_T>>::type)

// `with` is the type of the same shape with another scalar.
template <class _T> struct _shape {
    static constexpr constant int lanes = 0;
    using scalar = _T;
    template <class _S> using with = _S;
};
template <class _T, int _N> struct _shape<vec<_T, _N>> {
    static constexpr constant int lanes = _N;
    using scalar = _T;
    template <class _S> using with = vec<_S, _N>;
};
template <class _T, int _N> struct _shape<packed_vec<_T, _N>> {
    static constexpr constant int lanes = _N;
    using scalar = _T;
    template <class _S> using with = packed_vec<_S, _N>;
};
template <class _T> struct vec_elements : integral_constant<int, _shape<_bare<_T>>::lanes> {};
_TYPE_TRAIT(make_scalar, typename _shape<_bare<_T>>::scalar)

template <class _T, class _A, class _B, class _C, class _D>
using _of_size = typename _shape<_bare<_T>>::template with<conditional_t<sizeof(make_scalar_t<_T>) <= 2,
    conditional_t<sizeof(make_scalar_t<_T>) == 1, _A, _B>, conditional_t<sizeof(make_scalar_t<_T>) == 4, _C, _D>>>;
_TYPE_TRAIT(make_signed, _of_size<_T, char, short, int, long>)
_TYPE_TRAIT(make_unsigned, _of_size<_T, uchar, ushort, uint, ulong>)

template <class _T, class _A, class _B, class _C, class _D> constexpr constant bool _is_one_of =
    is_same<_T, _A>::value || is_same<_T, _B>::value || is_same<_T, _C>::value || is_same<_T, _D>::value;
_TEST(is_void, is_same_v<_bare<_T>, void>)
// A vector passes the tests for numbers as its scalar does.
_TEST(is_floating_point, _is_one_of<make_scalar_t<_T>, float, half, bfloat, float>)
_TEST(is_signed, _is_one_of<make_scalar_t<_T>, char, short, int, long> || is_floating_point_v<_T> ||
    is_same_v<make_scalar_t<_T>, signed char>)
_TEST(is_unsigned, _is_one_of<make_scalar_t<_T>, uchar, ushort, uint, ulong> || is_same_v<make_scalar_t<_T>, bool>)
_TEST(is_arithmetic, is_signed_v<_T> || is_unsigned_v<_T>)
_TEST(is_integral, is_arithmetic_v<_T> && !is_floating_point_v<_T>)
_TEST(is_vector, vec_elements<_T>::value != 0)
_TEST(is_pointer, !is_same_v<remove_pointer_t<_T>, _T>)
_TEST(is_reference, !is_same_v<remove_reference_t<_T>, _T>)
_TEST(is_array, !is_same_v<remove_extent_t<_T>, _T>)
_TEST(is_const, false)
template <class _T> struct is_const<const _T> : true_type {};
_TEST(is_enum, __is_enum(_T))
_TEST(is_class, __is_class(_T))
_TEST(is_union, __is_union(_T))
_TEST(is_scalar, is_arithmetic_v<_T> && !is_vector_v<_T> || is_enum_v<_T> ||
    is_pointer_v<_T> || is_same_v<_bare<_T>, nullptr_t>)

_TEST(negation, !_T::value)
template <class... _Ts> struct conjunction : true_type {};
template <class _T, class... _Ts> struct conjunction<_T, _Ts...> : conditional_t<bool(_T::value), conjunction<_Ts...>, _T> {};
template <class... _Ts> constexpr constant bool conjunction_v = conjunction<_Ts...>::value;
template <class... _Ts> struct disjunction : false_type {};
template <class _T, class... _Ts> struct disjunction<_T, _Ts...> : conditional_t<bool(_T::value), _T, disjunction<_Ts...>> {};
template <class... _Ts> constexpr constant bool disjunction_v = disjunction<_Ts...>::value;

template <class... _Ts> using _conjunction = conjunction<_Ts...>;
template <class... _Ts> using _disjunction = disjunction<_Ts...>;
template <class _T, class _S = make_scalar_t<_T>> using __is_valid_simdgroup_type =
    bool_constant<is_arithmetic_v<_T> && sizeof(_S) <= 4 && !is_same_v<_S, bool> && !is_same_v<_S, bfloat>>;

// A promise that a value is the same in every thread changes no result.
template <class _T> using uniform = _T;
template <class _T> constexpr _T make_uniform(_T _value) { return _value; }

template <class _T, class... _Ts> struct common_type { using type = decay_t<_T>; };
template <class _T, class _U, class... _Ts>
struct common_type<_T, _U, _Ts...> : common_type<decltype(true ? declval<_T>() : declval<_U>()), _Ts...> {};
template <class... _Ts> using common_type_t = typename common_type<_Ts...>::type;

template <class _T> constexpr thread remove_reference_t<_T>&& move(thread _T&& _value) {
    return static_cast<thread remove_reference_t<_T>&&>(_value);
}
template <class _T> constexpr thread _T&& forward(thread remove_reference_t<_T>& _value) {
    return static_cast<thread _T&&>(_value);
}

}
