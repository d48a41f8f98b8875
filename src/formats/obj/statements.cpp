// The text is cut into chunks and read twice, in parallel. The first pass only counts, so that in the second
// each chunk knows where its vertices go and what a relative index means.
#include "formats/obj/statements.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/parallel.h"
#include "formats/mesh_builder.h"
#include "formats/obj/colors.h"
#include "formats/text.h"

namespace halation::obj {
namespace {

constexpr size_t chunk_bytes = 128 << 10;

struct Counts {
    size_t lines = 0;
    size_t positions = 0;
    size_t uvs = 0;
    size_t normals = 0;
    size_t faces = 0;

    Counts operator+(const Counts& other) const {
        return {lines + other.lines, positions + other.positions, uvs + other.uvs, normals + other.normals,
                faces + other.faces};
    }
};

Counts count_statements(TextCursor text) {
    Counts counts;
    while (text.next_line()) {
        const std::string_view keyword = text.word();
        if (keyword == "v") ++counts.positions;
        if (keyword == "vt") ++counts.uvs;
        if (keyword == "vn") ++counts.normals;
        if (keyword == "f") ++counts.faces;
    }
    counts.lines = text.line_number();
    return counts;
}

// Reads one chunk. Positions, UVs and normals go straight into the whole file's arrays.
class ChunkParser {
public:
    Chunk chunk;
    std::vector<VertexColor> colors;
    bool has_free_form = false;
    std::vector<std::string> warnings;

    ChunkParser(const TextCursor& text, const Counts& before, std::span<Vec3d> positions, Statements& file)
        : text_(text), seen_(before), positions_(positions), uvs_(file.uvs), normals_(file.normals) {}

    void parse(size_t face_count) {
        chunk.face_sizes.reserve(face_count);
        chunk.positions.reserve(3 * face_count);
        if (!uvs_.empty()) chunk.uvs.reserve(3 * face_count);
        if (!normals_.empty()) chunk.normals.reserve(3 * face_count);
        while (text_.next_line()) {
            const std::string_view keyword = text_.word();
            if (keyword == "v") {
                read_position();
            } else if (keyword == "f") {
                read_face();
            } else if (keyword == "vt") {
                read_uv();
            } else if (keyword == "vn") {
                normals_[seen_.normals++] = text_.vector();
            } else if (keyword == "s") {
                read_smoothing();
            } else if (keyword == "l") {
                read_polyline();
            } else if (keyword == "p") {
                while (text_.has_word()) chunk.points.push_back(read_corner().position);
            } else if (is_one_of(keyword, {"o", "g", "usemtl", "mtllib"})) {
                chunk.labels.push_back({keyword, without_quotes(text_.rest()), chunk.end()});
            } else {
                skip_statement(keyword);
            }
        }
    }

private:
    struct Corner {
        uint32_t position = absent;
        uint32_t uv = absent;
        uint32_t normal = absent;
    };

    void warn(std::string_view message) {
        if (warnings.size() < 8 && std::ranges::find(warnings, message) == warnings.end())
            warnings.emplace_back(message);
    }

    // "v x y z", then a weight that only curves use, or a colour with or without alpha.
    void read_position() {
        const auto index = uint32_t(seen_.positions++);
        positions_[index] = text_.vector();
        if (!text_.has_word()) return;
        const double red = text_.number();
        if (!text_.has_word()) return;
        colors.push_back(
            {index, Vec4d{red, text_.number(), text_.number(), text_.has_word() ? text_.number() : 1}});
    }

    void read_uv() {
        const double u = text_.number();
        const bool has_v = text_.has_word() || text_.line_is_unfinished();
        uvs_[seen_.uvs++] = from_bottom_left(u, has_v ? text_.number() : 0);
    }

    // Indices count up from 1, or back from -1, the latest.
    [[nodiscard]] uint32_t resolve(int64_t index, size_t seen, size_t total, std::string_view what) const {
        const auto resolved = uint64_t(index < 0 ? int64_t(seen) + index : index - 1);
        if (resolved >= total) fail_index(index, seen, total, what);
        return uint32_t(resolved);
    }

    [[noreturn]] void fail_index(int64_t index, size_t seen, size_t total, std::string_view what) const {
        if (index == 0) text_.fail(fmt::format("uses {} 0, but indices count from 1", what));
        if (index < 0) text_.fail(fmt::format("uses {} {}, but only {} come before it", what, index, seen));
        text_.fail(fmt::format("uses {} {}, but the file has {}", what, index, total));
    }

    uint32_t read_optional_index(size_t seen, size_t total, std::string_view what) {
        if (text_.at_word_end() && !text_.line_is_unfinished()) return absent;
        const int64_t index = text_.integer();
        if (index == 0) return absent;
        if (total > 0) return resolve(index, seen, total, what);
        if (!warned_of_indices_) warn(fmt::format("faces use {}s, but the file has none", what));
        warned_of_indices_ = true;
        return absent;
    }

