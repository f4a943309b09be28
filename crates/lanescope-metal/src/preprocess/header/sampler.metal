// Samplers. One is nothing but its state, whose bits are listed in docs/images.md.

namespace metal {

enum class coord { normalized, pixel };
enum class filter { nearest, linear };
enum class mag_filter { nearest, linear };
enum class min_filter { nearest, linear };
enum class mip_filter { none, nearest, linear };
// `clamp_to_zero` is `clamp_to_border`, with a further bit that overrules the colour.
#define _ADDRESSES { clamp_to_edge, repeat, mirrored_repeat, clamp_to_border, mirror_clamp_to_edge, clamp_to_zero = 11 }
enum class address _ADDRESSES;
enum class s_address _ADDRESSES;
enum class t_address _ADDRESSES;
enum class r_address _ADDRESSES;
enum class border_color { transparent_black, opaque_black, opaque_white };
enum class compare_func { none, never, less, equal, less_equal, greater, not_equal, greater_equal, always };

struct lod_clamp {
    half2 _range;
    constexpr lod_clamp(float _least, float _most) : _range(_least, _most) {}
};
struct max_anisotropy {
    constexpr explicit max_anisotropy(int) {}
};

struct _sampler_options {
    ulong _state = 0;
    bool _is_border_zero = false;

    constexpr void _put(int _first, int _count, ulong _value) {
        _state = _state & ~(((1ul << _count) - 1) << _first) | _value << _first;
    }
    constexpr void _put_address(int _first, int _mode) {
        _put(_first, 3, _mode & 7);
        _is_border_zero = _is_border_zero || _mode > 7;
    }
    constexpr void _set(mag_filter _option) { _put(0, 1, int(_option)); }
    constexpr void _set(min_filter _option) { _put(1, 1, int(_option)); }
    constexpr void _set(filter _option) { _put(0, 2, 3 * int(_option)); }
    constexpr void _set(mip_filter _option) { _put(2, 2, int(_option)); }
    constexpr void _set(s_address _option) { _put_address(4, int(_option)); }
    constexpr void _set(t_address _option) { _put_address(7, int(_option)); }
    constexpr void _set(r_address _option) { _put_address(10, int(_option)); }
    constexpr void _set(address _option) { _set(s_address(_option)), _set(t_address(_option)), _set(r_address(_option)); }
    constexpr void _set(border_color _option) { _put(13, 2, int(_option)); }
    constexpr void _set(coord _option) { _put(15, 1, int(_option)); }
    constexpr void _set(compare_func _option) { _put(16, 4, int(_option)); }
    constexpr void _set(lod_clamp _option) { _put(20, 1, 1), _put(32, 32, as_type<uint>(_option._range)); }
    constexpr void _set(max_anisotropy) {}

    template <class... _Options> static constexpr ulong _of(_Options... _options) {
        _sampler_options _all;
        (_all._set(_options), ...);
        if (_all._is_border_zero) _all._set(border_color::transparent_black);
        return _all._state;
    }
};

struct [[_sampler]] sampler {
    ulong _state;

    constexpr sampler() : _state(0) {}
    // A `constexpr` sampler is folded to its state, so this is seldom code.
    template <class... _Options, class = decltype((_sampler_options()._set(declval<_Options>()), ...))>
    constexpr sampler(_Options... _options) : _state(_sampler_options::_of(_options...)) {}
};

}
