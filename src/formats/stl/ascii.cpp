// The text is cut between facets into chunks, which are read in parallel.
#include <halation/error.h>

#include <algorithm>

#include "core/parallel.h"
#include "formats/stl/solid.h"
#include "formats/text.h"

namespace halation::stl {
namespace {

constexpr size_t chunk_bytes = 256 << 10;

struct Solid {
    std::string_view name;
    size_t first_corner = 0;
};

struct Chunk {
    std::vector<Solid> solids;  // Those that begin here.
    std::vector<Vec3d> corners;
    bool closed = false;  // Whether it ends in "endsolid".
};

// Line breaks mean nothing, except after a solid's name.
class ChunkParser {
public:
    ChunkParser(const Source& source, std::string_view text) : text_(source.file(), text) {
        text_.keep_lines_apart();
    }

    Chunk parse() && {
        while (text_.has_word() || text_.next_line()) {
            if (accept("facet")) {
                read_facet();
            } else if (accept("solid")) {
                chunk_.solids.push_back({text_.rest(), chunk_.corners.size()});
                if (accept("color")) text_.rest();
            } else {
                if (!accept_end("endsolid"))
                    text_.fail_expecting(chunk_.solids.empty() ? "\"solid\"" : R"("facet" or "endsolid")");
                text_.rest();
                chunk_.closed = true;
            }
        }
        return std::move(chunk_);
    }

private:
    bool accept(std::string_view keyword) {
        if (!text_.has_word()) text_.next_line();
        return text_.accept(keyword);
    }

    void expect(std::string_view keyword) {
        if (!accept(keyword)) text_.fail_expecting(in_quotes(keyword));
    }

    // Some programs write "end loop" for "endloop".
    bool accept_end(std::string_view keyword) {
        return accept(keyword) || (accept("end") && accept(keyword.substr(3)));
    }

    void read_facet() {
        if (accept("normal")) {
            for (int axis = 0; axis < 3; ++axis) text_.word();
        }
        expect("outer");
        expect("loop");
        for (int corner = 0; corner < 3; ++corner) {
            expect("vertex");
            chunk_.corners.push_back(text_.vector());
        }
        if (!accept_end("endloop")) text_.fail_expecting("\"endloop\"");
        if (!accept_end("endfacet")) text_.fail_expecting("\"endfacet\"");
        chunk_.closed = false;
    }

    TextCursor text_;
    Chunk chunk_;
};

// Splits off some lines from the front of `text`, of which the last ends a facet.
std::string_view take_facets(const Source& source, std::string_view& text) {
    const char* start = take_lines(text, chunk_bytes).data();
    TextCursor lines(source.file(), text);
    lines.keep_lines_apart();
    while (lines.next_line() && !(lines.accept("endfacet") && !lines.has_word())) continue;
    text = lines.unread();
    return {start, text.data()};
}

std::vector<Chunk> parse_chunks(Source& source) {
    const std::string_view whole = source.text();
    std::vector<std::string_view> texts;
    for (std::string_view rest = whole; !rest.empty();) texts.push_back(take_facets(source, rest));
    std::vector<Chunk> chunks(texts.size());
    try {
        parallel_for(texts.size(), [&](size_t i) { chunks[i] = ChunkParser(source, texts[i]).parse(); });
    } catch (const FileError&) {
        // Only a parser that starts from the top knows the line's number.
        chunks.assign(1, {});
        chunks.front() = ChunkParser(source, whole).parse();
    }
    return chunks;
}

}  // namespace

void read_ascii(Source& source) {
    std::vector<Chunk> chunks = parse_chunks(source);
    std::vector<Solid> solids(1);  // For facets that come before any "solid".
    std::vector<size_t> starts{0};
    for (const Chunk& chunk : chunks) {
        for (const Solid& solid : chunk.solids)
            solids.push_back({solid.name, starts.back() + solid.first_corner});
        starts.push_back(starts.back() + chunk.corners.size());
    }
    check_counts(source, starts.back() / 3, starts.back() / 3);
    const auto has_content = [](const Chunk& chunk) { return chunk.closed || !chunk.corners.empty(); };
    if (!std::find_if(chunks.rbegin(), chunks.rend(), has_content)->closed)
        source.warn("the file has no \"endsolid\" after its last facet, so it may be cut short");

    std::vector<Box3d> bounds(chunks.size());
    parallel_for(chunks.size(), [&](size_t i) { bounds[i] = finite_bounds(chunks[i].corners); });
    const Vec3d origin = choose_origin(bounds);
    Buffer<Vec3f> corners(starts.back());
    parallel_for(chunks.size(), [&](size_t i) {
        std::ranges::transform(chunks[i].corners, corners.data() + starts[i],
                               [&](const Vec3d& position) { return Vec3f(position - origin); });
        chunks[i] = {};
    });

    for (size_t i = 0; i < solids.size(); ++i) {
        const size_t first = solids[i].first_corner;
        const size_t end = i + 1 < solids.size() ? solids[i + 1].first_corner : corners.size();
        if (end == first) continue;
        Mesh mesh = weld_solid(end - first, [&](size_t corner) { return corners[first + corner]; });
        mesh.origin = origin;
        add_object(source, solids[i].name);
        add_mesh(source, std::move(mesh));
    }
}

}  // namespace halation::stl
