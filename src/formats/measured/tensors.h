#pragma once

// The container of RGL's files: arrays by name.
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace halation::brdf_files {

// Of the eleven kinds of element, those that BRDFs use.
enum class Element : uint8_t { uint8 = 1, uint32 = 5, float32 = 10 };

struct Tensor {
    Element element;
    std::vector<uint64_t> shape;
    std::span<const std::byte> bytes;  // As many as the other two call for.
};

using Tensors = std::map<std::string, Tensor, std::less<>>;

[[nodiscard]] bool is_tensor_file(std::span<const std::byte> bytes);

// Of a tensor file. The result points into `bytes`. Throws Error.
[[nodiscard]] Tensors read_tensors(std::span<const std::byte> bytes);

[[nodiscard]] std::vector<std::byte> write_tensors(const Tensors& tensors);

}  // namespace halation::brdf_files
