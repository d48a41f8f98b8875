#include "jobs/output_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "image/video/video.h"

namespace halation {

RenderOptions options_for(OutputFormat format, RenderOptions options) {
    constexpr Rgba8 light_grey{214, 214, 214, 255};  // A white model in the studio is brighter.
    if (!format.has_alpha && options.background == decltype(options.background)(Background::transparent))
        options.background = light_grey;
    return options;
}

std::string frame_number(size_t index, size_t count) {
    return fmt::format("{:0{}}", index, std::max<size_t>(4, fmt::formatted_size("{}", count - 1)));
}

std::vector<std::filesystem::path> files_of(const std::filesystem::path& output,
                                            std::span<const std::string> layers) {
    return output == "-" || is_video(output) ? std::vector{output} : files_for(output, layers);
}

std::filesystem::path partial_name(std::filesystem::path output, const IsProtected& is_taken) {
    do {
        output.replace_extension(".partial" + output.extension().string());
    } while (is_taken(output));
    return output;
}

bool is_there(const std::filesystem::path& output) {
    std::error_code error;
    return file_size(output, error) > 0 && !error;
}

std::vector<bool> which_are_there(std::span<const std::filesystem::path> pictures,
                                  std::span<const std::string> layers) {
    std::vector<bool> there(pictures.size());
    for (size_t i = 0; i < pictures.size(); ++i)
        there[i] = std::ranges::all_of(files_for(pictures[i], layers), is_there);
    return there;
}

void spare(const IsProtected& is_source, std::span<const std::filesystem::path> pictures,
           std::span<const std::string> layers) {
    for (const std::filesystem::path& picture : pictures) {
        for (const std::filesystem::path& file : files_of(picture, layers)) spare(is_source, file);
    }
}

}  // namespace halation
