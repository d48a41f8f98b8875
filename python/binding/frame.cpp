// Frames and images.
#include <halation/diff.h>
#include <halation/frame_io.h>

#include <fmt/format.h>

#include "binding.h"
#include "color/srgb.h"
#include "core/limits.h"

namespace halation::python {
namespace {

using std::filesystem::path;
using ColorArray = Array<uint8_t, -1, -1, 4>;
using LinearArray = Array<float, -1, -1, 4>;

template <class Picture>
Picture image_of(const auto& array) {
    const size_t height = array.shape(0), width = array.shape(1);
    if (std::min(width, height) < 1 || std::max(width, height) > limits::image_side) {
        throw std::invalid_argument(fmt::format("an image's sides must be from 1 to {}, not {}x{}",
                                                limits::image_side, width, height));
    }
    Picture image;
    image.width = int(width);
    image.height = int(height);
    image.pixels = copy_of<decltype(image.pixels)>(array);
    return image;
}

Output array_of(ColorImage image) {
    return to_numpy<uint8_t>(std::move(image.pixels), {size_t(image.height), size_t(image.width), 4});
}

// An array in the frame's own memory, which keeps the frame alive.
template <class T>
Output view(Frame& frame, void* values, int width, int height, int channels) {
    const size_t shape[]{size_t(height), size_t(width), size_t(channels)};
    return {values, channels == 1 ? 2U : 3U, shape, nb::find(frame), nullptr, nb::dtype<T>()};
}

template <class T, class Pixel>
std::optional<Output> view(Frame& frame, Image<Pixel>& image) {
    if (image.pixels.empty()) return std::nullopt;
    return view<T>(frame, image.pixels.data(), image.width, image.height, 4);
}

nb::dict layers_of(Frame& frame) {
    nb::dict layers;
    for (Layer& layer : frame.layers) {
        const auto view_values = [&]<class T>(LayerValues<T>& values) {
            return view<T>(frame, values.data(), layer.width, layer.height, layer.channels);
        };
        layers[text(layer.name)] = std::visit(view_values, layer.values);
    }
    return layers;
}

template <class T>
void add_layer(Frame& frame, const std::string& name, const Array<T, -1, -1, -1>& values) {
    frame.layers.push_back({name, int(values.shape(1)), int(values.shape(0)), int(values.shape(2)),
                            copy_of<LayerValues<T>>(values)});
}

nb::list sightings_of(const Frame& frame) {
    const auto sides = [](const PixelBox& box) {
        return nb::make_tuple(box.left, box.top, box.right, box.bottom);
    };
    nb::list all;
    for (const Sighting& s : frame.boxes)
        all.append(
            nb::make_tuple(s.id, text(s.name), sides(s.box), sides(s.whole_box), s.pixels, s.whole_pixels));
    return all;
}

nb::tuple save_frame(const Frame& frame, const path& file, double depth_scale) {
    return files_and_warnings(without_gil([&] { return save(frame, file, {depth_scale}); }));
}

nb::tuple compare(const auto& a, const auto& b) {
    Difference d = without_gil([&] { return diff(a, b); });
    const Output heat = array_of(heat_map(d));
    const Output delta_e =
        to_numpy<float>(std::move(d.delta_e.pixels), {size_t(d.delta_e.height), size_t(d.delta_e.width)});
    return nb::make_tuple(d.psnr, d.mean, d.p99, d.max, d.changed_pixels, delta_e, heat);
}

// The linear value of each sRGB code from 0 to `white`.
Output srgb_table(uint16_t white) {
    std::vector<float> table;
    for (int code = 0; code <= white; ++code) table.push_back(float(srgb_to_linear(double(code) / white)));
    return to_numpy<float>(std::move(table), {size_t{white} + 1});
}

void bind_images(nb::module_& module) {
    module.def("srgb_table", &srgb_table);
    module.def("needs_linear", [](const path& file) { return pixels_for(file) == Pixels::linear; });
    module.def("load_image", [](const path& file) {
        return array_of(without_gil([&] { return load_color_image(file); }));
    });
    module.def("encode_png", [](const ColorArray& image) {
        return python_bytes(without_gil([&] { return encode(image_of<ColorImage>(image), "png"); }));
    });
    module.def("composite", [](const ColorArray& picture, const ColorArray& photograph) {
        return array_of(without_gil(
            [&] { return composite(image_of<ColorImage>(picture), image_of<ColorImage>(photograph)); }));
    });
    module.def("diff", [](const ColorArray& a, const ColorArray& b) {
        return compare(image_of<ColorImage>(a), image_of<ColorImage>(b));
    });
    module.def("diff_linear", [](const LinearArray& a, const LinearArray& b) {
        return compare(image_of<LinearImage>(a), image_of<LinearImage>(b));
    });
    module.def("diff_files", [](const path& a, const path& b) { return compare(a, b); });
}

}  // namespace

void bind_frame(nb::module_& module) {
    bind_images(module);
    nb::class_<Frame>(module, "Frame")
        .def("__init__",
             [](Frame* frame, const ColorArray& color, const Camera& camera, double exposure, int spp,
                bool blank, bool stopped) {
                 new (frame) Frame{.color = image_of<ColorImage>(color),
                                   .camera = camera,
                                   .exposure = exposure,
                                   .spp = spp,
                                   .stopped = stopped,
                                   .blank = blank};
             })
        .def("color", [](Frame& frame) { return view<uint8_t>(frame, frame.color); })
        .def("linear", [](Frame& frame) { return view<float>(frame, frame.linear); })
        .def("fill_linear",  // Arrays may point into one that is there, so it is never replaced.
             [](Frame& frame, const LinearArray& linear) {
                 if (frame.linear.pixels.empty()) frame.linear = image_of<LinearImage>(linear);
             })
        .def("layers", &layers_of)
        .def("add_floats", &add_layer<float>)
        .def("add_integers", &add_layer<int32_t>)
        .def("boxes", &sightings_of)
        .def("camera", [](const Frame& frame) { return frame.camera; })
        .def("warnings", [](const Frame& frame) { return texts(frame.warnings); })
        .def("save", &save_frame)
        .def_ro("exposure", &Frame::exposure)
        .def_ro("spp", &Frame::spp)
        .def_ro("blank", &Frame::blank)
        .def_ro("stopped", &Frame::stopped);
}

}  // namespace halation::python
