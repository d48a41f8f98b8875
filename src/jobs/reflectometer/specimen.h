#pragma once

#include <halation/measured.h>
#include <halation/scene.h>

#include "stage/stage.h"

namespace halation::reflectometer {

// A material on a surface that faces +Z. Threads may share it.
class Specimen {
public:
    explicit Specimen(const Material& material);

    // Per steradian, for directions of unit length; 0 below the surface.
    [[nodiscard]] Vec3f brdf(const Vec3f& to_eye, const Vec3f& to_light) const;

    struct Bounce {
        Vec3f to_light;
        Vec3f weight;  // The BSDF times the cosine, over the pdf.
    };
    // As the path tracer would draw them, evenly spread. What goes straight through thin glass is not here.
    [[nodiscard]] std::vector<Bounce> scatter(const Vec3f& to_eye, uint32_t count, uint32_t seed) const;
    [[nodiscard]] Vec3f passing(const Vec3f& to_eye) const;

    [[nodiscard]] bool is_anisotropic() const;

    std::vector<std::string> warnings;

private:
    class Sighting;

    Stage stage_;
    StageData data_;
};

// With no highlight sharper than a table's cells, which would miss it or make it too bright.
[[nodiscard]] Material dulled(Material material, BrdfLayout layout);

}  // namespace halation::reflectometer
