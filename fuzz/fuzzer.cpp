// libFuzzer's entry point. scripts/fuzz names the target, and a folder for it, in the environment.
#include <halation/error.h>

#include <fmt/format.h>

#include <cstdlib>

#include "targets.h"

namespace {

using halation::fuzz::Target;

const char* setting(const char* name) {
    if (const char* value = std::getenv(name)) return value;
    fmt::print(stderr, "{} is not set; scripts/fuzz shows how to run this\n", name);
    std::exit(2);
}

const Target& chosen_target() {
    const std::string_view name = setting("HALATION_FUZZ_TARGET");
    for (const Target& target : halation::fuzz::targets) {
        if (target.name == name) return target;
    }
    fmt::print(stderr, "there is no target \"{}\"\n", name);
    std::exit(2);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static const Target& target = chosen_target();
    static const std::filesystem::path folder = setting("HALATION_FUZZ_FOLDER");
    try {
        target.run({{reinterpret_cast<const char*>(data), size}, folder});
    } catch (const halation::Error&) {
        return 0;  // A clean refusal.
    }
    return 0;
}
