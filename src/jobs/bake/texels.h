#pragma once

#include "jobs/bake/faces.h"

namespace halation::baking {

// How much space a spot has before it.
enum class Space : uint8_t {
    open,
    cramped,  // In a corner or a crevice.
    buried    // Inside something, as a floor is under a wall, or all but shut in.
};

// Where each texel of the light map is measured, and what stands between it and its neighbours.
class Texels {
public:
    // The arguments must outlive it.
    Texels(const Faces& its_faces, const Sheet& its_sheet, double texels_per_unit);

    // Some points of each of the given texels, which take them from a pattern that covers a texel evenly. A
    // texel's anchor stands in for any that is off its chart, or behind a wall.
    [[nodiscard]] std::vector<Spot> spots_in(std::span<const uint32_t> texels, int first, int count) const;
    static constexpr int pattern_size = 16;

    [[nodiscard]] bool is_measured(Texel t) const { return sheet.holds(t) && anchors[sheet.index(t)]; }
    [[nodiscard]] Space space_at(Texel texel) const { return spaces[sheet.index(texel)]; }
    [[nodiscard]] bool has_own_light(Texel t) const { return is_measured(t) && space_at(t) != Space::buried; }
    // Between neighbours in a row or a column, both of which are measured.
    [[nodiscard]] float tie(Texel a, Texel b) const {
        return ties[sheet.index(min(a, b))][a.x == b.x ? 1 : 0];
    }

    const Faces& faces;
    const Sheet& sheet;
    std::vector<Spot> anchors;       // For each texel; nothing if it is not measured.
    std::vector<uint32_t> measured;  // Those that are.
    // For each texel, with the next in its row and in its column: 1 if they face the same way, falling to 0
    // as they differ or if one is not measured. `cut` if a wall stands between them.
    std::vector<Vec2f> ties;
    static constexpr float cut = -1;
    std::vector<Space> spaces;  // For each texel, that of its anchor. Only those beside a wall are judged.

private:
    void place_anchors();
    void find_ties(std::span<const uint32_t> texels);
    void unearth(std::span<const uint32_t> texels, std::vector<Spot>& new_anchors) const;
    void find_burials();
    [[nodiscard]] Spot pattern_spot(uint32_t texel, int number) const;
    [[nodiscard]] bool has_cut(Texel texel) const;
    void find_risks();

    float cranny_;                  // A space that is no wider counts as the inside of something.
    std::vector<uint8_t> at_risk_;  // For each texel, whether a wall may cross it.
};

using SpotPair = std::pair<Spot, Spot>;

// For each pair of nearby spots, whether a wall stands between them.
[[nodiscard]] std::vector<uint8_t> find_walls(const Faces& faces, std::span<const SpotPair> pairs);

// Things within `near` of a spot take its space.
[[nodiscard]] std::vector<Space> find_spaces(const Faces& faces, std::span<const Spot> spots, int rays,
                                             float near);

}  // namespace halation::baking
