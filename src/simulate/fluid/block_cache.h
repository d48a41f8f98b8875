#pragma once

#include <map>

#include "core/parallel.h"
#include "simulate/fluid/scale.h"

namespace halation::simulate::fluid {

// What has been found out about the obstacles near each block. It is kept until one of them moves.
template <class Survey>
class BlockCache {
public:
    static constexpr float reach = 2.5;  // How far from its block a survey may look.

    void forget_moving(const Obstacles& obstacles, const Scale& scale) {
        std::erase_if(entries_, [&](const auto& known) {
            return known.second.moves || any_moves(obstacles, scale, known.second.place);
        });
    }

    // For each block of the grid; null if no obstacle is near. survey(place, result) runs on many threads.
    [[nodiscard]] std::vector<const Survey*> of_blocks(const BlockGrid& grid, const Obstacles& obstacles,
                                                       const Scale& scale, const auto& survey) {
        if (entries_.size() > 2 * grid.size() + 1000) {
            std::erase_if(entries_, [&](const auto& known) {
                return !known.second.moves && grid.find(known.second.place) == 0;
            });
        }
        std::vector<Entry*> all, fresh;
        for (const Int3& place : grid.places()) {
            const auto [known, is_new] = entries_.try_emplace(key_of(place), Entry{place});
            all.push_back(&known->second);
            if (is_new) fresh.push_back(&known->second);
        }
        parallel_for(fresh.size(), [&](size_t i) {
            constexpr float to_corner = 0.87f * block_side;
            Entry& entry = *fresh[i];
            entry.moves = any_moves(obstacles, scale, entry.place);
            const Vec3f middle = (Vec3f(entry.place) + 0.5f) * float(block_side);
            if (scale.near(obstacles, middle, to_corner + reach, 1).count > 0)
                survey(entry.place, *(entry.survey = std::make_unique<Survey>()));
        });
        std::vector<const Survey*> surveys{nullptr};
        for (const Entry* entry : all) surveys.push_back(entry->survey.get());
        return surveys;
    }

private:
    struct Entry {
        Int3 place;
        bool moves = false;
        std::unique_ptr<Survey> survey = nullptr;
    };

    static bool any_moves(const Obstacles& obstacles, const Scale& scale, const Int3& place) {
        return obstacles.top_speed(scale.block_in_space(place, block_side)) > 0;
    }

    std::map<uint64_t, Entry> entries_;
};

}  // namespace halation::simulate::fluid
