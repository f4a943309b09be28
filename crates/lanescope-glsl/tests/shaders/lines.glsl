float twice(float x) {
    return x *
        2.0;
}
