// thumbnail MODEL OUT.png: the library's shortest way from a file to a picture.
#include <halation/halation.h>

#include <iostream>

int main(int argc, char** argv) try {
    if (argc != 3) throw std::invalid_argument("usage: thumbnail MODEL OUT.png");
    const halation::Scene scene = halation::load(argv[1]);
    const halation::Frame frame = halation::render(scene, {.size = {512, 512}});
    halation::save(frame.color, argv[2]);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
