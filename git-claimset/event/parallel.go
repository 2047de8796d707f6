package event

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// batch is how many indexes a goroutine takes at a time. Fewer are not worth the overhead.
const batch = 256

// Ahead calls do for each index below n, on all processors and roughly in order,
// while the caller works through the same indexes. Await(i) returns once do(i) has.
func Ahead(n int, do func(i int)) (await func(i int)) {
	done := make([]sync.Once, (n+batch-1)/batch)
	await = func(i int) {
		start := i - i%batch
		done[i/batch].Do(func() {
			for i := start; i < min(start+batch, n); i++ {
				do(i)
			}
		})
	}
	var taken atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(done)-1) {
		go func() {
			for i := int(taken.Add(batch)); i < n; i = int(taken.Add(batch)) {
				await(i)
			}
		}()
	}
	return await
}

// InParallel calls do for each index below n, on all processors, and waits.
func InParallel(n int, do func(i int)) {
	await := Ahead(n, do)
	for i := 0; i < n; i += batch {
		await(i)
	}
}
