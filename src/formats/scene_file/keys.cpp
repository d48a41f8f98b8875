#include "formats/scene_file/keys.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <halation/spelling.h>
#include "formats/scene_file/description.h"
#include "formats/text.h"

namespace halation::scene_file {
namespace {

using List = SceneValue::List;
using Table = SceneValue::Table;

void print(const SceneValue& value, std::string& text) {
    if (const auto* flag = std::get_if<bool>(&value.content)) {
        text += *flag ? "true" : "false";
    } else if (const auto* number = std::get_if<double>(&value.content)) {
        text += fmt::to_string(*number);
    } else if (const auto* words = std::get_if<std::string>(&value.content)) {
        text += fmt::format("{:?}", *words);
    } else if (const auto* list = std::get_if<List>(&value.content)) {
        text += '[';
        for (const SceneValue& item : *list) print(item, text += &item == list->data() ? "" : ", ");
        text += ']';
    } else {
        text += '{';
        for (const SceneEntry& entry : std::get<Table>(value.content))
            print(entry.value, text += fmt::format(" {:?} = ", entry.key));
        text += '}';
    }
}

std::string listing(std::span<const std::string_view> names) {
    if (names.size() == 1) return fmt::format(R"("{}")", names.front());
    return fmt::format(R"("{}" or "{}")", fmt::join(names.first(names.size() - 1), R"(", ")"), names.back());
}

// For a key that is no misspelling of these.
std::string guidance(std::string_view key, std::span<const std::string_view> known) {
    for (const std::string_view name : known) {
        if (key.ends_with(name) || name.starts_with(key)) return fmt::format(R"(; did you mean "{}"?)", name);
    }
    if (std::ranges::count(describe_tables().at("material").keys, key, &KeyInfo::name) > 0)
        return "; it belongs in a material";
    constexpr size_t most_listed = 12;
    return known.size() > most_listed ? "" : fmt::format("; its keys are {}", fmt::join(known, ", "));
}

// Other programs' words for ours come before near spellings, since "cube" is not a misspelt "tube".
std::string hint_for(std::string_view typed, std::span<const std::string_view> names) {
    static constexpr std::pair<std::string_view, std::string_view> synonyms[]{
        {"cube", "box"},          {"ball", "sphere"},         {"ring", "torus"},
        {"donut", "torus"},       {"subtract", "difference"}, {"intersect", "intersection"},
        {"directional", "sun"},   {"type", "kind"},           {"type", "shape"},
        {"position", "eye"},      {"look_at", "target"},      {"translation", "position"},
        {"location", "position"}, {"keyframes", "keys"},      {"keyframes", "animate"},
        {"keys", "animate"},      {"children", "group"}};
    const std::string word = in_lower_case(std::string(typed));
    for (const auto& [theirs, ours] : synonyms) {
        if (word == theirs && std::ranges::count(names, ours) > 0) return suggestion(ours, names);
    }
    return suggestion(word, names);
}

}  // namespace

std::string text_of(const SceneValue& value) {
    std::string text;
    print(value, text);
    return text;
}

Place Given::place() const { return {scope.file_or_null(), value.line}; }

void Given::must_be(std::string_view words) const {
    constexpr size_t longest = 60;
    const std::string text = as<Table>() ? "a table" : text_of(value);
    fail(fmt::format("{} must be {}, not {}{}", name, words, text.substr(0, longest),
                     text.size() > longest ? "..." : ""));
}

Type either(std::initializer_list<Type> types) {
    std::vector<std::string> words, schemas;
    for (const Type& type : types) words.push_back(type.words), schemas.push_back(type.schema);
    return {fmt::format("{}", fmt::join(words, ", or ")),
            fmt::format(R"({{"anyOf": [{}]}})", fmt::join(schemas, ","))};
}

size_t index_among(const Given& given, std::span<const std::string_view> names) {
    const auto* text = given.as<std::string>();
    if (text == nullptr) given.must_be(listing(names));
    const auto found = std::ranges::find(names, in_lower_case(*text));
    if (found != names.end()) return found - names.begin();
    const std::string hint = hint_for(*text, names);
    if (hint.empty()) given.must_be(listing(names));
    given.fail(fmt::format("there is no {} {}{}", given.name, in_quotes(*text), hint));
}

Type type_among(std::span<const std::string_view> names) {
    return {listing(names), fmt::format(R"({{"enum": ["{}"]}})", fmt::join(names, R"(", ")"))};
}

Keys::Keys(const Given& given, std::string_view table) : table_(table), given_(given) {
    declared_.reserve(64);
}

Keys::Keys(Reference& reference, std::string_view table)
    : table_(table), reference_(&reference), heading_(table) {}

void Keys::list(std::string_view name, std::string_view help, Type type, std::string fallback) {
    info().keys.push_back({std::string(name), std::string(help), std::move(type), std::move(fallback),
                           std::string(heading_), std::string(kind_)});
}

std::optional<Given> Keys::find(std::string_view name) const {
    if (!given_) return std::nullopt;
    const auto* table = given_->as<Table>();
    if (table == nullptr) return !declared_.empty() && name == declared_.front() ? given_ : std::nullopt;
    const auto found = std::ranges::find(*table, name, &SceneEntry::key);
    if (found == table->end()) return std::nullopt;
    return Given{found->value, found->key, given_->scope};
}

std::optional<Given> Keys::take(std::string_view name) {
    declared_.push_back(name);
    return find(name);
}

std::optional<size_t> Keys::choose(std::string_view name, std::span<const std::string_view> names,
                                   std::string_view help) {
    if (reference_ != nullptr) {
        list(name, help, type_among(names), "");
        info().kind_key = name;
        return std::nullopt;
    }
    const std::optional<Given> given = take(name);
    if (!given) return std::nullopt;
    const size_t index = index_among(*given, names);
    table_ = names[index];
    return index;
}

bool Keys::require(std::initializer_list<std::string_view> names) {
    if (std::ranges::any_of(names, [&](std::string_view name) { return has(name); })) return true;
    if (missing_.empty()) missing_ = listing(names);
    return false;
}

void Keys::exclude(std::initializer_list<std::string_view> names) const {
    std::string_view first;
    for (const std::string_view name : names) {
        const std::optional<Given> given = find(name);
        if (given && !first.empty()) given->fail(fmt::format("{} cannot be combined with {}", name, first));
        if (given) first = name;
    }
}

std::string Keys::recipe() const {
    std::string text;
    for (const std::string_view name : std::span(declared_).subspan(recipe_start_)) {
        if (const std::optional<Given> given = find(name)) print(given->value, text.append(given->name));
    }
    return text;
}

// A misspelt key explains a missing one, and a missing kind explains keys that are unknown without it.
bool Keys::finish() const {
    if (!given_) return false;
    const SceneEntry* stranger = nullptr;
    const auto refuse = [&](const SceneEntry& entry, std::string_view hint) {
        given_->item(entry.value)
            .fail(fmt::format("unknown key {} in this {}{}", in_quotes(entry.key), table_, hint));
    };
    if (const auto* table = given_->as<Table>()) {
        for (const SceneEntry& entry : *table) {
            if (std::ranges::count(declared_, entry.key) > 0) continue;
            if (const std::string hint = hint_for(entry.key, declared_); !hint.empty()) refuse(entry, hint);
            if (stranger == nullptr) stranger = &entry;
        }
    }
    if (!missing_.empty()) given_->fail(fmt::format("this {} needs {}", table_, missing_));
    if (stranger != nullptr) refuse(*stranger, guidance(stranger->key, declared_));
    return true;
}

}  // namespace halation::scene_file
