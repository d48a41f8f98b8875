#include "formats/scene_file/forms.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/scene_file/description.h"

namespace halation::scene_file {
namespace {

using List = SceneValue::List;
using Table = SceneValue::Table;

std::string range_of(const Number& form) {
    if (form.high < largest_number)
        return fmt::format(
            fmt::runtime(form.above ? " above {:.10g}, up to {:.10g}" : " from {:.10g} to {:.10g}"), form.low,
            form.high);
    if (form.low > -largest_number) return fmt::format(" {} {:g}", form.above ? "above" : "from", form.low);
    return "";
}

}  // namespace

bool Number::accepts(const SceneValue& value) const {
    const auto* x = std::get_if<double>(&value.content);
    return x != nullptr && (above ? *x > low : *x >= low) && *x <= high && (!whole || *x == std::floor(*x));
}

double Number::read(const Given& given) const {
    if (!accepts(given.value)) given.must_be(type().words);
    return *given.as<double>();
}

Type Number::type(const Reference& /*unused*/) const {
    std::string schema = fmt::format(R"({{"type": "{}")", whole ? "integer" : "number");
    if (low > -largest_number)
        schema += fmt::format(R"(, "{}": {})", above ? "exclusiveMinimum" : "minimum", low);
    if (high < largest_number) schema += fmt::format(R"(, "maximum": {})", high);
    return {(whole ? "a whole number" : "a number") + range_of(*this), schema + "}"};
}

std::string Number::print(double value) { return std::isfinite(value) ? fmt::format("{:g}", value) : ""; }

Vec4d Numbers::read(const Given& given) const {
    if (one_for_all && each.accepts(given.value)) return Vec4d(*given.as<double>());
    const auto* list = given.as<List>();
    if (list == nullptr || list->size() != count ||
        !std::ranges::all_of(*list, [&](const SceneValue& item) { return each.accepts(item); }))
        given.must_be(type().words);
    Vec4d values(0);
    for (size_t i = 0; i < count; ++i) values[int(i)] = std::get<double>((*list)[i].content);
    return values;
}

Type Numbers::type(const Reference& /*unused*/) const {
    const Type list{fmt::format("{} {}numbers{}", count, each.whole ? "whole " : "", range_of(each)),
                    fmt::format(R"({{"type": "array", "items": {0}, "minItems": {1}, "maxItems": {1}}})",
                                each.type().schema, count)};
    return one_for_all ? either({list, {"one for all", each.type().schema}}) : list;
}

std::string Numbers::print(const Vec4d& values) const {
    const std::span<const double> all(&values.x, count);
    if (one_for_all && std::ranges::count(all, values.x) == std::ssize(all)) return Number::print(values.x);
    return fmt::format("[{:g}]", fmt::join(all, ", "));
}

Vec3d Direction::read(const Given& given) {
    const Vec3d vector = point.read(given);
    if (!(length(vector) > 0)) given.must_be("a direction");
    return normalize(vector);
}

bool Flag::read(const Given& given) {
    if (given.as<bool>() == nullptr) given.must_be(type().words);
    return *given.as<bool>();
}

const std::string& Words::read(const Given& given) {
    if (given.as<std::string>() == nullptr) given.must_be("text in quotes");
    return *given.as<std::string>();
}

std::filesystem::path Path::read(const Given& given) {
    const std::string& reference = Words::read(given);
    Source& source = given.scope.library.source;
    source.mention(reference, given.scope.folder);
    return at(given.place(), [&] { return source.find_asset(reference, given.scope.folder); });
}

const List& items_of(const Given& given, size_t fewest) {
    const auto* list = given.as<List>();
    if (list == nullptr || list->size() < fewest) given.must_be(fmt::format("a list of at least {}", fewest));
    return *list;
}

Type list_type(const Type& each) {
    return {fmt::format("a list of ({})", each.words),
            fmt::format(R"({{"type": "array", "items": {}}})", each.schema)};
}

Type table_type(std::string_view name) {
    return {fmt::format("{} {} table", name.find_first_of("aeiou") == 0 ? "an" : "a", name),
            fmt::format(R"({{"$ref": "#/definitions/{}"}})", name)};
}

std::vector<Member> members_of(const Given& given) {
    const auto is_table = [](const SceneValue& value) {
        return std::holds_alternative<Table>(value.content);
    };
    // A lone material may have nothing but a colour.
    const auto is_member = [&](const SceneValue& value) { return is_table(value) && !is_color_table(value); };
    std::vector<Member> members;
    if (const auto* list = given.as<List>()) {
        for (const SceneValue& item : *list) {
            if (!is_table(item)) given.item(item).must_be("a list of tables");
            members.push_back({&item, ""});
        }
    } else if (const auto* table = given.as<Table>(); table == nullptr) {
        given.must_be("a table or a list of tables");
    } else if (std::ranges::all_of(*table, is_member, &SceneEntry::value) &&
               std::ranges::count(*table, "animate", &SceneEntry::key) == 0) {
        for (const SceneEntry& entry : *table) members.push_back({&entry.value, entry.key});
    } else {
        members.push_back({&given.value, ""});
    }
    return members;
}

Type members_type(const Type& each) {
    const Type named{"", fmt::format(R"({{"type": "object", "additionalProperties": {}}})", each.schema)};
    return {each.words.substr(each.words.find(' ') + 1) + "s", either({list_type(each), each, named}).schema};
}

}  // namespace halation::scene_file
