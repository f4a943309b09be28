//! The programs that both tiers use.

use std::fs;
use std::path::Path;

pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) source: String,
}

impl Case {
    pub(crate) fn all_in(folder: &str) -> Vec<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language").join(folder);
        let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        let text: String = paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
        let cases = text.split("//// ").skip(1).map(|case| case.split_once('\n').unwrap());
        cases.map(|(name, source)| Self { name: name.to_owned(), source: source.to_owned() }).collect()
    }

    pub(crate) fn mistake(&self) -> Option<(u32, &str)> {
        (1..).zip(self.source.lines()).find_map(|(number, line)| Some((number, line.split_once("// error: ")?.1)))
    }
}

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
