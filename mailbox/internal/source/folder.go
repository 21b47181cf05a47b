package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"t2l/mailbox/internal/header"
)

// listing is the files that one source names.
type listing struct {
	path     string
	folder   bool
	files    []listed
	warnings []string
}

type listed struct {
	path string
	// within is the path below the folder that was named, with slashes.
	within string
	size   int64
}

func list(ctx context.Context, root string) (listing, error) {
	l := listing{path: root}
	if root == "-" {
		return l, nil
	}
	info, err := os.Stat(root)
	if err != nil {
		return l, unreadable(root, err)
	}
	l.folder = info.IsDir()
	if !l.folder {
		l.files = []listed{{path: root, size: info.Size()}}
		return l, nil
	}
	// The separator makes WalkDir follow a root that is a link.
	err = filepath.WalkDir(root+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		within, _ := filepath.Rel(root, name)
		within = filepath.ToSlash(within)
		switch {
		case err != nil:
			l.warnings = append(l.warnings, skipped(unreadable(name, err)))
		case entry.IsDir() && within != "." && isWorkFolder(name):
			return filepath.SkipDir
		case !entry.IsDir() && !isSidecar(within):
			if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
				l.files = append(l.files, listed{name, within, info.Size()})
			}
		}
		return ctx.Err()
	})
	return l, err
}

// isWorkFolder recognises folders with no finished mail: a Maildir's tmp, Apple Mail's attachments, search indexes.
func isWorkFolder(name string) bool {
	beside := func(sibling string) bool {
		_, err := os.Stat(filepath.Join(filepath.Dir(name), sibling))
		return err == nil
	}
	switch base := filepath.Base(name); base {
	case "tmp":
		return beside("cur") || beside("new")
	case "Attachments":
		return beside("Messages")
	default:
		return base == ".git" || base == ".notmuch" || strings.HasSuffix(base, ".mozmsgs")
	}
}

// isSidecar recognises the files that mail programs and file managers keep beside mail.
func isSidecar(name string) bool {
	base := path.Base(name)
	switch path.Ext(base) {
	case ".msf", ".plist", ".emlxpart", ".toc", ".lock", ".cmeta", ".ibex":
		return true
	}
	return strings.HasPrefix(base, "._") || strings.HasPrefix(base, "dovecot") || strings.HasPrefix(base, "courierimap") ||
		slices.Contains([]string{
			"table_of_contents", "maildirfolder", "maildirsize", "subscriptions", ".uidvalidity", ".mbsyncstate", ".mh_sequences",
			"msgFilterRules.dat", "popstate.dat", "archive_browser.html", ".DS_Store", "Thumbs.db", "desktop.ini",
		}, base)
}

func (x *Index) readListing(ctx context.Context, l listing, stdin io.Reader) (found, error) {
	switch {
	case l.path == "-":
		return x.readStream(ctx, "standard input", stdin)
	case !l.folder:
		return x.readPath(ctx, l.files[0])
	}
	results, failures := make([]found, len(l.files)), make([]error, len(l.files))
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0)) // some wait for the disk
	for i := 0; i < len(l.files) && ctx.Err() == nil; i++ {
		group.Go(func() error {
			results[i], failures[i] = x.readPath(ctx, l.files[i])
			return nil
		})
	}
	if err := errors.Join(group.Wait(), ctx.Err()); err != nil {
		return found{}, err
	}
	all := collection{found: found{warnings: l.warnings}}
	for i := range results {
		all.add(results[i], failures[i])
	}
	return all.result(l.path)
}

func (x *Index) readPath(ctx context.Context, l listed) (found, error) {
	opened, err := os.Open(l.path)
	if err != nil {
		return found{}, unreadable(l.path, err)
	}
	f := newFile(l.path, opened, l.size)
	if l.size == 0 && l.within == "" { // perhaps a pipe
		x.keepOpen(opened)
		return x.readStream(ctx, l.path, opened)
	}
	f.within = l.within
	result, err := x.read(ctx, f)
	if len(result.entries) > 1 {
		x.keepOpen(opened)
		return result, err
	}
	for _, entry := range result.entries {
		if entry.data == f.data {
			entry.data = closedFile(l.path)
		}
	}
	return result, errors.Join(err, opened.Close())
}

// collection gathers the members of a folder or archive, of which some may not be mail.
type collection struct {
	found
	strangers []string
	refusal   error
}

func (c *collection) add(member found, err error) {
	c.entries, c.warnings = append(c.entries, member.entries...), append(c.warnings, member.warnings...)
	var other *notMailError
	switch {
	case err == nil || errors.Is(err, errEmpty):
	case errors.As(err, &other) && !other.mayHoldMail:
		c.strangers = append(c.strangers, filepath.Base(other.name))
	default:
		c.warnings, c.refusal = append(c.warnings, skipped(err)), err
	}
}

func (c *collection) result(name string) (found, error) {
	const named = 3
	examples := strings.Join(c.strangers[:min(len(c.strangers), named)], ", ")
	if len(c.strangers) > named {
		examples += fmt.Sprintf(" and %d more", len(c.strangers)-named)
	}
	switch {
	case len(c.entries) == 0 && c.refusal != nil:
		return found{}, c.refusal
	case len(c.entries) == 0 && examples != "":
		return found{}, &notMailError{name: name, what: "a folder or archive with no mail in it, only " + examples + "; " + saveAsMail}
	case len(c.entries) == 0:
		return found{}, fmt.Errorf("%s is %w", name, errEmpty)
	case examples != "":
		c.warnings = append(c.warnings, fmt.Sprintf("Skipped what is not mail in %s: %s.", name, examples))
	}
	return c.found, nil
}

// folderMarks returns the marks that mail gets from the folders in a path, such as "Mail/Trash.sbd" or ".INBOX.Drafts".
func folderMarks(folders string) (marks header.Marks) {
	for _, name := range strings.FieldsFunc(folders, func(r rune) bool { return r == '/' || r == '.' }) {
		marks |= header.FolderMarks(name)
	}
	return marks
}

// maildirMarks reads the flags that end the name of a Maildir's file. Where ":" is not allowed, "!" or ";" stands for it.
func maildirMarks(name string) (marks header.Marks) {
	at := strings.LastIndex(name, "2,")
	if at < 1 || !strings.Contains(":!;", name[at-1:at]) || strings.ContainsAny(name[at:], `/\. `) {
		return 0
	}
	if strings.Contains(name[at:], "D") {
		marks |= header.Draft
	}
	if strings.Contains(name[at:], "T") {
		marks |= header.Deleted
	}
	return marks
}
