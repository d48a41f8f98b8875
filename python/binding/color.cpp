#include <halation/spectrum_file.h>

#include <cstring>

#include "core/parallel.h"
#include "tables.h"

namespace halation::python {
namespace {

// An array's memory, if it is in one block. On a small array, nanobind's own would take longer than the work.
class PackedBuffer {
public:
    PackedBuffer(nb::handle array, int flags)
        : is_held_(PyObject_GetBuffer(array.ptr(), &view_, flags | PyBUF_C_CONTIGUOUS) == 0) {
        if (!is_held_) PyErr_Clear();
    }
    PackedBuffer(const PackedBuffer&) = delete;
    PackedBuffer& operator=(const PackedBuffer&) = delete;
    ~PackedBuffer() {
        if (is_held_) PyBuffer_Release(&view_);
    }

    // As in Python's struct module; 0 unless its items are aligned, and in this machine's byte order.
    [[nodiscard]] char type() const {
        const bool is_plain =
            is_held_ && std::strlen(view_.format) == 1 && uintptr_t(view_.buf) % view_.itemsize == 0;
        return is_plain ? view_.format[0] : '\0';
    }
    [[nodiscard]] std::span<const Py_ssize_t> shape() const { return {view_.shape, size_t(view_.ndim)}; }
    template <class T>
    [[nodiscard]] std::span<T> items() const {
        return {static_cast<T*>(view_.buf), size_t(view_.len) / sizeof(T)};
    }

private:
    Py_buffer view_{};
    bool is_held_;
};

// What is needed of NumPy. These are never freed, as the module is not.
struct ArrayMaker {
    nb::handle empty, float32, float64;
};

template <class In, class Out>
nb::object converted_array(const ArrayMaker& numpy, const PackedBuffer& in,
                           const ColorConversion& conversion) {
    const auto shape = nb::steal(PyTuple_New(std::ssize(in.shape())));
    for (ptrdiff_t i = 0, last = std::ssize(in.shape()) - 1; i <= last; ++i) {
        const size_t length =
            i < last ? in.shape()[i] : channels_of(conversion.target) + (conversion.alpha ? 1 : 0);
        PyTuple_SetItem(shape.ptr(), i, PyLong_FromSize_t(length));
    }
    nb::object result = numpy.empty(shape, sizeof(Out) == 4 ? numpy.float32 : numpy.float64);
    const PackedBuffer out(result, PyBUF_WRITABLE);
    constexpr size_t worth_releasing = 1 << 15;
    std::optional<ReleasedGil> released;
    if (out.items<Out>().size() >= worth_releasing) released.emplace();
    convert_colors(in.items<const In>(), out.items<Out>(), conversion);
    return result;
}

// None, unless the array is ready as it is. Bytes are so only where the caller has checked their meaning.
nb::object convert_array(const ArrayMaker& numpy, nb::handle array, uint8_t source, uint8_t target,
                         bool takes_bytes) {
    const PackedBuffer in(array, PyBUF_FORMAT);
    if (in.type() == 0 || in.shape().empty() || std::max(source, target) >= color_space_names.size())
        return nb::none();
    const size_t extra = in.shape().back() - channels_of(ColorSpace(source));
    if (extra > 1) return nb::none();
    const ColorConversion conversion{ColorSpace(source), ColorSpace(target), extra == 1};
    if (in.type() == 'f') return converted_array<float, float>(numpy, in, conversion);
    if (in.type() == 'd') return converted_array<double, double>(numpy, in, conversion);
    if (in.type() == 'B' && takes_bytes) return converted_array<uint8_t, float>(numpy, in, conversion);
    return nb::none();
}

Output color_differences(const Array<double, -1, 3>& first, const Array<double, -1, 3>& second) {
    const auto a = span_of<Vec3d>(first), b = span_of<Vec3d>(second);
    std::vector<double> differences(std::min(a.size(), b.size()));
    without_gil([&] {
        parallel_ranges(differences.size(), 4096, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) differences[i] = ciede2000(a[i], b[i]);
        });
    });
    const size_t count = differences.size();
    return to_numpy<double>(std::move(differences), {count});
}

// From a table whose one key is a colour, as a scene file writes it. With the warnings.
nb::tuple read_color(const nb::dict& table, const std::string& name, bool glows) {
    Vec3d color(0);
    std::vector<std::string> warnings;
    read_table(scene_value(table), "color", [&](scene_file::Keys& key) {
        key(name, color, glows ? scene_file::radiance : scene_file::reflectance, "");
        warnings = key.table().scope.library.source.scene.warnings;
    });
    return nb::make_tuple(color, texts(warnings));
}

SpectrumKind spectrum_kind(bool glows) { return glows ? SpectrumKind::emission : SpectrumKind::reflectance; }

}  // namespace

void bind_color(nb::module_& module) {
    const nb::module_ numpy = nb::module_::import_("numpy");
    const ArrayMaker maker{nb::object(numpy.attr("empty")).release(), numpy.attr("dtype")("f").release(),
                           numpy.attr("dtype")("d").release()};
    module.attr("color_spaces") = texts({color_space_names.begin(), color_space_names.end()});
    module.def("convert_colors", [maker](nb::handle array, uint8_t source, uint8_t target, bool takes_bytes) {
        return convert_array(maker, array, source, target, takes_bytes);
    });
    module.def("color_differences", &color_differences);
    module.def("read_color", &read_color);
    module.def("white_balance_matrix", &white_balance_matrix);
    module.def("black_body_colors", [](const Array<double, -1>& kelvin) {
        std::vector<Vec3d> colors;
        for (const double degrees : span_of<double>(kelvin)) colors.push_back(color_of(Kelvin{degrees}));
        return rows_of<double>(std::move(colors));
    });
    module.def("black_body_efficacy", [](double kelvin) { return efficacy_of(Kelvin{kelvin}); });
    module.def("spectrum_efficacy", [](std::vector<double> nanometres, std::vector<double> values) {
        return efficacy_of(Spectrum{std::move(nanometres), std::move(values)});
    });
    module.def("xyz_weights", [](const Array<double, -1>& nanometres, bool glows) {
        return rows_of<double>(xyz_weights(span_of<double>(nanometres), spectrum_kind(glows)));
    });
    module.def("load_spectrum", [](const std::filesystem::path& file, bool glows, const std::string& column) {
        const Spectrum spectrum =
            without_gil([&] { return load_spectrum(file, spectrum_kind(glows), column); });
        return nb::make_tuple(spectrum.nanometres, spectrum.values);
    });
}

}  // namespace halation::python
