#pragma once

// What commands share in printing their results: messages go to stderr, and JSON to stdout.
#include <halation/job.h>

#include <nlohmann/json.hpp>

#include "terminal.h"

namespace halation::cli {

using Json = nlohmann::ordered_json;

inline constexpr size_t most_listed = 20;

void print_line(const Json& json);

// Null if there is none.
[[nodiscard]] Json error_json(const std::optional<std::string>& error);

// Returns them for the JSON.
Json print_outputs(std::span<const std::filesystem::path> outputs, std::string_view verb,
                   std::string_view note, Style style);

// Returns its JSON, if that is wanted, for a command to add to.
[[nodiscard]] Json print_messages(const Report& report, Style style);

// The same for a job that draws no picture.
[[nodiscard]] Json print_measuring_messages(const Report& report, Style style);

void print_report(const Report& report, Style style);

}  // namespace halation::cli
