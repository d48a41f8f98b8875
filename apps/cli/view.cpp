#include <halation/error.h>
#include <halation/job.h>

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "command.h"

namespace halation::cli {
namespace {

namespace fs = std::filesystem;

// They serve pictures and videos in files, not a live view.
constexpr std::array left_out{"--json",   "--strict",   "--boxes", "--time-limit", "--checkpoint",
                              "--repeat", "--duration", "--fps",   "--loop",       "--turntable"};

struct ViewRequest {
    std::string input;
    std::vector<std::string> flags;  // Each name without its dashes, then its text.
};

// Becomes halation-viewer, which lies where halation-assimp does.
ExitCode run_viewer(ViewRequest& request) {
    if (request.input == "-")
        throw std::invalid_argument("view needs a file to watch, and cannot read stdin");
    std::string name = "halation-viewer";
    std::vector<char*> words{name.data(), request.input.data()};
    for (std::string& word : request.flags) words.push_back(word.data());
    words.push_back(nullptr);

    const fs::path folder = fs::canonical("/proc/self/exe").parent_path();
    for (const fs::path& place : {folder, folder / HALATION_HELPERS_FROM_PROGRAM})
        execv((place / name).c_str(), words.data());
    throw Error(fmt::format("view needs the program {}, in {} or {} from there: {}", name, folder.string(),
                            HALATION_HELPERS_FROM_PROGRAM, std::strerror(errno)));
}

}  // namespace

Command view_command() {
    const auto request = std::make_shared<ViewRequest>();
    Command command{
        .name = "view",
        .help = "Look around a model in a browser. Render options give the starting values.",
        .arguments = {{"--port", "N", "Listen on this port of 127.0.0.1. Default: any that is free."}},
        .run = [request] { return run_viewer(*request); }};
    RenderJob unused;
    Style style;
    add_model_flags(command, unused.load, unused.strict, style);
    for (const OptionInfo& option : describe_options())
        command.arguments.push_back(option_flag(option, unused.options));
    std::erase_if(command.arguments,
                  [](const Argument& flag) { return std::ranges::count(left_out, flag.name) > 0; });
    for (Argument& flag : command.arguments) {
        flag.set = [request, name = flag.name.substr(2)](const std::string& text) {
            request->flags.insert(request->flags.end(), {name, text});
        };
    }
    command.arguments.push_back({"INPUT", "", "A model or scene file.", store(request->input)});
    return command;
}

}  // namespace halation::cli
