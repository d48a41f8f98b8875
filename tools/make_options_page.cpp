// Prints docs/options.md. A test fails until that file matches.
#include <halation/options.h>

#include <fmt/format.h>

#include <cstdio>

int main() try {
    fmt::print(
        "# Render options\n\nEach is a flag of `halation render`, and a member of "
        "`halation::RenderOptions`. The flags that choose inputs and outputs, such as `--cameras` and "
        "`--shard`, "
        "are in `halation render --help`.\n\n"
        "Another renderer's options of quality, such as `--spp` for the rasterizer, and options for what a "
        "model lacks, such as `--line-width` without lines, are accepted. Any other "
        "option that cannot take effect is refused, or named in a warning, which `--strict` makes an error. "
        "A "
        "scene file's options that do not suit the work, such as `fps` in a still, are left aside.\n\n"
        "<!-- From src/jobs/option_list.h: build/tools/make_options_page > docs/options.md -->\n");
    std::string group;
    for (const halation::OptionInfo& option : halation::describe_options()) {
        if (option.group != group) fmt::print("\n## {}\n\n", group = option.group);
        fmt::print("- `--{}{}{}`  \n  {}\n", option.name, option.syntax.empty() ? "" : " ", option.syntax,
                   option.help);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
