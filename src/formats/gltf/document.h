#pragma once

#include <unordered_map>

#include "formats/gltf/container.h"
#include "formats/gltf/json.h"
#include "formats/source.h"

namespace halation::gltf {

// One of the file's arrays, to which other parts of it refer by index.
class Table {
public:
    explicit Table(const Json& array) : name_(array.place()), items_(array.items()) {}

    [[nodiscard]] const std::vector<Json>& items() const { return items_; }
    // Throws FileError if it is out of range.
    [[nodiscard]] size_t index(const Json& reference) const;
    [[nodiscard]] const Json& operator[](const Json& reference) const;

private:
    std::string name_;
    std::vector<Json> items_;
};

// A table whose items are each read once, when first referred to. That is how unused ones are never read.
template <class T>
class LazyTable {
public:
    explicit LazyTable(const Json& array) : table_(array) {}

    [[nodiscard]] const Table& table() const { return table_; }
    [[nodiscard]] const std::unordered_map<size_t, T>& values() const { return values_; }

    // The result lives as long as the table.
    template <class Read>
    const T& get(const Json& reference, const Read& read) {
        const size_t index = table_.index(reference);
        auto found = values_.find(index);
        if (found == values_.end()) found = values_.emplace(index, read(table_[reference])).first;
        return found->second;
    }

private:
    Table table_;
    std::unordered_map<size_t, T> values_;
};

// A parsed glTF 2 file that requires no extension that we lack.
class Document {
public:
    explicit Document(Source& source);

    [[nodiscard]] Source& source() const { return source_; }
    [[nodiscard]] const Json& root() const { return json_.root(); }
    [[nodiscard]] std::optional<Bytes> binary_chunk() const { return container_.binary; }

    // A few bytes of JSON can ask for the same data again and again, or for any number of zeros. So memory is
    // paid for before it is taken, from an allowance that grows with the input really read.
    void earn(size_t input_bytes) { input_bytes_ += input_bytes; }
    void earn_for_draco(size_t input_bytes) { draco_bytes_ += input_bytes; }
    void spend(uint64_t bytes, const Json& spender);

    void warn(const Json& place, std::string_view message) const;
    // Warns of the extensions on `object` that would change the picture if we read them.
    void warn_of_unread_extensions(const Json& object) const;
    // `value`, which was read at `place`, brought into range with a warning.
    [[nodiscard]] double clamp(const Json& place, double value, double low, double high) const;
    // Three or four components from 0 to `high`.
    template <class Color>
    [[nodiscard]] Color color(const Json& json, Color absent, double high) const {
        Color value = json.numbers_or(absent);
        for (int i = 0; i < Color::length(); ++i) value[i] = clamp(json, value[i], 0, high);
        return value;
    }

private:
    Source& source_;
    Container container_;
    JsonFile json_;
    uint64_t input_bytes_ = 0;
    uint64_t draco_bytes_ = 0;  // Among those.
    uint64_t spent_ = 0;
};

inline constexpr double unbounded = std::numeric_limits<float>::max();

}  // namespace halation::gltf
