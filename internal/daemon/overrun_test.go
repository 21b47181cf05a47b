package daemon

import (
	"context"
	"errors"
	"testing"
	"time"
)

func jobWith(allowed time.Duration) *job {
	j := &job{watcher: &watcher{}}
	j.JobTime.Duration = allowed
	return j
}

func TestWorkThatNeverEndsIsLeftBehind(t *testing.T) {
	_, err := inTime(t.Context(), jobWith(time.Millisecond), func(context.Context) (bool, error) {
		<-t.Context().Done()
		return true, nil
	})
	if !errors.Is(err, errOverran) {
		t.Errorf("got %v", err)
	}
}

func TestAPanicFailsOnlyItsJob(t *testing.T) {
	_, err := inTime(t.Context(), jobWith(time.Hour), func(context.Context) (bool, error) { panic("some words of the mail") })
	if !errors.As(err, new(private)) {
		t.Errorf("got %v", err)
	}
}
