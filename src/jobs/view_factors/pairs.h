#pragma once

// View factors pair by pair: the closed form, times the share of it that nothing blocks.
#include <atomic>

#include "jobs/kernels.h"
#include "jobs/view_factors/blockers.h"
#include "jobs/view_factors/shooting.h"

namespace halation::factors {

class Pairs {
public:
    // `surfaces`, `tracer` and `matrix` must outlive it. The matrix starts as zeros.
    Pairs(const Surfaces& surfaces, std::span<const Piece> pieces, std::span<const Piece> blockers,
          const Tracer& tracer, double tolerance, uint32_t seed, std::span<double> matrix);

    // Finds both directions between an element and itself, and each later one. Threads may take one each.
    void exchange_with_later(size_t element);
    // After that has been done up to this element: adds the sky, and returns the share that arrives at backs.
    double finish_row(size_t element);

private:
    // Two pieces, or parts of them.
    struct Link {
        const BlockerTree& blockers;
        double slack;
        double area;  // What their exchange is to be a share of.
        uint32_t seed;
        bool sampled = false;
    };

    // What other rows' threads add to a row. Whole numbers sum alike in any order.
    struct RowNotes {
        std::atomic<uint64_t> back_share{0};  // In units of 2^-52.
        std::atomic<bool> sampled{false};
    };

    [[nodiscard]] double find_sky(size_t element) const;
    void exchange(const Piece& a, const Piece& b);
    void credit(const Piece& from, const Piece& to, double exchange_area, const Link& link, bool at_back);
    double between_fronts(const Quad& a, const Quad& b, Link& link) const;
    double unblocked(const Quad& a, const Quad& b, Link& link, int depth) const;
    [[nodiscard]] double clear_share(const Quad& a, const Quad& b, const Shaft& shaft, int rays,
                                     uint32_t seed) const;

    const Surfaces& surfaces_;
    std::vector<Piece> pieces_;
    BlockerTree blockers_, sky_blockers_;
    std::vector<Quad> sky_;  // A box around everything, facing in.
    const Tracer& tracer_;
    const JobKernels& kernels_ = fastest<JobKernels>();
    double tolerance_;
    double rays_per_row_;
    uint32_t seed_;
    std::span<double> matrix_;
    std::vector<RowNotes> notes_;
};

}  // namespace halation::factors
