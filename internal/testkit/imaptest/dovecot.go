package imaptest

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"t2l/internal/testkit"
)

const dovecotConfig = `
base_dir = {dir}/run
state_dir = {dir}/state
log_path = {dir}/log
listen = 127.0.0.1
protocols = imap
ssl = no
disable_plaintext_auth = no
auth_failure_delay = 0
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
mail_location = maildir:~/Maildir:LAYOUT=fs
mail_fsync = never
passdb {
  driver = static
  args = password={password}
}
userdb {
  driver = static
  args = uid={user} gid={group} home={dir}/mail/%u
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  service_count = 0
  process_min_avail = 1
  inet_listener imap {
    port = {port}
  }
  inet_listener imaps {
    port = 0
  }
}
namespace inbox {
  inbox = yes
  separator = /
{folders}}
`

// Dovecot starts a real Dovecot 2.3, which keeps its limit of ten connections for each user.
// Lines of its configuration may be added, in which {dir} is its folder.
func Dovecot(t testing.TB, settings ...string) *Server {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts Dovecot")
	}
	program, err := exec.LookPath("dovecot")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/dovecot")
		if err != nil {
			testkit.Missing(t, "Dovecot (Debian's dovecot-imapd)")
		}
	}
	var output []byte
	// Another process can take the port between its choice and its use.
	for range 3 {
		dir, addr := configureDovecot(t, settings)
		if runDovecot(t, program, dir, addr) {
			return &Server{Addr: addr, t: t}
		}
		output, _ = os.ReadFile(filepath.Join(dir, "output"))
	}
	t.Fatalf("Dovecot did not start:\n%s", output)
	return nil
}

func configureDovecot(t testing.TB, settings []string) (dir, addr string) {
	t.Helper()
	// t.TempDir is too long for a socket's path, and closed to the user that Dovecot becomes.
	dir, err := os.MkdirTemp("", "dovecot") //nolint:usetesting
	testkit.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	testkit.Must(t, os.Chmod(dir, 0o755))
	testkit.Must(t, os.Mkdir(filepath.Join(dir, "mail"), 0o700))
	testkit.Must(t, os.Chmod(filepath.Join(dir, "mail"), 0o777))

	owner, err := user.Current()
	if err == nil && owner.Uid == "0" { // Dovecot serves no mail as root
		owner, err = user.Lookup("nobody")
	}
	testkit.Must(t, err)
	group, err := user.LookupGroupId(owner.Gid)
	testkit.Must(t, err)
	listener := listen(t)
	addr = listener.Addr().String()
	testkit.Must(t, listener.Close())

	var folders strings.Builder
	for _, name := range []string{"Sent", "Drafts", "Archive", "Junk", "Trash"} {
		fmt.Fprintf(&folders, "  mailbox %[1]s {\n    special_use = \\%[1]s\n    auto = subscribe\n  }\n", name)
	}
	_, port, _ := net.SplitHostPort(addr)
	config := strings.NewReplacer("{dir}", dir, "{user}", owner.Username, "{group}", group.Name, "{port}", port,
		"{password}", Password, "{folders}", folders.String()).Replace(dovecotConfig + strings.Join(settings, "\n") + "\n")
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "dovecot.conf"), []byte(config), 0o600))
	return dir, addr
}

// runDovecot reports whether the server came up.
func runDovecot(t testing.TB, program, dir, addr string) bool {
	t.Helper()
	output, err := os.Create(filepath.Join(dir, "output"))
	testkit.Must(t, err)
	defer output.Close() //nolint:errcheck // Dovecot has its own handle
	command := exec.CommandContext(t.Context(), program, "-F", "-c", filepath.Join(dir, "dovecot.conf"))
	command.Stdout, command.Stderr = output, output
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	testkit.Must(t, command.Start())
	ended := make(chan struct{})
	go func() {
		_ = command.Wait()
		close(ended)
	}()
	t.Cleanup(func() {
		if log, _ := os.ReadFile(filepath.Join(dir, "log")); t.Failed() {
			t.Logf("the end of Dovecot's log:\n%s", log[max(0, len(log)-2000):])
		}
		select {
		case <-ended:
		case <-time.After(100 * time.Millisecond): // it has been told, and lingers for a second or more
		}
	})
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); {
		select {
		case <-ended:
			return false
		case <-time.After(10 * time.Millisecond):
			if greets(t, addr) {
				return true
			}
		}
	}
	return false
}

func greets(t testing.TB, addr string) bool {
	conn, err := (&net.Dialer{}).DialContext(t.Context(), "tcp", addr)
	if err != nil {
		return false
	}
	defer conn.Close() //nolint:errcheck // only read from
	_ = conn.SetDeadline(time.Now().Add(10 * time.Second))
	greeting, _ := bufio.NewReader(conn).ReadString('\n')
	return strings.HasPrefix(greeting, "* OK")
}