    // "v", "v/vt", "v//vn" or "v/vt/vn".
    Corner read_corner() {
        Corner corner{.position = resolve(text_.integer(), seen_.positions, positions_.size(), "vertex")};
        if (text_.skip('/')) {
            const bool has_uv = !text_.skip('/');
            if (has_uv) corner.uv = read_optional_index(seen_.uvs, uvs_.size(), "texture coordinate");
            if (!has_uv || text_.skip('/'))
                corner.normal = read_optional_index(seen_.normals, normals_.size(), "normal");
        }
        if (!text_.at_word_end()) text_.fail_expecting("a space after an index");
        return corner;
    }

    void read_face() {
        uint32_t size = 0;
        int parts_before = 0;
        int parts = 0;
        for (; text_.has_word(); ++size) {
            const Corner corner = read_corner();
            chunk.positions.push_back(corner.position);
            if (!uvs_.empty()) chunk.uvs.push_back(corner.uv);
            if (!normals_.empty()) chunk.normals.push_back(corner.normal);
            parts_before = std::exchange(parts, int(corner.uv != absent) + int(corner.normal != absent));
        }
        if (text_.line_is_unfinished() && (size < 3 || parts < parts_before))
            text_.fail("the file is cut short within a face");
        chunk.face_sizes.push_back(size);
    }

    void read_polyline() {
        for (uint32_t previous = absent; text_.has_word();) {
            const uint32_t next = read_corner().position;
            if (previous != absent) chunk.line_ends.insert(chunk.line_ends.end(), {previous, next});
            previous = next;
        }
    }

    // "s 4", "s 0" or "s off", and from some programs "s on".
    void read_smoothing() {
        const std::string_view word = text_.word();
        uint32_t group = equal_ignoring_case(word, "on") ? 1 : 0;
        std::from_chars(word.data(), word.data() + word.size(), group);
        chunk.smoothing.push_back({chunk.face_sizes.size(), group});
    }

    void skip_statement(std::string_view keyword) {
        if (is_one_of(keyword, {"mg", "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj"}))
            return;
        if (is_one_of(keyword, {"vp", "cstype", "deg", "bmat", "step", "curv", "curv2", "surf", "parm",
                                "trim", "hole", "scrv", "sp", "end", "con", "ctech", "stech"})) {
            has_free_form = true;
        } else if (is_one_of(keyword, {"V", "VT", "VN", "F"}) || keyword.find_first_of(",;") <= 2) {
            // Skipping a vertex would shift every later index.
            text_.fail(fmt::format("{} is not a keyword; those are in lower case, with a space after them",
                                   in_quotes(keyword)));
        } else if (warnings.size() < 8) {
            warn(fmt::format("unknown {} statements are left out", in_quotes(keyword)));
        }
    }

    TextCursor text_;
    Counts seen_;
    std::span<Vec3d> positions_;
    std::span<Vec2f> uvs_;
    std::span<Vec3f> normals_;
    bool warned_of_indices_ = false;
};

}  // namespace

Statements parse_statements(Source& source, std::string_view text) {
    std::vector<std::string_view> texts;
    for (std::string_view rest = text; !rest.empty();) texts.push_back(take_lines(rest, chunk_bytes));
    std::vector<Counts> counts(texts.size());
    parallel_for(texts.size(),
                 [&](size_t i) { counts[i] = count_statements(TextCursor(source.file(), texts[i])); });
    const Counts total = std::accumulate(counts.begin(), counts.end(), Counts{});
    check_counts(source, total.positions, total.faces);
    check_counts(source, std::max({total.positions, total.uvs, total.normals}), 0);

    Buffer<Vec3d> positions(total.positions);
    Statements file{{}, Buffer<Vec2f>(total.uvs), Buffer<Vec3f>(total.normals), {}};
    std::vector<ChunkParser> parsers;
    Counts before;
    for (size_t i = 0; i < texts.size(); ++i) {
        parsers.emplace_back(TextCursor(source.file(), texts[i], before.lines), before, positions, file);
        before = before + counts[i];
    }
    parallel_for(parsers.size(), [&](size_t i) {
        ChunkParser parser = parsers[i];  // In place, it would share cache lines with its neighbours.
        parser.parse(counts[i].faces);
        parsers[i] = std::move(parser);
    });

    set_positions(file.vertices, positions);
    std::vector<std::vector<VertexColor>> colors;
    for (ChunkParser& parser : parsers) {
        file.chunks.push_back(std::move(parser.chunk));
        file.has_free_form = file.has_free_form || parser.has_free_form;
        colors.push_back(std::move(parser.colors));
        for (const std::string& warning : parser.warnings) source.warn(warning);
    }
    color_vertices(source, text, colors, file.vertices);
    return file;
}

}  // namespace halation::obj
