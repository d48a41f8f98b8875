#pragma once

// The commands, described as plain data. Only main.cpp knows the argument parser, which is slow to compile.
#include <halation/load.h>

#include <functional>

#include "reports.h"

namespace halation::cli {

enum ExitCode : uint8_t { done = 0, input_failed = 1, wrong_usage = 2, interrupted = 130, terminated = 143 };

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

// The flags of every command that reads models.
void add_model_flags(Command& command, LoadOptions& load, bool& strict, Style& style);

// For a command that takes one pose of a model.
void add_moment_flags(Command& command, std::optional<std::string>& animation, std::optional<double>& time);

[[nodiscard]] Argument simulation_flag(std::filesystem::path& file);

// For a command whose input may be `-`.
[[nodiscard]] Argument input_format_flag(std::string& format);

// From now on, Ctrl-C only sets `interruption`, unless it is pressed twice.
void catch_interrupt();
[[nodiscard]] std::optional<ExitCode> interruption();

// Throws std::invalid_argument if the stream is a terminal.
void require_redirected(std::FILE* stream);

}  // namespace halation::cli
