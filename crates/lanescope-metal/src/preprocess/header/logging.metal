// <metal_logging>, as it is unless Apple's compiler is told to enable logging: messages go nowhere.

namespace metal {

#define _LEVEL(name) template <class... _Values> static void name(constant char*, _Values...) {}
struct os_log {
    constexpr os_log(constant char*, constant char*) {}
    _LEVEL(log) _LEVEL(log_debug) _LEVEL(log_info) _LEVEL(log_error) _LEVEL(log_fault)
};
constant os_log os_log_default(nullptr, nullptr);

}
