#include "jobs/selection.h"

#include <halation/error.h>

#include <fnmatch.h>

#include "jobs/option_text.h"
#include "scene/objects.h"

namespace halation {
namespace {

using NodeSet = std::vector<bool>;

std::string choices(const Scene& scene, const NodeSet& parts) {
    constexpr size_t most_listed = 20;
    const std::vector<int> ids = Objects(scene).id_of_node;
    std::vector<std::string> names;
    for (size_t i = 0; i < parts.size() && names.size() <= most_listed; ++i) {
        const std::string& name = scene.nodes[i].name;
        if (parts[i] && (!name.empty() || ids[i] > 0))
            names.push_back(name.empty() ? std::to_string(ids[i]) : name);
    }
    if (names.size() > most_listed) names.back() = "and more, which halation info --json lists";
    return fmt::format("{}", fmt::join(names, ", "));
}

// A name as it stands comes first, since real names are numbers and hold brackets.
NodeSet matches(const Scene& scene, const std::string& pattern) {
    const NodeSet parts = parts_of(scene);
    const std::vector<int> ids = Objects(scene).id_of_node;
    const std::array<std::function<bool(size_t)>, 3> readings{
        [&](size_t i) { return scene.nodes[i].name == pattern; },
        [&, id = Text<int>::read(pattern)](size_t i) { return ids[i] > 0 && ids[i] == id; },
        [&](size_t i) { return fnmatch(pattern.c_str(), scene.nodes[i].name.c_str(), 0) == 0; }};
    for (const auto& fits : readings) {
        NodeSet found(parts.size());
        for (size_t i = 0; i < parts.size(); ++i) found[i] = parts[i] && fits(i);
        if (std::ranges::count(found, true) > 0) return found;
    }
    throw Error(fmt::format("no object or group matches '{}'; there are {}", pattern, choices(scene, parts)));
}

}  // namespace

NodeSet selected_nodes(const Scene& scene, std::span<const std::string> patterns) {
    NodeSet chosen(scene.nodes.size());
    for (const std::string& pattern : patterns) {
        const NodeSet found = matches(scene, pattern);
        for (size_t i = 0; i < chosen.size(); ++i) {
            const std::optional<uint32_t> parent = scene.nodes[i].parent;
            chosen[i] = chosen[i] || found[i] || (parent && chosen[*parent]);
        }
    }
    return chosen;
}

std::vector<uint32_t> hidden_nodes(const Scene& scene, const RenderOptions& options) {
    const NodeSet shown = selected_nodes(scene, options.show), hidden = selected_nodes(scene, options.hide);
    std::vector<uint32_t> nodes;
    for (uint32_t i = 0; i < scene.nodes.size(); ++i) {
        if (hidden[i] || !(options.show.empty() || shown[i])) nodes.push_back(i);
    }
    return nodes;
}

NodeSet parts_of(const Scene& scene) {
    NodeSet parts(scene.nodes.size());
    for (size_t i = parts.size(); i-- > 0;) {
        const Node& node = scene.nodes[i];
        if (!node.meshes.empty()) parts[i] = true;
        if (parts[i] && node.parent) parts[*node.parent] = true;
    }
    return parts;
}

}  // namespace halation
