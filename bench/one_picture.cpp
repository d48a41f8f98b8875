// bench_one_picture MODEL NAME=VALUE... prints the milliseconds from the file to pixels in memory.
#include <halation/load.h>
#include <halation/render.h>

#include <chrono>
#include <cstdio>
#include <span>
#include <string_view>

int main(int argc, char** argv) {
    if (argc < 2) return 2;
    halation::RenderOptions options;
    for (const halation::OptionInfo& option : halation::describe_options()) {
        for (const std::string_view pair : std::span(argv, argc).subspan(2)) {
            if (pair.starts_with(option.name + "=")) option.set(options, pair.substr(option.name.size() + 1));
        }
    }
    const auto start = std::chrono::steady_clock::now();
    const halation::Frame frame = halation::render(halation::load(argv[1]), options);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    std::printf("%f\n", time.count());
    return frame.blank ? 1 : 0;
}
