package filetext

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"t2l/mailbox/internal/limit"
)

var errTooSlow = fmt.Errorf("reading it takes longer than the limit of %.0f seconds", limit.PDFTime.Seconds())

// sandbox runs PDFium, Chrome's PDF reader, as WebAssembly: one file at a time, each in a fresh
// instance that has bounded memory and no access to files or the network.
//
// Compiling it takes seconds, and interpreting a page a fraction of one. So it is interpreted until that has cost
// about as much as compiling would, unless an earlier process left the compiled code.
var sandbox struct {
	sync.Mutex
	pool       pdfium.Pool
	isCompiled bool
	spent      time.Duration
}

const (
	worthCompiling = 5 * time.Second
	// mostInterpreted is about how many full pages take that long.
	mostInterpreted = 8
)

// withPDFium may call read twice, and then the first call counts for nothing.
func withPDFium(read func(pdfium.Pdfium) error) error {
	sandbox.Lock()
	defer sandbox.Unlock()
	if sandbox.pool == nil && isCached() {
		sandbox.isCompiled = true
	}
	if !sandbox.isCompiled {
		err := runWithin(worthCompiling-sandbox.spent, wazero.NewRuntimeConfigInterpreter(), read)
		if !errors.Is(err, errTooSlow) {
			return err
		}
		_ = sandbox.pool.Close() // holds only memory
		sandbox.pool, sandbox.isCompiled = nil, true
		runtime.GC() // so that the two are not in memory at once
	}
	if sandbox.pool == nil {
		startFromCache()
	}
	return runWithin(limit.PDFTime, wazero.NewRuntimeConfig(), read)
}

var cacheFolder atomic.Value

// CacheIn names a folder in which the compiled PDFium is kept for later processes. "" names none.
func CacheIn(folder string) {
	if folder != "" {
		folder = filepath.Join(folder, "pdfium")
	}
	cacheFolder.Store(folder)
}

func isCached() bool {
	folder, _ := cacheFolder.Load().(string)
	if folder == "" {
		return false
	}
	files, _ := fs.Glob(os.DirFS(folder), "*/*")
	return files != nil
}

// startFromCache loads the compiled code, or compiles and keeps it. If it fails, the sandbox is left to start without.
func startFromCache() {
	folder, _ := cacheFolder.Load().(string)
	if folder == "" {
		return
	}
	cache, err := wazero.NewCompilationCacheWithDir(folder)
	if err == nil && start(wazero.NewRuntimeConfig().WithCompilationCache(cache)) != nil {
		_ = os.RemoveAll(folder) // it is damaged, or the disk is full
	}
}

func start(config wazero.RuntimeConfig) (err error) {
	const pageSize = 64 << 10
	config = config.WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(limit.PDFMemory / pageSize).WithCloseOnContextDone(true)
	// Without an FSConfig, go-pdfium mounts the whole disk.
	sandbox.pool, err = webassembly.Init(webassembly.Config{
		MaxTotal: -1, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
	return err
}

func runWithin(most time.Duration, config wazero.RuntimeConfig, read func(pdfium.Pdfium) error) (err error) {
	if sandbox.pool == nil {
		err = start(config)
	}
	var instance pdfium.Pdfium
	if err == nil {
		instance, err = sandbox.pool.GetInstanceWithContext(context.Background())
	}
	if err != nil {
		return fmt.Errorf("the PDF reader could not start (%w)", err)
	}
	began := time.Now()
	kill := sync.OnceValue(instance.Kill)
	timer := time.AfterFunc(most, func() { _ = kill() })
	err = read(instance)
	sandbox.spent += time.Since(began)
	if !timer.Stop() {
		err = errTooSlow
	}
	_ = kill() // frees all that the file opened
	return err
}
