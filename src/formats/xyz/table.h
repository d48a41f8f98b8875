#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/parallel.h"
#include "formats/source.h"
#include "geometry/large_vector.h"

namespace halation::xyz {

using Row = std::span<const double>;

// The numbers of a file that has a point on each line.
struct Table {
    struct Block {
        size_t first_row = 0;
        std::vector<double> values;  // Row by row.
    };
    size_t rows = 0;
    size_t columns = 0;              // Three or more.
    std::vector<std::string> names;  // Of the first columns, or of none.
    std::vector<Block> blocks;

    // value_of(row) for each row.
    template <class T>
    [[nodiscard]] std::vector<T> map(const auto& value_of) const {
        std::vector<T> result = large_vector<T>(rows);
        parallel_for(blocks.size(), [&](size_t i) {
            const Row values = blocks[i].values;
            for (size_t at = 0, row = blocks[i].first_row; at < values.size(); at += columns, ++row)
                result[row] = value_of(values.subspan(at, columns));
        });
        return result;
    }

    // A few thousand rows, evenly spread, from which to judge what the columns hold.
    [[nodiscard]] std::vector<std::pair<size_t, Row>> sample() const;
};

// Throws FileError.
[[nodiscard]] Table read_table(Source& source);

}  // namespace halation::xyz
