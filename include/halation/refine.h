#pragma once

#include <halation/image.h>
#include <halation/math.h>
#include <halation/mesh.h>

#include <functional>
#include <span>
#include <vector>

// More faces, or fewer. Each function takes the valid meshes of one object, such as one for each of its
// materials, and returns as many, in order. Vertices at one position count as one, so nothing tears at a seam
// or between meshes. Points and lines follow their vertices. Results do not depend on the number of threads.
//
// Options out of range throw std::invalid_argument. A result that would pass the limit on triangles throws
// Error before it is built.
namespace halation {

enum class Scheme : uint8_t {
    automatic,      ///< Loop if every face is a triangle, and otherwise Catmull-Clark.
    loop,           ///< Makes four triangles of each one.
    catmull_clark,  ///< Makes a quad at each corner of each polygon.
    linear,         ///< Cuts as Loop does, but keeps the shape and its normals.
};

struct SubdivideOptions {
    int levels = 1;  ///< Each makes about four times as many faces.
    Scheme scheme = Scheme::automatic;
    /// Edges whose faces' normals differ by more degrees than this stay sharp.
    float crease_angle = 180;
    /// Then move each vertex to where endless subdivision would take it.
    bool limit = false;
};

/// Carries UVs, colours, attributes, influences and morph targets along, and makes new normals.
[[nodiscard]] std::vector<Mesh> subdivide(std::span<const Mesh> meshes, const SubdivideOptions& options = {});

struct DisplaceOptions {
    double scale = 1;     ///< How far a height of 1 lies from a height of 0, in the meshes' units.
    double midlevel = 0;  ///< The height that stays in place.
    /// First cut the faces finer, by so many levels of Scheme::linear. With -1, as many as stay within
    /// 200,000 triangles, or two for each pixel of an image, up to 1024 x 1024.
    int levels = -1;
};

/// The height at a point in the object's space, with its first UVs, or 0 for them. Many threads call it at
/// once.
using HeightFunction = std::function<double(const Vec3d& position, const Vec2f& uv)>;

/// Moves each vertex along the surface's normal, and makes new normals. A seam takes its sides' mean height.
[[nodiscard]] std::vector<Mesh> displace(std::span<const Mesh> meshes, const HeightFunction& height,
                                         const DisplaceOptions& options = {});

/// The same with an image from load_height_image, which repeats over the first UVs. Throws Error if a mesh
/// with faces lacks those.
[[nodiscard]] std::vector<Mesh> displace(std::span<const Mesh> meshes, const Image<float>& heights,
                                         const DisplaceOptions& options = {});

/// Simplification stops at whichever of the two it meets first.
struct SimplifyOptions {
    double ratio = 0.5;  ///< The share of the triangles to keep. With 0, `max_error` alone decides.
    /// About how far the surface may move, in the meshes' units.
    double max_error = std::numeric_limits<double>::infinity();
};

/// Keeps some of the vertices, with all their values. UV seams and the borders between meshes stay closed.
[[nodiscard]] std::vector<Mesh> simplify(std::span<const Mesh> meshes, const SimplifyOptions& options = {});

}  // namespace halation
