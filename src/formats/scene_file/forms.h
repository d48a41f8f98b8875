#pragma once

// The forms that a key's value can take. See Keys.
#include "formats/scene_file/keys.h"

namespace halation::scene_file {

inline constexpr double largest_number = 1e30;  // Well within a float's range.

struct Number {
    double low = -largest_number, high = largest_number;
    bool above = false;  // Not `low` itself.
    bool whole = false;

    [[nodiscard]] bool accepts(const SceneValue& value) const;
    [[nodiscard]] double read(const Given& given) const;
    [[nodiscard]] Type type(const Reference& = {}) const;
    [[nodiscard]] static std::string print(double value);
};

inline constexpr Number number, amount{.low = 0}, positive{.low = 0, .above = true}, share{0, 1};

[[nodiscard]] constexpr Number whole(double low, double high) { return {low, high, false, true}; }

// So many numbers in brackets.
struct Numbers {
    size_t count;
    Number each;
    bool one_for_all;

    [[nodiscard]] Vec4d read(const Given& given) const;
    [[nodiscard]] Type type(const Reference& = {}) const;
    [[nodiscard]] std::string print(const Vec4d& values) const;
};

template <int count>
struct Vector {
    using Value = glm::vec<count, double>;

    Number each = number;
    bool one_for_all = false;

    [[nodiscard]] Numbers numbers() const { return {count, each, one_for_all}; }
    [[nodiscard]] Value read(const Given& given) const { return Value(numbers().read(given)); }
    [[nodiscard]] Type type(const Reference& = {}) const { return numbers().type(); }
    [[nodiscard]] std::string print(const Value& value) const {
        Vec4d padded(0);
        for (int i = 0; i < count; ++i) padded[i] = value[i];
        return numbers().print(padded);
    }
};

inline constexpr Vector<3> point, extent{positive, true};

struct Direction {
    [[nodiscard]] static Vec3d read(const Given& given);  // Of unit length.
    [[nodiscard]] static Type type(const Reference& = {}) { return point.type(); }
    [[nodiscard]] static std::string print(const Vec3d& vector) { return point.print(vector); }
};
inline constexpr Direction direction;

// Linear, from any of the forms in docs/color.md.
struct Color {
    double high = 1;
    // A spectrum is then one of emission, and it and a temperature have a luminance of 1.
    bool glows = false;

    [[nodiscard]] Vec3d read(const Given& given) const;
    // Lumens for each watt, if it is a temperature or a spectrum of emission.
    [[nodiscard]] static std::optional<double> efficacy(const Given& given);
    [[nodiscard]] Type type(Reference& reference) const;
    [[nodiscard]] static std::string print(const Vec3d& color) { return extent.print(color); }
};
inline constexpr Color reflectance, tint{largest_number}, radiance{largest_number, true};

// For keys that take other tables or other text too.
[[nodiscard]] bool is_color_table(const SceneValue& value);
[[nodiscard]] bool is_color_text(std::string_view text);

struct Flag {
    [[nodiscard]] static bool read(const Given& given);
    [[nodiscard]] static Type type(const Reference& = {}) {
        return {"true or false", R"({"type": "boolean"})"};
    }
    [[nodiscard]] static std::string print(bool value) { return value ? "true" : "false"; }
};
inline constexpr Flag flag;

struct Words {
    [[nodiscard]] static const std::string& read(const Given& given);
    [[nodiscard]] static Type type(const Reference& = {}) { return {"text", R"({"type": "string"})"}; }
};
inline constexpr Words any_text;

// A file that exists and that the scene may read.
struct Path {
    [[nodiscard]] static std::filesystem::path read(const Given& given);
    [[nodiscard]] static Type type(const Reference& = {}) { return {"a path", Words::type().schema}; }
};
inline constexpr Path asset;

// The names are in the order of the enumeration's values.
template <class Enum>
struct Choice {
    std::span<const std::string_view> names;

    [[nodiscard]] Enum read(const Given& given) const { return Enum(index_among(given, names)); }
    [[nodiscard]] Type type(const Reference& = {}) const { return type_among(names); }
    [[nodiscard]] std::string print(Enum value) const {
        return '"' + std::string(names[size_t(value)]) + '"';
    }
};

[[nodiscard]] const SceneValue::List& items_of(const Given& given, size_t fewest);
[[nodiscard]] Type list_type(const Type& each);

template <class Form>
struct ListOf {
    Form each;
    size_t fewest = 1;

    [[nodiscard]] auto read(const Given& given) const {
        std::vector<decltype(each.read(given))> values;
        for (const SceneValue& item : items_of(given, fewest)) values.push_back(each.read(given.item(item)));
        return values;
    }
    [[nodiscard]] Type type(Reference& reference) const { return list_type(each.type(reference)); }
};

[[nodiscard]] Type table_type(std::string_view name);

template <class T>
struct TableOf {
    std::string_view name;
    void (*declare)(Keys&, T&);
    bool shorthand = false;  // The first key's value may stand for the table.

    // Changes only what the table has keys for.
    void read_into(const Given& given, T& target) const {
        if (!shorthand && given.as<SceneValue::Table>() == nullptr) given.must_be("a table");
        Keys key(given, name);
        declare(key, target);
        key.finish();
    }
    [[nodiscard]] T read(const Given& given) const {
        T value{};
        read_into(given, value);
        return value;
    }
    [[nodiscard]] Type type(Reference& reference) const {
        const auto [entry, is_new] = reference.try_emplace(std::string(name));
        if (is_new) {
            T defaults{};
            Keys key(reference, name);
            declare(key, defaults);
        }
        return shorthand ? either({entry->second.keys.front().type, table_type(name)}) : table_type(name);
    }
};

// A table, or a list of them.
template <class T>
struct OneOrMore {
    TableOf<T> table;

    [[nodiscard]] std::vector<T> read(const Given& given) const {
        return given.as<SceneValue::List>() != nullptr ? ListOf<TableOf<T>>{table, 0}.read(given)
                                                       : std::vector{table.read(given)};
    }
    [[nodiscard]] Type type(Reference& reference) const {
        return either({table.type(reference), list_type(table.type(reference))});
    }
};

[[nodiscard]] inline Type false_type() { return {"false", R"({"const": false})"}; }

// A table, or false for none.
template <class T>
struct OrNone {
    TableOf<T> table;

    [[nodiscard]] std::optional<T> read(const Given& given) const {
        if (given.is(false)) return std::nullopt;
        return table.read(given);
    }
    [[nodiscard]] Type type(Reference& reference) const {
        return either({table.type(reference), false_type()});
    }
};

template <class T>
struct Custom {
    T (*read)(const Given&);
    Type (*type)(Reference&);
};

// One of several tables, with the name that it has as a key.
struct Member {
    const SceneValue* value;
    std::string_view name;
};

// From `[[light]]`, from `[light.key]` and `[light.fill]`, or from a lone `[light]`.
[[nodiscard]] std::vector<Member> members_of(const Given& given);
[[nodiscard]] Type members_type(const Type& each);

}  // namespace halation::scene_file
