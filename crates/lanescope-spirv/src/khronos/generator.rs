//! The registered tools that the upper half of a module's generator word names.

#[rustfmt::skip]
const TOOLS: [&str; 52] = [
    "Khronos", "LunarG", "Valve", "Codeplay", "NVIDIA", "ARM", "Khronos LLVM/SPIR-V Translator",
    "Khronos SPIR-V Tools Assembler", "Khronos Glslang Reference Front End", "Qualcomm", "AMD", "Intel", "Imagination",
    "Google Shaderc over Glslang", "Google spiregg", "Google rspirv", "X-LEGEND Mesa3D GLSL-IR/SPIR-V Translator",
    "Khronos SPIR-V Tools Linker", "Wine VKD3D Shader Compiler", "Tellusim Clay Shader Compiler",
    "W3C WebGPU Group WHLSL Shader Translator", "Google Clspv", "LLVM MLIR SPIR-V Serializer", "Google Tint Compiler",
    "Google ANGLE Shader Compiler", "Netease Games Messiah Shader Compiler",
    "Xenia Xenia Emulator Microcode Translator", "Embark Studios Rust GPU Compiler Backend", "gfx-rs community Naga",
    "Mikkosoft Productions MSP Shader Compiler", "SpvGenTwo community SpvGenTwo SPIR-V IR Tools", "Google Skia SkSL",
    "TornadoVM Beehive SPIRV Toolkit", "DragonJoker ShaderWriter", "Rayan Hatout SPIRVSmith",
    "Saarland University Shady", "Taichi Graphics Taichi", "heroseh Hero C Compiler", "Meta SparkSL",
    "SirLynix Nazara ShaderLang Compiler", "Khronos Slang Compiler", "Zig Software Foundation Zig Compiler",
    "Rendong Liang spq", "LLVM LLVM SPIR-V Backend", "Robert Konrad Kongruent",
    "Kitsunebi Games Nuvk SPIR-V Emitter and DLSL compiler", "Nintendo", "ARM", "Goopax",
    "Icyllis Milica Arc3D Shader Compiler", "Isochron Pred", "apilatosba Apila Jai Compiler",
];

/// Names that older listings show.
const FORMER_NAMES: [(&str, u32); 3] =
    [("X-LEGEND Mesa-IR/SPIR-V Translator", 16), ("Google MLIR SPIR-V Serializer", 22), ("NVIDIA Slang Compiler", 40)];

pub(crate) fn name(tool: u32) -> String {
    TOOLS.get(tool as usize).map_or_else(|| format!("Unknown({tool})"), |&name| name.to_owned())
}

pub(super) fn number(name: &str) -> Option<u32> {
    if let Some(number) = name.strip_prefix("Unknown(").and_then(|rest| rest.strip_suffix(')')) {
        return number.parse::<u16>().ok().map(u32::from);
    }
    TOOLS.into_iter().zip(0..).chain(FORMER_NAMES).find(|&(known, _)| known == name).map(|(_, number)| number)
}
