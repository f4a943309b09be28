// Sampling. Cubes, gathers, comparisons and offsets have no instruction in a kernel, and are made of those that have.

namespace metal {

METAL_FUNC uint _face_of(float3 _direction) {
    float3 _size = fabs(_direction);
    uint _axis = select(select(0u, 1u, _size.y >= _size.x), 2u, _size.z >= fmax(_size.x, _size.y));
    return 2 * _axis + (select(select(_direction.x, _direction.y, _axis == 1), _direction.z, _axis == 2) < 0);
}

// A direction as one sees it who looks at a face of a cube: to the right, down and ahead.
METAL_FUNC float3 _onto_face(uint _face, float3 _v) {
    float _sign = select(1.0f, -1.0f, _face & 1);
    float3 _of_x(-_sign * _v.z, -_v.y, _sign * _v.x), _of_y(_v.x, _sign * _v.z, _sign * _v.y);
    return select(select(float3(_sign * _v.x, -_v.y, _sign * _v.z), _of_y, _face < 4), _of_x, _face < 2);
}

METAL_FUNC float3 _from_face(uint _face, float3 _v) {
    float _sign = select(1.0f, -1.0f, _face & 1);
    float3 _of_x(_sign * _v.z, -_v.y, -_sign * _v.x), _of_y(_v.x, _sign * _v.z, _sign * _v.y);
    return select(select(float3(_sign * _v.x, -_v.y, _sign * _v.z), _of_y, _face < 4), _of_x, _face < 2);
}

METAL_FUNC float2 _place_on_face(uint _face, float3 _direction) {
    float3 _seen = _onto_face(_face, _direction);
    return 0.5f * _seen.xy / _seen.z + 0.5f;
}

// One look into a texture at `_N` coordinates. With `_Compares`, each texel counts as whether `_reference` passes it.
template <class _T, _kind _K, int _N, bool _Compares = false> struct _lookup {
    using _point = vec<float, _N>;
    using _offset = vec<int, _N>;
    using _texel = vec<_T, 4>;
    static constexpr constant bool _is_cube = _K == _cube || _K == _cube_array;

    ulong _handle, _state;
    _point _coord;
    uint _layer;
    float _reference;

    METAL_FUNC uint _bits(uint _first, uint _count) const { return uint(_state) >> _first & ((1u << _count) - 1); }

    METAL_FUNC auto _with_layer(_point _at) const {
        if constexpr (_K == _1d_array || _K == _2d_array) return vec<float, _N + 1>(_at, float(_layer));
        else return _at;
    }

    METAL_FUNC float3 _size(uint _level) const { return float3(__image_size(_T(), _K, _handle, _level).xyz); }

    // The texels to a unit of the coordinates.
    METAL_FUNC auto _scale(uint _level) const {
        if constexpr (_is_cube) return _size(_level).xy;
        else if constexpr (_N == 2) return select(_size(_level).xy, float2(1), _bits(15, 1));
        else return select(_size(_level), float3(1), _bits(15, 1));
    }

    METAL_FUNC _texel _in_level(_point _at, uint _level, bool _is_linear) const {
        ulong _only_level = _state & 0xfff0 | 4 | select(0, 3, _is_linear);
        return __image_sample(_texel(), _K, _handle, _only_level, _with_layer(_at), float(_level));
    }

    // The coordinates in texels, on the cube's face if there is one.
    METAL_FUNC float2 _in_texels(uint _level, _offset _shift) const {
        if constexpr (_is_cube) return _place_on_face(_face_of(_coord), _coord) * _scale(_level);
        else return _coord * _scale(_level) + float2(_shift);
    }

    // Past the edge of a face lies its neighbour. Any other texture leaves its edges to the sampler.
    METAL_FUNC _texel _fetch(float2 _corner, uint _level) const {
        float2 _size = _scale(_level), _centre = (_corner + 0.5f) / _size;
        if constexpr (_is_cube) {
            float3 _direction = _from_face(_face_of(_coord), float3(2 * _centre - 1, 1));
            uint _face = _face_of(_direction), _cubes = __image_size(_T(), _K, _handle, 0u).z / 6;
            uint2 _at = uint2(clamp(_place_on_face(_face, _direction) * _size, float2(0), _size - 1));
            return __image_fetch(_texel(), _K, _handle, uint3(_at, 6 * min(_layer, _cubes - 1) + _face), _level);
        } else {
            return _in_level(_centre, _level, false);
        }
    }

    // Less one, the sampler's function has a bit each for less, equal and greater.
    METAL_FUNC _texel _tap(float2 _corner, uint _level) const {
        _texel _found = _fetch(_corner, _level);
        if constexpr (_Compares) {
            uint _outcome = select(select(4u, 2u, _reference == _found.x), 1u, _reference < _found.x);
            return _texel(((max(_bits(16, 4), 1u) - 1) & _outcome) != 0);
        }
        return _found;
    }

    METAL_FUNC _texel _gather(_offset _shift, component _which) const {
        float2 _corner = floor(_in_texels(0, _shift) - 0.5f);
        _texel _four;
        for (int _index = 0; _index < 4; ++_index) {
            _four[_index] = _tap(_corner + float2((_index + 1) >> 1 & 1, _index < 2), 0)[int(_which)];
        }
        return _four;
    }

    METAL_FUNC _texel _filter(uint _level, bool _is_linear, _offset _shift) const {
        if constexpr (!_is_cube && !_Compares) {
            return _in_level(_coord + _point(_shift) / _scale(_level), _level, _is_linear);
        } else {
            float2 _at = _in_texels(_level, _shift), _corner = floor(_at - 0.5f), _past = _at - 0.5f - _corner;
            if (!_is_linear) return _tap(_is_cube ? fmin(floor(_at), _scale(_level) - 1) : floor(_at), _level);
            float4 _sum = 0;
            for (int _index = 0; _index < 4; ++_index) {
                bool2 _is_far(_index & 1, _index & 2);
                float2 _shares = select(1 - _past, _past, _is_far);
                _sum += _shares.x * _shares.y * float4(_tap(_corner + float2(_is_far), _level));
            }
            return _texel(_sum);
        }
    }

    // Goes level by level, since an offset is in the texels of each.
    METAL_FUNC _texel _sample(float _detail, _offset _shift) const {
        float2 _range = float2(as_type<half2>(uint(_state >> 32)));
        _detail = select(_detail, clamp(_detail, _range.x, _range.y), _bits(20, 1));
        bool _is_linear = is_floating_point_v<_T> && _bits(_detail > 0, 1);
        _detail = clamp(_detail, 0.0f, select(0.0f, __image_levels(_T(), _K, _handle) - 1.0f, _bits(2, 2)));
        _detail = select(ceil(_detail - 0.5f), _detail, is_floating_point_v<_T> && _bits(2, 2) == 2);
        _texel _blend = _texel();
        for (uint _level = uint(_detail); _level < _detail + 1; ++_level) {
            _texel _found = _filter(_level, _is_linear, _shift);
            _blend = _level > _detail ? _texel(mix(float4(_blend), float4(_found), fract(_detail))) : _found;
        }
        return _blend;
    }

    METAL_FUNC _texel _sample(float _detail) const {
        if constexpr (_is_cube || _Compares) return _sample(_detail, _offset(0));
        else return __image_sample(_texel(), _K, _handle, _state, _with_layer(_coord), _detail);
    }

    // How many texels a change of the coordinates passes.
    METAL_FUNC float _distance(_point _change) const {
        if constexpr (_is_cube) {
            float3 _seen = _onto_face(_face_of(_coord), _coord), _step = _onto_face(_face_of(_coord), _change);
            return length(0.5f * (_step.xy - _seen.xy / _seen.z * _step.z) / _seen.z * _scale(0));
        } else {
            return length(_change * _scale(0));
        }
    }

    METAL_FUNC float _detail_of(_point _dx, _point _dy) const {
        return log2(fmax3(_distance(_dx), _distance(_dy), FLT_MIN));
    }

    METAL_FUNC _texel _sample_along(_point _dx, _point _dy) const {
        if constexpr (_is_cube || _Compares) return _sample(_detail_of(_dx, _dy));
        else return __image_sample_along(_texel(), _K, _handle, _state, _with_layer(_coord), _dx, _dy);
    }
};

}
