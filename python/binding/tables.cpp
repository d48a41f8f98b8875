#include "tables.h"

#include <nanobind/stl/map.h>

#include <algorithm>

#include "material.h"
#include "shared_scene.h"

namespace halation::python {
namespace {

using std::filesystem::path;

std::string string_of(nb::handle bytes) {
    const auto held = nb::cast<nb::bytes>(bytes);
    return {held.c_str(), held.size()};
}

// The table calls each of `materials` by its key. Returns the new warnings.
nb::list add(SharedScene& self, const nb::dict& table, const nb::dict& materials, const path& asset_root,
             const path& scratch) {
    const SceneValue value = scene_value(table);
    const ptrdiff_t earlier_warnings = std::ssize(self.scene().warnings);
    for (const auto& [name, members] : materials)
        self.material_names[nb::cast<std::string>(name)] =
            add_material(self.live().edit(), nb::cast<nb::dict>(members));
    self.work([&](LiveScene& live) {
        Scene& scene = live.edit();
        const size_t earlier_files = scene.files.size();
        add_trusted(scene, value, self.material_names, {asset_root});
        prune_files(scene.files, earlier_files, scratch);
    });
    const std::vector<std::string>& warnings = self.scene().warnings;
    return texts({warnings.begin() + earlier_warnings, warnings.end()});
}

}  // namespace

void prune_files(std::vector<path>& files, size_t first, const path& scratch) {
    for (size_t i = files.size(); i-- > first;) {
        const auto file = files.begin() + ptrdiff_t(i);
        if (file->parent_path() == scratch || std::find(files.begin(), file, *file) != file)
            files.erase(file);
    }
}

SceneValue scene_value(nb::handle value) {
    if (nb::isinstance<nb::bool_>(value)) return {nb::cast<bool>(value)};
    if (nb::isinstance<nb::bytes>(value)) return {string_of(value)};
    if (nb::isinstance<nb::list>(value)) {
        SceneValue::List list;
        for (const nb::handle item : value) list.push_back(scene_value(item));
        return {std::move(list)};
    }
    if (!nb::isinstance<nb::dict>(value)) return {nb::cast<double>(value)};
    SceneValue::Table table;
    for (const auto& [key, item] : nb::borrow<nb::dict>(value))
        table.push_back({nb::cast<std::string>(key), scene_value(item)});
    return {std::move(table)};
}

std::vector<path> read_table(const SceneValue& table, std::string_view name,
                             const std::function<void(scene_file::Keys&)>& declare) {
    Source source({}, "<input>", LoadOptions());
    source.is_trusted = true;
    scene_file::Library library{source};
    scene_file::Scope scope{library};
    scene_file::Keys keys({table, name, scope}, name);
    declare(keys);
    keys.finish();
    return std::move(source.scene.files);
}

void bind_tables(nb::class_<SharedScene>& scene) {
    scene.def("add", &add)
        .def_rw("material_names", &SharedScene::material_names)
        .def("named_material", [](SharedScene& self, const std::string& name) {
            return describe(self.scene().materials[self.material_names.at(name)], self.scene());
        });
}

}  // namespace halation::python
