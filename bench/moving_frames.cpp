// bench_moving FOLDER WIDTH HEIGHT OUT [OPTION=VALUE...] does in C++ what moving_frames.py does with
// halation, and writes the last depth map as raw floats.
#include <halation/halation.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>

namespace {

using namespace halation;

constexpr size_t frames = 60;

// Empty if there is no such file.
template <class T>
std::vector<T> read_raw(const std::filesystem::path& file) {
    std::vector<T> values(exists(file) ? file_size(file) / sizeof(T) : 0);
    std::ifstream(file, std::ios::binary)
        .read(reinterpret_cast<char*>(values.data()), std::streamsize(values.size() * sizeof(T)));
    return values;
}

template <class T>
std::span<const T> of_frame(const std::vector<T>& values, size_t number) {
    const size_t count = values.size() / frames;
    return std::span(values).subspan(number * count, count);
}

RenderOptions read_options(std::span<char*> arguments) {
    RenderOptions options{.layers = {"depth"}};
    for (const std::string_view argument : arguments) {
        for (const OptionInfo& option : describe_options()) {
            if (argument.starts_with(option.name + "="))
                option.set(options, argument.substr(option.name.size() + 1));
        }
    }
    return options;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 5) return 2;
    const std::filesystem::path folder = argv[1];
    const Shot shot{Camera::look_at({0, 0, 5}, {0, 0, 0}, {std::stoi(argv[2]), std::stoi(argv[3])}, 30)};
    const RenderOptions options = read_options({argv + 5, argv + argc});
    const std::vector poses = read_raw<Mat4d>(folder / "poses");
    const std::vector vertices = read_raw<Vec3f>(folder / "vertices");
    LiveScene scene(load(folder / "scene.glb"));

    std::vector<double> times;
    Frame frame;
    for (size_t i = 0; i < 2 * frames; ++i) {
        const auto start = std::chrono::steady_clock::now();
        if (!vertices.empty()) scene.set_vertices(0, of_frame(vertices, i % frames));
        for (uint32_t node = 0; const Mat4d& pose : of_frame(poses, i % frames))
            scene.set_transform(node++, pose);
        frame = scene.render(shot, options);
        const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
        if (i >= frames) times.push_back(time.count());
    }

    const auto& depth = std::get<LayerValues<float>>(frame.layers.at(0).values);
    std::ofstream(argv[4], std::ios::binary)
        .write(reinterpret_cast<const char*>(depth.data()), std::streamsize(depth.size() * sizeof(float)));
    std::ranges::sort(times);
    std::cout << times[frames / 2] << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
