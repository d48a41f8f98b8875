#include "geometry/field/compile.h"

#include <halation/transform.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/parallel.h"
#include "geometry/field/bounds.h"
#include "geometry/field/check.h"
#include "geometry/field/shapes.h"
#include "geometry/kernels.h"

namespace halation {
namespace {

using Kind = FieldNode::Kind;

// The tree before it is flattened. All of it is in the field's space.
struct Branch {
    FieldNode node;
    Box3d box;
    std::vector<Branch> operands;
};

// What a field inherits from the combinations around it.
struct Surroundings {
    Mat4d to_field{1};
    double least_stretch = 1, most_stretch = 1;
    double reach = 0;
    bool is_cutter = false;
    ShapeSetting setting;
    Box3d room;  // As the setting's, but in the field's space.
};

Branch make_branch(const Field& field, Surroundings around, CompiledField& tables);

Branch shape_branch(const Field& field, const Surroundings& around, CompiledField& tables) {
    Mat4d to_local = inverse(around.to_field);
    ShapeSetting setting = around.setting;
    setting.room = transform_box(to_local, around.room);
    FieldNode node = shape_node(field.shape, setting, tables);
    to_local[3].y += node.to_local[1].w;
    for (int row = 0; row < 3; ++row) node.to_local[row] = transpose(to_local)[row];
    node.part = field.part;
    node.is_cutter = around.is_cutter;
    node.scale = float(around.least_stretch);
    node.gain = float(around.least_stretch / around.most_stretch);
    tables.parts.push_back(field.part);
    return {node, shape_bounds(node, inverse(to_local)), {}};
}

Box3d combined_bounds(const Branch& branch) {
    const std::vector<Branch>& operands = branch.operands;
    Box3d box = operands[0].box;
    if (branch.node.kind == Kind::unite) {
        for (const Branch& operand : operands) box.add(operand.box);
        return grown(box,
                     branch.node.blend / branch.node.gain * std::min(double(operands.size() - 1) / 4, 1.));
    }
    if (branch.node.kind == Kind::subtract) return box;
    std::vector<Vec4d> planes;
    for (const Branch& operand : operands) {
        box = common_part(box, operand.box);
        if (operand.node.kind == Kind::half_space) planes.emplace_back(operand.node.to_local[1]);
    }
    return cut_by(box, planes);
}

Branch combine(Kind kind, float blend, std::vector<Branch> operands, const Surroundings& around) {
    if (operands.size() == 1) return std::move(operands[0]);
    Branch branch;
    FieldNode& node = branch.node;
    node.kind = kind, node.blend = blend, node.reach = float(around.reach), node.is_cutter = around.is_cutter;
    node.is_marched = blend > 0;
    for (Branch& operand : operands) {
        node.gain = std::min(node.gain, operand.node.gain);
        node.is_distance = node.is_distance && operand.node.is_distance;
        node.needs_ranges = node.needs_ranges || operand.node.needs_ranges;
        if (kind != Kind::subtract && operand.node.kind == kind && blend == 0 && operand.node.blend == 0) {
            std::ranges::move(operand.operands, std::back_inserter(branch.operands));
        } else {
            branch.operands.push_back(std::move(operand));
        }
    }
    branch.box = combined_bounds(branch);
    return branch;
}

Branch combination_branch(const shape::Combination& combination, Surroundings around, CompiledField& tables) {
    using shape::Operation;
    const auto blend = float(combination.blend * around.least_stretch);
    around.reach += 2 * blend;
    around.setting.is_blended |= blend > 0;
    around.setting.is_enclosed |= combination.operation == Operation::intersect;
    Surroundings others = around;
    if (combination.operation == Operation::subtract)
        others.is_cutter = !around.is_cutter, others.setting.is_enclosed = true;

    std::vector<Branch> operands;
    operands.reserve(combination.of.size());
    for (const Field& field : combination.of)
        operands.push_back(make_branch(field, operands.empty() ? around : others, tables));
    if (combination.operation != Operation::subtract)
        return combine(combination.operation == Operation::unite ? Kind::unite : Kind::intersect, blend,
                       std::move(operands), around);

    if (operands.size() > 2) {
        std::vector<Branch> cutters(std::make_move_iterator(operands.begin() + 1),
                                    std::make_move_iterator(operands.end()));
        operands.resize(1);
        operands.push_back(combine(Kind::unite, blend, std::move(cutters), others));
    }
    return combine(Kind::subtract, blend, std::move(operands), around);
}

Branch make_branch(const Field& field, Surroundings around, CompiledField& tables) {
    around.to_field *= field.transform;
    around.least_stretch /= greatest_stretch(inverse(Mat3d(field.transform)));
    around.most_stretch *= greatest_stretch(field.transform);
    if (around.least_stretch < 1e-12 || around.most_stretch > 1e12)
        throw std::invalid_argument("transform: it scales a shape by less than 1e-12 or more than 1e12");
    const auto* combination = std::get_if<shape::Combination>(&field.shape);
    return combination ? combination_branch(*combination, around, tables)
                       : shape_branch(field, around, tables);
}

bool has_end(const Box3d& box) { return box.empty() || length(box.size()) < everywhere.max.x / 2; }

// An endless formula first fills all of space, to learn how far the shapes around it let it reach.
Branch make_root(const Field& field, CompiledField& tables) {
    Branch root = make_branch(field, {.room = everywhere}, tables);
    if (!tables.fills_room) return root;
    tables = {};
    if (root.box.empty() || !has_end(root.box)) return make_branch(field, {}, tables);
    return make_branch(field, {.room = grown(root.box, length(root.box.size()) / 16)}, tables);
}

float least_step(const Branch& branch) {
    const FieldNode& node = branch.node;
    const double size = length(branch.box.size());
    double detail = size;
    if (node.kind < Kind::unite && node.kind != Kind::half_space) {
        const Vec3f sides = node.block.size();
        detail = std::min({sides.x, sides.y, sides.z}) * node.scale / 32;
    }
    if (node.kind == Kind::heights)
        detail = std::min<double>(detail, node.scale / std::max(node.size.x, node.size.z) / 2);
    if (node.blend > 0) detail = node.blend / 16;
    return float(std::clamp(detail, size / 65536, size / 2048));
}

class Flattener {
public:
    explicit Flattener(std::vector<FieldNode>& nodes) : nodes_(nodes) {}

