#include "core/files.h"

#include <halation/error.h>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "core/file_bytes.h"
#include "core/pending_file.h"
#include "support/scratch.h"

namespace halation {
namespace {

using testing::StartsWith;
using testing::ThrowsMessage;

std::string text_of(const std::filesystem::path& file) {
    const Buffer<std::byte> bytes = read_file(file);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

ptrdiff_t entries_in(const std::filesystem::path& folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

TEST(FileBytes, ALargeFileStaysWholeThoughAWriterEmptiesIt) {
    Scratch scratch;
    for (const size_t size : {size_t{5} << 20, (size_t{5} << 20) - 7}) {
        const auto file = scratch.write("large", std::string(size, 'a'));
        std::jthread writer;
        const FileBytes bytes(file);
        *bytes.data() = std::byte('b');
        EXPECT_EQ(text_of(file).front(), 'a');
        writer = std::jthread([file] { const std::ofstream emptied(file); });
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        EXPECT_EQ(std::ranges::count(bytes, std::byte('a')), size - 1);
        EXPECT_EQ(std::count(bytes.end(), bytes.end() + 64, std::byte(0)), 64);
    }
}

TEST(Error, NamesFilePlaceAndCause) {
    EXPECT_STREQ(FileError("a.ply", "byte 12", "it is cut").what(), "a.ply: byte 12: it is cut");
    EXPECT_STREQ(FileError("a.ply", "it is empty").what(), "a.ply: it is empty");
}

TEST(Error, IsOnePrintableLine) {
    EXPECT_STREQ(FileError("a\nb", "\x1b[2J").what(), R"(a\nb: \x1b[2J)");
    EXPECT_EQ(printable("caf\xe9"), R"(caf\xe9)");
}

TEST(Error, LeavesOrdinaryNamesAlone) {
    for (const char* name : {"", "café 椅子", R"(C:\new\"chair's"\)"}) EXPECT_EQ(printable(name), name);
}

TEST(Files, WritingMakesFoldersAndReplacesTheOldFile) {
    Scratch scratch;
    const std::string binary("\0\r\n\xff", 4);
    EXPECT_EQ(text_of(scratch.write("a/b/file", binary)), binary);
    EXPECT_EQ(text_of(scratch.write("a/b/file", "")), "");
    EXPECT_EQ(entries_in(scratch / "a/b"), 1);
}

TEST(Files, AFailedWriteLeavesNothingBehind) {
    Scratch scratch;
    std::filesystem::create_directory(scratch / "folder");
    EXPECT_THAT([&] { scratch.write("folder", "text"); },
                ThrowsMessage<FileError>(StartsWith((scratch / "folder").string() + ": cannot write")));
    EXPECT_EQ(entries_in(scratch.folder()), 1);
}

TEST(Files, AnUnfinishedFileHasNoNameForAKillToLeaveBehind) {
    const Scratch scratch;
    const int unnamed = open(scratch.folder().c_str(), O_RDWR | O_TMPFILE, 0600);
    if (unnamed < 0) GTEST_SKIP() << "this file system has no unnamed files";
    close(unnamed);
    PendingFile pending(scratch / "a.txt");
    std::ofstream(pending.temporary_name()) << "words";
    EXPECT_TRUE(is_empty(scratch.folder()));
    pending.keep_as(scratch / "b.txt");
    EXPECT_EQ(file_size(scratch / "b.txt"), 5);
}

TEST(Files, OnlyRegularFilesAreRead) {
    const Scratch scratch;
    ASSERT_EQ(mkfifo((scratch / "pipe").c_str(), 0600), 0);
    for (const auto& file : {scratch / "missing", scratch / "pipe", scratch.folder()}) {
        EXPECT_THAT([&] { return read_file(file); },
                    ThrowsMessage<FileError>(StartsWith(file.string() + ": cannot read")));
    }
}

TEST(Files, ExtensionsAreLowerCase) {
    EXPECT_EQ(extension_of("Scans.v2/Chair.Final.GLB"), ".glb");
    EXPECT_EQ(extension_of("Scans.v2/chair"), "");
}

}  // namespace
}  // namespace halation
