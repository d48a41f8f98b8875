#include <halation/error.h>
#include <halation/heap.h>
#include <halation/spelling.h>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "command.h"

namespace halation::cli {
namespace {

using Words = std::vector<std::string>;

constexpr const char* examples = R"(Examples:
  halation chair.glb                                  writes chair.png
  halation render part.stl --view front --ortho -o part.jpg
  halation render *.obj --size 256 -o 'thumbnails/{name}.png'
  halation render downloads/ --size 256 -o thumbnails/ --skip-existing
  halation render part.stl --view all --ortho --outlines --size 400
  halation render car.glb --env sunset.hdr --background env
  halation render vase.glb --renderer path --ground
  halation render sofa.glb --turntable -o sofa.mp4
  halation render fox.glb --animation Walk --size 400 -o fox.gif
  halation render scan.ply --layers depth,normal,id -o scan.npz
  halation render lego.glb --cameras hemisphere:100 --size 800 -o train/
  halation render room.glb --focal-length 85 --f-number 1.8 --focus vase
  halation render room.glb --light-field 5 -o room.npz
  halation refocus room.npz --focus 2.5 -o near.png
  halation view chair.glb
  halation convert chair.fbx -o chair.glb
  halation bake room.glb --env sky.hdr -o lit.glb
  halation simulate drop.toml --duration 3 -o drop.glb
  halation info chair.glb --json
  halation view-factors room.obj -o factors.csv
  halation measure car.glb --material paint -o paint.bsdf -o lobes.svg
  halation diff before.png after.png -o heat.png --threshold 0.5
  halation completions bash > halation.bash)";

std::string examples_of(const Command& command) {
    std::string own = "Examples:";
    for (const std::string& line : CLI::detail::split(examples, '\n')) {
        if (line.starts_with("  halation " + command.name + " ")) own += "\n" + line;
    }
    return own;
}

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

void declare(const Argument& argument, CLI::App& command) {
    const bool positional = !argument.name.starts_with('-');
    CLI::Option* option = !positional && argument.syntax.empty() ? command.add_flag(argument.name)
                                                                 : command.add_option(argument.name);
    option->description(argument.help)->type_name(argument.syntax)->group(argument.group);
    option->required(positional)->each(argument.set);
    if (argument.repeats) option->take_all();
    if (argument.repeats && positional) option->expected(1, -1)->allow_extra_args();
}

// Turns `--wireframe chair.glb` into `--wireframe=over chair.glb`.
void spell_out_implied_values(const Command& command, Words& words) {
    for (const Argument& argument : command.arguments) {
        if (argument.implied.empty()) continue;
        const Words choices = CLI::detail::split(argument.syntax, '|');
        for (size_t i = 0; i < words.size(); ++i) {
            const bool chosen = i + 1 < words.size() && std::ranges::count(choices, words[i + 1]) > 0;
            if (words[i] == argument.name && !chosen) words[i] += "=" + argument.implied;
        }
    }
}

void refuse_misspelt_command(std::span<const CLI::App* const> commands, const std::string& word) {
    std::error_code ignored;
    if (word.starts_with('-') || word.find_first_of("./") != word.npos ||
        std::filesystem::exists(word, ignored))
        return;
    std::vector<std::string_view> names;
    for (const CLI::App* command : commands) names.emplace_back(command->get_name());
    if (const std::string guess = suggestion(word, names); !guess.empty())
        throw std::invalid_argument(printable(fmt::format("there is no command or file {}{}", word, guess)));
}

// The command may stand anywhere, and `render` may be left out.
void put_command_first(const CLI::App& app, Words& words) {
    const std::vector<const CLI::App*> commands = app.get_subcommands({});
    const auto takes_value = [&](const std::string& word) {
        return word.starts_with('-') && std::ranges::any_of(commands, [&](const CLI::App* command) {
                   const CLI::Option* option = command->get_option_no_throw(word);
                   return option != nullptr && option->get_items_expected_min() > 0;
               });
    };
    const auto is_command = [&](const std::string& word) {
        return std::ranges::count(commands, word, &CLI::App::get_name) > 0 &&
               (&word == words.data() || !takes_value(*(&word - 1)));
    };
    if (const auto command = std::ranges::find_if(words, is_command); command != words.end()) {
        std::rotate(words.begin(), command, command + 1);
    } else if (words == Words{"help"}) {
        words.front() = "--help";
    } else if (!words.empty() && app.get_option_no_throw(words.front()) == nullptr) {
        refuse_misspelt_command(commands, words.front());
        words.insert(words.begin(), "render");
    }
}

std::optional<std::string> misspelt_flag(const CLI::App& app) {
    for (const CLI::App* command : app.get_subcommands()) {
        for (const std::string& word : command->remaining()) {
            if (!word.starts_with("--") || word == "--") continue;
            const std::string typed = word.substr(2, word.find('=') - 2);
            std::vector<std::string_view> names;
            for (const CLI::Option* option : command->get_options())
                std::ranges::copy(option->get_lnames(), std::back_inserter(names));
            const std::string guess = suggestion(typed, names);
            if (!guess.empty())
                return fmt::format("{} has no option {}{} See", command->get_name(), typed, guess);
        }
    }
    return std::nullopt;
}

int run_program(Words words) {
    std::vector commands{
        render_command(), view_command(),         info_command(),     convert_command(), diff_command(),
        bake_command(),   view_factors_command(), simulate_command(), refocus_command(), measure_command(),
    };
    commands.push_back(completions_command(commands));
    CLI::App app("Turns 3D files into pictures, with no GPU, display or driver.", "halation");
    app.formatter(std::make_shared<HelpFormatter>());
    app.set_version_flag("--version", "halation " HALATION_VERSION);
    app.footer(examples)->require_subcommand(1);
    for (const Command& command : commands) {
        CLI::App& declared = *app.add_subcommand(command.name, command.help)->footer(examples_of(command));
        for (const Argument& argument : command.arguments) declare(argument, declared);
        spell_out_implied_values(command, words);
    }
    if (words.empty()) {
        std::fputs(app.help().c_str(), stderr);
        return wrong_usage;
    }

    try {
        put_command_first(app, words);
        app.parse(Words(words.rbegin(), words.rend()));
        return std::ranges::find(commands, app.get_subcommands().front()->get_name(), &Command::name)->run();
    } catch (const CLI::Success& help_or_version) {
        return app.exit(help_or_version);
    } catch (const CLI::ParseError& error) {
        print_error(misspelt_flag(app).value_or(std::string(error.what()) + "; see") + " halation " +
                    words.front() + " --help");
    } catch (const std::invalid_argument& error) {
        print_error(error.what());
    }
    return wrong_usage;
}

}  // namespace
}  // namespace halation::cli

int main(int argc, char** argv) try {
    halation::keep_freed_memory();
    return halation::cli::run_program({argv + 1, argv + argc});
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return halation::cli::input_failed;
}
