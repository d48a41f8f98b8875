#pragma once

// The words of a scene file (docs/scene-files.md), for programs. load() reads a whole file.
#include <halation/load.h>

#include <map>
#include <variant>

namespace halation {

struct SceneEntry;

/// A value of a scene file, whether or not it was ever text.
struct SceneValue {
    using List = std::vector<SceneValue>;
    using Table = std::vector<SceneEntry>;

    std::variant<bool, double, std::string, List, Table> content;
    int line = 0;  ///< For messages; 0 if it has none.
};

struct SceneEntry {
    std::string key;
    SceneValue value;
};

/// Reads `table` as a scene file into `scene`, whose materials it may use by name. What was there keeps its
/// indices, and new objects come after it. Files are looked for under `asset_root`, and nowhere if that is
/// empty. Throws Error, and then has changed nothing.
void add_to_scene(Scene& scene, const SceneValue& table, const LoadOptions& options = {});

/// The same from TOML, such as `object = { shape = "torus", material = "gold" }`.
void add_to_scene(Scene& scene, std::string_view text, const LoadOptions& options = {});

/// Indices into a scene's materials.
using MaterialNames = std::map<std::string, uint32_t, std::less<>>;

/// As add_to_scene, for a table of the program's own making. Its paths start from the working folder and may
/// lead anywhere, though the files that they name are confined as in load(). `materials` win over the scene's
/// of the same name, and gain those that the table names. An object's own size, such as a sphere's radius or
/// a `fit`, stays below its node, whose transform is free to be replaced.
void add_trusted(Scene& scene, const SceneValue& table, MaterialNames& materials,
                 const LoadOptions& options = {});

/// Whether load() would take a file of this name for a scene file.
[[nodiscard]] bool is_scene_file(const std::filesystem::path& file);

}  // namespace halation
