#pragma once

// From an option's declaration to what a front needs, alike for pictures, bakes and refocusing.
#include <halation/error.h>

#include "jobs/option_text.h"

namespace halation {

struct OptionRange {
    double low = -std::numeric_limits<double>::max(), high = std::numeric_limits<double>::max();

    [[nodiscard]] bool limited() const { return high < std::numeric_limits<double>::max(); }

    // Whether every number in a value is in range.
    [[nodiscard]] bool holds(double value) const { return value >= low && value <= high; }
    [[nodiscard]] bool holds(int value) const { return holds(double(value)); }
    [[nodiscard]] bool holds(Size size) const { return holds(size.width) && holds(size.height); }
    [[nodiscard]] bool holds(const Vec3d& v) const { return holds(v.x) && holds(v.y) && holds(v.z); }
    [[nodiscard]] bool holds(const Vec2d& v) const { return holds(v.x) && holds(v.y); }
    template <class T>
    [[nodiscard]] bool holds(const std::optional<T>& value) const {
        return !value || holds(*value);
    }
    template <class... Ts>
    [[nodiscard]] bool holds(const std::variant<Ts...>& value) const {
        return std::visit([&](const auto& held) { return holds(held); }, value);
    }
    [[nodiscard]] bool holds(const auto& /*not a number*/) const { return true; }
};

struct OptionDeclaration {
    std::string_view group, name;
    std::string_view placeholder;  // What stands for its numbers or text.
    std::string_view help;
    OptionRange range = {};
    std::string_view implied = {};
    // One that names a file to read must be resolved in formats/scene_file/settings.cpp, as env is.
    bool writes = false;
};

// A placeholder, such as S, would not say that it stands for a number.
template <class T>
std::string syntax_in_words(const std::string& syntax) {
    if (std::same_as<T, int> || std::same_as<T, std::optional<int>>) return "a whole number";
    return std::same_as<T, double> || std::same_as<T, std::optional<double>> ? "a number" : syntax;
}

template <class Options, class T>
OptionOf<Options> describe_option(T Options::* member, const OptionDeclaration& option) {
    constexpr bool repeats = std::same_as<T, std::vector<std::string>>;
    const std::string syntax = Text<T>::syntax(option.placeholder);
    std::string help(option.help);
    const bool tells_default = help.find("Default: ") != std::string::npos;
    if (const std::string text = Text<T>::print(Options().*member); !text.empty() && !tells_default)
        help += fmt::format(" Default: {}.", text);
    if (option.range.limited())
        help += fmt::format(" From {:g} to {:g}.", option.range.low, option.range.high);
    const auto set = [member, syntax, name = option.name](Options& target, std::string_view text) {
        const auto value = Text<T>::read(without_unit(name, text));
        if (!value)
            throw std::invalid_argument(
                fmt::format("{} must be {}, not '{}'", name, syntax_in_words<T>(syntax), printable(text)));
        if constexpr (repeats) {
            (target.*member).push_back(*value);
        } else {
            target.*member = *value;
        }
    };
    const auto get = [member](const Options& source) {
        if constexpr (std::same_as<T, bool>) return fmt::format("{}", source.*member);
        return Text<T>::print(source.*member);
    };
    return {std::string(option.group),
            std::string(option.name),
            syntax,
            help,
            std::string(option.implied),
            repeats,
            option.writes,
            set,
            get};
}

}  // namespace halation
