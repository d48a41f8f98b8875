#pragma once

// The viewer knows a picture as the flags of `halation render` that would draw it.
#include <halation/options.h>

#include <array>
#include <map>

namespace halation::viewer {

// Names, without dashes, and their texts.
using Flags = std::multimap<std::string, std::string>;

// The options that get a control on the page, in its order.
inline constexpr std::array<std::string_view, 17> offered_options{
    "renderer", "aa",      "visibility",   "shading",    "texture-filter", "wireframe",
    "outlines", "env",     "env-rotation", "background", "exposure",       "tonemap",
    "spp",      "bounces", "denoise",      "shadows",    "ground"};

[[nodiscard]] const std::vector<OptionInfo>& all_options();

// Removes a flag, and returns its text.
std::optional<std::string> take(Flags& flags, const std::string& name);

// The same for a finite number. Throws std::invalid_argument.
std::optional<double> take_number(Flags& flags, const std::string& name, double low, double high);

// Flags that are not render options are passed over. Throws std::invalid_argument.
[[nodiscard]] RenderOptions options_of(const Flags& flags);

[[nodiscard]] inline bool is_metered(const RenderOptions& options) {
    return !options.iso && std::holds_alternative<Exposure>(options.exposure.value_or(Exposure::automatic));
}

// The flags that the viewer was started with, under those that a request asks for. Throws
// std::invalid_argument if it asks for an option that the page has no use for, a file, or too much work.
[[nodiscard]] Flags merge(Flags start, const Flags& asked);

// For a POSIX shell, in any folder.
[[nodiscard]] std::string render_command(const std::filesystem::path& model, const Flags& flags);

}  // namespace halation::viewer
