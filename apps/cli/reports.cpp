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

void erase_progress(Style style) {
    if (shows_progress(style)) std::fputs("\r\x1b[K", stderr);
}

void print_warnings(const std::filesystem::path& input, const std::vector<std::string>& warnings,
                    Style style) {
    if (style.quiet) return;
    for (const std::string& warning : warnings)
        fmt::print(stderr, "warning: {}: {}\n", printable(input.string()), warning);
}

// Returns them for the JSON.
Json print_outputs(std::span<const std::filesystem::path> outputs, std::string_view verb,
                   std::string_view note, Style style) {
    Json names = Json::array();
    for (const std::filesystem::path& output : outputs) {
        names.push_back(output.string());
        if (!style.quiet && !style.json)
            fmt::print(stderr, "{} {}{}\n", verb, output == "-" ? "<output>" : printable(output.string()),
                       note);
    }
    return names;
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
    if (facts.lines > 0) fmt::print("lines      {}\n", facts.lines);
    if (facts.points > 0) fmt::print("points     {}\n", facts.points);
    fmt::print("bounds     {}\nup         {}\n", to_text(facts.bounds), name_of(scene.up));
    print_names("materials", names_of(scene.materials));
    print_names("patterns", facts.patterns);
    print_names("variants", scene.variants);
    print_names("images", names_of(scene.images));
    print_names("cameras", names_of(scene.cameras));
    print_names("lights", names_of(scene.lights));
    print_names("decals", names_of(scene.decals));
    std::vector<std::string> clips;
    clips.reserve(scene.clips.size());
    for (const Clip& clip : scene.clips)
        clips.push_back(fmt::format(
            "{} ({:.4g} s)", clip.name.empty() ? std::to_string(clips.size()) : clip.name, duration(clip)));
    print_names("animations", clips);
    print_names("attributes", facts.attributes);
    print_names("groups", facts.groups);
    fmt::print("objects    {}\n", facts.objects.size());
    for (const ObjectInfo& object :
         std::span(facts.objects).first(std::min(facts.objects.size(), most_listed))) {
        fmt::print("{:>5}  {:<24} {:>9} triangles  {}\n", object.id, printable(object.name), object.triangles,
                   object.hidden ? "hidden by the file" : to_text(object.bounds));
    }
    if (facts.objects.size() > most_listed) fmt::print("  ...  --json lists them all\n");
}

// A dataset's are too many to list, and are in its boxes.json.
void print_boxes(const FrameReport& frame) {
    fmt::print(stderr, "in {}:\n", printable(frame.files.front().string()));
    for (const Sighting& seen :
         std::span(frame.sightings).first(std::min(frame.sightings.size(), most_listed))) {
        fmt::print(stderr, "{:>5}  {:<24} ({}, {}) to ({}, {}), {:.1f}% visible\n", seen.id,
                   printable(seen.name), seen.box.left, seen.box.top, seen.box.right, seen.box.bottom,
                   100 * seen.visible_fraction());
    }
    if (frame.sightings.size() > most_listed) std::fputs("  ...  --json lists them all\n", stderr);
}

void print_files(const Report& report, Style style) {
    if (style.quiet || style.json) return;
    const std::string_view verb = report.skipped ? "kept" : "wrote";
    const std::string exposure =
        report.exposure == 0 ? "" : fmt::format(" at exposure {:+g}", report.exposure);
    if (!style.dataset || (report.outputs.size() == 1 && report.frames.empty())) {
        print_outputs(report.outputs, verb, exposure, style);
        if (style.boxes) std::ranges::for_each(report.frames, print_boxes);
        return;
    }
    const auto lists = std::ranges::find(report.outputs, ".json", &std::filesystem::path::extension);
    if (lists != report.outputs.begin()) {
        const std::string kept =
            report.kept == 0 ? "" : fmt::format("; {} of the frames were there already", report.kept);
        fmt::print(stderr, "{} {} files, {} to {}{}{}\n", verb, lists - report.outputs.begin(),
                   printable(report.outputs.front().string()), printable(lists[-1].string()), exposure, kept);
    }
    if (style.boxes && report.timeline) std::ranges::for_each(report.frames, print_boxes);
    print_outputs({lists, report.outputs.end()}, verb, "", style);
}

