#include "jobs/sightings.h"

#include "core/parallel.h"
#include "scene/objects.h"

namespace halation {
namespace {

Extent extent_alone(int id, std::span<const int32_t> instance_ids, const Painter& painter, const View& view) {
    std::vector<uint8_t> others(instance_ids.size());
    for (size_t i = 0; i < others.size(); ++i) others[i] = instance_ids[i] == id ? 0 : 1;
    std::vector<Extent> parts(thread_count());
    painter.survey(view, {.covered = parts.data()}, others);
    Extent whole;
    for (const Extent& part : parts) whole.add(part);
    return whole;
}

}  // namespace

std::vector<Sighting> find_sightings(const Scene& scene, std::span<const int32_t> instance_ids,
                                     const int32_t* ids, const Painter& painter, const View& view) {
    std::vector<Extent> seen(scene.nodes.size() + 1);
    for (int y = 0; y < view.height; ++y) {
        for (int x = 0; x < view.width; ++x, ++ids) {
            if (*ids != 0) seen[*ids].add(x, y);
        }
    }
    std::vector<Sighting> sightings;
    int id = 0;
    for (const uint32_t node : Objects(scene).nodes) {
        if (seen[++id].count > 0)
            sightings.push_back(
                {.id = id, .name = scene.nodes[node].name, .box = seen[id].box, .pixels = seen[id].count});
    }
    parallel_jobs(sightings.size(), [&](size_t i) {
        const Extent whole = extent_alone(sightings[i].id, instance_ids, painter, view);
        sightings[i].whole_box = whole.box, sightings[i].whole_pixels = whole.count;
    });
    return sightings;
}

}  // namespace halation
