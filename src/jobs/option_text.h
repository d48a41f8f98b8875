#pragma once

// How each type of option is written. Text<T> has the syntax of a T, and reads and prints one.
#include <halation/options.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "color/words.h"
#include "core/units.h"

namespace halation {

// Each enumeration's names, in the order of its values.
constexpr auto names(Renderer) { return std::array{"raster", "whitted", "path", "radiosity"}; }
constexpr auto names(RadiositySolver) { return std::array{"gauss-seidel", "jacobi", "shooting", "direct"}; }
constexpr auto names(NamedView) {
    return std::array{"iso", "front", "back", "left", "right", "top", "bottom"};
}
constexpr auto names(Axis) { return std::array{"x", "y", "z", "-x", "-y", "-z"}; }
constexpr auto names(Sky) { return std::array{"studio", "none"}; }
constexpr auto names(Background) { return std::array{"transparent", "env"}; }
constexpr auto names(Exposure) { return std::array{"auto"}; }
constexpr auto names(Tonemap) { return std::array{"neutral", "aces", "none"}; }
constexpr auto names(Antialiasing) { return std::array{"msaa", "none", "ssaa", "fxaa", "taa"}; }
constexpr auto names(Visibility) { return std::array{"zbuffer", "painter"}; }
constexpr auto names(TextureFilter) {
    return std::array{"nearest", "bilinear", "bicubic", "trilinear", "anisotropic"};
}
constexpr auto names(Diagnostic) {
    return std::array{"mip-level", "overdraw", "barycentrics", "uv-checker", "shadow-map"};
}
constexpr auto names(Shading) { return std::array{"pbr", "unlit", "flat", "gouraud", "phong", "blinn"}; }
constexpr auto names(Wireframe) { return std::array{"off", "over", "only"}; }
constexpr auto names(Switch) { return std::array{"on", "off"}; }
constexpr auto names(Accel) {
    return std::array{"embree", "bvh", "bvh-median", "kd", "bsp", "octree", "grid"};
}
constexpr auto names(Device) { return std::array{"cpu", "cuda"}; }
constexpr auto names(Denoise) { return std::array{"auto", "oidn", "builtin", "off"}; }
constexpr auto names(Filter) { return std::array{"gaussian", "box"}; }
constexpr auto names(LightPart) { return std::array{"all", "emitted", "direct"}; }
constexpr auto names(bool) { return std::array{"false", "true"}; }

template <class T>
struct Text;

template <class T>
    requires std::is_enum_v<T> || std::same_as<T, bool>
struct Text<T> {
    static std::string syntax(std::string_view /*placeholder*/) {
        return std::same_as<T, bool> ? "" : fmt::format("{}", fmt::join(names(T{}), "|"));
    }
    static std::optional<T> read(std::string_view text) {
        constexpr auto all = names(T{});
        const auto found = std::ranges::find(all, text);
        return found == all.end() ? std::nullopt : std::optional(T(found - all.begin()));
    }
    static std::string print(T value) { return std::same_as<T, bool> ? "" : names(T{})[size_t(value)]; }
};

template <class T>
    requires std::same_as<T, int> || std::same_as<T, double>
struct Text<T> {
    static std::string syntax(std::string_view placeholder) { return std::string(placeholder); }
    static std::optional<T> read(std::string_view text) {
        if (const size_t slash = text.find('/'); std::same_as<T, double> && slash != std::string_view::npos) {
            const auto above = read_plain(text.substr(0, slash)), below = read_plain(text.substr(slash + 1));
            if (above && below && *below != 0 && std::isfinite(*above / *below)) return *above / *below;
        }
        return read_plain(text);
    }
    static std::optional<T> read_plain(std::string_view text) {
        while (text.starts_with(' ') || text.starts_with('+')) text.remove_prefix(1);
        T value{};
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        const bool whole = error == std::errc() && end == text.data() + text.size();
        return whole && std::isfinite(value) ? std::optional(value) : std::nullopt;
    }
    static std::string print(T value) { return fmt::format("{}", value); }
};

template <class T>
    requires std::same_as<T, std::string> || std::same_as<T, std::filesystem::path>
struct Text<T> {
    static std::string syntax(std::string_view placeholder) {
        return std::same_as<T, std::string> ? std::string(placeholder) : "FILE";
    }
    static std::optional<T> read(std::string_view text) {
        return text.empty() ? std::nullopt : std::optional(T(text));
    }
    static std::string print(const T& value) { return value; }
};

template <>
struct Text<Size> {
    static std::string syntax(std::string_view /*placeholder*/) { return "N|WxH"; }
    static std::optional<Size> read(std::string_view text) {
        const size_t cross = text.find_first_of("xX");
        const auto width = Text<int>::read(text.substr(0, cross));
        const auto height = cross == std::string_view::npos ? width : Text<int>::read(text.substr(cross + 1));
        return width && height ? std::optional(Size{*width, *height}) : std::nullopt;
    }
    static std::string print(Size size) { return fmt::format("{}x{}", size.width, size.height); }
};

// As 36x24 or 0.5,0.
template <>
struct Text<Vec2d> {
    static std::string syntax(std::string_view placeholder) { return std::string(placeholder); }
    static std::optional<Vec2d> read(std::string_view text) {
        const size_t mark = text.find_first_of("xX,");
        if (mark == std::string_view::npos) return std::nullopt;
        const auto x = Text<double>::read(text.substr(0, mark)),
                   y = Text<double>::read(text.substr(mark + 1));
        return x && y ? std::optional(Vec2d(*x, *y)) : std::nullopt;
    }
    static std::string print(const Vec2d& v) { return fmt::format("{}x{}", v.x, v.y); }
};

template <>
struct Text<Vec3d> {
    static std::string syntax(std::string_view placeholder) { return std::string(placeholder); }
    static std::optional<Vec3d> read(std::string_view text) {
        const size_t first = text.find(','), last = text.rfind(',');
        if (first == last) return std::nullopt;
        const auto x = Text<double>::read(text.substr(0, first));
        const auto y = Text<double>::read(text.substr(first + 1, last - first - 1));
        const auto z = Text<double>::read(text.substr(last + 1));
        return x && y && z ? std::optional(Vec3d(*x, *y, *z)) : std::nullopt;
    }
    static std::string print(const Vec3d& v) { return fmt::format("{},{},{}", v.x, v.y, v.z); }
};

template <>
struct Text<Rgba8> {
    static std::string syntax(std::string_view /*placeholder*/) { return "#RRGGBB"; }
    static std::optional<Rgba8> read(std::string_view text) {
        const std::optional<glm::ivec3> bytes = color_bytes_in(text);
        return bytes ? std::optional(Rgba8{uint8_t(bytes->r), uint8_t(bytes->g), uint8_t(bytes->b), 255})
                     : std::nullopt;
    }
    static std::string print(Rgba8 color) {
        return fmt::format("#{:02X}{:02X}{:02X}", color.r, color.g, color.b);
    }
};

template <>
struct Text<Kelvin> {
    static std::string syntax(std::string_view /*placeholder*/) { return "KELVIN"; }
    static std::optional<Kelvin> read(std::string_view text) {
        const auto degrees = Text<double>::read(text.substr(0, text.find_last_not_of("Kk ") + 1));
        return degrees ? std::optional(Kelvin{*degrees}) : std::nullopt;
    }
    static std::string print(Kelvin temperature) { return fmt::format("{}", temperature.degrees); }
};

template <class T>
struct Text<std::optional<T>> {
    static std::string syntax(std::string_view placeholder) { return Text<T>::syntax(placeholder); }
    static std::optional<std::optional<T>> read(std::string_view text) {
        const std::optional<T> value = Text<T>::read(text);
        return value ? std::optional<std::optional<T>>(value) : std::nullopt;
    }
    static std::string print(const std::optional<T>& value) { return value ? Text<T>::print(*value) : ""; }
};

// Read one at a time.
template <>
struct Text<std::vector<std::string>> {
    static std::string syntax(std::string_view placeholder) { return std::string(placeholder); }
    static std::optional<std::string> read(std::string_view text) { return Text<std::string>::read(text); }
    static std::string print(const std::vector<std::string>& list) {
        return fmt::format("{}", fmt::join(list, "\n"));
    }
};

// The first alternative that reads the text is taken.
template <class... Ts>
struct Text<std::variant<Ts...>> {
    static std::string syntax(std::string_view placeholder) {
        if (placeholder.find('|') != std::string_view::npos)
            return std::string(placeholder);  // It has them all.
        return fmt::format("{}", fmt::join({Text<Ts>::syntax(placeholder)...}, "|"));
    }
    static std::optional<std::variant<Ts...>> read(std::string_view text) {
        if constexpr ((std::is_same_v<Ts, Sky> || ...)) {
            if (const std::optional<double> grey = Text<double>::read(text)) return Vec3d(*grey);
            if (const auto color = linear_color_in(text); color && looks_like_color(text)) return *color;
        }
        std::optional<std::variant<Ts...>> result;
        const auto take = [&](const auto& value) {
            if (value && !result) result = *value;
        };
        (take(Text<Ts>::read(text)), ...);
        return result;
    }
    static std::string print(const std::variant<Ts...>& value) {
        return std::visit([]<class T>(const T& held) { return Text<T>::print(held); }, value);
    }
};

}  // namespace halation
