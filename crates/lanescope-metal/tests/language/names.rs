//! Itanium names.

use lanescope_spirv::to_bytes;

use crate::compiled;

/// Plain C++ but for `thread`, so that the second tier can hold the names against clang's.
pub(crate) const CXX: &str = "
    namespace geo { struct Node { int x; int get() const { return x; } Node(long) {} operator float() { return 0; }
        Node operator-(Node o) { return o; } static void make(bool, short) {} };
        enum class Kind { a }; template <class T, int N> struct Grid { struct Cell {}; void put(T, Cell) {} };
        void link(thread Node *, const thread Node &, Kind, thread Node *) {} }
    namespace { void hidden(unsigned char) {} }
    static void local(thread int (&)[4], void (*)(unsigned char), unsigned long) {}
    template <class T, class U> T first(T a, const thread U *, T) { return a; }
    template <class... Ts> void all(Ts...) {}
    template <int N, bool B, geo::Kind K> void values() {}
    template <class T, int N> void fill(thread geo::Grid<T, N> &, geo::Grid<int, 2>) {}
    template <void (*F)(bool, short)> void apply() {}
    void use() {
        geo::Node node(1); int four[4]; geo::Grid<float, 3> grid;
        (node - node).get(); float(node + 1); geo::link(&node, node, geo::Kind::a, &node); local(four, hidden, 0);
        first(1u, &node, 2u); all(1, node); values<-2, true, geo::Kind::a>(); fill(grid, {}); grid.put(1, {});
        apply<geo::Node::make>(); geo::Node::make(0, 0);
    }";

pub(crate) const CXX_NAMES: [&str; 15] = [
    "_Z3usev",
    "_ZN3geo4NodeC1El",
    "_ZNK3geo4Node3getEv",
    "_ZN3geo4NodecvfEv",
    "_ZN3geo4NodemiES0_",
    "_ZN3geo4Node4makeEbs",
    "_ZN3geo4linkEPNS_4NodeERKS0_NS_4KindES1_",
    "_ZN3geo4GridIfLi3EE3putEfNS1_4CellE",
    "_ZN12_GLOBAL__N_16hiddenEh",
    "_ZL5localRA4_iPFvhEm",
    "_Z5firstIjN3geo4NodeEET_S2_PKT0_S2_",
    "_Z3allIJiN3geo4NodeEEEvDpT_",
    "_Z6valuesILin2ELb1ELN3geo4KindE0EEvv",
    "_Z4fillIfLi3EEvRN3geo4GridIT_XT0_EEENS1_IiLi2EEE",
    "_Z5applyIXadL_ZN3geo4Node4makeEbsEEEvv",
];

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
