// The texture types. Each is a handle, and is read only if `_NAME` says that the source names it.
//
// In the macros, `place` is the parameters that say where, `at` makes an instruction's coordinates of them, and `out`
// follows a texel to make it a result. `layer` is the parameter for that, if there is one, and `index` is its value.

namespace metal {

#define _ALL(...) __VA_ARGS__
#define _METHOD(result, name, parameters, allowed, ...) METAL_FUNC result name parameters const { allowed; return __VA_ARGS__; }
#define _MAY_READ static_assert(_A != access::write, "a texture with `access::write` cannot be read")
#define _MAY_WRITE static_assert(_A >= access::write, "only a texture with `access::write` or `access::read_write` can be written")
#define _MAY_UPDATE static_assert(_A == access::read_write && is_integral_v<_T> && sizeof(_T) >= 4, \
    "only a texture of `int`, `uint` or `ulong` with `access::read_write` has atomics")
#define _MAY_SAMPLE static_assert(_A == access::sample, "only a texture with `access::sample` can be sampled")

#define _SPARSE(name) \
    template <class... _Arguments> METAL_FUNC auto sparse_##name(_Arguments... _arguments) const { \
        return sparse_color<decltype(name(_arguments...))>{name(_arguments...)}; \
    }

#define _TEXTURE(name, kind, usual, result, ...) \
    template <class _T, access _A = access::usual, memory_coherence = memory_coherence_threadgroup> \
    struct [[_texture(kind)]] name { \
        static_assert(is_arithmetic_v<_T> && !is_vector_v<_T> && sizeof(_T) > 1 && !is_same_v<_T, bfloat> && !is_same_v<_T, long>, \
            "a texture holds `half`, `float`, `short`, `ushort`, `int`, `uint` or `ulong`"); \
        static constexpr constant _kind _K = kind; \
        using _texel = vec<_T, 4>; \
        using _result = result; \
        ulong _handle; \
        METAL_FUNC constexpr name() : _handle(0) {} \
        METAL_FUNC void fence() const { atomic_thread_fence(mem_flags::mem_texture, memory_order_seq_cst, thread_scope_thread); } \
        _SPARSE(read) \
        __VA_ARGS__ \
    };

#define _SIZE(name, axis) _METHOD(uint, name, (uint _level = 0), , __image_size(_T(), _K, _handle, _level).axis)
#define _AREA _SIZE(get_width, x) _SIZE(get_height, y)
#define _LAYERS(count) _METHOD(uint, get_array_size, (), , __image_size(_T(), _K, _handle, 0u).count)
#define _LEVELS _METHOD(uint, get_num_mip_levels, (), , __image_levels(_T(), _K, _handle))
#define _SAMPLES _METHOD(uint, get_num_samples, (), , __image_samples(_T(), _K, _handle))

#define _READ(I, place, at, out) _METHOD(_result, read, place, _MAY_READ, __image_read(_texel(), _K, _handle, at) out)
#define _READ_SAMPLE(I, place, at, out) \
    _METHOD(_result, read, (_ALL place, I _sample), _MAY_READ, __image_read(_texel(), _K, _handle, at, uint(_sample)) out)
// A fetch may assume that nothing writes.
#define _READ_LEVELS(I, place, at, out) \
    _READ(I, place, at, out) \
    METAL_FUNC _result read(_ALL place, I _level) const { \
        _MAY_READ; \
        if constexpr (_A == access::read_write) return __image_read(_texel(), _K, _handle, at, uint(_level)) out; \
        else return __image_fetch(_texel(), _K, _handle, at, uint(_level)) out; \
    }

