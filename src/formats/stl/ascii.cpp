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
    std::vector<Solid> solids;   // Those that begin here.
    std::vector<Vec3f> corners;  // Measured from the origin.
    Box3d bounds;
    bool closed = false;  // Whether it ends in "endsolid".
};

// Line breaks mean nothing, except after a solid's name.
class ChunkParser {
public:
    ChunkParser(const Source& source, std::string_view text, const Vec3d& origin)
        : text_(source.file(), text), origin_(origin) {
        text_.keep_lines_apart();
        corners_.reserve(std::min(text.size(), chunk_bytes) / 32);
    }

    Chunk parse() && {
        while (text_.has_word() || text_.next_line()) {
            if (accept("facet")) {
                read_facet();
            } else if (accept("solid")) {
                chunk_.solids.push_back({text_.rest(), corners_.size()});
                chunk_.closed = false;
                if (accept("color")) text_.rest();
            } else {
                if (!accept_end("endsolid"))
                    text_.fail_expecting(chunk_.solids.empty() ? "\"solid\"" : R"("facet" or "endsolid")");
                text_.rest();
                chunk_.closed = true;
            }
        }
        chunk_.bounds = finite_bounds(corners_);
        chunk_.corners.reserve(corners_.size());
        for (const Vec3d& corner : corners_) chunk_.corners.emplace_back(corner - origin_);
        return std::move(chunk_);
    }

private:
    // Inlined, these compare a whole keyword at once.
    [[gnu::always_inline]] bool accept(std::string_view keyword) {
        if (!text_.has_word()) text_.next_line();
        return text_.accept(keyword);
    }

    [[gnu::always_inline]] void expect(std::string_view keyword) {
        if (!accept(keyword)) text_.fail_expecting(in_quotes(keyword));
    }

    // Some programs write "end loop" for "endloop".
    [[gnu::always_inline]] bool accept_end(std::string_view keyword) {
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
            corners_.push_back(text_.vector());
        }
        if (!accept_end("endloop")) text_.fail_expecting("\"endloop\"");
        if (!accept_end("endfacet")) text_.fail_expecting("\"endfacet\"");
        chunk_.closed = false;
    }

    TextCursor text_;
    Vec3d origin_;
    std::vector<Vec3d> corners_;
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

std::vector<Chunk> parse_chunks(const Source& source, std::string_view whole, const Vec3d& origin) {
    std::vector<std::string_view> texts;
    for (std::string_view rest = whole; !rest.empty();) texts.push_back(take_facets(source, rest));
    std::vector<Chunk> chunks(texts.size());
    try {
        parallel_for(texts.size(),
                     [&](size_t i) { chunks[i] = ChunkParser(source, texts[i], origin).parse(); });
    } catch (const FileError&) {
        // Only a parser that starts from the top knows the line's number.
        chunks.assign(1, {});
        chunks.front() = ChunkParser(source, whole, origin).parse();
    }
    return chunks;
}

bool ends_closed(std::span<const Chunk> chunks) {
    bool closed = false;
    for (const Chunk& chunk : chunks)
        closed = chunk.closed || (closed && chunk.corners.empty() && chunk.solids.empty());
    return closed;
}

// Of the file's corners from `first` up to `end`. Chunk i holds those from starts[i].
Mesh weld_corners(std::span<const Chunk> chunks, std::span<const size_t> starts, size_t first, size_t end) {
    return weld_solid(end - first, [=](size_t offset, std::span<WeldKey> keys) {
        size_t corner = first + offset;
        size_t chunk = std::ranges::upper_bound(starts, corner) - starts.begin() - 1;
        for (WeldKey& key : keys) {
            while (corner == starts[chunk + 1]) ++chunk;
            key = weld_key(chunks[chunk].corners[corner++ - starts[chunk]]);
        }
    });
}

}  // namespace

void read_ascii(Source& source) {
    const std::string_view text = source.text();
    std::vector<Chunk> chunks = parse_chunks(source, text, Vec3d(0));
    std::vector<Box3d> bounds(chunks.size());
    std::ranges::transform(chunks, bounds.begin(), &Chunk::bounds);
    const Vec3d origin = choose_origin(bounds);
    // Reading the rare survey twice costs less than keeping doubles for every file.
    if (origin != Vec3d(0)) chunks = parse_chunks(source, text, origin);

    std::vector<Solid> solids(1);  // For facets that come before any "solid".
    std::vector<size_t> starts{0};
    for (const Chunk& chunk : chunks) {
        for (const Solid& solid : chunk.solids)
            solids.push_back({solid.name, starts.back() + solid.first_corner});
        starts.push_back(starts.back() + chunk.corners.size());
    }
    check_counts(source, starts.back() / 3, starts.back() / 3);
    if (!ends_closed(chunks)) source.warn("the file does not end in \"endsolid\", so it may be cut short");

    for (size_t i = 0; i < solids.size(); ++i) {
        const size_t first = solids[i].first_corner;
        const size_t end = i + 1 < solids.size() ? solids[i + 1].first_corner : starts.back();
        if (end == first) continue;
        Mesh mesh = weld_corners(chunks, starts, first, end);
        mesh.origin = origin;
        add_object(source, solids[i].name);
        add_mesh(source, std::move(mesh));
    }
}

}  // namespace halation::stl
