package bulk

import "syscall"

func preferHugePages(memory []byte) {
	const hugePage = 2 << 20
	if len(memory) >= hugePage {
		_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // only advice
	}
}
