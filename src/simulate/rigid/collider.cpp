#include "simulate/rigid/collider.h"

#include <halation/transform.h>

#include <glm/gtc/matrix_inverse.hpp>

#include "geometry/simplifier.h"
#include "simulate/rigid/decompose.h"
#include "simulate/rigid/primitives.h"

namespace halation::simulate::rigid {
namespace {

// These are shares of a shape's diagonal.
constexpr double sheet_thickness = 0.01, sheet_skin = 0.001, simplifying_error = 0.001, piece_error = 0.01;

// A body that is all sheets would lie in the very plane of the floor, and flicker through it.
Compound skinned(std::vector<Convex> pieces, const Solid& solid, double diagonal) {
    if (solid.closed.triangles.empty()) {
        for (Convex& piece : pieces) piece.radius += sheet_skin * diagonal;
    }
    return Compound(std::move(pieces));
}

Surface simplified(const Surface& surface, double diagonal) {
    constexpr size_t few = 500, many = 8000;
    Mesh mesh;
    mesh.positions = surface.points, mesh.triangles = surface.triangles;
    Simplifier simplifier({&mesh, 1});
    simplifier.reduce(few, simplifying_error * diagonal);
    simplifier.reduce(many, 3 * simplifying_error * diagonal);
    Surface simple;
    simple.points = surface.points, simple.triangles = simplifier.triangles()[0];
    return simple;
}

void cut_into_pieces(const Surface& surface, double diagonal, int most_pieces, Collider& collider) {
    const Surface simple = simplified(surface, diagonal);
    const Solid solid(simple);
    Decomposition found = decompose(simple, collider.interior.emplace(solid.closed), Shell(solid.sheets),
                                    piece_error * diagonal, most_pieces);
    const bool is_concave = found.pieces.size() > 1 || found.error > 2 * simplifying_error * diagonal;
    if (is_concave && most_pieces > 1) collider.fine = Compound(simple);
    collider.coarse = skinned(std::move(found.pieces), solid, diagonal), collider.error = found.error;
}

Collider body_collider(const Matter& local, int most_pieces) {
    Collider collider;
    const Surface surface = local.surface();
    if (!(surface.area() > 0)) local.refuse("a rigid body needs faces, and it has none");
    const double diagonal = length(local.bounds().size());
    const std::optional<Moments> exact = exact_moments(local);
    const Solid solid(surface);
    collider.moments = exact ? *exact : solid.moments(sheet_thickness * diagonal);
    if (!(collider.moments.volume > 0)) local.refuse("its parts' volumes cancel; turn its faces outwards");
    for (const Vec3f& point : surface.points)
        collider.radius = std::max(collider.radius, distance(Vec3d(point), collider.moments.center()));
    std::vector<Convex> pieces = exact_pieces(local);
    if (pieces.empty() || (pieces.size() > 1 && most_pieces == 1)) {
        cut_into_pieces(surface, diagonal, most_pieces, collider);
    } else {
        collider.coarse = skinned(std::move(pieces), solid, diagonal);
    }
    return collider;
}

Collider scenery_collider(const Matter& local) {
    std::vector<Convex> pieces = exact_pieces(local);
    if (!pieces.empty()) return {.coarse = Compound(std::move(pieces))};
    const Surface surface = local.surface();
    return {.coarse = Compound(surface), .is_solid = surface.is_closed() && surface.volume() > 0};
}

}  // namespace

Compound::Compound(std::vector<Convex> pieces) : pieces_(std::move(pieces)) {
    for (const Convex& piece : pieces_) add_box(piece.bounds());
    tree_ = BoxTree(boxes_);
}

Compound::Compound(Surface surface, std::span<const Vec3f> shifts)
    : surface_(std::move(surface)), shifts_(shifts.begin(), shifts.end()) {
    Convex scratch;
    for (uint32_t i = 0; i < surface_.triangles.size(); ++i) {
        Box3d box = piece(i, scratch).bounds();
        box.add({box.min - shift(i), box.max - shift(i)});
        add_box(box);
    }
    tree_ = BoxTree(boxes_);
}

void Compound::add_box(const Box3d& box) {
    bounds.add(box);
    boxes_.push_back({box.min, box.max});
}

const Convex& Compound::piece(uint32_t index, Convex& scratch) const {
    if (!pieces_.empty()) return pieces_[index];
    const auto& [a, b, c] = surface_.triangles[index];
    scratch.points = {surface_.points[a], surface_.points[b], surface_.points[c]};
    return scratch;
}

Vec3d Compound::shift(uint32_t index) const {
    if (shifts_.empty()) return Vec3d(0);
    const auto& [a, b, c] = surface_.triangles[index];
    return (shifts_[a] + shifts_[b] + shifts_[c]) / 3.f;
}

std::vector<uint32_t> Compound::within(const Box3d& region) const {
    std::vector<uint32_t> found;
    const auto matters = [&](const Box3f& box) { return overlap(region, {box.min, box.max}); };
    tree_.search(region.center(), matters, [&](uint32_t index) {
        if (matters(boxes_[index])) found.push_back(index);
    });
    return found;
}

// Gram and Schmidt take the rotation and the scale out of its first mesh's map.
Mat4d Colliders::frame_of(const Matter& matter) {
    const Mat4d& map = matter.pieces[0].to_space;
    if (!std::isnormal(determinant(map))) return Mat4d(1);
    const Vec3d x(map[0]), z = normalize(cross(x, Vec3d(map[1])));
    return basis(x, cross(z, x), z * length(x), map[3]);
}

std::shared_ptr<const Collider> Colliders::get(const Matter& matter, int most_pieces) {
    const Mat4d to_frame = affineInverse(frame_of(matter));
    Matter local = matter;
    std::erase_if(local.pieces, [](const Matter::Piece& piece) { return piece.mesh->triangles.empty(); });
    decltype(known_)::key_type key{{}, {double(most_pieces)}};
    for (Matter::Piece& piece : local.pieces) {
        piece.to_space = to_frame * piece.to_space;
        key.first.push_back(piece.mesh);
        for (int i = 0; i < 16; ++i) key.second.push_back(std::round(piece.to_space[i / 4][i % 4] * 0x1p30));
    }
    // Rounded, it does not depend on which of the copies asks first.
    for (size_t i = 0; i + 1 < key.second.size(); ++i)
        local.pieces[i / 16].to_space[int(i / 4 % 4)][int(i % 4)] = key.second[i + 1] * 0x1p-30 + 0.0;
    std::shared_ptr<const Collider>& collider = known_[key];
    if (!collider)
        collider = std::make_shared<Collider>(most_pieces > 0 ? body_collider(local, most_pieces)
                                                              : scenery_collider(local));
    return collider;
}

}  // namespace halation::simulate::rigid
