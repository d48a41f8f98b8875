// Scripts for shells, made from the commands' own descriptions.
#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "command.h"

namespace halation::cli {
namespace {

std::vector<std::string_view> parts_of(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (const auto part : std::views::split(text, separator)) parts.emplace_back(part.begin(), part.end());
    return parts;
}

bool is_word(std::string_view text) {
    return text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == text.npos;
}

// Words that only a flag's help names.
constexpr std::pair<std::string_view, std::string_view> more_choices[] = {
    {"--view", "all"},
    {"--background", "white|black"},
    {"--cameras", "sphere|hemisphere"},
    {"--layers", "depth|distance|position|normal|uv|albedo|id|triangle|flow"}};

// Of "studio|none|FILE", the first two.
std::string choices_of(const Argument& argument) {
    auto parts = parts_of(argument.syntax, '|');
    for (const auto& [flag, words] : more_choices) {
        if (flag == argument.name) std::ranges::copy(parts_of(words, '|'), std::back_inserter(parts));
    }
    return fmt::format("{}", fmt::join(parts | std::views::filter(is_word), " "));
}

bool may_take_a_file(const Argument& argument) {
    return std::ranges::any_of(std::array{"FILE", "FOLDER", "OUT", "MODEL"}, [&](const char* word) {
        return argument.syntax.find(word) != std::string::npos;
    });
}

constexpr const char* bash_script = R"(_halation() {{
    local word command=render words='' files=yes now=${{COMP_WORDS[COMP_CWORD]}} last=${{COMP_WORDS[COMP_CWORD - 1]}}
    [[ $last != = ]] || last=${{COMP_WORDS[COMP_CWORD - 2]}}
    [[ $now != = ]] || now=
    for word in "${{COMP_WORDS[@]:1:$((COMP_CWORD - 1))}}"; do
        case $word in {0}) command=$word && break ;; esac
    done
    ((COMP_CWORD > 1)) || words='{1}'
    case $command:$last in
{2}    esac
    [[ $now != -* ]] || case $command in
{3}    esac
    COMPREPLY=($(compgen -W "$words" -- "$now"))
    local IFS=$'\n'
    [[ $files == no ]] || COMPREPLY+=($(compgen -f -- "$now"))
}}
complete -o filenames -F _halation halation
)";

std::string for_bash(std::span<const Command> commands) {
    std::vector<std::string_view> names;
    std::string values, flags;
    for (const Command& command : commands) {
        names.emplace_back(command.name);
        flags += fmt::format("        {}) words='--help", command.name);
        for (const Argument& argument : command.arguments) {
            const bool is_flag = argument.name.starts_with('-');
            const std::string_view name =
                is_flag ? parts_of(argument.name, ',').back() : std::string_view(command.name);
            if (is_flag) flags += fmt::format(" {}", name);
            if (argument.syntax.empty() || (may_take_a_file(argument) && choices_of(argument).empty()))
                continue;
            values += fmt::format("        {}:{}) words='{}' files={} ;;\n", command.name, name,
                                  choices_of(argument),
                                  may_take_a_file(argument) || !argument.implied.empty() ? "yes" : "no");
        }
        flags += "' ;;\n";
    }
    return fmt::format(bash_script, fmt::join(names, " | "), fmt::join(names, " "), values, flags);
}

// Its first sentence, in fish's quotes.
std::string summary_of(std::string_view help) {
    std::string quoted = "'";
    for (const char letter : help.substr(0, help.find(". ")))
        quoted += letter == '\'' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
    return quoted + "'";
}

std::string for_fish(std::span<const Command> commands) {
    std::string script, others;
    for (const Command& command : commands) others += command.name == "render" ? "" : " " + command.name;
    for (const Command& command : commands) {
        script += fmt::format("complete -c halation -n __fish_use_subcommand -a {} -d {}\n", command.name,
                              summary_of(command.help));
        const std::string is_chosen = command.name == "render"
                                          ? "not __fish_seen_subcommand_from" + others
                                          : "__fish_seen_subcommand_from " + command.name;
        for (const Argument& argument : command.arguments) {
            script += fmt::format("complete -c halation -n '{}'", is_chosen);
            for (const std::string_view name : parts_of(argument.name, ',')) {
                if (name.starts_with('-'))
                    script += name.starts_with("--") ? fmt::format(" -l {}", name.substr(2))
                                                     : fmt::format(" -s {}", name.substr(1));
            }
            if (!argument.syntax.empty())
                script +=
                    fmt::format(" {} -a '{}'", may_take_a_file(argument) ? "-r" : "-x", choices_of(argument));
            script += fmt::format(" -d {}\n", summary_of(argument.help));
        }
    }
    return script;
}

}  // namespace

Command completions_command(const std::vector<Command>& commands) {
    const auto shell = std::make_shared<std::string>();
    return {.name = "completions",
            .help = "Print a script that completes commands, flags and their values.",
            .arguments = {{"SHELL", "bash|zsh|fish", "The shell that is to read it.", store(*shell)}},
            .run = [shell, &commands] {
                if (*shell != "bash" && *shell != "zsh" && *shell != "fish")
                    throw std::invalid_argument("the shell must be bash, zsh or fish, not '" +
                                                printable(*shell) + "'");
                if (*shell == "zsh") fmt::print("autoload -U +X bashcompinit && bashcompinit\n");
                fmt::print("{}", *shell == "fish" ? for_fish(commands) : for_bash(commands));
                return done;
            }};
}

}  // namespace halation::cli
