#pragma once

#include "formats/scene_file/stock.h"

namespace halation::scene_file {

// Gathers the one animation of a scene file, as its objects' nodes are added.
class Choreography {
public:
    // Where one copy of an object begins.
    struct Mark {
        uint32_t node;
        size_t track, path;
    };

    // The nodes that keys move an object by.
    struct Rig {
        Animation animation;
        std::optional<uint32_t> node;  // What the object hangs from.
        Mat4d transform;               // From the object to that.
    };

    Choreography(Scene& scene, const Stock& stock, Animation& animation)
        : scene_(scene), stock_(stock), animation_(animation) {}

    [[nodiscard]] Mark mark() const {
        return {uint32_t(scene_.nodes.size()), animation_.tracks.size(), animation_.paths.size()};
    }

    // Calls graft, and plays the animation of `from` that `action` asks for.
    void graft_model(const Scene& from, uint32_t parent, const Action& action);
    void graft_lights(const Scene& from, std::optional<uint32_t> parent);

    // `copy` is its place in its array.
    [[nodiscard]] Rig add_rig(const Object& object, std::optional<uint32_t> parent, const Mat4d& copy);

    // Once all its nodes are there, and named.
    void finish_copy(const Object& object, size_t ordinal, const Mark& start, Animation own);

    // Once all objects are.
    void find_targets();

private:
    void add_morphs(const Action& action, uint32_t first, Animation& own) const;
    void add_chain(const ChainDraft& draft, uint32_t first);
    [[nodiscard]] std::optional<uint32_t> find_node(std::string_view name, uint32_t first) const;
    [[noreturn]] void refuse_name(std::string_view name, uint32_t first, const Place& place) const;

    Scene& scene_;
    const Stock& stock_;
    Animation& animation_;
    std::vector<std::pair<size_t, const ChainDraft*>> lacking_targets_;
};

}  // namespace halation::scene_file
