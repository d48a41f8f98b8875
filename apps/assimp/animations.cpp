#include <fmt/format.h>

#include <set>

#include "core/files.h"
#include "import.h"
#include "scene/properties.h"
#include "scene/validate.h"

namespace halation::assimp {
namespace {

std::vector<double> numbers_of(const aiVector3D& v) { return {v.x, v.y, v.z}; }
std::vector<double> numbers_of(const aiQuaternion& q) { return {q.x, q.y, q.z, q.w}; }

class AnimationImporter {
public:
    AnimationImporter(const aiAnimation& from, const NodesByName& nodes, Source& source)
        : from_(from), nodes_(nodes), source_(source), animation_{text_of(from.mName)} {}

    Animation import() && {
        for (const aiNodeAnim* channel : std::span(from_.mChannels, from_.mNumChannels)) {
            const auto node = nodes_.find(text_of(channel->mNodeName));
            if (node == nodes_.end()) continue;
            add_keys(node->second, "translation",
                     std::span(channel->mPositionKeys, channel->mNumPositionKeys));
            add_keys(node->second, "rotation", std::span(channel->mRotationKeys, channel->mNumRotationKeys));
            add_keys(node->second, "scale", std::span(channel->mScalingKeys, channel->mNumScalingKeys));
        }
        for (const aiMeshMorphAnim* channel :
             std::span(from_.mMorphMeshChannels, from_.mNumMorphMeshChannels))
            add_morphs(*channel);
        start_no_earlier_than_zero();
        return std::move(animation_);
    }

private:
    // 25 is what assimp's own viewer takes if a file does not say.
    [[nodiscard]] double seconds_of(double ticks) const {
        return ticks / (from_.mTicksPerSecond > 0 ? from_.mTicksPerSecond : 25);
    }

    void add(Track track) {
        if (const auto fault = fault_of(track, source_.scene)) {
            source_.warn(fmt::format("animation '{}': the {} of '{}' is left out: its {}", animation_.name,
                                     track.property, source_.scene.nodes[track.index].name, *fault));
        } else {
            animation_.tracks.push_back(std::move(track));
        }
    }

    template <class Key>
    void add_keys(uint32_t node, const char* property, std::span<Key> keys) {
        Track track{.index = node, .property = property};
        for (const Key& key : keys) {
            track.times.push_back(seconds_of(key.mTime));
            std::ranges::copy(numbers_of(key.mValue), std::back_inserter(track.values));
        }
        if (!keys.empty()) add(std::move(track));
    }

    // Each key lists only some of the targets. FBX's channels are named "node*0".
    void add_morphs(const aiMeshMorphAnim& channel) {
        const std::string name = text_of(channel.mName);
        auto node = nodes_.find(name);
        if (node == nodes_.end()) node = nodes_.find(name.substr(0, name.rfind('*')));
        if (node == nodes_.end()) return;
        const size_t targets = morph_target_count(source_.scene, source_.scene.nodes[node->second]);
        std::map<unsigned, Track> tracks;
        for (const aiMeshMorphKey& key : std::span(channel.mKeys, channel.mNumKeys)) {
            for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
                tracks[key.mValues[i]].times.push_back(seconds_of(key.mTime));
                tracks[key.mValues[i]].values.push_back(key.mWeights[i]);
            }
        }
        for (auto& [target, track] : tracks) {
            track.index = node->second, track.property = fmt::format("morph_weights.{}", target);
            if (target < targets) add(std::move(track));
        }
    }

    void start_no_earlier_than_zero() {
        double start = 0;
        for (const Track& track : animation_.tracks) start = std::min(start, track.times.front());
        for (Track& track : animation_.tracks) {
            for (double& time : track.times) time -= start;
        }
    }

    const aiAnimation& from_;
    const NodesByName& nodes_;
    Source& source_;
    Animation animation_;
};

// A COLLADA file's animations play together unless it sorts them into clips, but assimp may hand each over
// alone.
void join_if_apart(std::vector<Animation>& animations) {
    std::set<std::pair<uint32_t, std::string>> animated;
    Animation whole;
    for (const Animation& animation : animations) {
        for (const Track& track : animation.tracks) {
            if (!animated.emplace(track.index, track.property).second) return;
            whole.tracks.push_back(track);
        }
    }
    if (animations.size() > 1) animations = {std::move(whole)};
}

}  // namespace

void import_animations(const aiScene& from, const NodesByName& nodes, Source& source) {
    for (const aiAnimation* given : std::span(from.mAnimations, from.mNumAnimations)) {
        if (given == nullptr) continue;
        Animation animation = AnimationImporter(*given, nodes, source).import();
        if (!animation.tracks.empty()) source.scene.animations.push_back(std::move(animation));
    }
    if (is_one_of(extension_of(source.file()), {".dae", ".zae"})) join_if_apart(source.scene.animations);
}

}  // namespace halation::assimp
