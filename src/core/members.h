#pragma once

// The members of a plain struct, without a list of them that could fall behind.
#include <cstddef>
#include <type_traits>

namespace halation {

struct AnyMember {
    template <class T>
    operator T() const&;  // NOLINT(google-explicit-constructor)
};

// The most values that its braces can take.
template <class Aggregate, class... Members>
consteval size_t member_count() {
    if constexpr (requires { Aggregate{Members{}..., AnyMember{}}; }) {
        return member_count<Aggregate, Members..., AnyMember>();
    } else {
        return sizeof...(Members);
    }
}

// Calls visit(first, second, ...). The struct has no base and no C array.
template <class Aggregate>
void with_members([[maybe_unused]] Aggregate& value, [[maybe_unused]] const auto& visit) {
    constexpr size_t count = member_count<std::remove_const_t<Aggregate>>();
    static_assert(std::is_aggregate_v<Aggregate> && count <= 26 && (count > 0 || std::is_empty_v<Aggregate>));
#define HALATION_WITH_MEMBERS(number, ...) \
    if constexpr (count == (number)) {     \
        auto& [__VA_ARGS__] = value;       \
        visit(__VA_ARGS__);                \
    }
    HALATION_WITH_MEMBERS(1, a)
    HALATION_WITH_MEMBERS(2, a, b)
    HALATION_WITH_MEMBERS(3, a, b, c)
    HALATION_WITH_MEMBERS(4, a, b, c, d)
    HALATION_WITH_MEMBERS(5, a, b, c, d, e)
    HALATION_WITH_MEMBERS(6, a, b, c, d, e, f)
    HALATION_WITH_MEMBERS(7, a, b, c, d, e, f, g)
    HALATION_WITH_MEMBERS(8, a, b, c, d, e, f, g, h)
    HALATION_WITH_MEMBERS(9, a, b, c, d, e, f, g, h, i)
    HALATION_WITH_MEMBERS(10, a, b, c, d, e, f, g, h, i, j)
    HALATION_WITH_MEMBERS(11, a, b, c, d, e, f, g, h, i, j, k)
    HALATION_WITH_MEMBERS(12, a, b, c, d, e, f, g, h, i, j, k, l)
    HALATION_WITH_MEMBERS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
    HALATION_WITH_MEMBERS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
    HALATION_WITH_MEMBERS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
    HALATION_WITH_MEMBERS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    HALATION_WITH_MEMBERS(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
    HALATION_WITH_MEMBERS(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
    HALATION_WITH_MEMBERS(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
    HALATION_WITH_MEMBERS(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
    HALATION_WITH_MEMBERS(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
    HALATION_WITH_MEMBERS(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
    HALATION_WITH_MEMBERS(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
    HALATION_WITH_MEMBERS(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
    HALATION_WITH_MEMBERS(25, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y)
    HALATION_WITH_MEMBERS(26, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z)
#undef HALATION_WITH_MEMBERS
}

}  // namespace halation
