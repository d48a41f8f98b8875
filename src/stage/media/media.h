#pragma once

#include <map>
#include <set>

#include "stage/media/grids.h"
#include "stage/media/interior.h"
#include "stage/stage.h"

namespace halation {

// The media in a stage's instances.
class Media {
public:
    // It shares with the stage's earlier media whatever grids and meshes have not changed. Throws Error past
    // the limits of scene/media.h.
    explicit Media(const Stage& stage);

    [[nodiscard]] StageMedia data() const;

    std::set<std::string> warnings;

private:
    using MeshVersion = std::pair<uint32_t, uint64_t>;

    struct Blocks {
        std::vector<MediumBlock> all;
        glm::ivec3 counts{1};
        float peak = 1;
    };

    template <class Key, class T>
    using Cache = std::map<Key, std::shared_ptr<const T>>;

    void add(const Stage& stage, const StageInstance& instance, const Media* earlier);
    [[nodiscard]] StageGrid paired(const std::shared_ptr<const VoxelGrid>& grid, const Media* earlier);
    [[nodiscard]] static Blocks make_blocks(const Interior& interior, const VoxelGrid* grid);

    std::vector<StageMedium> volumes_;
    Cache<const VoxelGrid*, PairedGrid> grids_;
    Cache<MeshVersion, Interior> interiors_;
    Cache<std::pair<MeshVersion, const VoxelGrid*>, Blocks> blocks_;
};

// Sets stage.media, once the instances are placed.
void place_media(Stage& stage);

}  // namespace halation
