package pipeline

import (
	"iter"
	"runtime"
	"sync"
)

// Each does work for each input on every core, and yields the outcomes in order. An input's error is the last
// to be yielded. Where the pipeline has a model, it is asked about one thread at a time.
func Each[In, Out any](p *Pipeline, inputs iter.Seq2[In, error], work func(In) (Out, error)) iter.Seq2[Out, error] {
	type outcome struct {
		value Out
		err   error
	}
	return func(yield func(Out, error) bool) {
		ahead := 4 * runtime.GOMAXPROCS(0)
		if p.AsksModel() {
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
