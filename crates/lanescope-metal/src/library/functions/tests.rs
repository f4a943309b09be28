use super::*;
use crate::library::{BuiltinType, find_type};
use crate::program::{Class, Scalar, Space, Type};

fn named(name: &str, types: &mut Types) -> TypeId {
    if let Some((space, pointee)) = name.strip_suffix('*').and_then(|name| name.split_once(' ')) {
        let spaces = [Space::Thread, Space::Threadgroup, Space::Device, Space::Constant];
        let to = named(pointee, types).in_space(spaces.into_iter().find(|it| it.name() == space).unwrap());
        return types.pointer(to);
    }
    let ty = match (name, name.strip_suffix('&'), find_type(name)) {
        (_, _, Some(BuiltinType::Type(ty))) => ty,
        (_, Some(to), _) => Type::Reference { to: named(to, types).in_space(Space::Thread), is_rvalue: false },
        ("void", ..) => Type::Void,
        ("enum", ..) => Type::Enum(types.enums.push(Scalar::Uchar)),
        ("class", ..) => Type::Class(types.classes.push(Class::default())),
        _ => panic!("no type is called {name}"),
    };
    types.intern(ty)
}

/// Each expected overload is its result and then its parameters. The header's enums are all `ushort` here.
#[track_caller]
fn check(name: &str, arguments: &str, expected: &[&str]) {
    let mut types = Types::default();
    let mut list = |names: &str| names.split_terminator(", ").map(|name| named(name, &mut types)).collect::<Vec<_>>();
    let arguments: Vec<_> = list(arguments).into_iter().map(TypeId::plain).collect();
    let expected = expected.iter().map(|names| list(names));
    let expected: Vec<_> = expected.map(|all| Overload { result: all[0], parameters: all[1..].to_vec() }).collect();
    let (known, unknown) = (TypeId::of(Scalar::Ushort), TypeId::VOID);
    let header = HeaderTypes {
        mem_flags: known,
        memory_order: known,
        thread_scope: known,
        simd_vote: known,
        quad_vote: unknown,
    };
    let function = find_function(Namespace::Metal, name).unwrap();
    assert_eq!(overloads(function, &Query { arguments: &arguments, header: &header }, &mut types), expected);
}

#[test]
fn every_name_finds_its_own_row_in_its_namespaces() {
    for (index, name) in (0..).zip(function_names()) {
        let found = [Namespace::Global, Namespace::Metal].map(|namespace| find_function(namespace, name));
        let own = Some(Function(index));
        assert_eq!(
            found,
            if name.starts_with("__builtin") || name.starts_with("__metal") { [own, None] } else { [None, own] },
            "{name}"
        );
    }
    assert_eq!(find_function(Namespace::Precise, "sqrt"), find_function(Namespace::Metal, "sqrt"));
    assert_eq!(find_function(Namespace::Fast, "simd_sum"), None);
    assert_eq!(find_function(Namespace::Metal, "radians"), None);
}

#[test]
fn mixed_scalars_take_their_common_type() {
    check("max", "uchar, uchar", &["uchar, uchar, uchar"]);
    check("max", "uchar, short", &["int, int, int"]);
    check("max", "bool, bool", &["int, int, int"]);
    check("max", "enum, enum", &["int, int, int"]);
    check("min", "uint, int", &["uint, uint, uint"]);
    check("min", "uint, long", &["long, long, long"]);
    check("pow", "half, int", &["half, half, half"]);
    check("clamp", "half, float, float", &["float, float, float, float"]);
    check("sqrt", "int", &["float, float"]);
    check("abs", "bfloat", &["float, float"]);
    check("select", "bfloat, bfloat, int", &["bfloat, bfloat, bfloat, bool"]);
}

#[test]
fn a_vector_or_an_output_decides() {
    check("mix", "float, packed_half3, float", &["half3, half3, half3, half3"]);
    check("select", "int, int, bool2", &["int2, int2, int2, bool2"]);
    check("absdiff", "short4, int", &["ushort4, short4, short4"]);
    check("sincos", "float, half", &["half, half, half&"]);
    check("frexp", "half2, int2", &["half2, half2, int2&"]);
    check("unpack_unorm565_to_half", "int", &["half3, ushort"]);
    check("transpose", "half2x3", &["half3x2, half2x3"]);
}

#[test]
fn a_class_may_become_any_type_unless_it_is_deduced() {
    check("cross", "class, class", &["float3, float3, float3", "half3, half3, half3"]);
    check("all", "class", &["bool, bool", "bool, bool2", "bool, bool3", "bool, bool4"]);
    check("simd_sum", "class", &[]);
}

#[test]
fn templates_follow_their_first_argument() {
    check("simd_shuffle_and_fill_up", "char, float, int", &["char, char, char, ushort"]);
    check("simd_shuffle_and_fill_up", "int, int, int, int", &["int, int, int, ushort, ushort"]);
    check("atomic_fetch_add_explicit", "device atomic_uint*, int, enum", &["uint, device atomic_uint*, uint, ushort"]);
}

#[test]
fn what_metal_lacks_has_no_overload() {
    check("sqrt", "int2", &[]);
    check("sqrt", "float, float", &[]);
    check("pow", "float", &[]);
    check("length", "float", &[]);
    check("cross", "float4, float4", &[]);
    check("determinant", "float2x3", &[]);
    check("simd_xor", "float", &[]);
    check("quad_ballot", "bool", &[]);
    check("atomic_load_explicit", "thread atomic_int*, enum", &[]);
    check("atomic_load_explicit", "device int*, enum", &[]);
    check("atomic_fetch_or_explicit", "device atomic_float*, int, enum", &[]);
}
