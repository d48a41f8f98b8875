#include "formats/scene_file/stock.h"

#include <fmt/format.h>

#include <atomic>
#include <numeric>

#include "core/limits.h"
#include "core/parallel.h"
#include "scene/graft.h"

namespace halation::scene_file {
namespace {

void check_triangles(uint64_t count, const Place& place) {
    if (count > limits::triangles)
        place.fail(
            fmt::format("the scene would store more triangles than the limit of {}", limits::triangles));
}

Scene load_model(const ModelContent& model, const Source& parent) {
    if (model.make) return model.make();
    Source source(model.file, model.variant, parent);
    read_any_format(source);
    return std::move(source.scene);
}

void make_shape(const ShapeContent& shape, Scene& made) {
    made.meshes = shape.make_meshes(made.warnings);
    std::vector<uint32_t>& meshes = made.nodes.emplace_back().meshes;
    meshes.resize(made.meshes.size());
    std::iota(meshes.begin(), meshes.end(), 0);
}

}  // namespace

Stock::Stock(const Library& library) : source_(library.source) {
    std::vector<Scene> made(library.contents.size());
    std::atomic<uint64_t> triangles = 0;
    parallel_jobs(made.size(), [&](size_t i) {
        const Content& content = library.contents[i];
        check_triangles(triangles, content.place);
        at(content.place, [&] {
            if (const auto* model = std::get_if<ModelContent>(&content.what))
                made[i] = load_model(*model, source_);
            if (const auto* shape = std::get_if<ShapeContent>(&content.what)) make_shape(*shape, made[i]);
        });
        for (const Mesh& mesh : made[i].meshes) triangles += mesh.triangles.size();
    });
    for (size_t i = 0; i < made.size(); ++i) {
        take_in(made[i], library.contents[i]);
        made_.emplace(&library.contents[i], std::move(made[i]));
    }
}

void Stock::take_in(Scene& made, const Content& content) {
    Scene& scene = source_.scene;
    for (const auto& file : made.files) source_.add_file(file);
    const std::string origin =
        made.files.empty() ? content.place.words() : made.files.front().filename().string();
    for (const std::string& warning : made.warnings)
        source_.warn(origin.empty() ? warning : fmt::format("{}: {}", origin, warning));

    const size_t first = scene.meshes.size();
    move_assets(scene, made);
    std::vector<uint32_t> uses;
    for (Mesh& mesh : std::span(scene.meshes).subspan(first)) {
        const uint32_t own = mesh.field_part == 0 ? no_material : mesh.field_part - 1;
        const uint32_t material = std::holds_alternative<ShapeContent>(content.what) ? own : mesh.material;
        uses.push_back(index_of({add_geometry(std::move(mesh), content.place), material}));
    }
    scene.meshes.resize(first);
    for (Node& node : made.nodes) {
        for (uint32_t& mesh : node.meshes) mesh = uses[mesh - first];
    }
}

uint32_t Stock::index_of(Use use) {
    const auto [entry, is_new] =
        use_indices_.try_emplace(uint64_t{use.geometry} << 32 | use.material, uses_.size());
    if (is_new) uses_.push_back(use);
    return entry->second;
}

uint32_t Stock::add_geometry(Mesh mesh, const Place& place) {
    check_triangles(triangles_ += mesh.triangles.size(), place);
    geometries_.push_back(std::move(mesh));
    return geometries_.size() - 1;
}

void Stock::deliver(std::span<Node> nodes, const Place& place) {
    std::vector<Mesh>& meshes = source_.scene.meshes;
    std::vector<std::optional<uint32_t>> mesh_of_use(uses_.size());
    std::vector<Use> needed;
    std::vector<uint32_t> users(geometries_.size());
    uint64_t triangles = 0;
    for (Node& node : nodes) {
        for (uint32_t& index : node.meshes) {
            if (!mesh_of_use[index]) {
                mesh_of_use[index] = meshes.size() + needed.size();
                ++users[needed.emplace_back(uses_[index]).geometry];
                triangles += mesh_of(index).triangles.size();
            }
            index = *mesh_of_use[index];
        }
    }
    check_triangles(triangles, place);
    for (const Use& use : needed) {
        Mesh& geometry = geometries_[use.geometry];
        meshes.push_back(--users[use.geometry] == 0 ? std::move(geometry) : Mesh(geometry));
        meshes.back().material = use.material;
    }
}

void list_files_of_models(const Library& library) {
    for (const Content& content : library.contents) {
        const auto* model = std::get_if<ModelContent>(&content.what);
        if (model == nullptr || model->make) continue;
        Source source(model->file, model->variant, library.source);
        for (const auto& file : files_named_by(source)) library.source.add_file(file);
    }
}

}  // namespace halation::scene_file
