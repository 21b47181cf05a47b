// Package testkit holds what the packages that serve tests have in common.
package testkit

import (
	"os"
	"testing"
)

// Must ends the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Missing skips a test that needs a program, except in CI, where everything must run.
func Missing(t testing.TB, program string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed, and CI must test with it", program)
	}
	t.Skipf("%s is not installed", program)
}
