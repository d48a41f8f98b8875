// Each function takes a struct of the stage, and returns it with its pointers leading into the device's
// memory.
#include "cuda/upload.h"

#include <halation/error.h>

#include <algorithm>

#include "stage/decor_data.h"
#include "stage/measured_data.h"
#include "stage/optics.h"
#include "stage/strands.h"
#include "stage/tables.h"

namespace halation {
namespace {

class Uploader {
public:
    Uploader(const Stage& stage, Mirror& mirror) : stage_(stage), mirror_(mirror) {}

    StageData stage_data() {
        const StageData host = stage_.data();
        StageData data{.vertices = mirror_.copy(stage_.meshes.vertices),
                       .triangles = reinterpret_cast<const int32_t*>(mirror_.copy(stage_.meshes.triangles)),
                       .instances = mirror_.copy(stage_.instances),
                       .materials = each_of(std::span(stage_.materials.materials)),
                       .lights = mirror_.copy(stage_.lights),
                       .light_count = host.light_count,
                       .environment = moved(host.environment),
                       .ggx_table = lobe_table(host.ggx_table),
                       .sheen_table = lobe_table(host.sheen_table),
                       .fields = each_of(std::span(stage_.fields.compiled)),
                       .field_placements = mirror_.copy(stage_.fields.placements),
                       .texture_filter = host.texture_filter,
                       .shading = host.shading};
        if (stage_.strands) data.strands = one(StageStrands{mirror_.copy(stage_.strands->segments())});
        return data;
    }

    LightData moved(LightData lights) {
        lights.emitters = mirror_.copy(lights.emitters, lights.emitter_count);
        lights.nodes = mirror_.copy(lights.nodes, lights.node_count);
        lights.emitter_offsets = mirror_.copy(lights.emitter_offsets, stage_.instances.size());
        lights.sky = mirror_.copy(lights.sky, sky_level_start(lights.sky_depth));
        lights.suns = {mirror_.copy(lights.suns), lights.suns.size()};
        return lights;
    }

private:
    template <class T>
    const T* one(const T& value) {
        return mirror_.copy(&value, 1);
    }

    template <class T, class Moved = std::conditional_t<std::is_same_v<T, CompiledField>, FieldData, T>>
    const Moved* each_of(std::span<const T> all) {
        std::vector<Moved> results;
        results.reserve(all.size());
        for (const T& element : all) results.push_back(moved(element));
        return mirror_.copy(results);
    }

    // For what many materials point to, so that it is read only once.
    template <class T>
    const T* shared(const T* host, const auto& upload) {
        if (!host) return nullptr;
        if (!shared_.contains(host)) shared_.emplace(host, upload());
        return static_cast<const T*>(shared_.at(host));
    }

    const float* lobe_table(const float* table) {
        return shared(table,
                      [&] { return mirror_.copy(table, (tables::roughness_steps + 1) * tables::row_words); });
    }

    template <class Texel>
    void move_pyramid(const Texel*& texels, const Level*& levels, int level_count) {
        if (!texels) return;
        texels =
            shared(texels, [&] { return mirror_.copy(texels, texels_through(levels[level_count - 1])); });
        levels = mirror_.copy(levels, level_count);
    }

    void move_map(Map& map) { move_pyramid(map.texels, map.levels, map.level_count); }

    StageEnvironment moved(StageEnvironment sky) {
        move_pyramid(sky.texels, sky.levels, panorama_level_count);
        move_pyramid(sky.cube_texels, sky.cube_faces, 6);
        return sky;
    }

    FieldData moved(const CompiledField& field) {
        return {mirror_.copy(field.nodes), mirror_.copy(field.steps), mirror_.copy(field.heights),
                field.data().hop};
    }

    StageMaterial moved(StageMaterial material) {
        for (ColorMap& color : material.color_maps) move_map(color.map);
        for (ScalarMap& scalar : material.scalar_maps) move_map(scalar.map);
        for (Map* map :
             {&material.normal_map, &material.coat_normal_map, &material.alpha_map, &material.tangent_map})
            move_map(*map);
        material.glass_table = lobe_table(material.glass_table);
        material.decor = shared(material.decor, [&] { return one(moved(*material.decor)); });
        material.measured = shared(material.measured, [&] { return one(moved(*material.measured)); });
        if (material.fibre) {
            StageFibre fibre = *material.fibre;
            fibre.blurred = nullptr, material.fibre = one(fibre);
        }
        material.probe = nullptr;
        return material;
    }

    Decor moved(Decor decor) {
        decor.places = shared(decor.places, [&] {
            const auto& [to_object, decals, decal_count] = *decor.places;
            return one(DecorPlaces{mirror_.copy(to_object, stage_.instances.size()),
                                   each_of(std::span(decals, decal_count)), decal_count});
        });
        decor.patterns = each_of(std::span(decor.patterns, decor.pattern_count));
        move_map(decor.bump_map), move_map(decor.light_map);
        return decor;
    }

    StageDecal moved(StageDecal decal) {
        move_map(decal.map);
        return decal;
    }

    StagePattern moved(StagePattern pattern) {
        pattern.stops = mirror_.copy(pattern.stops, pattern.stop_count);
        move_pyramid(pattern.volume.texels, pattern.volume.levels, pattern.volume.level_count);
        return pattern;
    }

    StageMeasured moved(StageMeasured brdf) {
        brdf.colors =
            mirror_.copy(brdf.colors, size_t(brdf.phi_count) * brdf.layers * brdf.height * brdf.width);
        for (StagePlane* plane : {&brdf.ndf, &brdf.sigma})
            plane->values = mirror_.copy(plane->values, size_t(plane->width) * plane->height);
        brdf.thetas = mirror_.copy(brdf.thetas, brdf.theta_count),
        brdf.phis = mirror_.copy(brdf.phis, brdf.phi_count);
        for (StageWarp* warp : {&brdf.focus, &brdf.facets}) {
            const size_t rows = size_t(brdf.phi_count) * brdf.theta_count * warp->height;
            warp->nodes = mirror_.copy(warp->nodes, rows * warp->width),
            warp->rows = mirror_.copy(warp->rows, rows);
        }
        return brdf;
    }

    const Stage& stage_;
    Mirror& mirror_;
    std::map<const void*, const void*> shared_;
};

}  // namespace

void check_device_can_trace(const Stage& stage) {
    if (stage.media)
        throw Error("device cuda cannot trace media, such as fog, clouds or smoke; use device cpu");
    const auto is_combined = [](const CompiledField& field) { return field.nodes.size() > 1; };
    if (std::ranges::any_of(stage.fields.compiled, is_combined)) {
        throw Error(
            "device cuda cannot trace unions, intersections, differences or blends of shapes; "
            "use device cpu, or convert the scene to GLB");
    }
}

DeviceFrame upload_frame(const TraceFrame& frame, Mirror& mirror) {
    check_device_can_trace(frame.stage);
    Uploader uploader(frame.stage, mirror);
    DeviceFrame moved{
        .stage = uploader.stage_data(),
        .settings = frame.paths,
        .camera = camera_rays(frame.view),
        .footprint = frame.view.footprint_width(),
        .has_fields = !frame.stage.fields.compiled.empty(),
        .has_see_through = std::ranges::any_of(frame.stage.materials.materials, &StageMaterial::see_through)};
    moved.settings.lights = uploader.moved(frame.paths.lights);
    moved.camera.optics = mirror.copy(moved.camera.optics, 1);
    return moved;
}

}  // namespace halation