// A lone picture's camera and boxes stand at the top level.
void add_frames(std::span<const FrameReport> frames, Style style, Json& json) {
    const bool listed = style.dataset || frames.size() > 1;
    for (const FrameReport& frame : frames) {
        Json& entry = listed ? json["frames"].emplace_back() : json;
        if (listed) entry = {{"outputs", print_outputs(frame.files, "", "", style)}, {"blank", frame.blank}};
        entry["camera"] = Json::parse(camera_json(frame.viewpoint));
        if (style.boxes) entry["boxes"] = Json::parse(boxes_json(frame.sightings));
    }
}

// Prints its messages, and returns its JSON if that is wanted.
Json print_messages(const Report& report, Style style) {
    erase_progress(style);
    print_warnings(report.input, report.warnings, style);
    print_files(report, style);
    if (report.error) print_error(*report.error);
    if (!style.json) return {};
    const auto rounded = [](double ms) { return std::round(ms * 1000) / 1000; };
    const Timings& ms = report.ms;
    Json json{{"input", report.input.string()},
              {"outputs", print_outputs(report.outputs, "", "", style)},
              {"skipped", report.skipped},
              {"blank", report.blank},
              {"exposure", report.exposure},
              {"spp", report.spp},
              {"warnings", report.warnings},
              {"error", report.error ? Json(*report.error) : Json()},
              {"ms",
               {{"load", rounded(ms.load)},
                {"prepare", rounded(ms.prepare)},
                {"render", rounded(ms.render)},
                {"write", rounded(ms.write)}}}};
    if (report.device_rays > 0) json["device_rays"] = report.device_rays;
    if (const auto& timeline = report.timeline)
        json["timeline"] = {{"frames", timeline->frames}, {"fps", timeline->fps}, {"start", timeline->start}};
    if (style.dataset) json["kept"] = report.kept, json["stopped"] = report.stopped;
    add_frames(report.frames, style, json);
    return json;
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

OnProgress progress_bar(Style style) {
    return [style](const Progress& progress) { return print_progress(progress, style), true; };
}

void print_report(const SimulateReport& report, Style style) {
    Json json = print_messages(report, style);
    if (report.reused > 0 && !style.json && !style.quiet)
        fmt::print(stderr, "{:g} s had been simulated already\n", report.reused);
    if (!style.json) return;
    for (const char* key : {"skipped", "blank", "exposure", "spp"}) json.erase(key);
    json["seconds"] = report.seconds, json["reused"] = report.reused;
    print_line(json);
}

void print_report(const Report& report, Style style) {
    if (const Json json = print_messages(report, style); style.json) print_line(json);
}

void print_report(const BakeReport& report, Style style) {
    Json json = print_messages(report, style);
    if (!style.json) return;
    json.erase("skipped"), json.erase("blank");
    json["resolution"] = report.resolution, json["uv_set"] = report.uv_set;
    json["texels_per_unit"] = report.texels_per_unit, json["stopped"] = report.stopped;
    print_line(json);
}

void print_info(const std::filesystem::path& input, const Scene& scene, const std::optional<Moment>& moment,
                Style style) {
    const SceneInfo facts = info(scene, moment, progress_bar(style));
    erase_progress(style);
    print_warnings(input, scene.warnings, style);
    if (!style.json) {
        print_info_text(scene, facts);
        return;
    }
    Json objects = Json::array();
    for (const ObjectInfo& object : facts.objects) {
        objects.push_back({{"name", object.name},
                           {"id", object.id},
                           {"hidden", object.hidden},
                           {"triangles", object.triangles},
                           {"bounds", to_json(object.bounds)}});
    }
    Json clips = Json::array();
    for (const Clip& clip : scene.clips) clips.push_back({{"name", clip.name}, {"duration", duration(clip)}});
    print_line({{"input", input.string()},
                {"triangles", facts.triangles},
                {"lines", facts.lines},
                {"points", facts.points},
                {"bounds", to_json(facts.bounds)},
                {"up", name_of(scene.up)},
                {"materials", names_of(scene.materials)},
                {"patterns", facts.patterns},
                {"variants", scene.variants},
                {"images", names_of(scene.images)},
                {"cameras", names_of(scene.cameras)},
                {"lights", names_of(scene.lights)},
                {"decals", names_of(scene.decals)},
                {"animations", clips},
                {"attributes", facts.attributes},
                {"groups", facts.groups},
                {"objects", objects},
                {"warnings", scene.warnings},
                {"error", nullptr}});
}

void print_info_failure(const std::filesystem::path& input, std::string_view error,
                        const std::vector<std::string>& warnings, Style style) {
    erase_progress(style);
    print_warnings(input, warnings, style);
    print_error(error);
    if (style.json) print_line({{"input", input.string()}, {"warnings", warnings}, {"error", error}});
}

void print_diff(const DiffReport& report, Style style) {
    Json json{{"inputs", {report.a.string(), report.b.string()}},
              {"outputs", print_outputs(report.outputs, "wrote", "", style)}};
    if (const auto& found = report.difference) {
        json["psnr"] = found->psnr;  // JSON has no infinity, and gets null.
        json["ciede2000"] = {{"mean", found->mean}, {"p99", found->p99}, {"max", found->max}};
        json["changed_pixels"] = found->changed_pixels;
        json["pixels"] = found->delta_e.pixels.size();
        if (!style.json && !style.quiet) {
            fmt::print(
                "psnr       {:.2f} dB\nciede2000  mean {:.4g}, p99 {:.4g}, max {:.4g}\nchanged    {} of {} "
                "pixels\n",
                found->psnr, found->mean, found->p99, found->max, found->changed_pixels,
                found->delta_e.pixels.size());
        }
    }
    json["exceeded"] = report.exceeded;
    json["error"] = report.error ? Json(*report.error) : Json();
    if (report.error) print_error(*report.error);
    if (style.json) print_line(json);
}

void print_reflectance(const MeasureReport& found, Style style) {
    const auto& [report, measured] = found;
    print_warnings(report.input, report.warnings, style);
    if (report.error) print_error(*report.error);
    Json json{{"input", report.input.string()},
              {"outputs", print_outputs(report.outputs, "wrote", "", style)},
              {"warnings", report.warnings},
              {"error", report.error ? Json(*report.error) : Json()},
              {"ms", {{"load", report.ms.load}, {"render", report.ms.render}, {"write", report.ms.write}}}};
    if (!report.error) {
        json["material"] = measured.name, json["energy"] = measured.energy;
        json["reciprocity_error"] = measured.reciprocity_error, json["angles"] = measured.angles;
        for (const Vec3d& share : measured.reflected)
            json["reflected"].push_back({share.r, share.g, share.b});
        for (const Vec3d& share : measured.transmitted)
            json["transmitted"].push_back({share.r, share.g, share.b});
    }
    if (style.json) print_line(json);
    if (style.json || report.error) return;
    const bool makes_light = measured.energy > 1.01;
    fmt::print("material     {}\nenergy       {:.3f} at most{}\nreciprocity  off by {:.2f}%\n",
               printable(measured.name), measured.energy, makes_light ? ": it makes light" : "",
               100 * measured.reciprocity_error);
    fmt::print("angle        reflected          transmitted\n");
    for (size_t i = 0; i < measured.angles.size(); i += 3) {
        const Vec3d back = measured.reflected[i], through = measured.transmitted[i];
        fmt::print("{:>5}        {:.3f} {:.3f} {:.3f}  {:.3f} {:.3f} {:.3f}\n", measured.angles[i], back.r,
                   back.g, back.b, through.r, through.g, through.b);
    }
}

void print_view_factors(const ViewFactorReport& found, Style style) {
    const auto& [report, factors, light] = found;
    erase_progress(style);
    print_warnings(report.input, report.warnings, style);
    if (report.error) print_error(*report.error);
    const Timings& ms = report.ms;
    Json json{{"input", report.input.string()},
              {"outputs", print_outputs(report.outputs, "wrote", "", style)},
              {"warnings", report.warnings},
              {"error", report.error ? Json(*report.error) : Json()},
              {"stopped", report.stopped},
              {"ms", {{"load", ms.load}, {"render", ms.render}, {"write", ms.write}}}};
    if (!light.lux.empty()) json["lux"] = light.lux;
    if (factors.rows() > 0) {
        json["row_sum_error"] = factors.row_sum_error, json["reciprocity_error"] = factors.reciprocity_error;
        json["names"] = factors.names, json["areas"] = factors.areas,
        json["back_shares"] = factors.back_shares;
        if (!style.json && !style.quiet)
            fmt::print(stderr, "largest errors: {:.2g} in a row's sum, {:.2g} in reciprocity\n",
                       factors.row_sum_error, factors.reciprocity_error);
    }
    if (style.json) print_line(json);
}

}  // namespace halation::cli
