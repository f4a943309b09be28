#version 450
#extension GL_EXT_null_initializer : require
// `{}` as the initializer of shared and other variables.
struct Item { vec2 v; int list[2]; };
shared Item items[2] = {}, more[2] = {};
shared uint count = {};
Item global = {};

void main() {
    Item local = {};
    items[count] = count > 0 ? local : global;
}
