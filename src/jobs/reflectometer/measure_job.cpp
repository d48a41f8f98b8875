#include <halation/error.h>
#include <halation/reflectometer.h>

#include <fmt/ranges.h>

#include <algorithm>

#include <halation/spelling.h>
#include "core/files.h"
#include "jobs/file_job.h"
#include "jobs/reflectometer/specimen.h"

namespace halation::reflectometer {
namespace {

Scene load_materials(const MeasureJob& job) {
    if (!brdf_layout_of(job.input)) return load(job.input, job.load);
    if (!job.load.variant.empty()) throw Error("a measured BRDF has no variants");
    return {.materials = {material_of(load_measured(job.input))}, .files = {job.input}};
}

const Material& chosen_material(const std::vector<Material>& materials, const std::string& wanted) {
    if (materials.empty()) throw Error("it has no materials");
    if (wanted.empty() && materials.size() == 1) return materials.front();
    if (const auto named = std::ranges::find(materials, wanted, &Material::name);
        !wanted.empty() && named != materials.end())
        return *named;
    constexpr size_t most_listed = 20;
    std::vector<std::string_view> names;
    std::vector<std::string> listed;
    for (size_t i = 0; i < materials.size(); ++i) {
        if (wanted == std::to_string(i)) return materials[i];
        names.emplace_back(materials[i].name);
        if (i < most_listed) listed.push_back(names[i].empty() ? std::to_string(i) : materials[i].name);
    }
    const std::string list =
        fmt::format("{}{}", fmt::join(listed, ", "), names.size() > most_listed ? ", ..." : "");
    if (wanted.empty())
        throw Error(fmt::format("it has {} materials; choose one with --material: {}", names.size(), list));
    const std::string nearest = suggestion(wanted, names);
    throw Error(fmt::format("no object has a material \"{}\"{}", wanted,
                            nearest.empty() ? "; they have " + list : nearest));
}

std::vector<std::byte> content_of(const std::filesystem::path& output, const Material& material,
                                  const Reflectance& reflectance) {
    if (const auto layout = brdf_layout_of(output)) return encode(tabulate(material, *layout));
    const std::string svg = plot(reflectance);
    const auto bytes = std::as_bytes(std::span(svg));
    return {bytes.begin(), bytes.end()};
}

void measure_input(const MeasureJob& job, MeasureReport& found) {
    Report& report = found.report;
    Stopwatch stopwatch;
    const Scene scene = load_materials(job);
    report.warnings = scene.warnings;
    const Material& material = chosen_material(scene.materials, job.material);
    for (const std::filesystem::path& output : job.outputs) spare(is_among(scene.files), output);
    report.ms.load = stopwatch.lap();

    found.reflectance = measure(material);
    if (material.name.empty()) found.reflectance.name = std::to_string(&material - scene.materials.data());
    std::ranges::copy(found.reflectance.warnings, std::back_inserter(report.warnings));
    const auto is_table = [](const std::filesystem::path& file) { return brdf_layout_of(file).has_value(); };
    if (found.reflectance.transmitted.front() != Vec3d(0) && std::ranges::any_of(job.outputs, is_table))
        report.warnings.emplace_back(
            "a table holds only what is reflected; what the glass lets through is left out");
    const auto is_too_coarse = [&](const std::filesystem::path& file) {
        const Material held = is_table(file) ? dulled(material, *brdf_layout_of(file)) : material;
        return held.roughness != material.roughness ||
               held.clearcoat_roughness != material.clearcoat_roughness;
    };
    if (std::ranges::any_of(job.outputs, is_too_coarse))
        report.warnings.emplace_back(
            "a table cannot hold so sharp a highlight, so it is made a little rougher");
    if (job.strict) refuse_warnings(report.warnings);
    std::vector<std::vector<std::byte>> contents(job.outputs.size());
    for (size_t i = 0; i < contents.size(); ++i)
        contents[i] = content_of(job.outputs[i], material, found.reflectance);
    report.ms.render = stopwatch.lap();

    for (size_t i = 0; i < contents.size(); ++i) {
        write_file(job.outputs[i], contents[i]);
        report.outputs.push_back(job.outputs[i]);
    }
    report.ms.write = stopwatch.lap();
}

}  // namespace
}  // namespace halation::reflectometer

namespace halation {

MeasureReport run(const MeasureJob& job) {
    for (const std::filesystem::path& output : job.outputs) {
        if (!brdf_layout_of(output) && extension_of(output) != ".svg")
            throw std::invalid_argument(
                printable(fmt::format("output '{}' must end in .bsdf, .binary or .svg", output.string())));
    }
    MeasureReport found;
    found.report.input = job.input;
    try {
        reflectometer::measure_input(job, found);
    } catch (const std::exception&) {
        found.report.error = failure_of(job.input);
    }
    return found;
}

}  // namespace halation
