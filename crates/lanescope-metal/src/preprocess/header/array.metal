// <metal_array>.

namespace metal {

#define _ACCESSORS(space) \
    constexpr space _T& operator[](size_t _index) space { return _elements[_index]; } \
    constexpr space _T& front() space { return _elements[0]; } \
    constexpr space _T& back() space { return _elements[_N - 1]; } \
    constexpr space _T* data() space { return _elements; } \
    constexpr space _T* begin() space { return _elements; } \
    constexpr space _T* end() space { return _elements + _N; }
template <class _T, size_t _N> struct array {
    using value_type = _T;
    _T _elements[_N ? _N : 1];
    static constexpr size_t size() { return _N; }
    static constexpr size_t max_size() { return _N; }
    static constexpr bool empty() { return _N == 0; }
    _ACCESSORS(thread) _ACCESSORS(const thread) _ACCESSORS(device) _ACCESSORS(const device)
    _ACCESSORS(threadgroup) _ACCESSORS(const threadgroup) _ACCESSORS(constant)
};

}
