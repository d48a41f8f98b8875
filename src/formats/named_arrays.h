#pragma once

#include <functional>

#include "formats/zip_package.h"

namespace halation {

using ArrayShape = std::vector<int64_t>;
inline constexpr int64_t any_side = -1;

// The arrays of an .npz file. Every failure is a FileError that names the array.
class NamedArrays {
public:
    // `allowance` is as ZipPackage's.
    NamedArrays(const Source& source, uint64_t allowance) : package_(source, allowance) {}

    [[nodiscard]] bool has(const std::string& name) const { return package_.has(name + ".npy"); }
    // In lower case, which `has` and `read` ignore.
    [[nodiscard]] std::vector<std::string> names() const;

    // A Value is one or more Numbers, which are floats or doubles. A side of `shape` that is `any_side` takes
    // the array's own, and then `spelt` says for a message what the shape must be.
    template <class Value, class Number = Value>
    std::vector<Value> read(const std::string& name, ArrayShape& shape, std::string_view spelt = {}) {
        std::vector<Value> values;
        read_into<Number>(name, shape, spelt, [&](size_t bytes) {
            values.resize(bytes / sizeof(Value));
            return reinterpret_cast<std::byte*>(values.data());
        });
        return values;
    }

    template <class Value>
    Value one(const std::string& name, ArrayShape shape = {}) {
        return read<Value, double>(name, shape).front();
    }

    [[noreturn]] void fail(std::string_view name, std::string_view cause) const {
        package_.fail(name, cause);
    }

private:
    template <class Number>
    void read_into(const std::string& name, ArrayShape& shape, std::string_view spelt,
                   const std::function<std::byte*(size_t bytes)>& make_room);

    ZipPackage package_;
};

}  // namespace halation
