// With no argument, prints docs/scene.schema.json. Given docs/scene-files.md, prints that with its tables of
// keys made anew. Tests fail until both files match.
#include <halation/options.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <utility>

#include "formats/scene_file/keys.h"

using namespace halation::scene_file;

namespace {

// The schema leaves an option's exact syntax to the program.
TableInfo render_table() {
    TableInfo table;
    for (const halation::OptionInfo& option : halation::describe_options()) {
        if (option.writes) continue;
        const bool is_choice =
            std::ranges::none_of(option.syntax, [](char c) { return std::isupper(c) != 0; });
        std::string schema = R"({"type": ["string", "number", "array", "object"]})";
        if (option.syntax.empty()) {
            schema = R"({"type": "boolean"})";
        } else if (is_choice) {
            schema = R"({"enum": [")";
            for (const char c : option.syntax) schema += c == '|' ? R"(", ")" : std::string(1, c);
            schema += R"(", true, false]})";
        }
        std::string name = option.name;
        table.keys.push_back({name, option.help, {"", schema}});
        std::ranges::replace(name, '-', '_');
        if (name != option.name) table.keys.push_back({name, option.help, {"", schema}});
    }
    return table;
}

std::string properties_of(const TableInfo& table, std::string_view kind) {
    std::vector<std::string> lines;
    std::set<std::string> of_kinds;
    for (const KeyInfo& key : table.keys) {
        const std::string help =
            key.help + (key.fallback.empty() ? "" : fmt::format(" Default: {}.", key.fallback));
        if (key.kind == kind) {
            lines.push_back(fmt::format(R"("{}": {{"description": {:?}, {})", key.name,
                                        help.substr(help.starts_with(' ') ? 1 : 0),
                                        key.type.schema.substr(1)));
        } else if (kind.empty() && of_kinds.insert(key.name).second) {
            lines.push_back(fmt::format(R"("{}": {{}})", key.name));
        }
    }
    return fmt::format("\"properties\": {{\n    {}}}", fmt::join(lines, ",\n    "));
}

void print_schema(Reference reference) {
    reference["render"] = render_table();
    std::vector<std::string> definitions;
    for (const auto& [name, table] : reference) {
        std::vector<std::string> rules;
        rules.reserve(table.kinds.size());
        for (const auto& [kind, help] : table.kinds) {
            rules.push_back(fmt::format(
                R"({{"if": {{"required": ["{0}"], "properties": {{"{0}": {{"const": "{1}"}}}}}}, "then": {{{2}}}}})",
                table.kind_key, kind, properties_of(table, kind)));
        }
        definitions.push_back(fmt::format(
            R"("{}": {{"type": "object", "additionalProperties": false, {}{}}})", name,
            properties_of(table, ""),
            rules.empty() ? "" : fmt::format(", \"allOf\": [\n  {}]", fmt::join(rules, ",\n  "))));
    }
    fmt::print(R"({{"$schema": "http://json-schema.org/draft-07/schema#",
"$comment": "Made by build/tools/make_scene_docs > docs/scene.schema.json",
"title": "halation scene file",
"allOf": [{{"$ref": "#/definitions/scene"}}],
"definitions": {{
{}}}}}
)",
               fmt::join(definitions, ",\n"));
}

void print_table(const TableInfo& table, std::string_view heading) {
    const auto has_kind = [&](const KeyInfo& key) { return key.heading == heading && !key.kind.empty(); };
    const bool has_kinds = std::ranges::any_of(table.keys, has_kind);
    fmt::print("{}| Key | Takes | Default | Meaning |\n{}|---|---|---|---|\n", has_kinds ? "| Kind " : "",
               has_kinds ? "|---" : "");
    std::string_view kind;
    for (const KeyInfo& key : table.keys) {
        if (key.heading != heading) continue;
        const bool is_new = std::exchange(kind, key.kind) != key.kind;
        std::string about;
        for (const auto& [name, help] : table.kinds) {
            if (is_new && name == kind)
                about = fmt::format("**{}**{}{}", name, help.empty() ? "" : "<br>", help);
        }
        const bool lists_kinds = has_kinds && key.name == table.kind_key;
        fmt::print("{}| `{}` | {} | {} | {} |\n", has_kinds ? fmt::format("| {} ", about) : "", key.name,
                   lists_kinds ? "one of the kinds below" : key.type.words, key.fallback, key.help);
    }
}

// A table follows each line such as "<!-- keys: camera -->".
void print_page(const Reference& reference, const char* file) {
    std::map<std::string, std::pair<const TableInfo*, std::string>> markers;
    for (const auto& [name, table] : reference) {
        for (const KeyInfo& key : table.keys)
            markers.try_emplace("<!-- keys: " + key.heading + " -->", &table, key.heading);
    }
    std::ifstream page(file);
    bool in_table = false;
    for (std::string line; std::getline(page, line);) {
        if (in_table && line.starts_with('|')) continue;
        fmt::print("{}\n", line);
        const auto marker = markers.extract(line);
        in_table = !marker.empty();
        if (in_table) print_table(*marker.mapped().first, marker.mapped().second);
    }
    if (!markers.empty()) throw std::runtime_error("the page lacks the line " + markers.begin()->first);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc > 1) {
        print_page(describe_tables(), argv[1]);
    } else {
        print_schema(describe_tables());
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
