package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"t2l/internal/daemon/queue"
	"t2l/internal/drafts"
	"t2l/internal/llm"
	"t2l/internal/settings"
	"t2l/internal/store"
)

// modelPause is how long a model that is down is left alone.
const modelPause = time.Minute

// budget holds an account to its limits. The counts are stored, so a restart or a takeover resets none.
type budget struct {
	db      *store.DB
	account string
	limits  settings.Watch
	log     *slog.Logger
	now     func() time.Time

	// outage is the model's last failure, which stands for every job until retry.
	outage error
	retry  time.Time
}

// Usage is what an account has asked of a model in one day, as counted in UTC.
type Usage struct {
	Calls  int `json:"calls"`
	Tokens int `json:"tokens"`
}

func dayOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }

func usageOn(ctx context.Context, db *store.DB, account string, t time.Time) (u Usage, err error) {
	err = db.QueryRow(ctx, `SELECT calls, tokens FROM model_usage WHERE account = $1 AND day = $2`, account, dayOf(t)).Scan(&u.Calls, &u.Tokens)
	if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return u, err
}

// allow counts a call before it is made, so that one that a crash hides is counted too.
func (b *budget) allow() error {
	ctx, now := context.Background(), b.now()
	if now.Before(b.retry) {
		return &queue.Pause{For: b.retry.Sub(now), Cause: b.outage}
	}
	used, err := usageOn(ctx, b.db, b.account, now)
	if err != nil {
		return err
	}
	spent := func(setting string, limit int) error {
		const day = 24 * time.Hour
		return &queue.Pause{For: now.Truncate(day).Add(day).Sub(now), Limit: true,
			Cause: fmt.Errorf("the day's budget for the model is spent (watch.%s is %d)", setting, limit)}
	}
	switch {
	case used.Calls >= *b.limits.CallsPerDay:
		return spent("calls_per_day", *b.limits.CallsPerDay)
	case used.Tokens >= *b.limits.TokensPerDay:
		return spent("tokens_per_day", *b.limits.TokensPerDay)
	}
	return b.add(ctx, Usage{Calls: 1})
}

func (b *budget) spend(call llm.Call) {
	if call.Cached {
		return
	}
	b.log.Info("asked the model", "model", call.Model, "took", call.Duration.Round(time.Millisecond),
		"tokens_in", call.PromptTokens, "tokens_out", call.CompletionTokens, "cost", call.Cost, "failed", call.Err != nil)
	used := Usage{Tokens: call.PromptTokens + call.CompletionTokens}
	if llm.Retryable(call.Err) && used.Tokens == 0 {
		used.Calls = -1 // An outage costs nothing, and must not use up the day.
	}
	if err := b.add(context.Background(), used); err != nil {
		b.log.Warn("cannot count the model's tokens", "error", err)
	}
}

func (b *budget) add(ctx context.Context, u Usage) error {
	_, err := b.db.Exec(ctx, `INSERT INTO model_usage (account, day, calls, tokens) VALUES ($1, $2, $3, $4)
		ON CONFLICT (account, day) DO UPDATE SET calls = model_usage.calls + $3, tokens = model_usage.tokens + $4`, b.account, dayOf(b.now()), u.Calls, u.Tokens)
	return err
}

// pauseOnOutage turns a failure of the model's endpoint into a pause. One that is about this thread alone stays a failure.
func (b *budget) pauseOnOutage(err error) error {
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok || llm.BadAnswer(err) || errors.As(err, new(*queue.Pause)) {
		return err
	}
	rest := max(failure.RetryAfter, modelPause)
	b.outage, b.retry = errors.New(err.Error()), b.now().Add(rest)
	return &queue.Pause{For: rest, Cause: err}
}

// allowDraft returns a pause if one more draft would pass the hourly cap.
func (b *budget) allowDraft(ctx context.Context) error {
	now, most := b.now(), *b.limits.DraftsPerHour
	made, err := drafts.Drafted(ctx, b.db, b.account, now.Add(-time.Hour))
	if err != nil || len(made) < most {
		return err
	}
	pause := time.Hour
	if most > 0 {
		pause -= now.Sub(made[len(made)-most])
	}
	return &queue.Pause{For: pause, Limit: true, Cause: fmt.Errorf("the cap on drafts is reached (watch.drafts_per_hour is %d)", most)}
}
