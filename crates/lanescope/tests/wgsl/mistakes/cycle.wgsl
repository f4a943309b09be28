fn a() { b(); }
fn b() { a(); } // error: cyclic
