//go:build unix

package storetest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"t2l/internal/testkit"
)

var (
	errNotInstalled = errors.New("PostgreSQL is not installed")
	// shared serves every test of the process, as initdb takes seconds.
	shared    = sync.OnceValues(startServer)
	databases atomic.Int64
)

// Postgres returns the URL of a new, empty database.
func Postgres(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("PostgreSQL is slow to start")
	}
	s, err := shared()
	if errors.Is(err, errNotInstalled) {
		testkit.Missing(t, "PostgreSQL (Debian's postgresql)")
	}
	testkit.Must(t, err)
	name := fmt.Sprint("test", databases.Add(1))
	testkit.Must(t, s.exec(t.Context(), "CREATE DATABASE "+name))
	return s.url(name)
}

type server struct {
	port int
	// lifeline closes when this process ends, however it ends, and the server then stops.
	lifeline io.Closer
}

const script = `
"$1/initdb" -D "$2/data" -U t2l -A trust -E UTF8 --no-locale --no-sync >"$2/log" 2>&1 || exit
"$1/postgres" -D "$2/data" -h 127.0.0.1 -p "$3" -k "$2" -c fsync=off -c shared_buffers=32MB -c max_connections=200 >>"$2/log" 2>&1 &
read -r _
kill -QUIT $!
wait
rm -rf "$2"`

func startServer() (*server, error) {
	programs, err := findPrograms()
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "t2l-postgres-")
	if err != nil {
		return nil, err
	}
	s := &server{}
	s.port, err = freePort()
	if err != nil {
		return nil, err
	}
	command := exec.Command("sh", "-c", script, "sh", programs, folder, strconv.Itoa(s.port))
	command.Dir, command.SysProcAttr = folder, &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() == 0 {
		command.SysProcAttr.Credential, err = handToNobody(folder)
		if err != nil {
			return nil, err
		}
	}
	s.lifeline, err = command.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	return s, s.awaitStart(command, filepath.Join(folder, "log"))
}

func (s *server) awaitStart(command *exec.Cmd, logFile string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	go func() {
		_ = command.Wait()
		cancel()
	}()
	for s.exec(ctx, "SELECT 1") != nil {
		if ctx.Err() != nil {
			log, _ := os.ReadFile(logFile)
			return fmt.Errorf("PostgreSQL did not start:\n%s", log)
		}
		time.Sleep(50 * time.Millisecond)
	}
	return nil
}

func findPrograms() (string, error) {
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		return filepath.Dir(debian[len(debian)-1]), nil
	}
	initdb, err := exec.LookPath("initdb")
	if err != nil {
		return "", errNotInstalled
	}
	return filepath.Dir(initdb), nil
}

// handToNobody is needed because PostgreSQL refuses to run as root.
func handToNobody(folder string) (*syscall.Credential, error) {
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	if err := errors.Join(uidErr, gidErr); err != nil {
		return nil, err
	}
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, os.Chown(folder, uid, gid)
}

func freePort() (int, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

func (s *server) url(database string) string {
	return fmt.Sprintf("postgres://t2l@127.0.0.1:%d/%s?sslmode=disable", s.port, database)
}

func (s *server) exec(ctx context.Context, statement string) error {
	conn, err := pgx.Connect(ctx, s.url("postgres"))
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}
