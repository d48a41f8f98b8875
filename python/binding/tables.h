#pragma once

// The words of a scene file, from Python.
#include "binding.h"
#include "formats/scene_file/description.h"

namespace halation::python {

// From bools, floats, bytes, lists and dicts, as halation/_tables.py leaves them.
[[nodiscard]] SceneValue scene_value(nb::handle value);

// Calls declare(keys) on a table that is not a whole scene, and refuses any key that it leaves out. Returns
// the files that it names.
std::vector<std::filesystem::path> read_table(const SceneValue& table, std::string_view name,
                                              const std::function<void(scene_file::Keys&)>& declare);

// Of those from `first` on, drops repeats and those in `scratch`, so that the list does not grow as the same
// things come and go.
void prune_files(std::vector<std::filesystem::path>& files, size_t first,
                 const std::filesystem::path& scratch);

}  // namespace halation::python
