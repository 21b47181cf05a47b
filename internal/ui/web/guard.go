package web

import (
	"cmp"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"t2l/internal/loopback"
)

var protections = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "same-origin",
	"X-Content-Type-Options":       "nosniff",
	"Cache-Control":                "no-store",
}

// LoopbackAddress returns the address that Listen would use for HOST:PORT, or why it would refuse.
func LoopbackAddress(addr string) (string, error) {
	host, port, err := net.SplitHostPort(addr)
	if _, notPort := strconv.ParseUint(port, 10, 16); err != nil || notPort != nil {
		return "", fmt.Errorf("%q is not HOST:PORT; write it as 127.0.0.1:8025", addr)
	}
	host = cmp.Or(host, "localhost")
	if !loopback.IsHost(host) {
		return "", fmt.Errorf("%s is not a loopback address, and the page is only for this machine; use 127.0.0.1, and an SSH tunnel from elsewhere", host)
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port), nil
}

// guard lets through what comes from the page itself. The token is part of each path, and not
// a cookie, since a browser gives a cookie to every port of the host.
func (s *Server) guard(next http.Handler) http.Handler {
	next = http.StripPrefix("/"+s.token, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range protections {
			w.Header().Set(name, value)
		}
		token, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		if r.URL.Path == "/" {
			token = r.URL.Query().Get("token")
		}
		switch origin := r.Header.Get("Origin"); {
		// Another name for this address is another site's way in. The port is free to differ, as it does through a tunnel.
		case !loopback.IsHost((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "t2l answers only to 127.0.0.1 and localhost.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "t2l answers only to its own page.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
			http.Error(w, "This address lacks the token, which is new at each start. Open the whole address that t2l printed.", http.StatusUnauthorized)
		case r.URL.Path == "/":
			s.index(w)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
