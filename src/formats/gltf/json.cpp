#include "formats/gltf/json.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "formats/gltf/syntax_error.h"

namespace halation::gltf {
namespace {

namespace dom = simdjson::dom;

static_assert(simdjson::SIMDJSON_PADDING <= 64);

// Members are found by linear search, so huge objects would make reading quadratic.
constexpr size_t max_members = 1024;

// Exporters write the largest float rounded up, or the largest double, to mean "no limit".
double within_float(double value) {
    constexpr double largest = std::numeric_limits<float>::max();
    return std::clamp(value, -largest, largest);
}

}  // namespace

Json::Json(const std::filesystem::path* file, std::string place, const dom::element& element)
    : Json(file, std::move(place)) {
    if (!element.is_null()) handle_ = std::bit_cast<Handle>(element);
}

template <class T>
T Json::as(std::string_view expected) const {
    if (!handle_) fail("is missing");
    const auto element = std::bit_cast<dom::element>(*handle_);
    T value{};
    if (element.get(value) != simdjson::SUCCESS) {
        fail(fmt::format("must be {}, not {:.40}", expected, simdjson::minify(element)));
    }
    return value;
}

Json Json::operator[](std::string_view key) const {
    std::string place = place_;
    place.append(place.empty() ? "" : ".").append(key);
    if (*this) {
        const auto object = as<dom::object>("an object");
        if (object.size() > max_members) fail(fmt::format("has more than {} members", max_members));
        if (dom::element member; object[key].get(member) == simdjson::SUCCESS)
            return {file_, std::move(place), member};
    }
    return {file_, std::move(place)};
}

std::vector<std::string_view> Json::keys() const {
    std::vector<std::string_view> keys;
    if (!*this) return keys;
    for (const auto member : as<dom::object>("an object")) keys.push_back(member.key);
    return keys;
}

std::vector<Json> Json::items() const {
    std::vector<Json> items;
    if (!*this) return items;
    const auto array = as<dom::array>("an array");
    items.reserve(array.size());
    for (const dom::element item : array)
        items.push_back({file_, fmt::format("{}[{}]", place_, items.size()), item});
    return items;
}

std::string_view Json::text() const { return as<std::string_view>("a string"); }

double Json::number() const { return within_float(as<double>("a number")); }

uint64_t Json::integer() const {
    const auto value = as<double>("a whole number");
    if (value < 0 || value != std::floor(value))
        fail(fmt::format("must be a whole number from 0 up, not {}", value));
    if (value > 0x1p53) fail(fmt::format("{} is too large", value));
    return uint64_t(value);
}

bool Json::is_true() const { return *this && as<bool>("true or false"); }

bool Json::is_object() const { return handle_ && std::bit_cast<dom::element>(*handle_).is_object(); }

bool Json::is_text() const { return handle_ && std::bit_cast<dom::element>(*handle_).is_string(); }

void Json::read_numbers(std::span<double> numbers) const {
    const auto array = as<dom::array>("an array");
    if (array.size() != numbers.size())
        fail(fmt::format("must have {} numbers, not {}", numbers.size(), array.size()));
    auto number = numbers.begin();
    for (const dom::element item : array) {
        if (!item.is_number()) fail("must hold only numbers");
        *number++ = within_float(double(item));
    }
}

void Json::fail(std::string_view cause) const {
    throw FileError(*file_, place_.empty() ? "top level" : place_, cause);
}

JsonFile::JsonFile(const std::filesystem::path& file, std::string_view text, size_t offset)
    : parser_(std::make_shared<dom::parser>()), root_(&file, "") {
    dom::element root;
    const auto error = parser_->parse(text.data(), text.size(), /*realloc_if_needed=*/false).get(root);
    if (error == simdjson::SUCCESS) {
        root_ = Json(&file, "", root);
    } else if (!text.ends_with('}')) {
        throw FileError(file, fmt::format("byte {}", offset + text.size()),
                        "the JSON does not end with its closing brace; is the file cut short?");
    } else if (const auto found = find_syntax_error(text)) {
        throw FileError(file, fmt::format("line {}, column {}", found->line, found->column),
                        "not valid JSON: " + found->cause);
    } else {
        throw FileError(file, fmt::format("bytes {} to {}", offset, offset + text.size()),
                        fmt::format("not valid JSON: {}", simdjson::error_message(error)));
    }
}

}  // namespace halation::gltf
