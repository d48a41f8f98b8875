#pragma once

#include <map>
#include <memory>

#include "formats/write/json_text.h"
#include "formats/write/pictures.h"

namespace halation::writing {

// OpenGL's constants, for what a buffer view holds.
enum class Target : uint16_t { other = 0, vertices = 34962, indices = 34963 };

// The parts of a GLB file that meshes, materials and nodes all add to.
class GlbFile {
public:
    // The bytes must last until finish().
    size_t add_view(std::span<const std::byte> bytes, Target target = Target::other);

    // Returns an accessor's index. `values` are floats, or unsigned integers of up to 32 bits, and must last
    // until finish(). `bounds` holds any min and max.
    template <class T>
    size_t add_accessor(std::span<const T> values, int components, Target target, JsonObject bounds = {}) {
        constexpr int type = std::same_as<T, float> ? 5126
                             : sizeof(T) == 4       ? 5125
                             : sizeof(T) == 2       ? 5123
                                                    : 5121;
        bounds.set("bufferView", add_view(std::as_bytes(values), target)).set("componentType", type);
        bounds.set("count", values.size() / components).set("type", type_name(components));
        return append(accessors_, std::move(bounds));
    }

    // Makes values last until finish().
    template <class T>
    const std::vector<T>& keep(std::vector<T> values) {
        const auto kept = std::make_shared<std::vector<T>>(std::move(values));
        kept_.push_back(kept);
        return *kept;
    }

    // Puts an extension's object among `extensions`, and declares it.
    void extend(JsonObject& extensions, std::string_view name, const JsonObject& extension);

    // Throws Error if the file would pass the format's limit.
    [[nodiscard]] Buffer<std::byte> finish(JsonObject root) const;

    // Empty if glTF has no such type.
    [[nodiscard]] static std::string_view type_name(int components);

private:
    struct Piece {
        std::span<const std::byte> bytes;
        size_t offset;
    };
    std::vector<Piece> pieces_;
    size_t size_ = 0;
    std::vector<std::shared_ptr<const void>> kept_;
    std::vector<JsonObject> views_, accessors_;
    std::set<std::string_view> extensions_;
};

// A file must spell out whatever its animations point to, even where that is otherwise implied.
class AnimatedPaths {
public:
    explicit AnimatedPaths(std::span<const Animation> animations);

    // Whether the path from this item to any of its animated properties has `key` in it.
    [[nodiscard]] bool pass(Subject subject, size_t index, std::string_view key) const;

private:
    std::map<std::pair<Subject, size_t>, std::string> paths_;
};

// Sets the root's materials, textures, samplers and images. `pictures` must last until finish().
void add_materials(const Scene& scene, const AnimatedPaths& animated, Pictures& pictures, GlbFile& file,
                   JsonObject& root, Warnings& warnings);

// One for the mesh's triangles, one for its lines and one for its points, where it has them. The positions
// are the stored ones, which the mesh's origin has yet to be added to.
[[nodiscard]] std::vector<JsonObject> add_primitives(const Mesh& mesh, GlbFile& file, Warnings& warnings);

}  // namespace halation::writing
