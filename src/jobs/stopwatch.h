#pragma once

#include <chrono>
#include <utility>

namespace halation {

class Stopwatch {
public:
    // Milliseconds since the last lap, or since the start.
    double lap() {
        const auto start = std::exchange(start_, std::chrono::steady_clock::now());
        return std::chrono::duration<double, std::milli>(start_ - start).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace halation
