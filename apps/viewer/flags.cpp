#include "flags.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace halation::viewer {
namespace {

constexpr std::array camera_options{"camera", "view", "ortho", "eye", "target", "fov"};
// They give way to the page's camera too, but a request may not set them.
constexpr std::array projection_options{"focal-length", "lens", "panorama"};
constexpr std::array other_page_options{"diagnostic", "size", "layers", "env-intensity", "animation", "time"};

constexpr int most_pixels = 4096 * 2304, most_samples = 4096, most_bounces = 64;

void require(bool holds, std::string_view message) {
    if (!holds) throw std::invalid_argument(printable(message));
}

bool may_be_asked(std::string_view name) {
    const auto has_it = [name](const auto& names) { return std::ranges::count(names, name) > 0; };
    return has_it(offered_options) || has_it(camera_options) || has_it(other_page_options);
}

void check_request(const Flags& asked) {
    for (const auto& [name, text] : asked)
        require(may_be_asked(name) && asked.count(name) == 1, "a request cannot set " + name);
    const RenderOptions options = options_of(asked);
    require(!std::holds_alternative<std::filesystem::path>(options.env), "a request cannot name a file");
    require(options.layers.size() == asked.count("layers"), "layers must name one layer");
    require(int64_t{options.size.width} * options.size.height <= most_pixels,
            fmt::format("the viewer draws at most {} pixels", most_pixels));
    require(options.spp <= most_samples, fmt::format("the viewer takes at most {} samples", most_samples));
    require(options.bounces <= most_bounces,
            fmt::format("the viewer takes at most {} bounces", most_bounces));
}

std::string shell_word(const std::string& text) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("_-+.,/:=").find(char(c)) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
    std::string word = "'";
    for (const char c : text) word += c == '\'' ? R"('\'')" : std::string(1, c);
    return word + "'";
}

}  // namespace

const std::vector<OptionInfo>& all_options() {
    static const std::vector<OptionInfo> options = describe_options();
    return options;
}

std::optional<std::string> take(Flags& flags, const std::string& name) {
    const auto found = flags.find(name);
    if (found == flags.end()) return std::nullopt;
    std::string text = std::move(found->second);
    flags.erase(name);
    return text;
}

std::optional<double> take_number(Flags& flags, const std::string& name, double low, double high) {
    const std::optional<std::string> text = take(flags, name);
    if (!text) return std::nullopt;
    double value = 0;
    const auto [end, error] = std::from_chars(text->data(), text->data() + text->size(), value);
    require(error == std::errc() && *end == 0 && value >= low && value <= high,
            fmt::format("{} must be from {} to {}, not '{}'", name, low, high, *text));
    return value;
}

RenderOptions options_of(const Flags& flags) {
    RenderOptions options;
    for (const auto& [name, text] : flags) {
        const auto option = std::ranges::find(all_options(), name, &OptionInfo::name);
        if (option != all_options().end()) option->set(options, text);
    }
    return options;
}

Flags merge(Flags start, const Flags& asked) {
    check_request(asked);
    const auto drop = [&](const auto& names) {
        for (const char* name : names) start.erase(name);
    };
    if (std::ranges::any_of(camera_options, [&](const char* name) { return asked.contains(name); }))
        drop(camera_options), drop(projection_options);
    if (asked.contains("renderer")) start.erase("light");
    if (const auto renderer = asked.find("renderer"); renderer != asked.end() && renderer->second != "path")
        start.erase("device");
    if (asked.contains("renderer") && !start.contains("iso")) start.erase("shutter");
    // The page starts from these, but may also want none.
    drop(std::array{"layers", "diagnostic", "animation", "time"});
    for (const auto& [name, text] : asked) start.erase(name);
    start.insert(asked.begin(), asked.end());
    return start;
}

std::string render_command(const std::filesystem::path& model, const Flags& flags) {
    std::string command = "halation render " + shell_word(absolute(model));
    for (auto [name, text] : flags) {
        const auto option = std::ranges::find(all_options(), name, &OptionInfo::name);
        const bool is_switch = option != all_options().end() && option->syntax.empty();
        if (name == "asset-root" || (name == "lens" && text != "off") ||
            std::holds_alternative<std::filesystem::path>(options_of({{name, text}}).env))
            text = std::filesystem::absolute(text);
        command += " --" + name;
        if (!is_switch || text != "true") command.append(is_switch ? "=" : " ").append(shell_word(text));
    }
    return command;
}

}  // namespace halation::viewer
