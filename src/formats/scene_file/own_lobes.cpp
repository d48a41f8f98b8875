#include "formats/scene_file/own_lobes.h"

#include <halation/conductor.h>
#include <halation/measured_file.h>

#include <fmt/format.h>

#include "scene/brdfs/brdfs.h"
#include "scene/own_lobes.h"

namespace halation::scene_file {
namespace {

using SharedBrdf = std::shared_ptr<const MeasuredBrdf>;

void declare_index(Keys& key, Conductor& conductor) {
    constexpr Vector<3> for_each_channel{{0, largest_index}, true};
    key.require({"eta"}), key.require({"k"});
    key("eta", conductor.eta, for_each_channel, "The real part of the index of refraction.");
    key("k", conductor.k, for_each_channel, "Its imaginary part, the extinction coefficient.");
}

constexpr TableOf<Conductor> index_table{"conductor", declare_index};

std::optional<Conductor> read_conductor(const Given& given) {
    if (given.is(false)) return std::nullopt;
    if (const auto* name = given.as<std::string>())
        return at(given.place(), [&] { return conductor_named(*name); });
    if (given.as<SceneValue::Table>() == nullptr)
        given.must_be(R"(a name, such as "gold", or a table, such as { eta = 0.2, k = 3 })");
    return index_table.read(given);
}

Type conductor_type(Reference& reference) {
    return either({type_among(conductor_names()), index_table.type(reference), false_type()});
}

struct BrdfDraft {
    std::string_view name;
    std::map<std::string, double> parameters;
};

template <size_t index>
Kind<BrdfDraft> kind_of_brdf() {
    static const NamedBrdf brdf = all_brdfs[index]();
    return {brdf.name, brdf.help, [](Keys& key, BrdfDraft& draft) {
                for (const auto& [name, usual, least, most, help] : brdf.parameters)
                    key(name, draft.parameters[std::string(name)] = usual, Number{least, most}, help);
            }};
}

void declare_brdf(Keys& key, BrdfDraft& draft) {
    static const auto kinds = []<size_t... index>(std::index_sequence<index...>) {
        return std::array{kind_of_brdf<index>()...};
    }(std::make_index_sequence<all_brdfs.size()>());
    draft.name = key.kinds("brdf", draft, kinds, "");
    key.require({"brdf"});
}

SharedBrdf read_formula(const Given& given) {
    const BrdfDraft draft = TableOf<BrdfDraft>{"brdf", declare_brdf}.read(given);
    Library& library = given.scope.library;
    if (library.source.only_files) return nullptr;
    SharedBrdf& table = library.formulas[{draft.name, draft.parameters}];
    if (library.formulas.size() > brdf_limits::formulas)
        given.fail(fmt::format("a scene file may have {} different BRDFs by formula", brdf_limits::formulas));
    if (!table) table = std::make_shared<const MeasuredBrdf>(brdf_named(draft.name, draft.parameters));
    return table;
}

SharedBrdf read_measured(const Given& given) {
    if (given.is(false)) return nullptr;
    if (given.as<SceneValue::Table>() != nullptr) return read_formula(given);
    const std::filesystem::path file = Path::read(given);
    const Library& library = given.scope.library;
    if (library.source.only_files) return nullptr;
    for (const Material& other :
         std::span(library.source.scene.materials).subspan(library.earlier_materials)) {
        if (other.measured && other.measured->file == file) return other.measured;
    }
    return std::make_shared<const MeasuredBrdf>(at(given.place(), [&] { return load_measured(file); }));
}

Type measured_type(Reference& reference) {
    return either({Path::type(), TableOf<BrdfDraft>{"brdf", declare_brdf}.type(reference), false_type()});
}

}  // namespace

void declare_own_lobes(Keys& key, Material& material) {
    key.heading("material");
    const bool gains_conductor =
        key("conductor", material.conductor, Custom<std::optional<Conductor>>{read_conductor, conductor_type},
            "A [real metal](materials.md#conductors). `color` and `metallic` are then 1 unless given.") &&
        material.conductor;
    const bool gains_table =
        key("measured", material.measured, Custom<SharedBrdf>{read_measured, measured_type},
            "A [measured BRDF](materials.md#measured-brdfs), from a .bsdf or .binary file or a "
            "[formula](materials.md#formulas), in place of all the layers. `color` is then 1 unless "
            "given.") &&
        material.measured;
    if ((gains_conductor || gains_table) && !key.has("color")) material.color = Vec3f(1);
    if (gains_conductor && !key.has("metallic")) material.metallic = 1;
    if (gains_conductor && !gains_table) material.measured = nullptr;
    if (!material.measured) return;
    for (const std::string_view layer : remove_layers(material)) {  // Those of its base just go.
        if (const std::optional<Given> given = key.find(layer)) given->fail(why_not_measured(layer));
    }
}

}  // namespace halation::scene_file
