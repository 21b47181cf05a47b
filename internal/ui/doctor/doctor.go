// Package doctor checks a set-up, and says how to mend what is wrong. It changes nothing.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"t2l/internal/account"
	"t2l/internal/pipeline"
	"t2l/internal/settings"
	"t2l/internal/store"
	"t2l/mailbox"
	"t2l/verify"
)

// Outcome is how a check went.
type Outcome string

// The outcomes. t2l works in spite of a Warning.
const (
	Good    Outcome = "ok"
	Warning Outcome = "warning"
	Failed  Outcome = "failed"
)

// Finding is the result of one check.
type Finding struct {
	// Subject is "t2l", or an account.
	Subject string  `json:"subject"`
	Check   string  `json:"check"`
	Outcome Outcome `json:"outcome"`
	// Detail says what was found, and how to mend it.
	Detail string `json:"detail"`
}

func found(check string, outcome Outcome, format string, args ...any) Finding {
	return Finding{Subject: "t2l", Check: check, Outcome: outcome, Detail: fmt.Sprintf(format, args...)}
}

func failed(check string, err error) Finding { return found(check, Failed, "%v", err) }

// Options choose what is checked.
type Options struct {
	// Account is the name of one, or "" for all.
	Account string
	// ModelServers are looked for, if any are given.
	ModelServers []Server
}

// Examine runs the checks. It stops when the context ends.
func Examine(ctx context.Context, s settings.Settings, options Options) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		tell := func(findings ...Finding) bool {
			return ctx.Err() == nil && !slices.ContainsFunc(findings, func(f Finding) bool { return !yield(f) })
		}
		if !tell(checkSettings(s), checkState(ctx, s.State)) || !tell(checkEngine(ctx, s)) || !tell(findModels(ctx, options.ModelServers)...) {
			return
		}
		name := options.Account
		accounts, err := account.Chosen(s, name)
		switch {
		case errors.Is(err, account.ErrNone) && name == "":
			tell(found("accounts", Warning, "t2l reads only files, because %v", err))
		case err != nil:
			tell(failed("accounts", err))
		default:
			for _, a := range accounts {
				if !tell(checkAccount(ctx, a)...) {
					return
				}
			}
		}
	}
}

func checkSettings(s settings.Settings) Finding {
	const check = "settings"
	info, err := os.Stat(s.Path)
	if err != nil {
		return found(check, Good, "no file, and none is needed; it would be %s", s.Path)
	}
	hasSecret := slices.ContainsFunc(s.Accounts, func(a settings.Account) bool { return a.Password != "" || account.Shown(a.URL) != a.URL })
	if hasSecret && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return found(check, Warning, "%s holds a password that other users can read; run chmod 600 on it", s.Path)
	}
	return found(check, Good, "%s", s.Path)
}

func checkState(ctx context.Context, state string) Finding {
	const check = "state"
	if state == "" {
		return found(check, Warning, "there is no home folder to keep it in, which 't2l watch' needs; set T2L_STATE")
	}
	isFolder, place := !strings.Contains(state, "://"), "PostgreSQL" // its URL may hold a password
	if isFolder {
		place = state
		if err := checkWritable(state); err != nil {
			return found(check, Failed, "cannot write to %s (%v); mend its rights, or set T2L_STATE to another folder", state, err)
		}
	}
	db, err := store.OpenExisting(ctx, state)
	if errors.Is(err, store.ErrNotFound) {
		return found(check, Good, "%s, to be set up when it is first needed", place)
	} else if err != nil {
		return failed(check, err)
	}
	_ = db.Close() // only opened
	return found(check, Good, "%s", place)
}

// checkWritable tries the folder, or the nearest above it that exists.
func checkWritable(folder string) error {
	probe, err := os.CreateTemp(folder, ".t2l-doctor")
	if parent := filepath.Dir(folder); errors.Is(err, os.ErrNotExist) && parent != folder {
		return checkWritable(parent)
	} else if err != nil {
		return errors.Unwrap(err)
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

const sampleMail = `From: Bob Reed <bob@supplier.example>
To: Ann Cole <ann@firm.example>
Date: Mon, 3 Mar 2025 09:00:00 +0000
Message-ID: <sample@supplier.example>
Subject: Pumps

Ann,

We will deliver the twelve pumps on 14 March.

Bob
`

// checkEngine takes the path that mail takes, since an endpoint can answer and still be of no use.
func checkEngine(ctx context.Context, s settings.Settings) Finding {
	check := "model"
	if s.Model.Name == "" {
		check = "engine"
	}
	s.Model.NoCache, s.Model.Fallback, s.Me = true, false, nil
	p, err := pipeline.New(s, pipeline.Hooks{})
	if err != nil {
		return failed(check, err)
	}
	threads, err := mailbox.Parse([]byte(sampleMail))
	if err != nil {
		return failed(check, err)
	}
	start := time.Now()
	findings, err := p.Examine(ctx, threads[0])
	switch {
	case err != nil:
		return failed(check, err)
	case !slices.ContainsFunc(findings.Report.Rows(), func(row verify.Row) bool { return row.Ticked }):
		return found(check, Warning, "%s answered, but missed a plain promise; try a stronger model, and measure it with 't2l eval'", findings.Result.Engine)
	case p.Model == nil:
		return found(check, Good, "built in, so no mail leaves this computer; 't2l doctor --find-model' looks for a local model")
	}
	return found(check, Good, "%s found the promise in a sample, in %.1f s", s.Model.Name, time.Since(start).Seconds())
}
