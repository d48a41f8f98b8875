#include "formats/scene_file/shapes.h"

#include <fmt/format.h>

#include "core/limits.h"
#include "formats/scene_file/materials.h"
#include "geometry/field/formula.h"

namespace halation::scene_file {
namespace {

constexpr std::string_view along_y = "Along Y.";

void declare_sphere(Keys& key, ShapeDraft& draft) {
    key("radius", draft.field.shape.emplace<shape::Sphere>().radius, positive, "");
}

void declare_box(Keys& key, ShapeDraft& draft) {
    auto& box = draft.field.shape.emplace<shape::Box>();
    key("size", box.size, extent, "From side to side.");
    key("rounding", box.rounding, amount, "The radius of its edges.");
}

void declare_plane(Keys& key, ShapeDraft& draft) {
    key("size", draft.field.shape.emplace<shape::Plane>().size, Vector<2>{positive, true}, "Along X and Z.");
}

void declare_cylinder(Keys& key, ShapeDraft& draft) {
    auto& cylinder = draft.field.shape.emplace<shape::Cylinder>();
    key("radius", cylinder.radius, positive, "");
    key("height", cylinder.height, positive, along_y);
}

void declare_cone(Keys& key, ShapeDraft& draft) {
    auto& cone = draft.field.shape.emplace<shape::Cone>();
    key("radius", cone.radius, amount, "At the bottom.");
    key("top_radius", cone.top_radius, amount, "");
    key("height", cone.height, positive, along_y);
}

void declare_torus(Keys& key, ShapeDraft& draft) {
    auto& torus = draft.field.shape.emplace<shape::Torus>();
    key("radius", torus.radius, positive, "From the axis to the middle of the tube.");
    key("tube_radius", torus.tube_radius, positive, "");
}

void declare_capsule(Keys& key, ShapeDraft& draft) {
    auto& capsule = draft.field.shape.emplace<shape::Capsule>();
    key("radius", capsule.radius, positive, "");
    key("height", capsule.height, positive, "With both caps.");
}

Box3d read_bounds(const Given& given) {
    if (given.as<double>() != nullptr) return {Vec3d(-positive.read(given)), Vec3d(positive.read(given))};
    const std::vector<Vec3d> corners = ListOf<Vector<3>>{point, 2}.read(given);
    if (corners.size() != 2 || !all(lessThan(corners[0], corners[1])))
        given.must_be("a lowest and a highest corner");
    return {corners[0], corners[1]};
}

void declare_formula(Keys& key, ShapeDraft& draft) {
    auto& formula = draft.field.shape.emplace<shape::Formula>();
    key("formula", formula.text, any_text, "Of x, y and z, such as `\"x^2 + y^2 + z^2 - 1\"`.");
    key("bounds", formula.bounds,
        Custom<Box3d>{read_bounds,
                      [](Reference& reference) {
                          return either({positive.type(), ListOf<Vector<3>>().type(reference)});
                      }},
        "The box that it is cut off at: how far that reaches from the origin, or its lowest and highest "
        "corner. Default: all of a solid that ends.");
    if (key.require({"formula"}))
        at(key.find("formula")->place(), [&] { return parse_formula(formula.text); });
}

void declare_mandelbulb(Keys& key, ShapeDraft& draft) {
    auto& bulb = draft.field.shape.emplace<shape::Mandelbulb>();
    key("power", bulb.power, Number{2, 16}, "It has one lobe fewer around its axis.");
    key("iterations", bulb.iterations, whole(1, limits::orbit_iterations), "More give finer detail.");
}

void declare_menger(Keys& key, ShapeDraft& draft) {
    key("iterations", draft.field.shape.emplace<shape::Menger>().iterations,
        whole(0, limits::menger_iterations), "Each carves holes a third the size.");
}

void declare_julia(Keys& key, ShapeDraft& draft) {
    auto& julia = draft.field.shape.emplace<shape::Julia>();
    key("c", julia.c, Vector<4>{{-2, 2}}, "The constant of q² + c, with its real part first.");
    key("iterations", julia.iterations, whole(1, limits::orbit_iterations), "More give finer detail.");
}

void declare_heights(Keys& key, ShapeDraft& draft) {
    auto& land = draft.field.shape.emplace<shape::Heights>();
    HeightImage image;
    key("image", image, height_image, "Black is the bottom and white the top. Its top edge lies towards -Z.");
    key("size", land.size, extent, "Of the box that it fills.");
    if (!key.require({"image"})) return;
    if (std::min(image->width, image->height) < 2)
        key.find("image")->fail("the image needs at least 2 x 2 pixels");
    land.columns = image->width, land.rows = image->height;
    land.values.assign(image->pixels.begin(), image->pixels.end());
}

// Gives a label to the shapes that have none yet.
void label(Field& field, uint32_t part) {
    if (field.part == 0) field.part = part;
    if (auto* combination = std::get_if<shape::Combination>(&field.shape)) {
        for (Field& inner : combination->of) label(inner, part);
    }
}

void declare_part(Keys& key, Field& field) {
    ShapeDraft draft;
    Placement placement;
    key.heading("shapes");
    const std::string_view name = declare_shape(key, draft);
    declare_placement(key, placement);
    key.heading("part");
    if (uint32_t material = 0; key("material", material, material_form,
                                   "Of the surface that this part gives. Default: its parent's."))
        label(draft.field, material + 1);
    if (key.has("file")) key.table().fail("a model cannot be combined with shapes; put them in a group");
    key.require({"shape"});
    if (!key.finish()) return;
    if (!draft.is_solid())
        key.table().fail(fmt::format("a {} cannot be combined with other shapes; put them in a group", name));
    if (!key.has("of")) at(key.table().place(), [&] { check(draft.field); });  // While its own line is known.
    field = std::move(draft.field);
    field.transform = placement.matrix();
}

template <shape::Operation operation>
void declare_combination(Keys& key, ShapeDraft& draft) {
    auto& combination = draft.field.shape.emplace<shape::Combination>();
    combination.operation = operation;
    key("of", combination.of, ListOf<TableOf<Field>>{{"part", declare_part}}, "");
    key("blend", combination.blend, amount, "Surfaces that come this close melt into each other.");
    key.require({"of"});
}

constexpr Kind<ShapeDraft> shapes[]{
    {"sphere", "", declare_sphere},
    {"box", "", declare_box},
    {"plane", "A rectangle that faces +Y. In an intersection or a difference, all that is below it.",
     declare_plane},
    {"cylinder", "", declare_cylinder},
    {"cone", "", declare_cone},
    {"torus", "", declare_torus},
    {"capsule", "", declare_capsule},
    {"formula", "Where a formula is negative.", declare_formula},
    {"mandelbulb", "", declare_mandelbulb},
    {"menger", "A Menger sponge, of side 1.", declare_menger},
    {"julia", "A quaternion Julia set.", declare_julia},
    {"heights", "A block of land.", declare_heights},
    {"union", "What is in any of its parts.", declare_combination<shape::Operation::unite>},
    {"intersection", "What is in all of them.", declare_combination<shape::Operation::intersect>},
    {"difference", "The first without the others.", declare_combination<shape::Operation::subtract>},
    {"tube", "Around a Bézier curve.", declare_tube},
    {"patch", "One Bézier patch, or several that meet without cracks.", declare_patches},
    {"mesh", "Polygons.", declare_mesh},
    {"optimized", "The stiffest shape in a box for its loads: see [topology optimisation](topology.md).",
     declare_optimized}};

}  // namespace

std::string_view declare_shape(Keys& key, ShapeDraft& draft) {
    return key.kinds("shape", draft, shapes, "Which shape it is.");
}

}  // namespace halation::scene_file
