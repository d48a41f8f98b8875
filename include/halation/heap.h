#pragma once

namespace halation {

/// Has malloc keep what one picture frees for the next, which saves about 5% of the time for about 10 MB. It
/// affects the whole process, so the library never calls it; a program may, before it starts threads.
void keep_freed_memory();

}  // namespace halation
