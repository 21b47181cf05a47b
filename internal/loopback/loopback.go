// Package loopback says whether a host is this machine.
package loopback

import (
	"net/netip"
	"strings"
)

// IsHost reports whether host, without port or brackets, is "localhost" or a loopback address.
// It looks up no name, since whoever answers for any other name can point it anywhere.
func IsHost(host string) bool {
	address, _ := netip.ParseAddr(host)
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}
