#pragma once

#include "easel.h"

namespace halation::viewer {

// Answers the page's questions. Each takes a request's query, and gives a reply's body: a line of JSON,
// or nothing if there is no news. Any thread may call them.
class Session {
public:
    // Throws as WatchedModel does.
    Session(const std::filesystem::path& file, Flags flags);

    // What is in the model, and the options' starting values, unless the page has this `edition` already.
    [[nodiscard]] std::string describe(Flags query);

    // The picture follows the line: a JPEG if it is a draft, and otherwise a PNG.
    [[nodiscard]] std::string picture(Flags query);

    // How far along the camera's axis the surface at `x` and `y` is. Those run from 0 to 1, right and down.
    [[nodiscard]] std::string depth(Flags query);

    // The camera that holds the model all through an animation.
    [[nodiscard]] std::string framing(Flags query);

private:
    [[nodiscard]] Wish read_wish(Flags query) const;

    const std::filesystem::path file_;
    const Flags start_;
    WatchedModel model_;
    Easel easel_;
};

}  // namespace halation::viewer
