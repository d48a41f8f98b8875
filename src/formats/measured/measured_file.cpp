#include <halation/error.h>
#include <halation/measured_file.h>

#include <fmt/format.h>

#include "core/file_bytes.h"
#include "core/files.h"
#include "formats/measured/layouts.h"
#include "formats/measured/tensors.h"
#include "scene/own_lobes.h"

namespace halation {

MeasuredBrdf load_measured(const std::filesystem::path& file) {
    const FileBytes bytes(file, brdf_limits::file_bytes);
    MeasuredBrdf measured = load_measured(bytes, file);
    measured.file = file;
    return measured;
}

MeasuredBrdf load_measured(std::span<const std::byte> bytes, const std::filesystem::path& name) {
    MeasuredBrdf measured;
    try {
        measured =
            brdf_files::is_tensor_file(bytes) ? brdf_files::read_rgl(bytes) : brdf_files::read_merl(bytes);
    } catch (const Error& error) {
        throw FileError(name, error.what());
    }
    if (const auto fault = fault_of(measured)) throw FileError(name, *fault);
    return measured;
}

std::optional<BrdfLayout> brdf_layout_of(const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    if (extension == ".binary") return BrdfLayout::merl;
    if (extension == ".bsdf") return BrdfLayout::rgl;
    return std::nullopt;
}

std::vector<std::byte> encode(const MeasuredBrdf& measured) {
    if (const auto fault = fault_of(measured)) throw std::invalid_argument("measured." + *fault);
    return measured.layout == BrdfLayout::merl ? brdf_files::write_merl(measured)
                                               : brdf_files::write_rgl(measured);
}

void save(const MeasuredBrdf& measured, const std::filesystem::path& file) {
    if (brdf_layout_of(file) != measured.layout) {
        throw std::invalid_argument(
            printable(fmt::format("output '{}' must end in {}, for a table of this layout", file.string(),
                                  measured.layout == BrdfLayout::merl ? ".binary" : ".bsdf")));
    }
    write_file(file, encode(measured));
}

}  // namespace halation
