#include "sandbox.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/sanitizer.h"

namespace halation::assimp {

void enter_sandbox() {
#if (defined(__x86_64__) || defined(__aarch64__)) && !defined(HALATION_SANITIZER)
#ifdef __x86_64__
    constexpr uint32_t architecture = AUDIT_ARCH_X86_64;
#else
    constexpr uint32_t architecture = AUDIT_ARCH_AARCH64;
#endif
    constexpr sock_filter refuse = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM);
    std::vector<sock_filter> filter{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, architecture, 1, 0), refuse,
                                    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
    for (const uint32_t call : {SYS_recvfrom, SYS_sendto, SYS_write, SYS_brk, SYS_mmap, SYS_mremap,
                                SYS_munmap, SYS_mprotect, SYS_madvise, SYS_futex, SYS_sched_yield,
                                SYS_clock_gettime, SYS_getrandom, SYS_rt_sigprocmask, SYS_exit_group}) {
        filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
        filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
    }
    filter.push_back(refuse);
    const sock_fprog program{uint16_t(filter.size()), filter.data()};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
#endif
}

}  // namespace halation::assimp
