package bulk

import "syscall"

func preferHugePages(memory []byte) {
	if len(memory) >= hugePage {
		_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // a hint: if it fails, ordinary pages work too
	}
}
