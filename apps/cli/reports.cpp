#include "reports.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <cmath>

namespace halation::cli {
namespace {

// A dataset's are too many to list, and are in its boxes.json.
void print_boxes(const FrameReport& frame) {
    fmt::print(stderr, "in {}:\n", printable(frame.files.front().string()));
    for (const Sighting& seen : std::span(frame.boxes).first(std::min(frame.boxes.size(), most_listed))) {
        fmt::print(stderr, "{:>5}  {:<24} ({}, {}) to ({}, {}), {:.1f}% visible\n", seen.id,
                   printable(seen.name), seen.box.left, seen.box.top, seen.box.right, seen.box.bottom,
                   100 * seen.visible_fraction());
    }
    if (frame.boxes.size() > most_listed) std::fputs("  ...  --json lists them all\n", stderr);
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
        entry["camera"] = Json::parse(camera_json(frame.camera));
        if (style.boxes) entry["boxes"] = Json::parse(boxes_json(frame.boxes));
    }
}

}  // namespace

void print_line(const Json& json) {
    fmt::print("{}\n", json.dump(-1, ' ', true, Json::error_handler_t::replace));
    std::fflush(stdout);
}

Json error_json(const std::optional<std::string>& error) { return error ? Json(*error) : Json(); }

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

Json print_messages(const Report& report, Style style) {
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
              {"error", error_json(report.error)},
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

Json print_measuring_messages(const Report& report, Style style) {
    print_warnings(report.input, report.warnings, style);
    if (report.error) print_error(*report.error);
    return {{"input", report.input.string()},
            {"outputs", print_outputs(report.outputs, "wrote", "", style)},
            {"warnings", report.warnings},
            {"error", error_json(report.error)},
            {"ms", {{"load", report.ms.load}, {"render", report.ms.render}, {"write", report.ms.write}}}};
}

void print_report(const Report& report, Style style) {
    if (const Json json = print_messages(report, style); style.json) print_line(json);
}

}  // namespace halation::cli
