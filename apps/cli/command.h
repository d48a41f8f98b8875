#pragma once

// The commands, described as plain data. Only main.cpp knows the argument parser, which is slow to compile.
#include <halation/load.h>
#include <halation/options.h>

#include <charconv>
#include <cmath>
#include <functional>

#include "terminal.h"

namespace halation::cli {

using Setter = std::function<void(const std::string&)>;

struct Argument {
    std::string name;    // "-o,--output", or "INPUT" for a positional one, which is required.
    std::string syntax;  // What stands for its value. A flag with none is a switch.
    std::string help;
    Setter set;  // A switch is given "true".
    bool repeats = false;
    std::string implied = {};  // Its value if none of the choices in `syntax` follows it.
    std::string group = "Options";
};

// `run` owns whatever the arguments set. It throws std::invalid_argument for wrong usage.
struct Command {
    std::string name;
    std::string help;
    std::vector<Argument> arguments;
    std::function<ExitCode()> run;
};

[[nodiscard]] Command render_command();
[[nodiscard]] Command view_command();
[[nodiscard]] Command view_factors_command();
[[nodiscard]] Command info_command();
[[nodiscard]] Command diff_command();
[[nodiscard]] Command convert_command();
[[nodiscard]] Command bake_command();
[[nodiscard]] Command simulate_command();
[[nodiscard]] Command refocus_command();
[[nodiscard]] Command measure_command();
// `commands` must outlive it.
[[nodiscard]] Command completions_command(const std::vector<Command>& commands);

template <class Text>
[[nodiscard]] Setter store(Text& target) {
    return [&target](const std::string& text) { target = text; };
}

[[nodiscard]] inline Setter turn_on(bool& target) {
    return [&target](const std::string& text) { target = text != "false"; };
}

template <class Number>
[[nodiscard]] std::optional<Number> finite_number(std::string_view text) {
    Number number{};
    const char* end = text.data() + text.size();
    const bool whole = std::from_chars(text.data(), end, number) == std::from_chars_result{end, {}};
    return whole && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

[[noreturn]] void refuse(std::string_view name, std::string_view expected, std::string_view text);

template <class Number>
[[nodiscard]] Number read_number(std::string_view name, std::string_view text) {
    if (const auto number = finite_number<Number>(text)) return *number;
    refuse(name, std::integral<Number> ? "a whole number" : "a number", text);
}

template <class Number>
[[nodiscard]] Setter store_number(std::string_view name, Number& target) {
    return [name, &target](const std::string& text) { target = read_number<Number>(name, text); };
}

// The flag for an option that the library describes.
template <class Options>
[[nodiscard]] Argument option_flag(const OptionOf<Options>& option, Options& options) {
    return {"--" + option.name, option.syntax,
            option.help,        [&options, set = option.set](const std::string& text) { set(options, text); },
            option.repeats,     option.implied,
            option.group};
}

void add_style_flags(Command& command, Style& style);

// The flags of every command that reads models.
void add_model_flags(Command& command, LoadOptions& load, bool& strict, Style& style);

// For a command that takes one pose of a model.
void add_moment_flags(Command& command, std::optional<std::string>& animation, std::optional<double>& time);

[[nodiscard]] Argument simulation_flag(std::filesystem::path& file);

// For a command whose input may be `-`.
[[nodiscard]] Argument input_format_flag(std::string& format);

}  // namespace halation::cli
