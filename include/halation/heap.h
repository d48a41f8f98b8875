#pragma once

namespace halation {

/// Has malloc keep what one picture frees for the next, and use huge pages, which saves up to a tenth of the
/// time for about 10 MB. It affects the whole process, so the library never calls it; a program may, before
/// it starts threads.
void keep_freed_memory();

}  // namespace halation
