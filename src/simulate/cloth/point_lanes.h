#pragma once

// How the cloth's kernels read and write the points of a batch.
#include "core/cache.h"
#include "core/lane_sums.h"
#include "core/lane_vectors.h"
#include "simulate/cloth/cloth_kernels.h"

namespace halation::HALATION_TARGET {

namespace cloth = simulate::cloth;

HALATION_INLINE Float4 fetch(const Vec4f* values, const int32_t* words) {
    return Gather(load(words))(&values->x);
}

// One vector's worth of a batch.
template <class Batch>
struct BatchLanes {
    Batch& batch;
    int first;

    [[nodiscard]] HALATION_INLINE Float operator[](int value) const {
        return load(batch.values[value] + first);
    }
    [[nodiscard]] HALATION_INLINE Float3 vector(int value) const {
        return {(*this)[value], (*this)[value + 1], (*this)[value + 2]};
    }
    HALATION_INLINE void set(int value, Float3 to) const {
        store(to.x, batch.values[value] + first), store(to.y, batch.values[value + 1] + first);
        store(to.z, batch.values[value + 2] + first);
    }

    [[nodiscard]] HALATION_INLINE Int words(int corner) const { return load(batch.words[corner] + first); }
    [[nodiscard]] HALATION_INLINE Float4 read(const Vec4f* values, int corner) const {
        return fetch(values, batch.words[corner] + first);
    }
    HALATION_INLINE void write(Vec4f* values, int corner, Float3 place, Float w) const {
        alignas(Float) float lanes[4 * lane_count];
        store_interleaved(with_w(place, w), lanes);
        for (int i = 0; i < lane_count; ++i)
            memcpy(&values->x + uint32_t(batch.words[corner][first + i]), lanes + 4 * i, sizeof(Vec4f));
    }
};

template <class Batch, class Visit>
HALATION_INLINE void for_lanes(std::span<Batch> batches, const Visit& visit) {
    constexpr size_t ahead = 3;  // A large cloth's batches come from memory in every substep.
    for (size_t next = ahead; Batch & batch : batches) {
        if (next < batches.size()) prefetch(&batches[next++], sizeof batch);
        for (int first = 0; first < batch.count; first += lane_count) visit(BatchLanes<Batch>{batch, first});
    }
}

void bound_patch(cloth::Patch& patch, const cloth::Points& points);
void find_contacts(std::span<const cloth::PatchPair> pairs, const cloth::Points& points,
                   std::vector<cloth::Contact>& found);

}  // namespace halation::HALATION_TARGET
