#include "stage/strands.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "stage/fibre.h"

namespace halation {
namespace {

// A preview adds up four places across a fibre, whose lobes must overlap.
constexpr float preview_blur = 0.25f;

void check_segment_count(uint64_t count) {
    if (count > limits::fibre_segments)
        throw Error(fmt::format("there are {} segments of hair, counting every instance; the limit is {}",
                                count, limits::fibre_segments));
}

void warn_of_idle_fibre(const Material& material, std::vector<std::string>& warnings) {
    const std::string warning = printable(fmt::format(
        "material '{}': fibre is left out: it is only for lines that have widths", material.name));
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
}

}  // namespace

std::shared_ptr<Strands> Strands::of(Stage& stage, std::vector<std::string>& warnings) {
    std::shared_ptr<Strands> strands;
    std::map<int32_t, OfMesh> twins;
    for (uint32_t i = 0; i < stage.materials.of_mesh.size(); ++i) {
        const VertexPlan& plan = stage.parts.plans[i];
        const Mesh& mesh = *plan.mesh;
        if (plan.material->fibre && !has_fibres(mesh)) warn_of_idle_fibre(*plan.material, warnings);
        if (plan.faces || !has_fibres(mesh) || stage.parts.strokes.at(i).is_ink) continue;
        if (!strands) strands = std::make_shared<Strands>();
        const auto [twin, is_new] = twins.try_emplace(stage.materials.of_mesh[i]);
        if (is_new)
            twin->second = strands->add_materials(stage.materials, twin->first, plan.material->fibre.get());

        std::vector<StrandSegment>& segments = strands->segments_;
        check_segment_count(segments.size() + mesh.lines.size());
        OfMesh& own = strands->of_mesh_[i] = twin->second;
        own.first_segment = int32_t(segments.size()), own.segment_count = int32_t(mesh.lines.size());
        for (const auto [a, b] : mesh.lines)
            segments.push_back({{a, b}, {mesh.widths[a] / 2, mesh.widths[b] / 2}});
        strands->data.segments = segments.data();
    }
    return strands;
}

Strands::OfMesh Strands::add_materials(StageMaterials& materials, int32_t plain, const Fibre* fibre) {
    StageMaterial material = materials.materials[plain];
    if (fibre != nullptr && !material.unlit) {
        StageFibre& staged = fibres_.emplace_back(stage_fibre(*fibre));
        staged.blurred = &fibres_.emplace_back(stage_fibre(*fibre, preview_blur));
        material.fibre = &staged;
    }
    const auto add = [&] {
        materials.materials.push_back(material);
        return int32_t(materials.materials.size() - 1);
    };
    OfMesh twins{};
    twins.ribbon_material = add();
    material.on_strands = true;
    twins.material = add();
    if (material.see_through || material.shows_scenery) return twins;
    material.on_strands = false, material.see_through = true, material.alpha_mode = AlphaMode::blend;
    material.alpha_map = {};
    if (material.layout.color == 0)
        material.layout.color = std::exchange(material.layout.stride, material.layout.stride + 4);
    twins.faint_material = add();
    return twins;
}

void Strands::place(Stage& stage) {
    thicket_depths = {}, data.thicket = {};
    uint64_t total = 0;
    for (StageInstance& instance : stage.instances) {
        if (const OfMesh* own = of_mesh(instance.mesh))
            instance.material = own->material, total += own->segment_count;
    }
    check_segment_count(total);
}

}  // namespace halation
