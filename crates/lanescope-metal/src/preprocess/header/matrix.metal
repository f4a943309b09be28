// <metal_simdgroup_matrix>.
//
// Each of 32 lanes holds two neighbours in a row. From the lowest up, the bits of a lane's index are bit 1 of its
// column, bits 0 and 1 of its row, bit 2 of its column and bit 2 of its row. Libraries count on that.

namespace metal {

// The column and the row of this lane's first element.
METAL_FUNC uint2 _matrix_place() {
    uint _lane = __matrix_lane();
    return uint2((_lane >> 1 & 4) | (_lane << 1 & 2), (_lane >> 2 & 4) | (_lane >> 1 & 3));
}

template <class _T, int _Columns, int _Rows = _Columns> struct simdgroup_matrix {
    static_assert(_Columns == 8 && _Rows == 8, "a SIMD-group matrix has 8 columns and 8 rows");
    static_assert(is_floating_point_v<_T>, "a SIMD-group matrix holds `float`, `half` or `bfloat`");
    using storage_type = vec<_T, 2>;
    storage_type _pair;

    simdgroup_matrix() = default;
    METAL_FUNC explicit simdgroup_matrix(_T _diagonal) {
        uint2 _at = _matrix_place();
        _pair = select(storage_type(_T(0)), storage_type(_diagonal), _at.x + uint2(0, 1) == _at.y);
    }
    // The calls demand the size of SIMD-group that the layout is for.
    METAL_FUNC thread storage_type& thread_elements() { return __matrix_lane(), _pair; }
    METAL_FUNC const thread storage_type& thread_elements() const { return __matrix_lane(), _pair; }
};
using simdgroup_float8x8 = simdgroup_matrix<float, 8, 8>;
using simdgroup_half8x8 = simdgroup_matrix<half, 8, 8>;
using simdgroup_bfloat8x8 = simdgroup_matrix<bfloat, 8, 8>;

template <class _T, int _Columns, int _Rows = _Columns, class _U>
METAL_FUNC simdgroup_matrix<_T, _Columns, _Rows> make_filled_simdgroup_matrix(_U _value) {
    simdgroup_matrix<_T, _Columns, _Rows> _filled;
    _filled._pair = vec<_T, 2>(_T(_value));
    return _filled;
}

// Where this lane's two elements are in memory.
METAL_FUNC ulong2 _matrix_indices(ulong _stride, ulong2 _origin, bool _transpose) {
    uint2 _at = _matrix_place();
    ulong2 _place = _origin + ulong2(select(_at, _at.yx, _transpose));
    ulong _first = _place.y * _stride + _place.x;
    return ulong2(_first, _first + select(1ul, _stride, _transpose));
}

#define _LAYOUT ulong _stride = 8, ulong2 _origin = ulong2(0), bool _transpose = false
#define _LOAD(space) \
    template <class _T> METAL_FUNC void simdgroup_load(thread simdgroup_matrix<_T, 8, 8>& _to, const space _T* _from, _LAYOUT) { \
        ulong2 _at = _matrix_indices(_stride, _origin, _transpose); \
        _to._pair = vec<_T, 2>(_from[_at.x], _from[_at.y]); \
    }
#define _STORE(space) \
    template <class _T> METAL_FUNC void simdgroup_store(simdgroup_matrix<_T, 8, 8> _from, space _T* _to, _LAYOUT) { \
        ulong2 _at = _matrix_indices(_stride, _origin, _transpose); \
        _to[_at.x] = _from._pair.x; \
        _to[_at.y] = _from._pair.y; \
    }
_LOAD(device) _LOAD(constant) _LOAD(threadgroup) _STORE(device) _STORE(threadgroup)

// Two 16-bit elements move as one word.
template <class _T> METAL_FUNC float2 _pair_of(vec<_T, 2> _pair, uint _lane) {
    if constexpr (sizeof(_T) == 2) return float2(as_type<vec<_T, 2>>(simd_shuffle(as_type<uint>(_pair), _lane)));
    else return simd_shuffle(_pair, _lane);
}

// Adds the products of two columns of `_a` and two rows of `_b`. The lane `left` has the columns' elements in row 0,
// and `top` those of the first row in column 0.
#define _ADD_PRODUCTS(left, top) \
    _factors = _pair_of(_a, _row | left); \
    _sum = fma(float2(_factors.x), _pair_of(_b, _column | top), _sum); \
    _sum = fma(float2(_factors.y), _pair_of(_b, _column | (top + 2)), _sum);
template <class _A, class _B> METAL_FUNC float2 _add_product(vec<_A, 2> _a, vec<_B, 2> _b, float2 _sum) {
    uint _lane = __matrix_lane(), _row = _lane & 22, _column = _lane & 9;
    float2 _factors;
    _ADD_PRODUCTS(0u, 0u) _ADD_PRODUCTS(1u, 4u) _ADD_PRODUCTS(8u, 16u) _ADD_PRODUCTS(9u, 20u)
    return _sum;
}

template <class _D, class _A, class _B, class _C>
METAL_FUNC void simdgroup_multiply_accumulate(thread simdgroup_matrix<_D, 8, 8>& _d, simdgroup_matrix<_A, 8, 8> _a,
                                              simdgroup_matrix<_B, 8, 8> _b, simdgroup_matrix<_C, 8, 8> _c) {
    _d._pair = vec<_D, 2>(_add_product(_a._pair, _b._pair, float2(_c._pair)));
}

// Only minus zero leaves every number as it is when it is added.
template <class _D, class _A, class _B>
METAL_FUNC void simdgroup_multiply(thread simdgroup_matrix<_D, 8, 8>& _d, simdgroup_matrix<_A, 8, 8> _a,
                                   simdgroup_matrix<_B, 8, 8> _b) {
    _d._pair = vec<_D, 2>(_add_product(_a._pair, _b._pair, float2(-0.0f)));
}

template <class _T>
METAL_FUNC simdgroup_matrix<_T, 8, 8> operator*(simdgroup_matrix<_T, 8, 8> _a, simdgroup_matrix<_T, 8, 8> _b) {
    simdgroup_multiply(_a, _a, _b);
    return _a;
}

}
