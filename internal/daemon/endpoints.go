package daemon

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"t2l/internal/daemon/queue"
	"t2l/internal/store"
)

// serveEndpoints serves /healthz and /metrics. They show the names of accounts and counts, and no mail.
func (d *daemon) serveEndpoints(ctx context.Context) (stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", d.Listen)
	if err != nil {
		return nil, fmt.Errorf("cannot serve health and metrics: %w; give --listen a free address such as 127.0.0.1:9464", err)
	}
	console, routes := &Console{d.db, d.jobs}, http.NewServeMux()
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, r *http.Request) {
		statuses, err := console.healths(r.Context())
		code, text := d.healthOf(statuses)
		d.respond(w, code, text, err)
	})
	routes.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		statuses, err := console.Statuses(r.Context())
		d.respond(w, http.StatusOK, metrics(statuses), err)
	})
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	d.Log.Info("serving health and metrics", "address", listener.Addr().String())
	return func() { _ = server.Close() }, nil
}

func (d *daemon) respond(w http.ResponseWriter, code int, text string, err error) {
	if err != nil {
		d.Log.Warn("cannot read the state", "error", err)
		code, text = http.StatusServiceUnavailable, "cannot read the state\n"
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	w.WriteHeader(code)
	_, _ = fmt.Fprint(w, text)
}

// healthOf is good if each of this daemon's accounts is being watched, by whichever daemon.
func (d *daemon) healthOf(statuses []Status) (code int, text string) {
	code = http.StatusOK
	for _, account := range d.Accounts {
		health := Off
		if i := slices.IndexFunc(statuses, func(s Status) bool { return s.Account == account.Name }); i >= 0 {
			health = statuses[i].Health
		}
		text += fmt.Sprintf("%s: %s\n", account.Name, health)
		if health != Watching {
			code = http.StatusServiceUnavailable
		}
	}
	return code, text
}

// metrics writes Prometheus's text format. All come from the store, so every daemon reports the same.
func metrics(statuses []Status) string {
	var out bytes.Buffer
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	gauge := func(name, help, label string, values []string, of func(s Status, value string) int64) {
		fmt.Fprintf(&out, "# HELP t2l_%s %s\n# TYPE t2l_%[1]s gauge\n", name, help)
		for _, s := range statuses {
			labels := `account="` + escape.Replace(s.Account) + `"`
			if label == "" {
				fmt.Fprintf(&out, "t2l_%s{%s} %d\n", name, labels, of(s, ""))
			}
			for _, value := range values {
				fmt.Fprintf(&out, "t2l_%s{%s,%s=%q} %d\n", name, labels, label, value, of(s, value))
			}
		}
	}
	plain := func(name, help string, of func(Status) int) {
		gauge(name, help, "", nil, func(s Status, _ string) int64 { return int64(of(s)) })
	}
	plain("account_up", "Whether the account is being watched.", func(s Status) int {
		if s.Health == Watching {
			return 1
		}
		return 0
	})
	gauge("last_look_timestamp_seconds", "When the mail was last looked at.", "", nil, func(s Status, _ string) int64 { return max(s.Looked.Unix(), 0) })
	plain("drafts_last_hour", "Drafts that count against the hourly cap.", func(s Status) int { return s.DraftsLastHour })
	plain("model_calls_today", "Calls to the model since midnight UTC.", func(s Status) int { return s.ModelToday.Calls })
	plain("model_tokens_today", "Tokens used since midnight UTC.", func(s Status) int { return s.ModelToday.Tokens })
	gauge("threads", "Stored threads by outcome.", "outcome", names(store.Drafted, store.Refused, store.Skipped, store.Pending, store.Unknown),
		func(s Status, outcome string) int64 { return int64(s.Threads[store.Outcome(outcome)]) })
	gauge("jobs", "Unfinished jobs by state.", "state", names(queue.Queued, queue.Running, queue.Held, queue.Waiting, queue.Failed, queue.Unknown),
		func(s Status, state string) (n int64) {
			for _, job := range s.Jobs {
				if string(job.State) == state {
					n++
				}
			}
			return n
		})
	return out.String()
}

func names[Name ~string](values ...Name) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return texts
}
