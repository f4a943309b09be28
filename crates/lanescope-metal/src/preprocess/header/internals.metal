// The built-in functions behind Apple's headers, which libraries call to add overloads of their own. The last argument
// of most says whether they may be fast, which changes nothing here.

#define _FORWARD(name, parameters, arguments) \
    template <class _T> METAL_FUNC _T __metal_##name parameters { return metal::name arguments; }
#define _UNARY(name) _FORWARD(name, (_T _x, int = 0), (_x))
#define _BINARY(name) _FORWARD(name, (_T _x, _T _y, int = 0), (_x, _y))
#define _TERNARY(name) _FORWARD(name, (_T _x, _T _y, _T _z, int = 0), (_x, _y, _z))
#define _COMBINE(name) _FORWARD(simd_##name, (_T _x), (_x)) _FORWARD(quad_##name, (_T _x), (_x))
#define _SHUFFLE(name) \
    _FORWARD(simd_##name, (_T _x, ushort _lane), (_x, _lane)) _FORWARD(quad_##name, (_T _x, ushort _lane), (_x, _lane))
#define _FILL(name) _FORWARD(name, (_T _x, _T _filling, ushort _delta, ushort _modulo), (_x, _filling, _delta, _modulo))

_UNARY(acos) _UNARY(acosh) _UNARY(asin) _UNARY(asinh) _UNARY(atan) _UNARY(atanh) _UNARY(ceil) _UNARY(cos) _UNARY(cosh)
_UNARY(cospi) _UNARY(exp) _UNARY(exp10) _UNARY(exp2) _UNARY(fabs) _UNARY(floor) _UNARY(fract) _UNARY(log) _UNARY(log10)
_UNARY(log2) _UNARY(rint) _UNARY(round) _UNARY(rsqrt) _UNARY(saturate) _UNARY(sign) _UNARY(sin) _UNARY(sinh)
_UNARY(sinpi) _UNARY(sqrt) _UNARY(tan) _UNARY(tanh) _UNARY(tanpi) _UNARY(trunc)
_BINARY(atan2) _BINARY(copysign) _BINARY(divide) _BINARY(fdim) _BINARY(fmax) _BINARY(fmin) _BINARY(fmod)
_BINARY(nextafter) _BINARY(pow) _BINARY(powr)
_TERNARY(clamp) _TERNARY(fma) _TERNARY(fmax3) _TERNARY(fmedian3) _TERNARY(fmin3) _TERNARY(mix)
template <class _T, class _I> METAL_FUNC _T __metal_frexp(_T _x, thread _I* _power) { return metal::frexp(_x, *_power); }
template <class _T, class _I> METAL_FUNC _T __metal_ldexp(_T _x, _I _power, int = 0) { return metal::ldexp(_x, _power); }

_COMBINE(and) _COMBINE(or) _COMBINE(xor) _COMBINE(max) _COMBINE(min) _COMBINE(product) _COMBINE(sum)
_COMBINE(prefix_exclusive_product) _COMBINE(prefix_exclusive_sum) _COMBINE(prefix_inclusive_product)
_COMBINE(prefix_inclusive_sum) _COMBINE(broadcast_first)
_SHUFFLE(broadcast) _SHUFFLE(shuffle) _SHUFFLE(shuffle_down) _SHUFFLE(shuffle_up) _SHUFFLE(shuffle_xor)
_SHUFFLE(shuffle_rotate_down) _SHUFFLE(shuffle_rotate_up)
_FILL(simd_shuffle_and_fill_down) _FILL(simd_shuffle_and_fill_up)
_FILL(quad_shuffle_and_fill_down) _FILL(quad_shuffle_and_fill_up)
