// What the texture types and their methods take and give.

namespace metal {

enum class access { sample, read, write, read_write };
enum class component { x, y, z, w };
enum memory_coherence { memory_coherence_threadgroup, memory_coherence_device };

// The compiler knows these by their numbers.
enum _kind { _1d, _1d_array, _2d, _2d_array, _3d, _cube, _cube_array, _buffer, _2d_ms, _2d_ms_array };

// A kernel has no derivatives, so its own level of detail is 0.
struct _lod { float _value; };
struct level : _lod { METAL_FUNC constexpr explicit level(float _level) : _lod{_level} {} };
struct bias : _lod { METAL_FUNC constexpr explicit bias(float _bias) : _lod{_bias} {} };
struct min_lod_clamp : _lod { METAL_FUNC constexpr explicit min_lod_clamp(float _least) : _lod{_least} {} };

#define _GRADIENT(name, type) \
    struct name { \
        type _x, _y; \
        METAL_FUNC constexpr name(type _dx, type _dy) : _x(_dx), _y(_dy) {} \
    };
_GRADIENT(gradient2d, float2) _GRADIENT(gradient3d, float3) _GRADIENT(gradientcube, float3)

// No texture is sparse.
template <class _T> struct sparse_color {
    _T _value;
    METAL_FUNC constexpr _T value() const { return _value; }
    METAL_FUNC constexpr bool resident() const { return true; }
};

template <class _Texture> METAL_FUNC auto is_null_texture(_Texture _texture) -> decltype(_texture._handle == 0) {
    return _texture._handle == 0;
}

}
