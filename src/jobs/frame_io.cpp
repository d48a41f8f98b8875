#include <halation/error.h>
#include <halation/frame_io.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/files.h"
#include "core/parallel.h"
#include "image/layer_files.h"
#include "image/npy.h"
#include "jobs/idle_options.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

OutputFormat known_format(const fs::path& file) {
    if (const auto format = output_format(file)) return *format;
    throw std::invalid_argument(printable(fmt::format(
        "a frame is saved as .png, .jpg, .webp, .exr, .npy or .npz, not '{}'", extension_of(file))));
}

// An attribute may be called anything.
std::string fit_for_file_name(std::string name) {
    std::ranges::replace_if(name, [](char c) { return c == '/' || c == '\\' || c == ':' || c == 0; }, '_');
    return name;
}

template <class Pixel>
void check_frame(const Image<Pixel>& picture, std::string_view kind, std::span<const Layer> layers) {
    if (picture.pixels.empty())
        throw std::invalid_argument(
            fmt::format("this format needs the frame's {} image, which is empty", kind));
    for (const Layer& layer : layers) {
        const size_t count = std::visit([](const auto& values) { return values.size(); }, layer.values);
        if (layer.width == picture.width && layer.height == picture.height && layer.channels > 0 &&
            count == picture.pixels.size() * layer.channels)
            continue;
        throw std::invalid_argument(
            printable(fmt::format("layer {} is not of the picture's size", layer.name)));
    }
}

// Which pixels show something: exactly, if a layer tells, and otherwise by the picture's alpha.
std::vector<bool> coverage(const Frame& frame) {
    std::vector<bool> covered(frame.color.pixels.size());
    const auto telling = std::ranges::find_if(frame.layers, [](const Layer& layer) {
        return layer.name == "depth" || layer.name == "distance" || layer.name == "id";
    });
    if (telling == frame.layers.end()) {
        for (size_t i = 0; i < covered.size(); ++i) covered[i] = frame.color.pixels[i].a == 255;
    } else {
        std::visit([&](const auto& values) { covered.assign(values.begin(), values.end()); },
                   telling->values);
    }
    return covered;
}

}  // namespace

Pixels pixels_for(const fs::path& file) { return known_format(file).linear ? Pixels::linear : Pixels::color; }

std::vector<fs::path> files_for(const fs::path& file, std::span<const std::string> layers) {
    const OutputFormat format = known_format(file);
    for (const std::string& layer : layers) {
        if (std::ranges::count(layers, layer) > 1)
            throw std::invalid_argument(printable("layer " + layer + " is given twice"));
    }
    std::vector<fs::path> files{file};
    if (format.holds_layers) return files;
    for (const std::string& layer : layers) {
        fs::path side = fs::path(file).replace_extension();
        side += fmt::format(".{}.{}", fit_for_file_name(layer),
                            !format.linear && has_png_form(layer) ? "png" : "npy");
        if (std::ranges::count(files, side) > 0)
            throw std::invalid_argument(printable("two layers would both be saved as " + side.string()));
        files.push_back(std::move(side));
    }
    return files;
}

std::string encode(const Frame& frame, std::string_view extension) {
    if (!known_format(name_with(extension)).linear) {
        check_frame(frame.color, "color", frame.layers);
        return encode(frame.color, extension);
    }
    check_frame(frame.linear, "linear", frame.layers);
    return encode(frame.linear, frame.layers, extension);
}

void check(const SaveOptions& options) {
    if (options.depth_scale > 0 && std::isfinite(options.depth_scale)) return;
    throw std::invalid_argument(fmt::format("depth-scale must be above 0, not {}", options.depth_scale));
}

Saved save(const Frame& frame, const fs::path& file, const SaveOptions& options) {
    check(options);
    std::vector<std::string> names(frame.layers.size());
    std::ranges::transform(frame.layers, names.begin(), &Layer::name);
    Saved saved{files_for(file, names), unheeded_in_saving(options, extension_of(file), names)};
    const auto encode_file = [&](size_t i) {
        if (i == 0) return encode(frame, extension_of(file));
        const Layer& layer = frame.layers[i - 1];
        if (extension_of(saved.files[i]) == ".npy") return NpyArray(layer).file();
        if (layer.name == "flow") return flow_png(layer, coverage(frame), saved.warnings);
        return layer_png(layer, options.depth_scale);
    };
    std::vector<std::string> contents(saved.files.size());
    const auto encode_naming_file = [&](size_t i) {
        contents[i] = naming(saved.files[i], [&] { return encode_file(i); });
    };
    encode_naming_file(0);  // Which checks the layers too.
    parallel_for(contents.size() - 1, [&](size_t i) { encode_naming_file(i + 1); });
    for (size_t i = 0; i < contents.size(); ++i) write_encoded(saved.files[i], contents[i]);
    return saved;
}

}  // namespace halation
