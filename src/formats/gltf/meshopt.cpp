#include "formats/gltf/meshopt.h"

#include <fmt/format.h>
#include <meshoptimizer.h>

namespace halation::gltf {
namespace {

using Decoder = int (*)(void* out, size_t count, size_t stride, const unsigned char* stream, size_t size);
using Filter = void (*)(void* elements, size_t count, size_t stride);

// The library only asserts these rules.
void require(bool holds, const Json& place, std::string_view rule) {
    if (!holds) place.fail(fmt::format("must be {}, not {}", rule, place.integer()));
}

Decoder choose_decoder(const Json& extension) {
    const std::string_view mode = extension["mode"].text();
    const Json place = extension["byteStride"];
    const uint64_t stride = place.integer();
    if (mode == "ATTRIBUTES") {
        require(stride % 4 == 0 && stride >= 4 && stride <= 256, place, "a multiple of 4 from 4 to 256");
        return meshopt_decodeVertexBuffer;
    }
    if (mode != "TRIANGLES" && mode != "INDICES")
        extension["mode"].fail(fmt::format("must be ATTRIBUTES, TRIANGLES or INDICES, not \"{:.20}\"", mode));
    require(stride == 2 || stride == 4, place, "2 or 4 for indices");
    if (mode == "INDICES") return meshopt_decodeIndexSequence;
    require(extension["count"].integer() % 3 == 0, extension["count"], "a multiple of 3 for triangles");
    return meshopt_decodeIndexBuffer;
}

Filter choose_filter(const Json& extension) {
    const std::string_view filter = extension["filter"].text_or("NONE");
    const Json place = extension["byteStride"];
    const uint64_t stride = place.integer();
    if (filter == "NONE") return nullptr;
    if (extension["mode"].text() != "ATTRIBUTES") extension["filter"].fail("must be NONE for indices");
    if (filter == "EXPONENTIAL") return meshopt_decodeFilterExp;
    if (filter == "OCTAHEDRAL") {
        require(stride == 4 || stride == 8, place, "4 or 8 for this filter");
        return meshopt_decodeFilterOct;
    }
    if (filter != "QUATERNION")
        extension["filter"].fail(fmt::format("\"{:.20}\" is not one of meshopt's filters", filter));
    require(stride == 8, place, "8 for this filter");
    return meshopt_decodeFilterQuat;
}

}  // namespace

Json meshopt_extension(const Json& view) {
    const Json extensions = view["extensions"];
    Json older = extensions["EXT_meshopt_compression"];
    return older ? older : extensions["KHR_meshopt_compression"];
}

std::optional<std::string_view> meshopt_obstacle(const Json& extension, Bytes stream) {
    constexpr bool reads_version_1 = MESHOPTIMIZER_VERSION >= 230;
    constexpr std::byte version_1_header{0xA1};
    if (!reads_version_1 && !stream.empty() && stream[0] == version_1_header)
        return "version 1 of meshopt's vertex codec";
    if (extension["filter"].text_or("NONE") == "COLOR") return "meshopt's COLOR filter";
    return std::nullopt;
}

Buffer<std::byte> decode_meshopt(const Json& extension, Bytes stream, Document& document) {
    const Decoder decode = choose_decoder(extension);
    const Filter filter = choose_filter(extension);
    const uint64_t count = extension["count"].integer();
    const uint64_t stride = extension["byteStride"].integer();
    document.spend(count * stride, extension["count"]);
    Buffer<std::byte> decoded(count * stride);
    if (decode(decoded.data(), count, stride, reinterpret_cast<const unsigned char*>(stream.data()),
               stream.size()) != 0)
        extension.fail(
            fmt::format("its {} bytes are damaged, or do not hold {} elements", stream.size(), count));
    if (filter) filter(decoded.data(), count, stride);
    return decoded;
}

}  // namespace halation::gltf
