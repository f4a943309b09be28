use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::read;
use crate::limits;

const PROGRAM: &str = "
    namespace n { template < class T , int N = 2 , class ... U > struct A : B < T > { T v [ N ] ; int : 3 ;
        A ( T a ) thread : v { a , } { } ~ A ( ) = default ; operator T ( ) const { return m < 1 > ( ) ; }
        template < int I > auto m ( ) -> decltype ( v [ 0 ] ) ; friend class C ; public : using W = vec < T , 2 > ; } ; }
    using namespace n ; enum class E : uint { a = 1 } ; typedef void ( * F ) ( device float * , ... ) ;
    template < > struct A < A < int >> { union { int i ; } ; } ; static_assert ( sizeof ( E ) >= 4 , \"m\" ) ;
    extern \"C\" { constant int c ( 1 ) ; } template [ [ host_name ( \"k\" ) ] ] kernel F g < half > ;
    kernel void k ( uint i [ [ x ] ] ) { auto l = [ & , j = i ] ( int a ) mutable { return ( a + ... ) ; } ;
        for ( auto & e : { 1 , 0x1p2 } ) if constexpr ( int z = 1 ; z ) continue ; else do i ++ ; while ( ! i ) ;
        switch ( ( int ) i ) { case 'a' : default : break ; } typename A < int > :: W w = { . x = 1 , [ 0 ... 1 ] = 2 } ;
        i = as_type < uint > ( w . template f < 2 > ( ) ? :: c : w -> operator + ( 1.5h ) ) ; auto [ p , q ] = w ;
        alignas ( 4 ) __attribute__ ( ( unused ) ) T * t = new T ; end : goto end ; }";

fn tokens() -> Vec<&'static str> {
    PROGRAM.split_whitespace().collect()
}

/// Parsing and dumping end without a panic, and with a bounded number of errors.
fn survives(tokens: &[&str]) -> bool {
    read(&tokens.join(" ")).1.len() <= limits::ERRORS
}

#[test]
fn the_program_that_is_mutated_parses() {
    assert_eq!(read(PROGRAM).1, [""; 0]);
}

#[test]
fn a_program_cut_off_inside_braces_has_an_error() {
    let (tokens, mut depth) = (tokens(), 0);
    for (index, &token) in tokens.iter().enumerate() {
        depth += i32::from(token == "{") - i32::from(token == "}");
        let errors = read(&tokens[..=index].join(" ")).1;
        assert!(depth == 0 || !errors.is_empty(), "after {index} tokens");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn any_tokens_are_survived(soup in prop::collection::vec(select(tokens()), 0..60), is_in_body: bool) {
        let start: &[&str] = if is_in_body { &["void f() {"] } else { &[] };
        prop_assert!(survives(&[start, &soup].concat()));
    }

    #[test]
    fn any_mutation_is_survived(edits in prop::collection::vec((any::<Index>(), 0..3usize, select(tokens())), 1..6)) {
        let mut program = tokens();
        for (place, removed, token) in edits {
            let start = place.index(program.len() - removed);
            program.splice(start..start + removed, (removed != 2).then_some(token));
        }
        prop_assert!(survives(&program));
    }

    #[test]
    fn any_number_is_survived(number in "[0-9][0-9a-fxpulh.'+-]{0,12}") {
        prop_assert!(survives(&["int a =", &number, ";"]));
    }
}
