// A shape that topology optimisation finds. Its animation, if it has one, shows the iterations.
#include <halation/topology.h>

#include <fmt/format.h>

#include <algorithm>

#include "formats/mesh_builder.h"
#include "formats/scene_file/bodies/kinds.h"
#include "formats/scene_file/shapes.h"

namespace halation::scene_file {
namespace {

struct SupportDraft {
    Pin where;
    std::string axes = "xyz";
};

void declare_design_support(Keys& key, SupportDraft& support) {
    declare_region(key, support.where);
    key("axes", support.axes, any_text, R"(Those along which it holds: "y" is a roller. Default: "xyz".)");
    if (support.axes.empty() || support.axes.find_first_not_of("xyz") != std::string::npos)
        key.find("axes")->must_be(R"(some of x, y and z, such as "xz")");
}

void declare_design_load(Keys& key, body::Load& load) {
    declare_region(key, load.where);
    key("force", load.force, point, "In all; it is spread evenly.");
    key.require({"force"});
}

// One box, or a list of them.
std::vector<Box3d> read_design_boxes(const Given& given) {
    const auto* first = std::get_if<SceneValue::List>(&items_of(given, 1).front().content);
    const bool is_one =
        first == nullptr || first->empty() || std::holds_alternative<double>(first->front().content);
    return is_one ? std::vector{Corners::read(given)} : ListOf{two_corners}.read(given);
}
constexpr Custom<std::vector<Box3d>> design_boxes{
    read_design_boxes,
    [](Reference& /*unused*/) { return either({Corners::type(), list_type(Corners::type())}); }};

// What misses the design is left so, to be reported.
Box3d box_in_design(const Pin& region, const Vec3d& size) {
    Box3d box = region.box.value_or(Box3d{-size / 2.0, size / 2.0});
    for (const Vec3d& side : region.sides) {
        const int axis = side.x != 0 ? 0 : side.y != 0 ? 1 : 2;
        const double end = side[axis] * size[axis] / 2;
        box.min[axis] = box.max[axis] = std::clamp(end, box.min[axis], box.max[axis]);
    }
    if (!region.near) return box;
    const bool is_alone = !region.box && region.sides.empty();
    box.min = box.max = is_alone ? *region.near : clamp(*region.near, box.min, box.max);
    return box;
}

void add_design(Scene& scene, const Design& design) {
    scene.meshes.push_back(mesh_design(design));
    scene.nodes.push_back(
        {.name = fmt::format("iteration {}, compliance {:.6g}", design.iterations, design.compliance),
         .meshes = {uint32_t(scene.nodes.size())}});
}

// Each stage shows in turn. The last is the rest pose, and has the last fifth of the time.
void add_replay(Scene& scene, double seconds) {
    const size_t last = scene.nodes.size() - 1;
    const auto start = [&](size_t stage) {
        return stage == 0 ? 0 : 0.8 * seconds * double(stage) / double(last);
    };
    Animation& animation = scene.animations.emplace_back(Animation{.name = "iterations"});
    for (uint32_t i = 0; i <= last; ++i) {
        scene.nodes[i].visible = i == last;
        Track& track =
            animation.tracks.emplace_back(Track{.index = i,
                                                .property = "visible",
                                                .interpolation = Interpolation::step,
                                                .times = {start(i), i == last ? seconds : start(i + 1)},
                                                .values = {1, double(i == last)}});
        if (i > 0) track.times.insert(track.times.begin(), 0), track.values.insert(track.values.begin(), 0);
    }
}

Scene optimized_model(const DesignProblem& problem, std::optional<double> replay) {
    Scene scene;
    int shown = 0;
    const Design design = optimize(problem, [&](const Design& now) {
        // Late iterations change little, so ever fewer are shown: at most 70.
        if (replay && now.iterations > shown + shown / 12) add_design(scene, now), shown = now.iterations;
        return true;
    });
    if (shown != design.iterations) add_design(scene, design);
    scene.materials.push_back(default_material(scene.meshes.back()));
    if (replay) add_replay(scene, *replay);
    return scene;
}

constexpr std::string_view design_filters[]{"sensitivity", "density"};

}  // namespace

void declare_optimized(Keys& key, ShapeDraft& draft) {
    DesignProblem problem;
    std::vector<SupportDraft> supports;
    std::vector<body::Load> loads;
    std::optional<double> replay;
    key("size", problem.size, extent,
        "Of the box that it may fill. Supports and loads are placed from its middle.");
    key("planar", problem.planar, flag, "A plate, the same all the way along Z, in plane stress.");
    key("cell", problem.cell, amount,
        "The side of a cell. 0 makes about 16,000, or 8,000 in a plate; the limit is 2,000,000.");
    key("support", supports, OneOrMore<SupportDraft>{{"support", declare_design_support, true}},
        "What holds it.");
    key("load", loads, OneOrMore<body::Load>{{"design-load", declare_design_load}},
        "What it carries, all at once.");
    key("solid", problem.solid, design_boxes, "Boxes that must be filled.");
    key("empty", problem.empty, design_boxes, "Boxes that must stay clear.");
    key("volume", problem.volume, Number{0.01, 1}, "The share of the box to fill.");
    key("replay", replay, positive, "Gives it an animation of so many seconds, which shows its iterations.");
    key("filter", problem.filter, Choice<DesignFilter>{design_filters},
        "What is averaged over neighbouring cells.");
    key("radius", problem.radius, Number{1, 10},
        "Of the filter, in cells. More gives fewer, thicker members.");
    key("penalty", problem.penalty, Number{1, 6}, "A cell's stiffness is its density to this power.");
    key("young", problem.young, positive,
        "Young's modulus. It scales the compliance, and does not change the shape.");
    key("poisson", problem.poisson, Number{0, 0.45}, "Poisson's ratio.");
    key("min_density", problem.min_density, share, "No free cell gets less.");
    key("move", problem.move, Number{0.001, 1}, "The most that a density changes in one iteration.");
    key("tolerance", problem.tolerance, share, "It ends when no density changes by more than this.");
    key("iterations", problem.iterations, whole(1, 2000), "It ends after so many at the latest.");
    key.require({"support"}), key.require({"load"});
    for (const auto& [where, axes] : supports) {
        const auto holds = [&text = axes](char axis) { return text.find(axis) != std::string::npos; };
        problem.supports.push_back(
            {box_in_design(where, problem.size), {holds('x'), holds('y'), holds('z')}});
    }
    for (const body::Load& load : loads)
        problem.loads.push_back({box_in_design(load.where, problem.size), load.force});
    draft.make_model = [problem, replay] { return optimized_model(problem, replay); };
}

}  // namespace halation::scene_file
