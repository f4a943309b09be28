#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_control_flow_attributes2 : require
// Branches, loops, switches and the code that nothing reaches.
layout(binding = 0) buffer Data { int n; float f; bool flag; vec2 v; };
layout(push_constant) uniform Push { int limit; } push;
bool global = n > 0 && f < 1.0;
int picked = flag ? n : 3;

int both_return(int x) { if (x > 0) return 1; else return 2; }
int falls_off(int x) { if (x > 0) return 1; }
mediump float dead_code(mediump float x) { return x; x = x * 2.0; for (;;) { if (x > 1.0) break; } return x; }
void endless() { for (;;) { n++; } }
void nothing() {}
int leaves_at_once() { for (int i = 0; i < 3; ++i) { return i; } do { break; } while (flag); while (true) { return 1; } }

void main() {
    bool local = flag, other = !flag;
    int i = n;
    bvec2 pair = bvec2(local);
    local = local && other || !other && i < 2 || pair.x && any(pair) || pair[i] || bool(i) || i < push.limit;
    local = (local || flag) && (other ^^ local) && (i + 1 > 2 || both_return(i) > 0) && true;
    f = local ? f : 1.0;
    vec2 a = v, b = -v;
    mat2 m = mat2(f), k = m;
    v = (local ? a : b) + (other ? a : vec2(1)) + (flag ? a * 2.0 : other ? b : v) + (local ? m : k)[i];
    local ? nothing() : endless();

    [[flatten]] if (local) n = 1;
    [[dont_flatten]] if (other) {} else n = 2;
    if (false) n = 3; else if (local) return; else {}
    [[unroll]] for (int j = 0; j < 4; j++) { if (j == 1) continue; if (j == 2) break; n += j; }
    [[dont_unroll, dependency_infinite]] while (i < n && local) i++;
    [[dependency_length(2), min_iterations(1), max_iterations(9), iteration_multiple(2)]] do { i--; continue; } while (i > 0 || flag);
    [[peel_count(1), partial_count(3)]] for (; bool more = i < 9; i += local ? 1 : n) {}
    [[flatten]] switch (i) {
    case 0: case -1: n = 1;
    default: n = 2; break;
    case 5: for (;;) { switch (n) { case 1: continue; case 2: break; } break; }
    case 6: { return; }
    case 7: break;
    }
    switch (uint(i)) { case 1u: n = falls_off(i); }
    switch (i) { default: return; }
    f = dead_code(f) + leaves_at_once() + picked;
}
