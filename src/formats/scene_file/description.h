#pragma once

// What scene files say, once they are read and before anything is built from them.
#include <halation/error.h>

#include <deque>
#include <functional>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include "formats/scene_file/animation.h"
#include "formats/scene_file/hair.h"
#include "formats/scene_file/placement.h"
#include "formats/scene_file/refinement.h"
#include "formats/source.h"

namespace halation::scene_file {

// Runs `work`, and puts the place on its errors.
template <class Work>
auto at(const Place& place, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        place.fail(error.what());
    } catch (const std::invalid_argument& error) {
        place.fail(error.what());
    }
}

struct Object;

// A mesh's `field_part` is 1 more than the index of its material, or 0 if it takes the object's.
struct ShapeContent {
    std::function<std::vector<Mesh>(std::vector<std::string>& warnings)> make_meshes;
};

struct ModelContent {
    std::filesystem::path file;
    std::string variant;
    std::function<Scene()> make;  // In place of a file.
};

// A group, or a whole scene file.
struct GroupContent {
    std::vector<const Object*> members;
    Scene lights;  // With their nodes, and an animation if they are animated.
    Scene decals;  // With their nodes.
    bool is_file = false;
};

// What an object shows. Objects that show the same share one.
struct Content {
    std::variant<ShapeContent, ModelContent, GroupContent> what;
    Place place;
    size_t depth = 1;  // Of groups within groups.
};

// What is to become of one of a model's materials, or of all if the name is "*".
struct MaterialChange {
    std::string_view name;
    const SceneValue* value;
    Scope* scope;
    std::string recipe;
};

enum class Anchor : uint8_t { origin, center, bottom };

struct Object {
    std::string name;
    Place place;
    const Content* content = nullptr;
    double content_scale = 1;  // Spheres of all sizes share a mesh.
    bool visible = true;
    std::optional<bool> separate, backdrop;
    bool is_plane = false;

    std::optional<Axis> up;
    std::optional<Vec3d> fit;
    std::optional<Anchor> anchor;
    Placement placement;
    std::vector<Array> arrays;  // Each repeats what those before it make.

    std::optional<uint32_t> material;
    std::vector<MaterialChange> changes;
    Refinement refinement;
    std::optional<Coat> hair;
    Action action;
    std::shared_ptr<const Body> body;
    std::shared_ptr<const Scene> decals;  // With their nodes, if it has any.
};

struct Library;

// One scene file, and the names in it.
struct Scope {
    Library& library;
    std::filesystem::path file;  // Empty for what a program hands over.
    std::filesystem::path folder;
    SceneValue parsed;

    template <class T>
    struct Named {
        const SceneValue* value = nullptr;
        bool ambiguous = false, being_read = false;
        std::optional<T> result;
    };
    std::unordered_map<std::string_view, Named<uint32_t>> materials;
    std::unordered_map<std::string_view, Named<const Object*>> objects;
    std::unordered_map<std::string, uint32_t> unnamed_materials;  // By their recipes.

    [[nodiscard]] const std::filesystem::path* file_or_null() const { return file.empty() ? nullptr : &file; }
};

// All that a scene file and those that it includes describe. Materials and images go straight to
// source.scene.
struct Library {
    Source& source;
    const MaterialNames* earlier_names = nullptr;
    size_t earlier_materials = source.scene.materials.size();

    std::deque<Scope> scopes;
    std::deque<Object> objects;
    std::deque<Content> contents;
    std::unordered_map<std::string, const Content*> by_recipe;  // Null for a scene file that is being read.
    std::unordered_map<std::string, std::shared_ptr<const Image<float>>> height_images;
    // By a camera's name and a size: the image, and where it was first asked for.
    std::map<std::tuple<std::string, int, int>, std::pair<uint32_t, Place>> pictures;
    std::unordered_map<std::string, Vec4d> spectra;  // By their recipes: the colour, and the efficacy.
    std::map<std::pair<std::string_view, std::map<std::string, double>>, std::shared_ptr<const MeasuredBrdf>>
        formulas;
    std::vector<Animation> animations;  // They all play together.
    std::vector<Vec4d> scattered;       // The centres and radii of balls that are taken.
    size_t depth = 0;                   // Of the reading.
};

// One more level of groups, instances, files or base materials, for as long as this lasts.
class Deeper {
public:
    explicit Deeper(const Given& given);
    Deeper(const Deeper&) = delete;
    Deeper& operator=(const Deeper&) = delete;
    ~Deeper() { --depth_; }

private:
    size_t& depth_;
};

}  // namespace halation::scene_file
