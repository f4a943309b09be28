use super::check;

#[test]
#[rustfmt::skip]
fn declarators_are_turned_inside_out() {
    check(&[
        ("device const int* const a, b[2][3];", "declare a: const pointer to device const int; declare b: array of 2 array of 3 device const int"),
        ("float (x)[3], (y);", "declare x: array of 3 float; declare y: float"),
        ("void (*f)(thread int (&)[2]);", "declare f: pointer to function giving void [parameter: reference to array of 2 thread int]"),
        ("int (*f(void))[2];", "declare f: function giving pointer to array of 2 int"),
        ("auto f(int a, ...) noexcept -> decltype(a);", "declare f: variadic function giving decltype(a) [parameter a: int]"),
        ("long unsigned int a; short signed b; long long c; double d;", "declare a: ulong; declare b: short; declare c: forbidden long long; declare d: forbidden double"),
        ("void f(float threadgroup* __restrict p, ray_data int& q);", "[parameter p: pointer to threadgroup float; parameter q: reference to forbidden ray_data]"),
        ("void f(volatile coherent(device) device uint* p);", "[parameter p: pointer to device volatile uint]"),
        ("void f(Absent a, device Other<int>* b, Third);", "[parameter a: Absent; parameter b: pointer to device Other<int>; parameter: Third]"),
        ("constant int n = 1; constant int2 a(n, 2), b(int(n), 2), c{n};", "declare a: constant int2 () [n; int 2]; declare b: constant int2 () [construct int () [n]; int 2]; declare c: constant int2 {} [n]"),
        ("using F = void(int);", "typedef F: function giving void [parameter: int]"),
        ("extern \"C\" { int a; } extern \"C\" int b;", "declare a: int; declare b: int"),
    ]);
}

#[test]
#[rustfmt::skip]
fn attributes_are_gathered_from_every_place() {
    check(&[
        ("[[clang::optnone]] void __attribute__((__noinline__, unused)) kernel f() [[x(a b)]];", "[attribute optnone; attribute noinline; attribute unused; attribute kernel; attribute x]"),
        ("void f(threadgroup int* p [[threadgroup(1)]]);", "[attribute threadgroup [int 1]]]"),
        ("struct S { float a [[id(0)]] [2]; };", "declare a: array of 2 float [attribute id [int 0]]]"),
        ("struct alignas(float4) S {} __attribute__((packed));", "struct S {} [attribute aligned [alignof float4]; attribute packed]"),
        ("template [[host_name(\"a\" \"b\")]] kernel T f<int>;", "instantiation [declare f<int>: T [attribute host_name [\"ab\"]; attribute kernel]]"),
        ("vertex float4 f();", "declare f: function giving float4 [attribute vertex]"),
        ("struct vertex; vertex fragment;", "declare fragment: vertex"),
    ]);
}

#[test]
#[rustfmt::skip]
fn classes_have_all_kinds_of_members() {
    check(&[
        ("struct S : public B<1> { explicit S(int a) thread : B<1>(a), x{} {} };", "struct S: B<1> {} [explicit constructor S: thread function giving void [parameter a: int; initialize B<1> () [a]; initialize x {}; block]]"),
        ("struct S { ~S() = default; S(const thread S&) = delete; };", "[destructor S: function giving void = default; constructor S: function giving void = delete [parameter: reference to thread const S]]"),
        ("struct S { operator device int*() const device; };", "[declare operator pointer to device int: device const function giving pointer to device int]"),
        ("struct S { int operator()(), operator [ ](int); friend S operator +=(S, S); friend class T; };", "declare operator[]: function giving int [parameter: int]; friend declare operator+=: function giving S [parameter: S; parameter: S]; friend type]"),
        ("class S { private: union { int a : 3, : 2; }; };", "[private; union {} [bit-field a: int; bit-field : int]]"),
        ("typedef struct { int a; } S;", "typedef S: _ [struct {} [declare a: int]]"),
        ("struct S { using I = int; S(I); }; S::S(I) {}", "constructor S::S: function giving void [parameter: I; block]"),
        ("enum class E : uchar { a = 1, b, };", "enum class E: uchar {} [enumerator a [int 1]; enumerator b]"),
        ("namespace a::b { int c; } namespace d = a::b; using d::c;", "namespace a [namespace b [declare c: int]]; namespace d = a::b; using d::c"),
    ]);
}

#[test]
#[rustfmt::skip]
fn templates_take_all_kinds_of_parameters_and_arguments() {
    check(&[
        ("template <class T = int, typename T::U n = 1, void f(T), template <class> class C, int... v> struct S;", "[parameter T: typename = int; parameter n: T::U = 1; parameter f: function giving void [parameter: T]; parameter C: template; parameter pack v: int; struct S]"),
        ("template <class T, A<B<T>>* = nullptr, C<T, int>= 0, D<E<T>>= 1> void f(T... a);", "parameter: C<T, int> = 0; parameter: D<E<T>> = 1; declare f: function giving void [parameter pack a: T]]"),
        ("constant int n = 1; A<n >= 2, (n > 1), n * n, uint*, uint(n), uint(int), n...> a;", "declare a: A<_, _, _, pointer to uint, _, function giving uint, n...> [>= [n; int 2]; parentheses [> [n; int 1]]; * [n; n]; call [uint; n]; parameter: int]"),
        ("template <class T> A<T::size(), T::a * T::b, typename T::template U<1>> a;", "declare a: A<_, _, T::U<1>> [call [T::size]; * [T::a; T::b]]]"),
        ("template <class T> struct S; template <> template <class U> void S<int>::f<U*>() {}", "template [template [parameter U: typename; declare S<int>::f<pointer to U>: function giving void [block]]]"),
        ("template struct S<int>; extern template struct S<uint>;", "instantiation [struct S<int>]"),
    ]);
}

#[test]
#[rustfmt::skip]
fn scopes_decide_what_a_name_is() {
    check(&[
        ("struct S { void f() { T * p; g<1>(2); } using T = int; template <int> void g(int); };", "[block [declare p: pointer to T; call [g<1>; int 2]]]; typedef T: int; template [parameter: int; declare g: function giving void [parameter: int]]]"),
        ("struct S { bool f() { return vec < 1 || 2 > (3); } int vec; };", "[|| [< [vec; int 1]; > [int 2; parentheses [int 3]]]]]]; declare vec: int]"),
        ("namespace n { struct T; } using namespace n; void f(int a) { (T)-a; { int T; (T)-a; } }", "cast to T [prefix - [a]]; block [declare T: int; - [parentheses [T]; a]]]]"),
        ("struct B { using T = int; }; struct D : B { void f(); }; void D::f() { (T)*this; }", "[cast to T [prefix * [this]]]]"),
        ("template <class> struct S; template <> struct S<int> { using T = int; }; int a = (S<int>::T)-1;", "[cast to S<int>::T [prefix - [int 1]]]"),
        ("#include <metal_stdlib>\nint a = (metal::simd_vote::vote_t)-1 + (simd::uint)-1;", "[+ [cast to metal::simd_vote::vote_t [prefix - [int 1]]; cast to simd::uint [prefix - [int 1]]]]"),
    ]);
}
