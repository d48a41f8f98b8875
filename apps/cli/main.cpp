#include <halation/halation.h>

#include <CLI/CLI.hpp>

#include <csignal>

#include "reports.h"

namespace halation::cli {
namespace {

enum ExitCode : uint8_t { done = 0, input_failed = 1, wrong_usage = 2, interrupted = 130 };

volatile std::sig_atomic_t interrupt_asked = 0;

constexpr const char* examples = R"(Examples:
  halation chair.glb                                  writes chair.png
  halation render part.stl --view front --ortho -o part.jpg
  halation render *.obj --size 256 -o 'thumbnails/{name}.png'
  halation render car.glb --env sunset.hdr --background env
  halation render vase.glb --renderer path --ground
  halation info chair.glb --json)";

// Puts each option's help under it, wrapped to a terminal's width.
class HelpFormatter : public CLI::Formatter {
public:
    std::string make_option(const CLI::Option* option, bool is_positional) const override {
        std::string text = "  " + make_option_name(option, is_positional) + " " + option->get_type_name();
        size_t column = width;
        for (const std::string& word : CLI::detail::split(option->get_description(), ' ')) {
            if (column + word.size() >= width) text += "\n     ", column = 5;
            text += " " + word;
            column += word.size() + 1;
        }
        return text + "\n";
    }

private:
    static constexpr size_t width = 80;
};

void add_shared_flags(CLI::App& command, RenderJob& job, Style& style) {
    command
        .add_option("--asset-root", job.load.asset_root,
                    "Let models refer to files under this folder, as well as under their own.")
        ->type_name("FOLDER");
    command.add_flag("--json", style.json, "Print one line of JSON for each input.");
    command.add_flag("--strict", job.strict, "Fail an input on any warning.");
    command.add_flag("--quiet", style.quiet, "Print no messages but errors.");
}

void add_render_options(CLI::App& command, RenderOptions& options) {
    for (const OptionInfo& option : describe_options()) {
        const auto set = [&options, option](const std::string& text) { option.set(options, text); };
        const std::string flag = "--" + option.name;
        CLI::Option* added = option.syntax.empty()
                                 ? command.add_flag_callback(
                                       flag, [set] { set("true"); }, option.help)
                                 : command.add_option_function<std::string>(flag, set, option.help);
        added->type_name(option.syntax)->group(option.group);
    }
}

// The arguments as CLI11 takes them, last first. The command may stand anywhere, and `render` may be left
// out.
std::vector<std::string> arguments_for(const CLI::App& app, const CLI::App& render, std::span<char*> given) {
    std::vector<std::string> arguments(given.begin() + 1, given.end());
    const auto is_command = [&](const std::string& word) {
        const CLI::Option* before =
            &word == arguments.data() ? nullptr : render.get_option_no_throw(*(&word - 1));
        return (word == "render" || word == "info") &&
               (before == nullptr || before->get_items_expected_min() == 0);
    };
    if (const auto command = std::ranges::find_if(arguments, is_command); command != arguments.end()) {
        std::rotate(arguments.begin(), command, command + 1);
    } else if (arguments == std::vector<std::string>{"help"}) {
        arguments.front() = "--help";
    } else if (!arguments.empty() && app.get_option_no_throw(arguments.front()) == nullptr) {
        arguments.insert(arguments.begin(), "render");
    }
    std::ranges::reverse(arguments);
    return arguments;
}

bool describe(const std::filesystem::path& input, const RenderJob& job, Style style) try {
    const Scene scene = load(input, job.load);
    if (job.strict && !scene.warnings.empty())
        throw FileError(input, "a warning counts as an error: " + scene.warnings.front());
    print_info(input, scene, style);
    return true;
} catch (const Error& error) {
    print_info_failure(input, error.what(), style);
    return false;
}

// The first Ctrl-C lets the path tracer keep what it has; a second ends the program at once.
int render_all(RenderJob& job, Style style) {
    if (job.options.renderer == Renderer::path) {
        std::signal(SIGINT, [](int /*signal*/) {
            interrupt_asked = 1;
            std::signal(SIGINT, SIG_DFL);
        });
    }
    job.on_progress = [style](const Progress& progress) {
        print_progress(progress, style);
        return interrupt_asked == 0;
    };
    const bool succeeded = run(job, [style](const Report& report) { print_report(report, style); });
    if (interrupt_asked != 0) return interrupted;
    return succeeded ? done : input_failed;
}

int run_program(std::span<char*> arguments) {
    RenderJob job;
    Style style;
    CLI::App app("Turns 3D files into pictures, with no GPU, display or driver.", "halation");
    app.formatter(std::make_shared<HelpFormatter>());
    app.set_version_flag("--version", "halation " HALATION_VERSION);
    app.footer(examples)->require_subcommand(1);

    CLI::App& render = *app.add_subcommand("render", "Draw models as pictures.");
    render.add_option("INPUT", job.inputs, "A .glb, .gltf, .obj, .ply or .stl file.")
        ->required()
        ->type_name("");
    render
        .add_option("-o,--output", job.output,
                    "A .png, .jpg, .exr or .npy file, in which {name} stands for the input's name; or a "
                    "folder. Default: {name}.png.")
        ->type_name("OUT");
    add_shared_flags(render, job, style);
    add_render_options(render, job.options);

    std::filesystem::path described;
    CLI::App& info = *app.add_subcommand("info", "Say what is in a model.");
    info.add_option("INPUT", described, "A model file.")->required()->type_name("");
    add_shared_flags(info, job, style);

    try {
        app.parse(arguments_for(app, render, arguments));
        if (render.parsed()) return render_all(job, style);
        return describe(described, job, style) ? done : input_failed;
    } catch (const CLI::Success& help_or_version) {
        return app.exit(help_or_version);
    } catch (const CLI::ParseError& error) {
        if (arguments.size() == 1) std::fputs(app.help().c_str(), stderr);
        if (arguments.size() > 1)
            print_error(std::string(error.what()) +
                        (info.parsed() ? "; see halation info --help" : "; see halation render --help"));
    } catch (const std::invalid_argument& error) {
        print_error(error.what());
    }
    return wrong_usage;
}

}  // namespace
}  // namespace halation::cli

int main(int argc, char** argv) try {
    return halation::cli::run_program({argv, size_t(argc)});
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return halation::cli::input_failed;
}
