#include <halation/spelling.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace halation {
namespace {

// The fewest letters to add, drop, change or swap (Damerau 1964).
size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (size_t i = 1; i <= a.size(); ++i) {
        older.swap(old), old.swap(row);
        row[0] = i;
        for (size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

}  // namespace

std::string suggestion(std::string_view typed, std::span<const std::string_view> names) {
    typed = typed.substr(0, 100);
    const auto distance = [&](std::string_view name) { return edit_distance(typed, name); };
    // As "orthographic" is to "ortho".
    const auto is_akin = [&](std::string_view name) {
        return std::min(name.size(), typed.size()) >= 4 &&
               (name.starts_with(typed) || typed.starts_with(name));
    };
    auto nearest = std::ranges::min_element(names, {}, distance);
    if (nearest == names.end() || distance(*nearest) > std::max<size_t>(typed.size() / 3, 1)) {
        if (std::ranges::count_if(names, is_akin) != 1) return "";
        nearest = std::ranges::find_if(names, is_akin);
    }
    return "; did you mean \"" + std::string(*nearest) + "\"?";
}

}  // namespace halation
