#include <halation/error.h>
#include <halation/info.h>
#include <halation/options.h>

#include <ranges>

#include "jobs/option_list.h"
#include "jobs/settings.h"

namespace halation {
namespace {

using option_list::for_each_option;

// With these, a flag sets aside a scene file's value.
constexpr std::pair<std::string_view, std::string_view> words_for_nothing[] = {
    {"time", "rest"}, {"diagnostic", "off"}, {"f-number", "off"},
    {"iso", "off"},   {"lens", "off"},       {"focus", "auto"}};

std::vector<std::string> comma_separated(std::string_view text) {
    std::vector<std::string> items;
    for (const auto part : std::views::split(text, ',')) {
        const std::string item(part.begin(), part.end());
        if (const size_t first = item.find_first_not_of(' '); first != std::string::npos)
            items.push_back(item.substr(first, item.find_last_not_of(' ') + 1 - first));
    }
    return items;
}

}  // namespace

std::vector<OptionInfo> describe_options() {
    std::vector<OptionInfo> options;
    for_each_option([&]<class T>(T RenderOptions::* member, const OptionDeclaration& option) {
        OptionInfo& info = options.emplace_back(describe_option(member, option));
        info.set = [member, name = option.name, set = info.set](RenderOptions& target,
                                                                std::string_view text) {
            if (std::ranges::count(words_for_nothing, std::pair(name, text)) > 0) {
                target.*member = T();
            } else if (name == "layers" &&
                       !text.empty()) {  // A pattern may hold a comma, but a layer may not.
                for (const std::string& layer : comma_separated(text)) set(target, layer);
            } else {
                set(target, text);
            }
            target.given.emplace_back(name);
        };
    });
    return options;
}

std::vector<NamedView> read_views(std::string_view text) {
    std::vector<NamedView> views;
    if (text == "all") text = "front,right,back,left,top,bottom,iso";
    for (const std::string& name : comma_separated(text)) {
        const auto view = Text<NamedView>::read(name);
        if (!view) {
            throw std::invalid_argument(fmt::format("view must be {}, a list of those, or all, not '{}'",
                                                    Text<NamedView>::syntax(""), printable(name)));
        }
        views.push_back(*view);
    }
    if (views.empty()) throw std::invalid_argument("view must name a side, such as front");
    return views;
}

std::vector<std::string> chosen_options(const RenderOptions& options) {
    const RenderOptions defaults;
    std::vector<std::string> names = options.given;
    for_each_option([&](auto member, const OptionDeclaration& option) {
        if (options.*member != defaults.*member) names.emplace_back(option.name);
    });
    return names;
}

bool limits_bounces(const RenderOptions& options) {
    return options.bounces != RenderOptions().bounces || std::ranges::count(options.given, "bounces") > 0;
}

std::string name_of(Axis axis) { return Text<Axis>::print(axis); }

}  // namespace halation
