// A view of textures or samplers in thread memory.

namespace metal {

template <class _T> class array_ref {
    const thread _T* _first;
    size_t _count;

public:
    constexpr array_ref() : _first(nullptr), _count(0) {}
    constexpr array_ref(const thread _T* _start, size_t _length) : _first(_start), _count(_length) {}
    template <size_t _N> constexpr array_ref(const thread _T (&_all)[_N]) : _first(_all), _count(_N) {}
    template <size_t _N> constexpr array_ref(const thread array<_T, _N>& _all) : _first(_all.data()), _count(_N) {}
    constexpr size_t size() const { return _count; }
    constexpr bool empty() const { return _count == 0; }
    constexpr const thread _T& operator[](size_t _index) const { return _first[_index]; }
};

template <class _T> constexpr array_ref<_T> make_array_ref(const thread _T* _start, size_t _length) { return {_start, _length}; }
template <class _T, size_t _N> constexpr array_ref<_T> make_array_ref(const thread _T (&_all)[_N]) { return _all; }

}
