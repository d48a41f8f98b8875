#pragma once

namespace halation::simulate::elastic {

// One step of the second-order backward differentiation formula, BDF2. For positions and velocities alike,
//     change = carry * (the last step's change) + lever * (the rate at the step's end).
// It stills what is too fast for the step, as implicit Euler does, but takes only (omega h)^3 / 4 of critical
// damping from slower motion, where implicit Euler takes omega h / 2.
struct Bdf2Step {
    // With no step before it, it is one of implicit Euler.
    Bdf2Step(double seconds, double last_seconds) : length(float(seconds)) {
        const double ratio = last_seconds > 0 ? seconds / last_seconds : 0;
        carry = float(ratio * ratio / (1 + 2 * ratio)),
        lever = float(seconds * (1 + ratio) / (1 + 2 * ratio));
    }

    float length, carry = 0, lever = 0;
};

}  // namespace halation::simulate::elastic
