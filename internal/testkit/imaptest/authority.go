package imaptest

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"net"
	"testing"
	"time"

	"t2l/internal/testkit"
)

// Authority is a private certificate authority, whose own certificate is good for 127.0.0.1.
type Authority struct {
	Certificate *x509.Certificate
	Pool        *x509.CertPool
	Server      *tls.Config
}

// NewAuthority makes one that lasts a day.
func NewAuthority(t testing.TB) Authority {
	t.Helper()
	public, private, err := ed25519.GenerateKey(rand.Reader)
	testkit.Must(t, err)
	template := &x509.Certificate{
		IsCA: true, BasicConstraintsValid: true, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(0, 0, 1),
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	testkit.Must(t, err)
	a := Authority{Pool: x509.NewCertPool()}
	a.Certificate, err = x509.ParseCertificate(signed)
	testkit.Must(t, err)
	a.Pool.AddCert(a.Certificate)
	a.Server = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{signed}, PrivateKey: private}}, MinVersion: tls.VersionTLS12}
	return a
}
