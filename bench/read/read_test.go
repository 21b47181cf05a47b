package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"t2l/internal/ui/cli"
)

// BenchmarkRead times the command on each kind of mail, and on the mbox that T2L_BENCH_MBOX names.
func BenchmarkRead(b *testing.B) {
	for _, kind := range kinds {
		b.Run(kind, func(b *testing.B) {
			var mail bytes.Buffer
			path := filepath.Join(b.TempDir(), "mail.mbox")
			if err := writeMbox(&mail, kind, 64<<20); err != nil {
				b.Fatal(err)
			}
			if err := os.WriteFile(path, mail.Bytes(), 0o600); err != nil {
				b.Fatal(err)
			}
			benchmarkFile(b, path, "7.0@haldenworks.example")
		})
	}
	if path := os.Getenv("T2L_BENCH_MBOX"); path != "" {
		b.Run("yours", func(b *testing.B) { benchmarkFile(b, path, os.Getenv("T2L_BENCH_THREAD")) })
	}
}

func benchmarkFile(b *testing.B, path, thread string) {
	info, err := os.Stat(path)
	if err != nil {
		b.Fatal(err)
	}
	for _, job := range []struct {
		name string
		args []string
	}{
		{"list", []string{"read", path}},
		{"one", []string{"read", "--json", "--thread", thread, path}},
		{"all", []string{"read", "--json", path}},
	} {
		b.Run(job.name, func(b *testing.B) {
			b.SetBytes(info.Size())
			b.ReportAllocs()
			for b.Loop() {
				var complaint bytes.Buffer
				if cli.Run(b.Context(), job.args, cli.System{Stdout: io.Discard, Stderr: &complaint, Getenv: os.Getenv}) != 0 {
					b.Fatal(complaint.String())
				}
			}
		})
	}
}
