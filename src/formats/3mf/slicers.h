#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/3mf/xml.h"

// A slicer's project holds shapes that only steer the slicing, and each program marks them in its own way.
namespace halation::three_mf {

enum class Role : uint8_t { solid, negative, modifier, support };

// The first and last of a mesh's triangles.
using TriangleRange = std::pair<uint32_t, uint32_t>;

// What a slicer says of one object of the root model.
struct ObjectNotes {
    struct Part {
        std::string name;
        Role role = Role::solid;
    };
    std::string name;
    std::multimap<uint32_t, Part> parts;  // Bambu Studio and Orca: by each component's object.
    std::vector<std::pair<TriangleRange, Role>> volumes;  // PrusaSlicer: pieces of one mesh.
};

// By the objects' ids.
[[nodiscard]] std::map<uint32_t, ObjectNotes> read_slicer_notes(ZipPackage& package);

// By the object's type, or by Cura's settings in it.
[[nodiscard]] Role role_of(const Element& object);

// Whether a shape in this role is drawn. If it is not, warns.
bool is_drawn(Source& source, Role role);

}  // namespace halation::three_mf
