#include <halation/error.h>
#include <halation/info.h>
#include <halation/kinematics.h>
#include <halation/simulation.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>

#include "command.h"
#include "reports.h"

namespace halation::cli {
namespace {

struct InfoRequest {
    std::filesystem::path input;
    std::string input_format;
    LoadOptions load;
    std::optional<std::string> animation;
    std::optional<double> time;
    std::filesystem::path simulation;
    bool strict = false;
    Style style;
};

Json to_json(const Box3d& box) {
    if (box.empty()) return nullptr;
    return {{box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z}};
}

std::string to_text(const Box3d& box) {
    if (box.empty()) return "none";
    // Enough digits to tell the two corners apart, however far they are from the origin.
    const double distance = length(box.center()) / length(box.size());
    const int digits = distance > 10 ? int(std::min(6 + std::log10(distance), 15.0)) : 6;
    const auto corner = [&](const Vec3d& p) {
        return fmt::format("({1:.{0}g}, {2:.{0}g}, {3:.{0}g})", digits, p.x, p.y, p.z);
    };
    return fmt::format("{} to {}", corner(box.min), corner(box.max));
}

void print_names(std::string_view label, std::vector<std::string> names) {
    if (names.empty()) return;
    const size_t count = names.size();
    std::erase(names, "");
    if (names.size() > most_listed) {
        names.resize(most_listed);
        names.emplace_back("...");
    }
    fmt::print("{:<11}{}{}\n", label, count,
               names.empty() ? "" : printable(fmt::format(": {}", fmt::join(names, ", "))));
}

void print_info_text(const Scene& scene, const SceneInfo& facts) {
    fmt::print("triangles  {}\n", facts.triangles);
    if (facts.lines > 0) fmt::print("lines      {}\n", facts.lines);
    if (facts.points > 0) fmt::print("points     {}\n", facts.points);
    fmt::print("bounds     {}\nup         {}\n", to_text(facts.bounds), name_of(scene.up));
    print_names("materials", facts.materials);
    print_names("patterns", facts.patterns);
    print_names("variants", scene.variants);
    print_names("images", facts.images);
    print_names("cameras", facts.cameras);
    print_names("lights", facts.lights);
    print_names("decals", facts.decals);
    std::vector<std::string> animations;
    animations.reserve(scene.animations.size());
    for (const Animation& animation : scene.animations)
        animations.push_back(fmt::format(
            "{} ({:.4g} s)", animation.name.empty() ? std::to_string(animations.size()) : animation.name,
            duration(animation)));
    print_names("animations", animations);
    print_names("attributes", facts.attributes);
    print_names("groups", facts.groups);
    fmt::print("objects    {}\n", facts.objects.size());
    for (const ObjectInfo& object :
         std::span(facts.objects).first(std::min(facts.objects.size(), most_listed))) {
        fmt::print("{:>5}  {:<24} {:>9} triangles  {}\n", object.id, printable(object.name), object.triangles,
                   object.visible ? to_text(object.bounds) : "hidden by the file");
    }
    if (facts.objects.size() > most_listed) fmt::print("  ...  --json lists them all\n");
}

void print_info(const std::filesystem::path& input, const Scene& scene, const std::optional<Moment>& moment,
                Style style) {
    const SceneInfo facts = info(scene, moment, progress_bar(style));
    print_warnings(input, scene.warnings, style);
    if (!style.json) {
        print_info_text(scene, facts);
        return;
    }
    Json objects = Json::array();
    for (const ObjectInfo& object : facts.objects) {
        objects.push_back({{"name", object.name},
                           {"id", object.id},
                           {"visible", object.visible},
                           {"triangles", object.triangles},
                           {"bounds", to_json(object.bounds)}});
    }
    Json animations = Json::array();
    for (const Animation& animation : scene.animations)
        animations.push_back({{"name", animation.name}, {"duration", duration(animation)}});
    print_line({{"input", input.string()},
                {"triangles", facts.triangles},
                {"lines", facts.lines},
                {"points", facts.points},
                {"bounds", to_json(facts.bounds)},
                {"up", name_of(scene.up)},
                {"materials", facts.materials},
                {"patterns", facts.patterns},
                {"variants", scene.variants},
                {"images", facts.images},
                {"cameras", facts.cameras},
                {"lights", facts.lights},
                {"decals", facts.decals},
                {"animations", animations},
                {"attributes", facts.attributes},
                {"groups", facts.groups},
                {"objects", objects},
                {"warnings", scene.warnings},
                {"error", nullptr}});
}

void print_info_failure(const std::filesystem::path& input, std::string_view error,
                        const std::vector<std::string>& warnings, Style style) {
    print_warnings(input, warnings, style);
    print_error(error);
    if (style.json) print_line({{"input", input.string()}, {"warnings", warnings}, {"error", error}});
}

ExitCode describe(const InfoRequest& request) {
    const bool piped = request.input == "-";
    if (piped) require_redirected(stdin);
    Scene scene;
    try {
        scene = piped ? load_stream(stdin, request.input_format, request.load)
                      : load(request.input, request.load);
        if (!request.simulation.empty()) use_simulation(scene, request.simulation);
        const std::optional<Moment> moment =
            moment_in(scene, request.animation, request.time, &scene.warnings);
        if (request.strict && !scene.warnings.empty())
            throw Error("a warning counts as an error: " + scene.warnings.front());
        print_info(request.input, scene, moment, request.style);
        return done;
    } catch (const std::exception&) {
        print_info_failure(request.input, failure_of(request.input), scene.warnings, request.style);
        return input_failed;
    }
}

}  // namespace

Command info_command() {
    const auto request = std::make_shared<InfoRequest>();
    Command command{
        .name = "info",
        .help = "Say what is in a model.",
        .arguments = {{"INPUT", "", "A model or a scene file, or - for stdin.", store(request->input)},
                      input_format_flag(request->input_format)},
        .run = [request] { return describe(*request); }};
    add_moment_flags(command, request->animation, request->time);
    command.arguments.push_back(simulation_flag(request->simulation));
    add_model_flags(command, request->load, request->strict, request->style);
    return command;
}

}  // namespace halation::cli
