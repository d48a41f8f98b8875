#pragma once

// Small models are too quick to share among the cores, so each core takes its own. A large one is taken
// alone, which keeps every core just as busy, and only one of them in memory.
#include <halation/load.h>

#include <functional>

#include "jobs/inputs.h"

namespace halation {

[[nodiscard]] bool is_small(const Scene& scene);

struct BatchSteps {
    // Called on any thread. Returns false if the input proved to need the machine to itself.
    std::function<bool(size_t)> try_alongside_others;
    // These are called on the caller's thread, in the inputs' order.
    std::function<void(size_t)> do_alone;
    std::function<void(size_t)> finish;
    std::function<bool()> carry_on;
};

// Returns false if it was stopped.
bool run_batch(std::span<const Input> inputs, const BatchSteps& steps);

// Every file that the inputs refer to, which takes reading them. Nothing if it was stopped.
[[nodiscard]] std::optional<std::vector<std::filesystem::path>> assets_of(
    std::span<const Input> inputs, const LoadOptions& options, const std::function<bool()>& carry_on);

}  // namespace halation
