#include "reports.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <cstdio>

namespace halation::cli {
namespace {

using Json = nlohmann::ordered_json;

void print_line(const Json& json) {
    fmt::print("{}\n", json.dump(-1, ' ', true, Json::error_handler_t::replace));
    std::fflush(stdout);
}

bool shows_progress(Style style) { return !style.quiet && isatty(STDERR_FILENO) != 0; }

void print_warnings(const std::filesystem::path& input, const std::vector<std::string>& warnings,
                    Style style) {
    if (style.quiet) return;
    for (const std::string& warning : warnings)
        fmt::print(stderr, "warning: {}: {}\n", printable(input.string()), warning);
}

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

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& things) {
    std::vector<std::string> names;
    names.reserve(things.size());
    for (const Named& thing : things) names.push_back(thing.name);
    return names;
}

constexpr size_t most_listed = 20;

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
    if (facts.points > 0) fmt::print("points     {}\n", facts.points);
    fmt::print("bounds     {}\nup         {}\n", to_text(facts.bounds), name_of(scene.up));
    print_names("materials", names_of(scene.materials));
    print_names("images", names_of(scene.images));
    print_names("cameras", names_of(scene.cameras));
    print_names("lights", names_of(scene.lights));
    print_names("attributes", facts.attributes);
    fmt::print("objects    {}\n", facts.objects.size());
    for (const ObjectInfo& object :
         std::span(facts.objects).first(std::min(facts.objects.size(), most_listed))) {
        fmt::print("{:>5}  {:<24} {:>9} triangles  {}\n", object.id, printable(object.name), object.triangles,
                   to_text(object.bounds));
    }
    if (facts.objects.size() > most_listed) fmt::print("  ...  --json lists them all\n");
}

}  // namespace

void print_error(std::string_view message) { fmt::print(stderr, "error: {}\n", printable(message)); }

void print_progress(const Progress& progress, Style style) {
    if (!shows_progress(style) || progress.done == 0) return;
    constexpr int width = 30;
    const auto seconds = std::lround(progress.seconds_left);
    fmt::print(stderr, "\r[{:<{}}] {:3.0f}%  {}:{:02} left\x1b[K",
               std::string(size_t(progress.done * width), '#'), width, 100 * progress.done, seconds / 60,
               seconds % 60);
}

void print_report(const Report& report, Style style) {
    if (shows_progress(style)) std::fputs("\r\x1b[K", stderr);
    if (report.error) {
        print_error(*report.error);
    } else {
        print_warnings(report.input, report.warnings, style);
    }
    Json outputs = Json::array();
    for (const std::filesystem::path& output : report.outputs) {
        outputs.push_back(output.string());
        const std::string exposure =
            report.exposure == 0 ? "" : fmt::format(" at exposure {:+g}", report.exposure);
        if (!style.quiet && !style.json)
            fmt::print(stderr, "wrote {}{}\n", printable(output.string()), exposure);
    }
    if (!style.json) return;
    const auto rounded = [](double ms) { return std::round(ms * 1000) / 1000; };
    const Timings& ms = report.ms;
    print_line({{"input", report.input.string()},
                {"outputs", outputs},
                {"blank", report.blank},
                {"exposure", report.exposure},
                {"spp", report.spp},
                {"warnings", report.warnings},
                {"error", report.error ? Json(*report.error) : Json()},
                {"ms",
                 {{"load", rounded(ms.load)},
                  {"prepare", rounded(ms.prepare)},
                  {"render", rounded(ms.render)},
                  {"write", rounded(ms.write)}}}});
}

void print_info(const std::filesystem::path& input, const Scene& scene, Style style) {
    const SceneInfo facts = info(scene);
    print_warnings(input, scene.warnings, style);
    if (!style.json) {
        print_info_text(scene, facts);
        return;
    }
    Json objects = Json::array();
    for (const ObjectInfo& object : facts.objects) {
        objects.push_back({{"name", object.name},
                           {"id", object.id},
                           {"triangles", object.triangles},
                           {"bounds", to_json(object.bounds)}});
    }
    print_line({{"input", input.string()},
                {"triangles", facts.triangles},
                {"points", facts.points},
                {"bounds", to_json(facts.bounds)},
                {"up", name_of(scene.up)},
                {"materials", names_of(scene.materials)},
                {"images", names_of(scene.images)},
                {"cameras", names_of(scene.cameras)},
                {"lights", names_of(scene.lights)},
                {"attributes", facts.attributes},
                {"objects", objects},
                {"warnings", scene.warnings},
                {"error", nullptr}});
}

void print_info_failure(const std::filesystem::path& input, std::string_view error, Style style) {
    print_error(error);
    if (style.json) print_line({{"input", input.string()}, {"error", error}});
}

}  // namespace halation::cli
