// The arrays of an RGL file. Its colours are `rgb`, or else `spectra` at `wavelengths`, with the channel as
// the third of five axes.
#include <halation/color.h>
#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/measured/layouts.h"
#include "formats/measured/tensors.h"
#include "scene/own_lobes.h"

namespace halation::brdf_files {
namespace {

std::vector<float> floats_in(std::span<const std::byte> bytes) {
    std::vector<float> values(bytes.size() / sizeof(float));
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(values)).begin());
    return values;
}

class RglFile {
public:
    explicit RglFile(std::span<const std::byte> bytes) : tensors_(read_tensors(bytes)) {}

    [[nodiscard]] bool has(std::string_view key) const { return tensors_.contains(key); }

    [[nodiscard]] const Tensor& find(std::string_view key, Element element, size_t rank) const {
        if (!has(key)) fail(key, "there is no such array, and a BRDF needs it");
        const Tensor& tensor = tensors_.find(key)->second;
        if (tensor.element != element)
            fail(key, element == Element::uint8 ? "it must hold bytes" : "it must hold 32-bit floats");
        if (tensor.shape.size() != rank)
            fail(key, fmt::format("it has {} axes, but needs {}", tensor.shape.size(), rank));
        return tensor;
    }

    [[nodiscard]] BrdfGrid<float> grid(std::string_view key, size_t rank) const {
        const Tensor& tensor = find(key, Element::float32, rank);
        BrdfGrid<float> read{{1, 1, 1, 1}, floats_in(tensor.bytes)};
        std::ranges::copy(tensor.shape, read.shape.end() - rank);
        return read;
    }

    [[nodiscard]] BrdfGrid<Vec4f> colors() const {
        const std::string_view key = has("rgb") || !has("spectra") ? "rgb" : "spectra";
        const std::vector<Vec3f> shares =
            key == "rgb" ? std::vector<Vec3f>{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} : spectral_shares();
        const auto& [element, sides, bytes] = find(key, Element::float32, 5);
        if (sides[2] != shares.size())
            fail(key, fmt::format("it has {} channels, but needs {}", sides[2], shares.size()));
        const size_t count = bytes.size() / sizeof(float) / shares.size(), square = sides[3] * sides[4];
        if (count > brdf_limits::values)
            fail(key, fmt::format("it has {} colours, but the limit is {}", count, brdf_limits::values));
        BrdfGrid<Vec4f> read{{uint32_t(sides[0]), uint32_t(sides[1]), uint32_t(sides[3]), uint32_t(sides[4])},
                             std::vector(count, Vec4f(0))};
        const size_t plane_size = square * sizeof(float);
        for (size_t first = 0, offset = 0; first < count; first += square) {
            for (const Vec3f& share : shares) {
                const std::vector<float> plane = floats_in(bytes.subspan(offset, plane_size));
                for (size_t i = 0; i < square; ++i) read.values[first + i] += Vec4f(share * plane[i], 0);
                offset += plane_size;
            }
        }
        return read;
    }

    [[noreturn]] static void fail(std::string_view key, std::string_view cause) {
        throw Error(fmt::format("{}: {}", key, cause));
    }

private:
    // What each wavelength adds to a colour.
    [[nodiscard]] std::vector<Vec3f> spectral_shares() const {
        const std::vector<float> wavelengths = grid("wavelengths", 1).values;
        if (wavelengths.size() < 2 || wavelengths.size() > brdf_limits::side)
            fail("wavelengths", fmt::format("there must be 2 to {} of them", brdf_limits::side));
        for (float last = 0; const float wavelength : wavelengths) {
            if (!(wavelength > last && std::isfinite(wavelength)))
                fail("wavelengths", fmt::format("they must rise, but {} follows {}", wavelength, last));
            last = wavelength;
        }
        if (wavelengths.back() < 380 || wavelengths.front() > 780) {
            fail("wavelengths", fmt::format("{} to {} nanometres is not visible light", wavelengths.front(),
                                            wavelengths.back()));
        }
        std::vector<Vec3f> shares;
        for (const Vec3d& xyz : xyz_weights(std::vector<double>(wavelengths.begin(), wavelengths.end()),
                                            SpectrumKind::reflectance))
            shares.emplace_back(convert_color(xyz, ColorSpace::xyz, ColorSpace::linear));
        return shares;
    }

    Tensors tensors_;
};

template <class T>
Tensor list_tensor(Element element, std::span<const T> values) {
    return {element, {values.size()}, std::as_bytes(values)};
}

Tensor grid_tensor(const BrdfGrid<float>& grid, size_t rank) {
    return {Element::float32, std::vector<uint64_t>(grid.shape.end() - rank, grid.shape.end()),
            std::as_bytes(std::span(grid.values))};
}

}  // namespace

MeasuredBrdf read_rgl(std::span<const std::byte> bytes) {
    const RglFile file(bytes);
    MeasuredBrdf measured{.layout = BrdfLayout::rgl,
                          .colors = file.colors(),
                          .phi_i = file.grid("phi_i", 1).values,
                          .theta_i = file.grid("theta_i", 1).values,
                          .ndf = file.grid("ndf", 2),
                          .sigma = file.grid("sigma", 2),
                          .vndf = file.grid("vndf", 4),
                          .luminance = file.grid("luminance", 4)};
    const std::span jacobian = file.find("jacobian", Element::uint8, 1).bytes;
    if (jacobian.size() != 1) RglFile::fail("jacobian", "it must be a single byte");
    measured.jacobian = jacobian[0] != std::byte(0);
    if (file.has("description")) {
        const std::span text = file.find("description", Element::uint8, 1).bytes;
        measured.description.assign(reinterpret_cast<const char*>(text.data()), text.size());
    }
    return measured;
}

std::vector<std::byte> write_rgl(const MeasuredBrdf& measured) {
    const auto& [sides, colors] = measured.colors;
    const size_t square = size_t{sides[2]} * sides[3];
    std::vector<float> planes(3 * colors.size());
    for (size_t i = 0; i < colors.size(); ++i) {
        for (int channel = 0; channel < 3; ++channel)
            planes[(i / square * 3 + channel) * square + i % square] = colors[i][channel];
    }
    const std::array<uint32_t, 2> version{1, 0};
    const std::array jacobian{uint8_t(measured.jacobian)};
    return write_tensors({{"version", list_tensor<uint32_t>(Element::uint32, version)},
                          {"description", list_tensor<char>(Element::uint8, measured.description)},
                          {"jacobian", list_tensor<uint8_t>(Element::uint8, jacobian)},
                          {"phi_i", list_tensor<float>(Element::float32, measured.phi_i)},
                          {"theta_i", list_tensor<float>(Element::float32, measured.theta_i)},
                          {"ndf", grid_tensor(measured.ndf, 2)},
                          {"sigma", grid_tensor(measured.sigma, 2)},
                          {"vndf", grid_tensor(measured.vndf, 4)},
                          {"luminance", grid_tensor(measured.luminance, 4)},
                          {"rgb",
                           {Element::float32,
                            {sides[0], sides[1], 3, sides[2], sides[3]},
                            std::as_bytes(std::span(planes))}}});
}

}  // namespace halation::brdf_files
