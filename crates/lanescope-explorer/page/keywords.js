// The words of each source language that have a colour of their own.

const FLOW_WORDS = "break case const continue default else false for if return struct switch true while";

const GLSL_WORDS = `${FLOW_WORDS} buffer coherent devicecoherent discard do highp in inout layout lowp mediump nonprivate
  nonuniformEXT out precise precision queuefamilycoherent readonly restrict shared subgroupcoherent uniform volatile
  workgroupcoherent writeonly`;

const METAL_WORDS = `${FLOW_WORDS} alignas alignof as_type auto class const_cast constant constexpr decltype device do enum
  explicit extern friend inline kernel mutable namespace noexcept nullptr operator private protected public
  reinterpret_cast sizeof static static_assert static_cast template this thread threadgroup typedef typename union using
  volatile`;

const WGSL_WORDS = `${FLOW_WORDS} alias const_assert continuing diagnostic discard enable fn function let loop override
  private read read_write requires storage uniform var workgroup write`;

/** @type {Record<"glsl" | "metal" | "wgsl", { keywords: Set<string>, types: RegExp }>} */
export const VOCABULARY = {
  glsl: {
    keywords: new Set(GLSL_WORDS.split(/\s+/)),
    types:
      /^(void|bool|u?int|float|double|(u?int|b?float)\d+_t|([biud]|[iuf]\d+)?(vec|mat)\d(x\d)?|[iuf]?coopmat(NV)?|[iu]?(image|sampler|texture)(\dD|Cube|Buffer)\w*)$/,
  },
  metal: {
    keywords: new Set(METAL_WORDS.split(/\s+/)),
    types:
      /^(void|signed|unsigned|array|vec|matrix|sampler|\w+_t|atomic(_u?int|_float|_bool)?|texture\dd\w*|(packed_|simdgroup_)?(bool|u?char|u?short|u?int|u?long|half|b?float)(\d(x\d)?)?)$/,
  },
  wgsl: {
    keywords: new Set(WGSL_WORDS.split(/\s+/)),
    types: /^(bool|[iuf](16|32|64)|array|atomic|ptr|sampler|texture_\w+|(vec\d|mat\dx\d)[iufh]?)$/,
  },
};
