// <metal_initializer_list>. The compiler fills in the two fields.

namespace metal {

template <class _T> class initializer_list {
    const thread _T* _first;
    size_t _count;

public:
    using value_type = _T;
    constexpr size_t size() const { return _count; }
    constexpr const thread _T* begin() const { return _first; }
    constexpr const thread _T* end() const { return _first + _count; }
};

}
