#pragma once

#include <span>
#include <string_view>

// Files named *_kernel.cpp are compiled once for each instruction set. A floor that has any gathers their
// entry points in a table: a struct of function pointers, which one of them defines as HALATION_TABLE.
namespace halation {

template <class Table>
struct InstructionSet {
    std::string_view name;
    const Table* kernels;
};

// False for a set above the one that the environment's HALATION_INSTRUCTIONS names.
[[nodiscard]] bool is_allowed(std::string_view instruction_set);

// Those that were built, are allowed, and that this processor can run, the fastest first. Throws Error if
// there is none. The build defines it for each table, from cmake/instruction_sets.cpp.in.
template <class Table>
[[nodiscard]] std::span<const InstructionSet<Table>> instruction_sets();

template <class Table>
[[nodiscard]] const Table& fastest() {
    return *instruction_sets<Table>().front().kernels;
}

}  // namespace halation
