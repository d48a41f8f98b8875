// A 3MF file's build places objects, and an object has a mesh or places other objects as its components. With
// the production extension, those may be in other parts of the archive.
#include <halation/error.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/limits.h"
#include "formats/3mf/meshes.h"
#include "formats/mesh_builder.h"
#include "formats/text.h"

namespace halation::three_mf {
namespace {

// What each placed mesh will cost in a pose and on the stage.
constexpr uint64_t instance_bytes = 256;
constexpr size_t longest_name = 255;

struct Object;

struct Placement {
    const Object* object;
    Mat4d transform;
    std::string name;  // If it is not the object's.
};

struct Object {
    std::string name;
    std::vector<uint32_t> meshes;
    std::vector<Placement> components;
    uint64_t bytes = 0;  // Of one copy, with all that it places.
    size_t height = 0;   // Of its components' nesting.
    bool finished = false;
};

double millimetres_per_unit(const Element& model) {
    static constexpr std::pair<std::string_view, double> units[]{
        {"micron", 0.001}, {"centimeter", 10}, {"inch", 25.4}, {"foot", 304.8}, {"meter", 1000}};
    for (const auto& [name, size] : units) {
        if (model.text("unit") == name) return size;
    }
    return 1;
}

void check_extensions(const Element& model) {
    constexpr std::array known{"/core/2015/02", "/material/2015/02", "/production/2015/06",
                               "/trianglesets/2021/07"};
    for (const std::string_view prefix : model.words("requiredextensions")) {
        const std::string_view uri = model.text(fmt::format("xmlns:{}", prefix));
        if (std::ranges::none_of(known, [&](std::string_view end) { return uri.ends_with(end); })) {
            model.fail(fmt::format("requires the extension \"{}\", which is not supported",
                                   (uri.empty() ? prefix : uri).substr(0, 200)));
        }
    }
}

// The file's matrices act on rows, so its four rows are our columns.
Mat4d transform_of(const Element& element) {
    const std::vector<double> m = element.numbers("transform");
    if (m.empty()) return Mat4d(1);
    if (m.size() != 12) element.fail_expecting("transform", "12 numbers");
    return basis({m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}, {m[9], m[10], m[11]});
}

std::string root_model_name(const Source& source, ZipPackage& package) {
    if (package.has("_rels/.rels")) {
        const XmlPart relationships(package, "_rels/.rels");
        for (const Element& relationship : relationships.root().children("Relationship")) {
            if (relationship.text("Type").ends_with("/3dmodel"))
                return std::string(relationship.text("Target"));
        }
    }
    constexpr std::string_view usual = "3D/3dmodel.model";
    if (!package.has(usual)) throw FileError(source.file(), "is a ZIP archive, but holds no 3D model");
    return std::string(usual);
}

// One .model part of the archive.
struct Model {
    Model(Source& source, ZipPackage& package, std::string_view name)
        : xml(package, name),
          palette(source, package, xml.root().child("resources")),
          unit(millimetres_per_unit(xml.root())) {
        if (xml.root().name() != "model") xml.root().fail("the root element is not <model>");
        check_extensions(xml.root());
        for (const Element& object : xml.root().child("resources").children("object")) {
            if (!elements.emplace(object.index("id"), object).second)
                object.fail(fmt::format("two objects have the id {}", object.index("id")));
        }
    }

    XmlPart xml;
    Palette palette;
    double unit;
    std::map<uint32_t, Element> elements;
    std::map<uint32_t, Object> objects;  // Those read so far.
};

class Reader {
public:
    explicit Reader(Source& source) : source_(source), package_(source) {}

    void read() {
        root_ = &model_named(root_model_name(source_, package_));
        notes_ = read_slicer_notes(package_);
        const std::vector<Element> items = root_->xml.root().child("build").children("item");
        if (items.empty())
            root_->xml.root().fail(package_.has("Metadata/plate_1.gcode")
                                       ? "this holds sliced G-code, and no model"
                                       : "the build has no items");
        Object build;
        for (const Element& item : items) add_component(build, place(*root_, item, 0));
        package_.spend(build.bytes, "the build, with every copy of its components");
        for (const Placement& item : build.components) add_nodes(item, std::nullopt);
    }

private:
    Model& model_named(std::string_view name) {
        return models_.try_emplace(ZipPackage::key_of(name), source_, package_, name).first->second;
    }

