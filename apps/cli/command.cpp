#include "command.h"

#include <halation/error.h>

#include <fmt/format.h>

namespace halation::cli {

void refuse(std::string_view name, std::string_view expected, std::string_view text) {
    throw std::invalid_argument(fmt::format("{} must be {}, not '{}'", name, expected, printable(text)));
}

void add_style_flags(Command& command, Style& style) {
    command.arguments.push_back(
        {"--json", "", "Print one line of JSON for each input.", turn_on(style.json)});
    command.arguments.push_back({"--quiet", "", "Print no messages but errors.", turn_on(style.quiet)});
}

void add_model_flags(Command& command, LoadOptions& load, bool& strict, Style& style) {
    command.arguments.insert(
        command.arguments.end(),
        {{"--asset-root", "FOLDER",
          "Let models refer to files under this folder, as well as under their own.", store(load.asset_root)},
         {"--variant", "NAME|INDEX", "One of a glTF file's sets of materials; halation info lists them.",
          store(load.variant)},
         {"--strict", "", "Fail an input on any warning.", turn_on(strict)}});
    add_style_flags(command, style);
}

void add_moment_flags(Command& command, std::optional<std::string>& animation, std::optional<double>& time) {
    const auto set_time = [&time](const std::string& text) { time = read_number<double>("time", text); };
    command.arguments.push_back(
        {"--time", "SECONDS",
         "Take the pose at this time of an animation or a simulation. Default: the rest pose.", set_time});
    command.arguments.push_back(
        {"--animation", "NAME", "That animation, by name or number. Default: the first.", store(animation)});
}

Argument simulation_flag(std::filesystem::path& file) {
    return {"--simulation", "FILE",
            "Take the bodies' motion from a .sim file that halation simulate wrote, and simulate only past "
            "its end.",
            store(file)};
}

Argument input_format_flag(std::string& format) {
    return {"--input-format", "EXTENSION",
            "The format of the model on stdin, such as obj, where its first bytes do not tell.",
            store(format)};
}

}  // namespace halation::cli
