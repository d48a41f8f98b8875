#pragma once

// Each kind of table has one function that declares its keys, as in
//     key("radius", sphere.radius, positive, "From the centre to the surface.");
// Run on a table, it reads it. Run on a Reference, it lists the keys for the schema and the reference page.
#include <map>
#include <optional>

#include "formats/scene_file/toml.h"

namespace halation::scene_file {

struct Scope;

// What a file gives for a key.
struct Given {
    const SceneValue& value;
    std::string_view name;
    Scope& scope;

    template <class T>
    [[nodiscard]] const T* as() const {
        return std::get_if<T>(&value.content);
    }
    [[nodiscard]] bool is(bool flag) const { return as<bool>() != nullptr && *as<bool>() == flag; }
    [[nodiscard]] Given item(const SceneValue& inner) const { return {inner, name, scope}; }
    [[nodiscard]] Place place() const;
    [[noreturn]] void fail(std::string_view cause) const { place().fail(cause); }
    [[noreturn]] void must_be(std::string_view words) const;
};

// The same for equal values, and for no others.
[[nodiscard]] std::string text_of(const SceneValue& value);

// What a key takes: in words, and as JSON Schema.
struct Type {
    std::string words, schema;
};

[[nodiscard]] Type either(std::initializer_list<Type> types);

struct KeyInfo {
    std::string name, help;
    Type type;
    std::string fallback;  // The default, if a value says it.
    std::string heading;   // Of the table in the reference page.
    std::string kind;      // If not empty, the key exists only for this kind of shape, light or array.
};

struct TableInfo {
    std::vector<KeyInfo> keys;
    std::string kind_key;
    std::vector<std::pair<std::string, std::string>> kinds;  // Each one's name and help.
};

using Reference = std::map<std::string, TableInfo, std::less<>>;

// Every table of a scene file. The outermost is "scene".
[[nodiscard]] Reference describe_tables();

class Keys;

template <class T>
struct Kind {
    std::string_view name, help;
    void (*declare)(Keys&, T&);
};

class Keys {
public:
    // A value that is no table stands for the first key's, so `subdivide = 2` is `subdivide = { levels = 2
    // }`.
    Keys(const Given& given, std::string_view table);
    Keys(Reference& reference, std::string_view table);

    // A form has read(Given), type(Reference&), and may have print(default).
    template <class T, class Form>
    bool operator()(std::string_view name, T& target, const Form& form, std::string_view help) {
        if (reference_ != nullptr) {
            std::string fallback;
            if constexpr (requires { form.print(target); }) fallback = form.print(target);
            list(name, help, form.type(*reference_), std::move(fallback));
            return false;
        }
        const std::optional<Given> given = take(name);
        if (given) target = form.read(*given);
        return given.has_value();
    }

    // A key whose value decides which others there are.
    template <class T>
    std::string_view kinds(std::string_view name, T& target,
                           std::type_identity_t<std::span<const Kind<T>>> all, std::string_view help) {
        std::vector<std::string_view> names;
        for (const Kind<T>& kind : all) names.push_back(kind.name);
        const std::optional<size_t> chosen = choose(name, names, help);
        if (chosen) all[*chosen].declare(*this, target);
        for (size_t i = 0; reference_ != nullptr && i < all.size(); ++i) {
            info().kinds.emplace_back(kind_ = all[i].name, all[i].help);
            all[i].declare(*this, target);
        }
        kind_ = {};
        return chosen ? all[*chosen].name : "";
    }

    // Whether to declare keys that exist only on this condition. A listing has them all.
    [[nodiscard]] bool opens(bool condition) const { return condition || reference_ != nullptr; }
    void heading(std::string_view text) { heading_ = text; }

    // These are all false or empty while keys are only being listed.
    [[nodiscard]] std::optional<Given> find(std::string_view name) const;
    [[nodiscard]] bool has(std::string_view name) const { return find(name).has_value(); }
    // Whether it has one of them. If not, finish() will say so.
    bool require(std::initializer_list<std::string_view> names);
    // Fails if it has two of them.
    void exclude(std::initializer_list<std::string_view> names) const;
    // The keys and values that were read since the restart.
    [[nodiscard]] std::string recipe() const;
    void restart_recipe() { recipe_start_ = declared_.size(); }
    // Fails if there is a key that was not declared, or if one is missing.
    bool finish() const;

    [[nodiscard]] const Given& table() const { return *given_; }

private:
    [[nodiscard]] TableInfo& info() const { return reference_->find(table_)->second; }
    void list(std::string_view name, std::string_view help, Type type, std::string fallback);
    std::optional<Given> take(std::string_view name);
    std::optional<size_t> choose(std::string_view name, std::span<const std::string_view> names,
                                 std::string_view help);

    std::string_view table_;
    std::optional<Given> given_;
    std::vector<std::string_view> declared_;
    size_t recipe_start_ = 0;
    std::string missing_;

    Reference* reference_ = nullptr;
    std::string_view heading_, kind_;
};

// The index of the name that is given. Otherwise it fails, and suggests the nearest.
[[nodiscard]] size_t index_among(const Given& given, std::span<const std::string_view> names);
[[nodiscard]] Type type_among(std::span<const std::string_view> names);

}  // namespace halation::scene_file
