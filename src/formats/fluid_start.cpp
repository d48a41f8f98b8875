#include "formats/fluid_start.h"

#include <halation/error.h>

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "formats/named_arrays.h"
#include "formats/text.h"

namespace halation {
namespace {

// Of the body whose arrays are to be read: empty, or with its dot.
std::string chosen_prefix(const NamedArrays& arrays, const std::filesystem::path& file, std::string_view name,
                          const std::string& needed) {
    if (const std::string own = array_prefix(name) + '.'; arrays.has(own + needed)) return own;
    if (arrays.has(needed)) return "";
    std::vector<std::string> bodies;
    for (const std::string& array : arrays.names()) {
        if (array.ends_with('.' + needed)) bodies.push_back(array.substr(0, array.rfind('.')));
    }
    if (bodies.size() == 1) return bodies.front() + '.';
    if (bodies.empty()) throw FileError(file, fmt::format("it has no array \"{}\" to start from", needed));
    throw FileError(file, fmt::format("it has no body {}; give the object one of these names: {:.200}",
                                      in_quotes(name), fmt::to_string(fmt::join(bodies, ", "))));
}

body::FluidStart read_particles(NamedArrays& arrays, const std::string& prefix) {
    ArrayShape shape{any_side, 3};
    body::FluidStart start{.points = arrays.read<Vec3d, double>(prefix + "points", shape, "N, 3")};
    if (arrays.has(prefix + "velocities"))
        start.velocities = arrays.read<Vec3f, float>(prefix + "velocities", shape);
    return start;
}

body::FluidStart read_smoke_grids(NamedArrays& arrays, const std::string& prefix) {
    const auto [low, high] = arrays.one<std::array<Vec3d, 2>>(prefix + "bounds", {2, 3});
    body::FluidStart start;
    for (const auto& [name, channels] : {std::pair{"density", 1}, {"temperature", 1}, {"velocity", 3}}) {
        if (!arrays.has(prefix + name)) continue;
        ArrayShape shape(3, any_side);
        if (channels > 1) shape.push_back(channels);
        std::vector<float> values =
            arrays.read<float>(prefix + name, shape, channels > 1 ? "Z, Y, X, 3" : "Z, Y, X");
        if (values.empty()) continue;  // The smoke had all gone.
        if (!std::isfinite(length(high - low)) || !all(lessThan(low, high)))
            arrays.fail(prefix + "bounds", "it must be two opposite corners, the lesser first");
        start.grids.push_back(
            {name, {low, high}, {int(shape[2]), int(shape[1]), int(shape[0])}, channels, std::move(values)});
    }
    return start;
}

}  // namespace

// A ZIP archive would take some characters for folders or escapes.
std::string array_prefix(std::string_view body) {
    std::string prefix = body.empty() ? "body" : printable(body.substr(0, 1000));
    std::ranges::replace_if(prefix, [](char c) { return c == '/' || c == '\\' || c == '%'; }, '_');
    return prefix;
}

void read_fluid_start(const std::filesystem::path& file, std::string_view name, bool is_smoke,
                      body::Fluid& fluid) {
    const Source source(file, {});
    if (!characters_of(source.bytes()).starts_with("PK"))
        throw FileError(file, "a start must be an .npz file, as halation simulate and numpy.savez write");
    constexpr uint64_t allowance = uint64_t{5} << 30;  // The largest grids of a Simulation, however empty.
    NamedArrays arrays(source, allowance);
    const std::string prefix = chosen_prefix(arrays, file, name, is_smoke ? "density" : "points");
    fluid.start = std::make_shared<body::FluidStart>(is_smoke ? read_smoke_grids(arrays, prefix)
                                                              : read_particles(arrays, prefix));
    if (!fluid.cell && arrays.has(prefix + "cell")) fluid.cell = arrays.one<double>(prefix + "cell");
}

}  // namespace halation
