// The enums and classes that built-in functions take.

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

}

namespace simd {
using namespace metal;
}
