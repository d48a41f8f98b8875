#include <halation/simulation.h>

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "command.h"
#include "reports.h"

namespace halation::cli {
namespace {

struct SimulateRequest {
    SimulateJob job{.in = stdin};
    Style style{.dataset = true};
};

void print_simulation(const SimulateReport& report, Style style) {
    Json json = print_messages(report, style);
    if (report.reused > 0 && !style.json && !style.quiet)
        fmt::print(stderr, "{:g} s had been simulated already\n", report.reused);
    if (!style.json) return;
    for (const char* key : {"skipped", "blank", "exposure", "spp"}) json.erase(key);
    json["seconds"] = report.seconds, json["reused"] = report.reused;
    print_line(json);
}

ExitCode simulate_input(SimulateJob& job, Style style) {
    if (job.output.empty()) throw std::invalid_argument("simulate needs an output, as in -o motion.glb");
    if (job.input == "-") require_redirected(stdin);
    job.on_progress = stoppable_progress_bar(style);
    const SimulateReport report = run(job);
    print_simulation(report, style);
    return exit_code(report.error);
}

void add_timing_flags(Command& command, RenderOptions& options) {
    constexpr std::pair<std::string_view, const char*> flags[]{
        {"duration", "How long to simulate. Default: 4, or the animation's length if that is more."},
        {"fps", "Keys or meshes a second; the motion is the same for any. Default: 30."},
        {"time", "Of the first frame. The simulation always starts at 0. Default: 0."},
        {"animation", "The animation that the rest of the scene plays. Default: the first."},
        {"threads", "0 is one for each core. The motion is the same for any number. Default: 0."}};
    const std::vector<OptionInfo> all = describe_options();
    for (const auto& [name, help] : flags) {
        Argument flag = option_flag(*std::ranges::find(all, name, &OptionInfo::name), options);
        flag.help = help, flag.group = Argument().group;
        command.arguments.push_back(flag);
    }
}

}  // namespace

Command simulate_command() {
    const auto request = std::make_shared<SimulateRequest>();
    SimulateJob& job = request->job;
    Command command{
        .name = "simulate",
        .help = "Simulate a scene's bodies, and write their motion.",
        .arguments =
            {{"SCENE", "", "A scene file, or - for stdin.", store(job.input)},
             input_format_flag(job.input_format),
             {"-o,--output", "OUT",
              "An animated .glb; a .glb, .obj, .ply, .stl or .npz for each frame, with {frame} in its name; "
              "an .npz of the end; or a .sim file for --simulation, which is continued if it is there.",
              store(job.output)},
             {"--checkpoint", "FILE",
              "Keep the simulation in this .sim file too, and go on from it if it is there.",
              store(job.checkpoint)},
             {"--skip-existing", "", "Leave the numbered files that are there already.",
              turn_on(job.skip_existing)}},
        .run = [request] { return simulate_input(request->job, request->style); }};
    add_timing_flags(command, job.options);
    add_model_flags(command, job.load, job.strict, request->style);
    return command;
}

}  // namespace halation::cli
