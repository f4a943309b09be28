// The enums and classes that built-in functions take, and `array`.

namespace metal {

enum class mem_flags {
    mem_none = 0, mem_device = 1, mem_threadgroup = 2, mem_texture = 4, mem_threadgroup_imageblock = 8,
    mem_object_data = 16
};
constexpr mem_flags operator|(mem_flags _a, mem_flags _b) { return mem_flags(int(_a) | int(_b)); }
constexpr mem_flags operator&(mem_flags _a, mem_flags _b) { return mem_flags(int(_a) & int(_b)); }

enum memory_order {
    memory_order_relaxed = 0, memory_order_acquire = 2, memory_order_release = 3, memory_order_acq_rel = 4,
    memory_order_seq_cst = 5
};

enum thread_scope {
    thread_scope_thread = 0, thread_scope_simdgroup = 1, thread_scope_threadgroup = 2, thread_scope_device = 3
};

#define _VOTE(name, bits, lanes) \
    class name { \
        bits _bits; \
    public: \
        typedef bits vote_t; \
        explicit constexpr name(vote_t _value = 0) : _bits(_value) {} \
        explicit constexpr operator vote_t() const { return _bits; } \
        constexpr bool all() const { return (_bits & lanes) == lanes; } \
        constexpr bool any() const { return (_bits & lanes) != 0; } \
    };
_VOTE(simd_vote, ulong, 0xfffffffful)
_VOTE(quad_vote, ushort, 0xf)
#undef _VOTE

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
#undef _ACCESSORS

}

namespace simd {
using namespace metal;
}
