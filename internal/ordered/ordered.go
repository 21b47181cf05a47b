// Package ordered does work on every core, and keeps the outcomes in the order of the inputs.
package ordered

import (
	"iter"
	"runtime"
	"sync"
)

// Map yields the outcome of work for each input, and works only a little ahead of its caller.
// An input's error is the last to be yielded. With serial it does not work ahead at all.
func Map[In, Out any](inputs iter.Seq2[In, error], serial bool, work func(In) (Out, error)) iter.Seq2[Out, error] {
	type outcome struct {
		value Out
		err   error
	}
	return func(yield func(Out, error) bool) {
		ahead := 4 * runtime.GOMAXPROCS(0)
		if serial {
			ahead = 0
		}
		var workers sync.WaitGroup
		defer workers.Wait()
		var pending []chan outcome
		drainTo := func(n int) bool {
			for ; len(pending) > n; pending = pending[1:] {
				if next := <-pending[0]; !yield(next.value, next.err) {
					return false
				}
			}
			return true
		}
		for input, err := range inputs {
			done := make(chan outcome, 1)
			pending = append(pending, done)
			if err != nil {
				done <- outcome{err: err}
				break
			}
			workers.Go(func() {
				value, err := work(input)
				done <- outcome{value, err}
			})
			if !drainTo(ahead) {
				return
			}
		}
		drainTo(0)
	}
}
