//! Itanium names.

use lanescope_spirv::to_bytes;

use crate::compiled;
use crate::support::{CXX, CXX_NAMES};

#[track_caller]
fn check(source: &str, names: &[&str]) {
    let compilation = compiled(source);
    let bytes = to_bytes(&compilation.words.unwrap_or_else(|| panic!("{:?}", compilation.diagnostics)));
    let text = String::from_utf8_lossy(&bytes);
    let found: Vec<_> = text.split('\0').filter(|word| word.starts_with("_Z")).collect();
    let missing: Vec<_> = names.iter().filter(|name| !found.contains(name)).collect();
    assert!(missing.is_empty(), "{missing:?} are not in {found:?}");
}

#[test]
fn cxx_has_its_usual_names() {
    check(&format!("{CXX} kernel void k() {{ use(); }}"), &CXX_NAMES);
}

#[test]
fn an_address_space_qualifies_the_pointee() {
    let source = "struct S { void clear() threadgroup {} };
        void copy(device half *, const device half *, device half *, constant uint3 &, threadgroup bfloat *) {}
        template <class T> void each(device T *, vec<T, 2>) {}
        kernel void k(device half *a, constant uint3 &b, threadgroup bfloat *c, threadgroup S &s) {
            copy(a, a, a, b, c); each(a, half2()); s.clear();
        }";
    let copy = "_Z4copyPU9MTLdeviceDhPU9MTLdeviceKDhS0_RU11MTLconstantKDv3_jPU14MTLthreadgroupDF16b";
    check(source, &[copy, "_Z4eachIDhEvPU9MTLdeviceT_Dv2_S0_", "_ZNU14MTLthreadgroup1S5clearEv"]);
}
