#version 450
#extension GL_QCOM_multiple_wait_queues : require
// glslang declares neither the extension nor its capability.
layout(binding = 0) buffer Data { float values[]; };

void main() {
    [[multiple_wait_queuesQCOM]] for (int i = 0; i < 4; i++) values[i] = 0.0;
    [[multiple_wait_queuesQCOM(2)]] while (values[0] < 1.0) values[0] += values[1];
}
