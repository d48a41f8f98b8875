#pragma once

#include <cmath>
#include <concepts>

#ifdef __CUDACC__
#define HALATION_PORTABLE __host__ __device__ inline
#elif defined(NDEBUG) && defined(__GNUC__)
#define HALATION_PORTABLE inline __attribute__((always_inline))
#else
#define HALATION_PORTABLE inline
#endif

namespace halation {

/// A number that carries its derivatives by `N` variables through whatever is computed from it (Clifford
/// 1873; Wengert 1964, "A Simple Automatic Derivative Evaluation Program"). They are exact: there is no step
/// to choose. `T` is float, double, or a SIMD type with the same functions and a `select`.
///
///     using D = Dual<double, 2>;
///     const D x = D::variable(3, 0), y = D::variable(4, 1);
///     const D r = sqrt(x * x + y * y);  // r.value is 5, and r.slopes are 0.6 and 0.8.
template <class T, int N = 1>
struct Dual {
    using Condition = decltype(T() < T());

    T value;
    T slopes[N];

    Dual() = default;

    /// A constant.
    template <std::convertible_to<T> Constant>
    HALATION_PORTABLE Dual(Constant constant) : value(T(constant)) {
        for (T& slope : slopes) slope = 0.f;
    }

    /// The variable that `slopes[index]` is about.
    [[nodiscard]] static HALATION_PORTABLE Dual variable(T at, int index = 0) {
        Dual x(at);
        x.slopes[index] = 1.f;
        return x;
    }

    /// The chain rule: any function of `a`, given its result and its derivative there.
    friend HALATION_PORTABLE Dual chain(T result, Dual a, T by_a) {
        a.value = result;
        for (T& slope : a.slopes) slope = slope * by_a;
        return a;
    }
    /// Likewise for a function of two.
    friend HALATION_PORTABLE Dual chain(T result, Dual a, T by_a, const Dual& b, T by_b) {
        a.value = result;
        for (int i = 0; i < N; ++i) a.slopes[i] = a.slopes[i] * by_a + b.slopes[i] * by_b;
        return a;
    }

    friend HALATION_PORTABLE Dual operator-(const Dual& a) { return chain(-a.value, a, -1.f); }
    friend HALATION_PORTABLE Dual operator+(const Dual& a, const Dual& b) {
        return chain(a.value + b.value, a, 1.f, b, 1.f);
    }
    friend HALATION_PORTABLE Dual operator-(const Dual& a, const Dual& b) {
        return chain(a.value - b.value, a, 1.f, b, -1.f);
    }
    friend HALATION_PORTABLE Dual operator*(const Dual& a, const Dual& b) {
        return chain(a.value * b.value, a, b.value, b, a.value);
    }
    template <std::convertible_to<T> Constant>
    friend HALATION_PORTABLE Dual operator*(const Dual& a, Constant factor) {
        return chain(a.value * T(factor), a, T(factor));
    }
    friend HALATION_PORTABLE Dual operator/(const Dual& a, const Dual& b) {
        const T quotient = a.value / b.value, inverse = 1.f / b.value;
        return chain(quotient, a, inverse, b, -quotient * inverse);
    }

    friend HALATION_PORTABLE Condition operator<(const Dual& a, const Dual& b) { return a.value < b.value; }
    friend HALATION_PORTABLE Condition operator>(const Dual& a, const Dual& b) { return b < a; }

    /// `condition ? yes : no`, which SIMD types decide lane by lane.
    friend HALATION_PORTABLE Dual select(Condition condition, Dual yes, const Dual& no) {
        yes.value = pick(condition, yes.value, no.value);
        for (int i = 0; i < N; ++i) yes.slopes[i] = pick(condition, yes.slopes[i], no.slopes[i]);
        return yes;
    }
    friend HALATION_PORTABLE Dual min(const Dual& a, const Dual& b) { return select(a < b, a, b); }
    friend HALATION_PORTABLE Dual max(const Dual& a, const Dual& b) { return select(a > b, a, b); }
    friend HALATION_PORTABLE Dual abs(const Dual& a) { return max(-a, a); }

    friend HALATION_PORTABLE Dual floor(const Dual& a) {
        using std::floor;
        return floor(a.value);
    }
    /// Its slope at 0 is taken as 0, so that the length of a zero vector has no NaN in it.
    friend HALATION_PORTABLE Dual sqrt(const Dual& a) {
        using std::sqrt;
        const T root = sqrt(a.value);
        return chain(root, a, pick(root > 0.f, 0.5f / root, 0.f));
    }
    friend HALATION_PORTABLE Dual exp(const Dual& a) {
        using std::exp;
        const T result = exp(a.value);
        return chain(result, a, result);
    }
    friend HALATION_PORTABLE Dual log(const Dual& a) {
        using std::log;
        return chain(log(a.value), a, 1.f / a.value);
    }
    friend HALATION_PORTABLE Dual pow(const Dual& a, T exponent) {
        using std::pow;
        return chain(pow(a.value, exponent), a, exponent * pow(a.value, exponent - 1.f));
    }
    friend HALATION_PORTABLE Dual sin(const Dual& a) {
        using std::cos, std::sin;
        return chain(sin(a.value), a, cos(a.value));
    }
    friend HALATION_PORTABLE Dual cos(const Dual& a) {
        using std::cos, std::sin;
        return chain(cos(a.value), a, -sin(a.value));
    }
    friend HALATION_PORTABLE Dual tan(const Dual& a) { return sin(a) / cos(a); }
    friend HALATION_PORTABLE Dual atan2(const Dual& y, const Dual& x) {
        using std::atan2;
        const T r2 = x.value * x.value + y.value * y.value, inverse = pick(r2 > 0.f, 1.f / r2, 0.f);
        return chain(atan2(y.value, x.value), y, x.value * inverse, x, -y.value * inverse);
    }

private:
    static HALATION_PORTABLE T pick(Condition condition, T yes, T no) {
        if constexpr (std::same_as<Condition, bool>) {
            return condition ? yes : no;
        } else {
            return select(condition, yes, no);
        }
    }
};

}  // namespace halation
