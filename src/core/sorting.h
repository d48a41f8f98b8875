#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

namespace halation {

// Items with equal keys keep their order. With GCC 12's library, Clang finds std::stable_sort deprecated.
template <class T, class KeyOf>
void sort_stably(std::vector<T>& items, const KeyOf& key_of) {
    std::vector<std::pair<std::decay_t<std::invoke_result_t<KeyOf, T&>>, size_t>> order;
    order.reserve(items.size());
    for (T& item : items) order.emplace_back(std::invoke(key_of, item), order.size());
    std::ranges::sort(order);
    std::vector<T> sorted;
    sorted.reserve(items.size());
    for (const auto& [key, index] : order) sorted.push_back(std::move(items[index]));
    items = std::move(sorted);
}

}  // namespace halation
