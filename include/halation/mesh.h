#pragma once

#include <halation/math.h>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace halation {

/// Three vertex indices, counter-clockwise when seen from the front.
using Triangle = std::array<uint32_t, 3>;

using Line = std::array<uint32_t, 2>;

/// Another shape that a mesh can be blended towards. Each array is empty, or is added to the mesh's own.
struct MorphTarget {
    std::string name;
    std::vector<Vec3f> positions, normals, tangents;
    std::vector<Vec4f> colors;
    std::vector<std::vector<Vec2f>> uv_sets;
};

/// How much one joint moves one vertex.
struct Influence {
    uint32_t joint = 0;  ///< An index into the skin's joints.
    float weight = 0;
};

/// Per-vertex values that the renderer gives no meaning to, such as a scanner's confidence.
struct Attribute {
    std::string name;
    int components = 1;
    std::vector<float> values;  ///< `components` for each vertex.
    bool discrete = false;  ///< As labels are: a face takes its nearest vertex's values, rather than a blend.
};

struct Field;

/// Vertices and the faces between them. Each per-vertex array is empty or as long as `positions`.
struct Mesh {
    /// Added to every position. It keeps a model far from the origin precise, though positions are floats.
    Vec3d origin{0};
    std::vector<Vec3f> positions;  ///< Finite.
    std::vector<Vec3f> normals;    ///< A zero normal stands for the face's own.
    std::vector<Vec4f> tangents;   ///< As in glTF: the bitangent is w (normal x tangent).
    std::vector<Vec4f> colors;     ///< Linear, with straight alpha. They multiply the material's colour.
    std::vector<float> widths;     ///< With them, `lines` are round fibres this thick, as hair is.
    std::vector<std::vector<Vec2f>> uv_sets;  ///< (0, 0) is an image's top left corner.
    std::vector<Attribute> attributes;
    std::vector<MorphTarget> morph_targets;
    std::vector<Influence> influences;  ///< Equally many for each vertex in turn; its weights sum to 1.

    std::vector<Triangle> triangles;
    std::vector<Line> lines;
    std::vector<uint32_t> points;  ///< The vertices that stand alone, as in a point cloud.

    /// The faces before they were cut into `triangles`. Empty if all of them were triangles.
    std::vector<uint32_t> polygon_sizes;
    std::vector<uint32_t> polygon_vertices;  ///< Each polygon's vertex indices in turn.

    /// If the triangles stand for an exact surface, the ray tracers hit that instead: those of its shapes
    /// whose `part` is `field_part`. It is in the space of `positions`. Whatever moves vertices must reset
    /// it.
    std::shared_ptr<const Field> field;
    uint32_t field_part = 0;

    /// Without `normals`: shade each face flat, as glTF demands, rather than smoothly with sharp creases.
    bool flat = false;
    /// An index into the scene's materials.
    uint32_t material = 0;
};

}  // namespace halation
