// A scene file as a whole, and the ways in.
#include <halation/compose.h>

#include <fmt/format.h>

#include <algorithm>

#include "formats/scene_file/assembly.h"
#include "formats/scene_file/bodies/bodies.h"
#include "formats/scene_file/camera_settings.h"
#include "formats/scene_file/cameras.h"
#include "formats/scene_file/decals.h"
#include "formats/scene_file/lights.h"
#include "formats/scene_file/materials.h"
#include "formats/scene_file/objects.h"
#include "formats/scene_file/settings.h"
#include "formats/scene_file/stock.h"
#include "formats/scene_file/textures.h"
#include "formats/text.h"
#include "scene/graft.h"

namespace halation {
namespace scene_file {
namespace {

constexpr int newest_version = 1;

struct Document {
    GroupContent group{.is_file = true};
    Scene cameras;
    std::vector<Setting> settings;
    std::shared_ptr<const Physics> physics;
};

bool sets(std::span<const Setting> settings, std::string_view name) {
    return std::ranges::count(settings, name, &Setting::name) > 0;
}

void declare_document(Keys& key, Document& document) {
    double version = newest_version;
    size_t material_count = 0;
    Lighting lighting;
    key("version", version, whole(1, 1e9), "Of the format. A later one than the program knows is refused.");
    if (version > newest_version)
        key.find("version")->fail(
            fmt::format("this is version {} of the scene format, and this halation reads version {}", version,
                        newest_version));
    key("render", document.settings, settings_form, "Any [render option](options.md) but `checkpoint`.");
    key("camera", document.cameras, cameras_form, "The first is the default.");
    key("light", lighting, lights_form, "");
    key("material", material_count, named_materials, "Objects use them by name.");
    if (const std::optional<Given> objects = key.find("object")) find_object_names(*objects);
    key("object", document.group.members, objects_form, "");
    key("decal", document.group.decals, decals_form, "Images cast onto whatever is there.");
    declare_physics(key, document.physics);

    document.group.lights = std::move(lighting.lights);
    for (const Setting& setting : lighting.environment) {
        if (sets(document.settings, setting.name))
            key.find("render")->fail(
                fmt::format("{} cannot be combined with an environment light", setting.name));
        document.settings.push_back(setting);
    }
}
constexpr TableOf<Document> document_table{"scene", declare_document};

std::string recipe_of(const std::filesystem::path& canonical) { return "scene " + canonical.string(); }

Scope& open(Library& library, const std::filesystem::path& file, std::string_view text) {
    Scope& scope = library.scopes.emplace_back(Scope{library, file, file.parent_path()});
    scope.parsed = parse_toml(text, scope.file_or_null());
    return scope;
}

bool has_lights(const Content& content) {
    const auto* group = std::get_if<GroupContent>(&content.what);
    return group != nullptr && !group->lights.lights.empty();
}

void add_to_every_animation(std::vector<Animation> parts, Scene& scene) {
    Animation all{.name = "scene"};
    for (Animation& part : parts) merge(all, std::move(part));
    if (all.tracks.empty() && all.paths.empty() && all.chains.empty()) return;
    for (Animation& animation : scene.animations) merge(animation, all);
    if (scene.animations.empty()) scene.animations.push_back(std::move(all));
}

void read_outermost(const Given& given) {
    Library& library = given.scope.library;
    Scene& scene = library.source.scene;
    Document document = document_table.read(given);
    if (library.source.only_files) {
        list_files_of_models(library);
        return;
    }
    const Content content = group_content(std::move(document.group), given.place());
    assemble(content, library);
    find_pictured_cameras(library, document.cameras.cameras);

    for (const Animation& animation : document.cameras.animations)
        library.animations.push_back(grafted(animation, scene, true));
    for (const Setting& setting : document.cameras.settings)
        document.settings.push_back(for_camera(setting, scene.cameras.size()));
    for (const SceneCamera& camera : document.cameras.cameras)
        scene.cameras.emplace_back(camera).node += scene.nodes.size();
    graft(scene, document.cameras, std::nullopt);
    add_to_every_animation(std::move(library.animations), scene);
    if (document.physics) scene.physics = document.physics;

    std::erase_if(scene.settings,
                  [&](const Setting& earlier) { return sets(document.settings, earlier.name); });
    scene.settings.insert(scene.settings.end(), document.settings.begin(), document.settings.end());
    if (given.scope.file.empty() || sets(scene.settings, "env")) return;
    if (has_lights(content) || std::ranges::any_of(library.contents, has_lights))
        scene.settings.push_back({"env", "none"});
}

}  // namespace

const Content* include(const std::filesystem::path& file, const Given& given) {
    Library& library = given.scope.library;
    if (const auto [entry, is_new] = library.by_recipe.try_emplace(recipe_of(file)); !is_new) {
        if (entry->second == nullptr)
            given.fail(fmt::format("{} would include itself", in_quotes(Words::read(given))));
        return entry->second;
    }
    Source source = at(given.place(), [&] { return Source(file, "", library.source); });
    Scope& scope = open(library, file, source.plain_text());
    Document document = document_table.read({scope.parsed, "a scene", scope});
    return library.by_recipe[recipe_of(file)] =
               &library.contents.emplace_back(group_content(std::move(document.group), given.place()));
}

Reference describe_tables() {
    Reference reference;
    (void)document_table.type(reference);
    return reference;
}

}  // namespace scene_file

void read_scene_file(Source& source) {
    scene_file::Library library{source};
    std::error_code no_such_file;
    library.by_recipe[scene_file::recipe_of(canonical(source.file(), no_such_file))] = nullptr;
    scene_file::Scope& scope = scene_file::open(library, source.file(), source.plain_text());
    if (std::get<SceneValue::Table>(scope.parsed.content).empty()) throw FileError(source.file(), "is empty");
    scene_file::read_outermost({scope.parsed, "a scene", scope});
    drop_unused(source.scene);
}

namespace {

void add_table(Scene& scene, const SceneValue& table, MaterialNames& materials, Source& source) {
    const auto lists = [](Scene& s) {
        return std::tie(s.nodes, s.meshes, s.materials, s.images, s.skins, s.lights, s.decals, s.files,
                        s.warnings);
    };
    const auto sizes =
        std::apply([](const auto&... list) { return std::array{list.size()...}; }, lists(scene));
    source.scene = std::move(scene);
    try {
        scene_file::Library library{source, &materials};
        scene_file::Scope& scope = library.scopes.emplace_back(scene_file::Scope{library});
        scene_file::read_outermost({table, "a scene", scope});
        for (const auto& [name, material] : scope.materials) materials[std::string(name)] = *material.result;
    } catch (...) {
        scene = std::move(source.scene);
        std::apply([size = sizes.begin()](auto&... list) mutable { (list.resize(*size++), ...); },
                   lists(scene));
        throw;
    }
    scene = std::move(source.scene);
}

}  // namespace

void add_to_scene(Scene& scene, const SceneValue& table, const LoadOptions& options) {
    Source source({}, "<input>", options);
    MaterialNames none;
    add_table(scene, table, none, source);
}

void add_trusted(Scene& scene, const SceneValue& table, MaterialNames& materials,
                 const LoadOptions& options) {
    Source source({}, "<input>", options);
    source.is_trusted = true;
    add_table(scene, table, materials, source);
}

void add_to_scene(Scene& scene, std::string_view text, const LoadOptions& options) {
    add_to_scene(scene, scene_file::parse_toml(text, nullptr), options);
}

}  // namespace halation
