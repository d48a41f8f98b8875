#include "formats/gltf/document.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/gltf/extensions.h"
#include "formats/gltf/uri.h"
#include "formats/text.h"

namespace halation::gltf {
namespace {

constexpr uint64_t free_allowance = 512 << 20;
constexpr uint64_t allowance_per_input_byte = 32;
constexpr uint64_t allowance_per_draco_byte = 512;

void check_version(const Json& root) {
    const Json asset = root["asset"];
    // glTF 1 kept its tables as objects, and did not have to give its version as text, or at all.
    if (!asset["version"].is_text() && root["nodes"].is_object())
        root.fail("this is glTF 1.0, and only glTF 2 is supported");
    const std::string_view version = asset["version"].text();
    if (version != "2" && !version.starts_with("2.")) {
        asset["version"].fail(fmt::format("this is glTF {:.20}, and only glTF 2 is supported", version));
    }
    if (const std::string_view least = asset["minVersion"].text_or("2.0"); least > "2.0") {
        asset["minVersion"].fail(fmt::format("the file needs glTF {:.20}, and only 2.0 is supported", least));
    }
}

}  // namespace

size_t Table::index(const Json& reference) const {
    const uint64_t index = reference.integer();
    if (index >= items_.size()) {
        reference.fail(
            fmt::format("refers to {}[{}], but the file has {} of them", name_, index, items_.size()));
    }
    return index;
}

const Json& Table::operator[](const Json& reference) const { return items_[index(reference)]; }

Document::Document(Source& source)
    : source_(source),
      container_(open_container(source)),
      json_(source.file(), container_.json, container_.json_offset) {
    check_version(root());
    for (const Json& image : root()["images"].items()) {
        const Json uri = image["uri"];
        if (uri && !is_data_uri(uri))
            source.mention(percent_decoded(uri.text()), source.file().parent_path());
    }
    check_required_extensions(root()["extensionsRequired"]);
    warn_of_unread_extensions(root());
    earn(source.bytes().size());
}

void Document::spend(uint64_t bytes, const Json& spender) {
    // Views can overlap, so Draco streams can add up to more than there is.
    const uint64_t draco = std::min(draco_bytes_, input_bytes_);
    const uint64_t allowance =
        free_allowance + allowance_per_input_byte * (input_bytes_ - draco) + allowance_per_draco_byte * draco;
    spent_ += bytes;
    if (spent_ > allowance) {
        spender.fail(fmt::format(
            "the model would expand beyond {} MiB; the limit is {} MiB plus {} times its own size{}",
            allowance >> 20, free_allowance >> 20, allowance_per_input_byte,
            draco == 0 ? "" : fmt::format(", or {} times for Draco data", allowance_per_draco_byte)));
    }
}

void Document::warn(const Json& place, std::string_view message) const {
    source_.warn(fmt::format("{}: {}", place.place(), message));
}

void Document::warn_of_unread_extensions(const Json& object) const {
    for (const std::string_view name : object["extensions"].keys()) {
        if (const auto loss = loss_without(name))
            source_.warn(fmt::format("{} is not supported: {}", name, *loss));
    }
}

double Document::clamp(const Json& place, double value, double low, double high) const {
    constexpr double rounding = 1e-4;
    const double clamped = std::clamp(value, low, high);
    if (std::abs(clamped - value) > rounding)
        warn(place, fmt::format("{:g} is out of range; using {:g}", value, clamped));
    return clamped;
}

}  // namespace halation::gltf