    static void add_component(Object& whole, Placement part) {
        if (part.object->meshes.empty() && part.object->components.empty()) return;
        whole.bytes = std::min(whole.bytes + part.object->bytes, uint64_t{1} << 62);
        whole.height = std::max(whole.height, part.object->height + 1);
        whole.components.push_back(std::move(part));
    }

    // `reference` is an <item> or a <component> in the part `from`.
    Placement place(Model& from, const Element& reference, size_t depth) {
        const std::string_view path = reference.text("path");
        Model& model = path.empty() ? from : model_named(path);
        const uint32_t id = reference.index("objectid");
        if (!model.elements.contains(id)) reference.fail(fmt::format("there is no object {}", id));
        const auto [entry, is_new] = model.objects.try_emplace(id);
        Object& object = entry->second;
        if (!is_new && !object.finished)
            reference.fail(fmt::format("object {} is a component of itself", id));
        if (depth + object.height > limits::component_depth)
            reference.fail(
                fmt::format("components are nested more than {} deep, the limit", limits::component_depth));
        if (is_new) read_object(model, id, depth, object);
        return {&object, transform_of(reference) * scaling(Vec3d(model.unit / from.unit))};
    }

    void read_object(Model& model, uint32_t id, size_t depth, Object& object) {
        const Element& element = model.elements.at(id);
        ObjectNotes notes = &model == root_ ? std::move(notes_[id]) : ObjectNotes();
        object.name = notes.name.empty() ? element.text("name") : notes.name;
        if (is_drawn(source_, role_of(element))) {
            object.meshes = add_meshes(model, element, notes);
            read_components(model, element, notes, depth, object);
        }
        object.bytes += sizeof(Node) + longest_name + instance_bytes * object.meshes.size();
        object.finished = true;
    }

    void read_components(Model& model, const Element& element, ObjectNotes& notes, size_t depth,
                         Object& object) {
        const std::vector<Element> components = element.child("components").children("component");
        for (const Element& component : components) {
            // One mesh may serve twice, in different roles. The notes then come in the same order.
            ObjectNotes::Part part;
            const uint32_t id = component.index("objectid");
            if (notes.parts.contains(id)) part = notes.parts.extract(notes.parts.lower_bound(id)).mapped();
            if (!is_drawn(source_, part.role)) continue;
            Placement placement = place(model, component, depth + 1);
            placement.name = std::move(part.name);
            add_component(object, std::move(placement));
        }
    }

    std::vector<uint32_t> add_meshes(Model& model, const Element& element, const ObjectNotes& notes) {
        std::vector<TriangleRange> hidden;
        for (const auto& [range, role] : notes.volumes) {
            if (!is_drawn(source_, role)) hidden.push_back(range);
        }
        std::vector<Node>& nodes = source_.scene.nodes;
        nodes.emplace_back();  // Only to collect what add_mesh() keeps.
        for (Mesh& mesh : read_meshes(source_, model.palette, element, std::move(hidden))) {
            package_.spend(2 * sizeof(Mesh), "meshes");
            add_mesh(source_, std::move(mesh));
        }
        return std::exchange(nodes, {}).front().meshes;
    }

    // What has no name takes that of what it is part of.
    void add_nodes(const Placement& placement, std::optional<uint32_t> parent, std::string_view name = {}) {
        const Object& object = *placement.object;
        if (!object.name.empty()) name = object.name;
        if (!placement.name.empty()) name = placement.name;
        const auto index = uint32_t(source_.scene.nodes.size());
        add_object(source_, name.substr(0, longest_name));
        Node& node = source_.scene.nodes.back();
        node.parent = parent;
        node.transform = placement.transform;
        node.meshes = object.meshes;
        for (const Placement& component : object.components) add_nodes(component, index, name);
    }

    Source& source_;
    ZipPackage package_;
    std::map<std::string, Model> models_;
    Model* root_ = nullptr;
    std::map<uint32_t, ObjectNotes> notes_;
};

}  // namespace
}  // namespace halation::three_mf

void halation::read_3mf(Source& source) {
    source.scene.up = Axis::z;
    three_mf::Reader(source).read();
}
