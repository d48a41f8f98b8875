// The only file that knows toml++.
#include "formats/scene_file/toml.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/files.h"
#include "core/limits.h"
#include "formats/text.h"

// TOML 1.1's inline tables, which may span lines and end in a comma.
#define TOML_ENABLE_UNRELEASED_FEATURES 1
#define TOML_ENABLE_FORMATTERS 0
#define TOML_MAX_NESTED_VALUES 128
// The parser asserts things of its input that bad text breaks, and that it goes on to report.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

namespace halation::scene_file {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr int most_key_dots = 64;

bool is_alphanumeric(char c) { return std::isalnum(uint8_t(c)) != 0; }

std::string_view after_any(std::string_view text, std::string_view skipped) {
    return text.substr(std::min(text.find_first_not_of(skipped), text.size()));
}

// toml++ limits how deeply values nest, but would overflow the stack on the key a.a.a.a...
bool has_endless_key(std::string_view line) {
    int dots = 0;
    for (size_t dot = line.find('.'); dot != npos; dot = line.find('.', dot + 1)) {
        const std::string_view rest = after_any(line.substr(dot + 1), " \t");
        const size_t end = rest.find_first_of(".,=(*/^]}");
        if (rest.starts_with('"') || rest.starts_with('\'') || (end != 0 && end != npos && rest[end] == '.'))
            ++dots;
    }
    return dots > most_key_dots;
}

bool ends_in_extension(std::string_view text) {
    const size_t dot = text.rfind('.');
    return dot != npos && dot + 2 < text.size() && std::ranges::all_of(text.substr(dot + 1), is_alphanumeric);
}

// In "maps\tiles.png" TOML sees a tab, where the author meant a folder.
void mend_path(std::span<char> path) {
    for (size_t i = 0; i + 1 < path.size(); ++i) {
        if (path[i] != '\\') continue;
        const auto is_digit = [](char c) { return std::isxdigit(uint8_t(c)) != 0; };
        const bool unicode = in_lower_case(path[i + 1]) == 'u' && i + 6 <= path.size() &&
                             std::ranges::all_of(path.subspan(i + 2, 4), is_digit);
        if (path[i + 1] != '\\' && !unicode) path[i] = '/';
        ++i;
    }
}

void mend_paths(std::span<char> line) {
    const std::string_view text(line.data(), line.size());
    for (size_t open = text.find('"'), close = 0; open != npos; open = text.find('"', close + 1)) {
        close = text.find('"', open + 1);
        if (close == npos) return;
        if (ends_in_extension(text.substr(open, close - open))) mend_path(line.subspan(open, close - open));
    }
}

SceneValue value_of(const toml::node& node, const std::filesystem::path* file) {
    const int line = int(node.source().begin.line);
    if (const auto* flag = node.as_boolean()) return {flag->get(), line};
    if (const auto* integer = node.as_integer()) return {double(integer->get()), line};
    if (const auto* number = node.as_floating_point()) return {number->get(), line};
    if (const auto* text = node.as_string()) return {text->get(), line};
    if (const auto* array = node.as_array()) {
        SceneValue::List list;
        list.reserve(array->size());
        for (const toml::node& item : *array) list.push_back(value_of(item, file));
        return {std::move(list), line};
    }
    if (!node.is_table()) Place{file, line}.fail("a scene has no dates or times; text goes in quotes");
    std::vector<std::pair<const toml::key*, const toml::node*>> written;
    for (const auto& [key, value] : *node.as_table()) written.emplace_back(&key, &value);
    std::ranges::sort(written, [](const auto& a, const auto& b) {
        return a.first->source().begin < b.first->source().begin;
    });
    SceneValue::Table table;
    table.reserve(written.size());
    for (const auto& [key, value] : written)
        table.push_back({std::string(key->str()), value_of(*value, file)});
    return {std::move(table), line};
}

std::string cause_of(const toml::parse_error& error) {
    std::string_view cause = error.description();
    // As in "Error while parsing floating-point: expected 'nan', saw 'no'", for `env = none`.
    const bool bare_word = cause.find("value type") != npos || cause.find("boolean") != npos ||
                           cause.find("'nan'") != npos || cause.find("'inf'") != npos ||
                           cause.ends_with("saw '.'");
    if (cause.starts_with("Error ")) cause.remove_prefix(6);
    return fmt::format("bad TOML {}{}", cause,
                       bare_word ? "; text goes in \"quotes\", and a number starts with a digit" : "");
}

}  // namespace

std::string Place::words() const { return line > 0 ? fmt::format("line {}", line) : ""; }

void Place::fail(std::string_view cause) const {
    if (file == nullptr) throw Error(cause);
    throw FileError(*file, words(), cause);
}

SceneValue parse_toml(std::string_view text, const std::filesystem::path* file) {
    if (text.size() > limits::scene_file_bytes)
        Place{file, 1}.fail(
            fmt::format("a scene file may have {} MiB at most", limits::scene_file_bytes >> 20));
    std::string mended(text);
    Place place{file, 0};
    for (const auto line : std::views::split(mended, '\n')) {
        ++place.line;
        if (has_endless_key({line.begin(), line.end()})) place.fail("a key has too many dots");
        mend_paths(line);
    }
    try {
        return value_of(toml::parse(mended), file);
    } catch (const toml::parse_error& error) {
        Place{file, int(error.source().begin.line)}.fail(cause_of(error));
    }
}

bool has_objects(const std::filesystem::path& file) try {
    const Buffer<std::byte> bytes = read_file(file, limits::scene_file_bytes);
    bool in_table = false;
    for (const auto range : std::views::split(characters_of(bytes), '\n')) {
        const std::string_view line = after_any({range.begin(), range.end()}, " \t");
        const std::string_view name = after_any(line, "[ ");
        in_table = in_table || line.starts_with('[');
        // Under [dependencies], "object" is a Rust crate.
        if (name.starts_with("object") && name.find_first_of("]. =") == 6 && (line != name || !in_table))
            return true;
    }
    return false;
} catch (const Error&) {
    return false;
}

}  // namespace halation::scene_file