    void add(Branch& branch) {
        for (Branch& operand : branch.operands) confine(operand, branch);
        const size_t index = nodes_.size();
        nodes_.push_back(branch.node);
        nodes_[index].box = {branch.box.min, branch.box.max};
        nodes_[index].least_step = least_step(branch);
        if (branch.node.kind == Kind::unite && branch.operands.size() > 8) {
            add_halves(branch.operands, branch.node);
        } else {
            for (Branch& operand : branch.operands) add(operand);
        }
        nodes_[index].end = int32_t(nodes_.size());
    }

private:
    // An operand matters only near its combination. One that does not matter gets a box of no size.
    static void confine(Branch& operand, const Branch& whole) {
        const double margin = whole.node.reach / whole.node.gain + length(whole.box.size()) / 64;
        operand.box = common_part(operand.box, grown(whole.box, margin));
        if (operand.box.empty()) operand.box.add(whole.box.min);
    }

    // Clusters make a bounding volume hierarchy, split at medians.
    void add_halves(std::span<Branch> operands, const FieldNode& whole) {
        Box3d middles;
        for (const Branch& operand : operands) middles.add(operand.box.center());
        const Vec3d size = middles.size();
        const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        std::ranges::sort(operands, {}, [&](const Branch& operand) { return operand.box.center()[axis]; });
        add_cluster(operands.first(operands.size() / 2), whole);
        add_cluster(operands.subspan(operands.size() / 2), whole);
    }

    void add_cluster(std::span<Branch> operands, const FieldNode& whole) {
        const size_t index = nodes_.size();
        FieldNode& cluster = nodes_.emplace_back();
        cluster.kind = Kind::cluster;
        for (const Branch& operand : operands) {
            cluster.box.add(Box3f{operand.box.min, operand.box.max});
            cluster.gain = std::min(cluster.gain, operand.node.gain);
        }
        // Without the second term, a ray would creep up to the box as if it were a surface.
        cluster.reach = whole.reach + length(cluster.box.size()) * cluster.gain / 64;
        if (operands.size() > 4) {
            add_halves(operands, whole);
        } else {
            for (Branch& operand : operands) add(operand);
        }
        nodes_[index].end = int32_t(nodes_.size());
    }

    std::vector<FieldNode>& nodes_;
};

void find_surfaces(std::vector<FieldNode>& nodes) {
    for (int32_t i = 0, outermost = 0; i < std::ssize(nodes); ++i) {
        if (nodes[outermost].blend == 0 || i >= nodes[outermost].end) outermost = i;
        nodes[i].surface = outermost;
    }
}

}  // namespace

FieldData CompiledField::data() const {
    const Box3f& box = nodes[0].box;
    return {nodes.data(), steps.data(), heights.data(), 4e-6f * length(max(-box.min, box.max))};
}

CompiledField compile(const Field& field) {
    check_members(field);
    CompiledField compiled;
    Branch root = make_root(field, compiled);
    compiled.bounds = root.box;
    if (root.box.empty()) root.box.add(Vec3d(0));
    if (!has_end(root.box))
        throw std::invalid_argument("of: the solid has no end; intersect it with a shape that has");
    Flattener(compiled.nodes).add(root);
    find_surfaces(compiled.nodes);

    std::ranges::sort(compiled.parts);
    compiled.parts.erase(std::ranges::unique(compiled.parts).begin(), compiled.parts.end());
    return compiled;
}

void check(const Field& field) { (void)compile(field); }

std::vector<FieldValue> evaluate(const Field& field, std::span<const Vec3f> points) {
    const CompiledField compiled = compile(field);
    const auto kernel = fastest<GeometryKernels>().evaluate_field;
    std::vector<FieldValue> values(points.size());
    parallel_ranges(points.size(), 4096, [&](size_t begin, size_t end) {
        kernel(compiled.data(), points.subspan(begin, end - begin), &values[begin]);
    });
    return values;
}

}  // namespace halation