#define _UPDATE(name, place, at) \
    _METHOD(_texel, atomic_##name, (_ALL place, _texel _value), _MAY_UPDATE, _texel(__image_##name(_value.x, _K, _handle, at), 0, 0, 1))
#define _SET(name, operation, place, at) \
    _METHOD(void, atomic_##name, (_ALL place, _texel _value), _MAY_UPDATE, void(__image_##operation(_value.x, _K, _handle, at)))
#ifdef _atomics
#define _ATOMICS(place, at) \
    _UPDATE(exchange, place, at) _UPDATE(fetch_add, place, at) _UPDATE(fetch_sub, place, at) _UPDATE(fetch_min, place, at) \
    _UPDATE(fetch_max, place, at) _UPDATE(fetch_and, place, at) _UPDATE(fetch_or, place, at) _UPDATE(fetch_xor, place, at) \
    _SET(store, store, place, at) _SET(min, fetch_min, place, at) _SET(max, fetch_max, place, at) \
    _METHOD(_texel, atomic_load, place, _MAY_UPDATE, _texel(__image_load(_T(), _K, _handle, at), 0, 0, 1)) \
    _METHOD(bool, atomic_compare_exchange_weak, (_ALL place, thread _texel* _expected, _texel _value), _MAY_UPDATE, \
        __image_compare_exchange(_value.x, _K, _handle, at, (thread _T*)_expected))
#else
#define _ATOMICS(place, at)
#endif
#define _WRITE(place, at) \
    _METHOD(void, write, (_texel _color, _ALL place), _MAY_WRITE, __image_write(_color, _K, _handle, at)) _ATOMICS(place, at)
#define _BUFFER(I, place, at, out) _READ(I, place, at, out) _WRITE(place, at)
#define _COLORS(I, place, at, out) \
    _READ_LEVELS(I, place, at, out) _WRITE(place, at) \
    _METHOD(void, write, (_texel _color, _ALL place, I _level), _MAY_WRITE, __image_write(_color, _K, _handle, at, uint(_level)))

// These apply a macro above to each type of coordinates.
#define _IN_1D(methods) methods(uint, (uint _x), _x, )
#define _IN_1D_ARRAY(methods) methods(uint, (uint _x, uint _layer), uint2(_x, _layer), )
#define _BOTH(methods, out, at, size, more) \
    methods(uint, (uint##size _at more(uint)), at, out) methods(ushort, (ushort##size _at more(ushort)), at, out)
#define _NOTHING(I)
#define _LAYER(I) , I _layer
#define _FACE_AND_LAYER(I) , I _face, I _layer
#define _IN_2D(methods, out) _BOTH(methods, out, uint2(_at), 2, _NOTHING)
#define _IN_2D_ARRAY(methods, out) _BOTH(methods, out, uint3(uint2(_at), _layer), 2, _LAYER)
#define _IN_3D(methods) _BOTH(methods, , uint3(_at), 3, _NOTHING)
#define _IN_CUBE_ARRAY(methods, out) _BOTH(methods, out, uint3(uint2(_at), 6 * _layer + _face), 2, _FACE_AND_LAYER)

#ifdef _sampling
#define _LOOK(result, name, head, look, parameters, ...) \
    METAL_FUNC result name(sampler _sampler, _ALL head _ALL parameters) const { \
        _MAY_SAMPLE; \
        const _ALL look; \
        return _look.__VA_ARGS__; \
    }
#define _PLAIN(N, index) (_lookup<_T, _K, N> _look{_handle, _sampler._state, _coord, index, 0})
#define _COMPARING(N, index) (_lookup<_T, _K, N, true> _look{_handle, _sampler._state, _coord, index, _reference})
#define _WITH_DETAIL(name, head, look, gradient, out, offset, shift) \
    _LOOK(_result, name, head, look, offset, _sample(0.0f _ALL shift) out) \
    _LOOK(_result, name, head, look, (, _lod _detail _ALL offset), _sample(_detail._value _ALL shift) out) \
    _LOOK(_result, name, head, look, (, bias _detail, min_lod_clamp _least _ALL offset), \
        _sample(fmax(_detail._value, _least._value) _ALL shift) out) \
    _LOOK(_result, name, head, look, (, gradient _slope, min_lod_clamp _least _ALL offset), \
        _sample(fmax(_look._detail_of(_slope._x, _slope._y), _least._value) _ALL shift) out)
#define _SAMPLE(name, head, look, gradient, out) \
    _SPARSE(name) _WITH_DETAIL(name, head, look, gradient, out, (), ()) \
    _LOOK(_result, name, head, look, (, gradient _slope), _sample_along(_slope._x, _slope._y) out)
#define _SAMPLE_SHIFTED(name, head, look, gradient, out, offset) \
    _SAMPLE(name, head, look, gradient, out) _WITH_DETAIL(name, head, look, gradient, out, (, offset _shift), (, _shift)) \
    _LOOK(_result, name, head, look, (, gradient _slope, offset _shift), _sample(_look._detail_of(_slope._x, _slope._y), _shift) out)
#define _GATHER(name, head, look, parameters, ...) _SPARSE(name) _LOOK(_texel, name, head, look, parameters, _gather(__VA_ARGS__))

#define _SAMPLE_1D(layer, index) _LOOK(_texel, sample, (float _coord _ALL layer), _PLAIN(1, index), (), _sample(0.0f))
#define _SAMPLE_3D _SAMPLE_SHIFTED(sample, (float3 _coord), _PLAIN(3, 0), gradient3d, , int3)
#define _SAMPLE_2D(layer, index) \
    _SAMPLE_SHIFTED(sample, (float2 _coord _ALL layer), _PLAIN(2, index), gradient2d, , int2) \
    _GATHER(gather, (float2 _coord _ALL layer), _PLAIN(2, index), (, int2 _shift = 0, component _which = component::x), _shift, _which)
#define _SAMPLE_CUBE(layer, index) \
    _SAMPLE(sample, (float3 _coord _ALL layer), _PLAIN(3, index), gradientcube, ) \
    _GATHER(gather, (float3 _coord _ALL layer), _PLAIN(3, index), (, component _which = component::x), 0, _which)
#define _DEPTH_2D(sample, gather, head, look) \
    _SAMPLE_SHIFTED(sample, head, look, gradient2d, .x, int2) _GATHER(gather, head, look, (, int2 _shift = 0), _shift, component::x)
#define _DEPTH_CUBE(sample, gather, head, look) \
    _SAMPLE(sample, head, look, gradientcube, .x) _GATHER(gather, head, look, (), 0, component::x)
#define _SAMPLE_DEPTH(methods, N, layer, index) \
    methods(sample, gather, (float##N _coord _ALL layer), _PLAIN(N, index)) \
    methods(sample_compare, gather_compare, (float##N _coord _ALL layer, float _reference), _COMPARING(N, index))
#else
#define _SAMPLE_1D(...)
#define _SAMPLE_2D(...)
#define _SAMPLE_3D
#define _SAMPLE_CUBE(...)
#define _SAMPLE_DEPTH(...)
#endif
#define _LAYERED (, uint _layer)

#ifdef _texture1d
_TEXTURE(texture1d, _1d, sample, _texel, _SIZE(get_width, x) _LEVELS _IN_1D(_COLORS) _SAMPLE_1D((), 0))
#endif
#ifdef _texture1d_array
_TEXTURE(texture1d_array, _1d_array, sample, _texel,
    _SIZE(get_width, x) _LAYERS(y) _LEVELS _IN_1D_ARRAY(_COLORS) _SAMPLE_1D(_LAYERED, _layer))
#endif
#ifdef _texture2d
_TEXTURE(texture2d, _2d, sample, _texel, _AREA _LEVELS _IN_2D(_COLORS, ) _SAMPLE_2D((), 0))
#endif
#ifdef _texture2d_array
_TEXTURE(texture2d_array, _2d_array, sample, _texel,
    _AREA _LAYERS(z) _LEVELS _IN_2D_ARRAY(_COLORS, ) _SAMPLE_2D(_LAYERED, _layer))
#endif
#ifdef _texture3d
_TEXTURE(texture3d, _3d, sample, _texel, _AREA _SIZE(get_depth, z) _LEVELS _IN_3D(_COLORS) _SAMPLE_3D)
#endif
#ifdef _texturecube
_TEXTURE(texturecube, _cube, sample, _texel, _AREA _LEVELS _IN_2D_ARRAY(_COLORS, ) _SAMPLE_CUBE((), 0))
#endif
#ifdef _texturecube_array
_TEXTURE(texturecube_array, _cube_array, sample, _texel,
    _AREA _LAYERS(z / 6) _LEVELS _IN_CUBE_ARRAY(_COLORS, ) _SAMPLE_CUBE(_LAYERED, _layer))
#endif
#ifdef _texture_buffer
_TEXTURE(texture_buffer, _buffer, read, _texel, _SIZE(get_width, x) _IN_1D(_BUFFER))
#endif
#ifdef _texture2d_ms
_TEXTURE(texture2d_ms, _2d_ms, read, _texel, _AREA _SAMPLES _IN_2D(_READ_SAMPLE, ))
#endif
#ifdef _texture2d_ms_array
_TEXTURE(texture2d_ms_array, _2d_ms_array, read, _texel, _AREA _LAYERS(z) _SAMPLES _IN_2D_ARRAY(_READ_SAMPLE, ))
#endif
#ifdef _depth2d
_TEXTURE(depth2d, _2d, sample, _T, _AREA _LEVELS _IN_2D(_READ_LEVELS, .x) _SAMPLE_DEPTH(_DEPTH_2D, 2, (), 0))
#endif
#ifdef _depth2d_array
_TEXTURE(depth2d_array, _2d_array, sample, _T,
    _AREA _LAYERS(z) _LEVELS _IN_2D_ARRAY(_READ_LEVELS, .x) _SAMPLE_DEPTH(_DEPTH_2D, 2, _LAYERED, _layer))
#endif
#ifdef _depthcube
_TEXTURE(depthcube, _cube, sample, _T,
    _AREA _LEVELS _IN_2D_ARRAY(_READ_LEVELS, .x) _SAMPLE_DEPTH(_DEPTH_CUBE, 3, (), 0))
#endif
#ifdef _depthcube_array
_TEXTURE(depthcube_array, _cube_array, sample, _T,
    _AREA _LAYERS(z / 6) _LEVELS _IN_CUBE_ARRAY(_READ_LEVELS, .x) _SAMPLE_DEPTH(_DEPTH_CUBE, 3, _LAYERED, _layer))
#endif
#ifdef _depth2d_ms
_TEXTURE(depth2d_ms, _2d_ms, read, _T, _AREA _SAMPLES _IN_2D(_READ_SAMPLE, .x))
#endif
#ifdef _depth2d_ms_array
_TEXTURE(depth2d_ms_array, _2d_ms_array, read, _T, _AREA _LAYERS(z) _SAMPLES _IN_2D_ARRAY(_READ_SAMPLE, .x))
#endif

}
