#pragma once

#include <halation/render.h>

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

// Tells the time left from the time since its own start.
class Countdown {
public:
    [[nodiscard]] Progress at(double done) {
        seconds_ += stopwatch_.lap() / 1000;
        return {done, done > 0 ? seconds_ * (1 - done) / done : 0};
    }

private:
    Stopwatch stopwatch_;
    double seconds_ = 0;
};

}  // namespace halation
