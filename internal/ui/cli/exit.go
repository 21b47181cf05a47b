package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"t2l/internal/account"
	"t2l/internal/ui/display"
	"t2l/verify"
)

const (
	exitDone    = 0
	exitFailed  = 1
	exitUsage   = 2
	exitRefused = 3
)

// usageError means that the command line itself is wrong.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// refusedError means that the work was done, and a check refused its result.
type refusedError struct{ error }

func isRefusal(err error) bool {
	return errors.As(err, new(refusedError)) || errors.Is(err, verify.ErrRefused)
}

func (a *app) exitStatus(command *cobra.Command, err error) int {
	if err == nil {
		return exitDone
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("stopped before the work was done")
	}
	a.log.Notice(display.Red, "t2l: ", account.Redact(withCure(err).Error()))
	switch {
	case errors.As(err, new(usageError)):
		a.log.Line(display.Plain, "Run '"+command.CommandPath()+" --help' for examples.")
		return exitUsage
	case isRefusal(err):
		return exitRefused
	}
	return exitFailed
}
