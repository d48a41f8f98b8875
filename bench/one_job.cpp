// bench_one_job COMMAND MODEL [--NAME[=VALUE]...] [-o OUTPUT] does through the library what the program
// would, and prints the milliseconds.
#include <halation/halation.h>

#include <chrono>
#include <cstdio>
#include <map>

namespace {

using namespace halation;
using Flags = std::map<std::string, std::string>;

template <class Options>
Options options_from(const Flags& flags, const std::vector<OptionOf<Options>>& described) {
    Options options;
    for (const OptionOf<Options>& option : described) {
        if (const auto flag = flags.find(option.name); flag != flags.end()) option.set(options, flag->second);
    }
    return options;
}

void draw(Scene scene, const Flags& flags, const std::filesystem::path& output) {
    const RenderOptions options = options_from(flags, describe_options());
    if (!options.duration && !options.light_field && !flags.contains("cameras")) {
        const bool is_linear = output.extension() == ".exr" || output.extension() == ".npz";
        save(render(scene, options, is_linear ? Pixels::linear : Pixels::color), output);
        return;
    }
    LiveScene live(std::move(scene));
    if (options.duration) {
        render_video(live, output, options);
    } else if (options.light_field) {
        save(render_light_field(live, options), output);
    } else {
        const int count = std::stoi(flags.at("cameras").substr(std::size("sphere")));
        render_dataset(live, sphere_cameras(live.scene(), {.count = count}, options), output);
    }
}

}  // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> words(argv + 1, argv + argc);
    Flags flags;
    for (const std::string& word : words) {
        const size_t equals = word.find('=');
        if (word.starts_with("--"))
            flags[word.substr(2, equals - 2)] =
                equals == std::string::npos ? "true" : word.substr(equals + 1);
    }
    const auto start = std::chrono::steady_clock::now();
    Scene scene = load(words.at(1));
    if (words[0] == "info") (void)info(scene);
    if (words[0] == "convert") save(scene, words.back());
    if (words[0] == "bake") save(bake(scene, options_from(flags, describe_bake_options())), words.back());
    if (words[0] == "render") draw(std::move(scene), flags, words.back());
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    std::printf("%f\n", time.count());
}
