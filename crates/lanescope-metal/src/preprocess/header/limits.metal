// <metal_limits>. The limits of a vector are those of its scalar, in every lane.

namespace metal {

template <class _T, class _S> struct _integer_limits {
    static constexpr constant bool is_specialized = is_integral_v<_S>, is_integer = is_specialized, is_exact = is_integer;
    static constexpr constant bool is_signed = is_signed_v<_S>, has_infinity = false, has_quiet_NaN = false;
    static constexpr constant int radix = 2, digits = is_same_v<_S, bool> ? 1 : 8 * sizeof(_S) - is_signed;
    static constexpr constant int digits10 = digits * 301 / 1000;
    static constexpr _T max() { return _T(_S(~0ul >> (64 - digits))); }
    static constexpr _T min() { return _T(_S(is_signed ? ~0ul << digits : 0)); }
    static constexpr _T lowest() { return min(); }
    static constexpr _T epsilon() { return _T(0); }
    static constexpr _T infinity() { return _T(0); }
    static constexpr _T quiet_NaN() { return _T(0); }
    static constexpr _T denorm_min() { return _T(0); }
};

// A type that is no number has no limits.
template <class _T, class _S, bool _IsInteger = is_integral_v<_S>, bool _IsFloat = is_floating_point_v<_S>> struct _limits {
    static constexpr constant bool is_specialized = false, has_infinity = false, has_quiet_NaN = false;
    static constexpr _T max() { return _T(); }
    static constexpr _T min() { return _T(); }
    static constexpr _T lowest() { return _T(); }
    static constexpr _T infinity() { return _T(); }
    static constexpr _T quiet_NaN() { return _T(); }
};

template <class _T, class _S> struct _limits<_T, _S, true, false> : _integer_limits<_T, _S> {};

template <class _T, class _S> struct _limits<_T, _S, false, true> {
    static constexpr constant bool is_specialized = true, is_signed = true, is_integer = false, is_exact = false;
    static constexpr constant bool has_infinity = true, has_quiet_NaN = true;
    static constexpr constant int radix = 2, digits = is_same_v<_S, float> ? 24 : is_same_v<_S, half> ? 11 : 8;
    static constexpr constant int digits10 = (digits - 1) * 301 / 1000, max_digits10 = 2 + digits * 301 / 1000;
    static constexpr constant int max_exponent = is_same_v<_S, half> ? 16 : 128, min_exponent = 3 - max_exponent;
    static constexpr constant int max_exponent10 = max_exponent * 301 / 1000;
    static constexpr constant int min_exponent10 = (min_exponent - 1) * 301 / 1000;

    // The number with this biased exponent, and this much added to its bits.
    static constexpr _T _make(int _exponent, int _more) {
        return _T(as_type<_S>(make_unsigned_t<_S>((_exponent << (digits - 1)) + _more)));
    }
    static constexpr _T max() { return _make(2 * max_exponent - 1, -1); }
    static constexpr _T min() { return _make(1, 0); }
    static constexpr _T lowest() { return -max(); }
    static constexpr _T epsilon() { return _make(max_exponent - digits, 0); }
    static constexpr _T round_error() { return _make(max_exponent - 2, 0); }
    static constexpr _T infinity() { return _make(2 * max_exponent - 1, 0); }
    static constexpr _T quiet_NaN() { return _make(2 * max_exponent - 1, 1 << (digits - 2)); }
    static constexpr _T signaling_NaN() { return _make(2 * max_exponent - 1, 1 << (digits - 3)); }
    static constexpr _T denorm_min() { return _make(0, 1); }
};

// Projects specialize this for their own number types.
template <class _T> struct _numeric_limits_impl : _limits<_T, make_scalar_t<_T>> {};
template <class _T> struct numeric_limits : _numeric_limits_impl<_bare<_T>> {};

}
