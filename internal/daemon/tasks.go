package daemon

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"t2l/internal/account/remote"
	"t2l/internal/daemon/queue"
	"t2l/internal/drafts"
	"t2l/internal/lang/subject"
	"t2l/mailbox"
)

// taskList collects the tasks of one scan, with one for each thread as far as headers tell.
type taskList struct {
	tasks  []queue.Task
	byRoot map[string]int
	// inDrafts is nil until the scan needs it.
	inDrafts []remote.Message
}

func (l *taskList) add(task queue.Task) {
	if i, ok := l.byRoot[task.Root]; ok && task.Root != "" {
		l.tasks[i] = task
		return
	}
	if l.byRoot == nil {
		l.byRoot = map[string]int{}
	}
	l.byRoot[task.Root], l.tasks = len(l.tasks), append(l.tasks, task)
}

// addMail leaves out list, bulk and automatic mail, and what is never evidence, before anything is downloaded.
// But those headers are the sender's to write, so they hide nothing from a thread that is stored or has a draft.
func (w *watcher) addMail(ctx context.Context, l *taskList, m remote.Message) error {
	threads, err := mailbox.Parse(m.Header)
	if err != nil || len(threads) == 0 || threads[0].Messages[0].Bulk || threads[0].Messages[0].Automatic {
		if followed, err := w.follows(ctx, l, m); !followed {
			return err
		}
	}
	l.add(taskFor(w.Name, m))
	return nil
}

// follows reports whether a message may belong to a thread that is stored or has a draft.
func (w *watcher) follows(ctx context.Context, l *taskList, m remote.Message) (bool, error) {
	topic, _ := subject.Topic(m.Subject)
	ancestors := append(slices.Clone(m.References), m.InReplyTo)
	if l.inDrafts == nil {
		listed, _, err := w.mailbox.List(ctx, w.folders().drafts, "")
		if err != nil {
			return false, err
		}
		l.inDrafts = append([]remote.Message{}, listed...)
	}
	for _, draft := range l.inDrafts {
		draftTopic, _ := subject.Topic(draft.Subject)
		if draft.Own && (draftTopic == topic || slices.ContainsFunc(draft.References, func(id string) bool { return slices.Contains(ancestors, id) })) {
			return true, nil
		}
	}
	return w.db.HasThread(ctx, w.Name, topic, ancestors)
}

func taskFor(account string, m remote.Message) queue.Task {
	root := m.ID
	if len(m.References) > 0 {
		root = m.References[0]
	}
	return queue.Task{Account: account, MessageID: storable(m.ID), Root: storable(root), Folder: m.Folder, Ref: m.Ref, Subject: storable(m.Subject)}
}

// storable drops the NUL that PostgreSQL refuses in JSON, and a length that no honest header has.
func storable(text string) string { return fmt.Sprintf("%.998s", strings.ReplaceAll(text, "\x00", "")) }

// requestName tells one request from the next, even for the same message. It is "" for a task that is no request.
func requestName(task queue.Task) string {
	if task.Request == "" {
		return ""
	}
	return requestPrefix(task) + string(task.Ref)
}

func requestPrefix(task queue.Task) string {
	return drafts.Digest(task.Request, task.MessageID, task.Subject) + "."
}
