#pragma once

// What the jobs that turn one file into others share.
#include <halation/job.h>

#include "jobs/inputs.h"
#include "jobs/stopwatch.h"
#include "jobs/warnings.h"

namespace halation {

inline void check_stream(const std::filesystem::path& input, const std::FILE* stream) {
    if (input == "-" && stream == nullptr) throw std::invalid_argument("- needs a stream");
}

// From the job's stream, if `input` is "-".
[[nodiscard]] Scene load_input(const std::filesystem::path& input, const auto& job) {
    return input == "-" ? load_stream(job.in, job.input_format, job.load) : load(input, job.load);
}

// What `work` throws becomes the report's error.
template <class Job, class JobReport>
[[nodiscard]] JobReport report_on(const Job& job, void (*work)(const Job&, JobReport&)) {
    JobReport report;
    report.input = job.input;
    try {
        work(job, report);
    } catch (const std::exception&) {
        report.error = failure_of(job.input);
    }
    return report;
}

}  // namespace halation
