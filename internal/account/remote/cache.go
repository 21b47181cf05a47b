package remote

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"t2l/mailbox/imap"
)

// cacheLife is how long a message is kept after it was last wanted.
const cacheLife = 30 * 24 * time.Hour

// Cache keeps downloaded messages in a folder, so that new mail in a thread does not bring down the old again.
//
// Each is encrypted with a key that is made from its header and its place on the server, and is never stored.
// So a copy serves only while the server still offers that very message, and a damaged file is a miss.
// Every failure is a miss too, as the server has the mail. It is for one goroutine at a time.
type Cache struct {
	Folder string
	// Size bounds the folder, in bytes.
	Size int64

	// room is what may be added until the folder is next pruned, which is in any case done at due.
	room int64
	due  time.Time
}

// Load implements imap.Copies.
func (c *Cache) Load(header imap.Message) []byte {
	path, seal := c.locate(header)
	sealed, _ := os.ReadFile(path)
	whole, err := seal.Open(nil, nil, sealed, nil)
	if err != nil {
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now())
	return whole
}

// Keep implements imap.Copies.
func (c *Cache) Keep(header imap.Message, whole []byte) {
	path, seal := c.locate(header)
	size := int64(len(whole) + seal.Overhead())
	if size > c.Size {
		return
	}
	if size > c.room || time.Now().After(c.due) {
		c.prune(size)
	}
	c.room -= size
	_ = os.MkdirAll(c.Folder, 0o700)
	_ = os.WriteFile(path, seal.Seal(nil, nil, whole, nil), 0o600)
}

func (c *Cache) locate(m imap.Message) (path string, seal cipher.AEAD) {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %d %d %d %d %s", m.Folder, m.UIDValidity, m.UID, m.Size, m.Arrived.Unix(), m.Raw))
	block, err := aes.NewCipher(key[:])
	if err == nil {
		seal, err = cipher.NewGCMWithRandomNonce(block)
	}
	if err != nil {
		panic(err) // A key of this length is always taken.
	}
	return filepath.Join(c.Folder, fmt.Sprintf("%.16x", sha256.Sum256(key[:]))), seal
}

// prune keeps the most lately used messages. It frees a tenth more than is wanted, so that it need seldom run.
func (c *Cache) prune(wanted int64) {
	entries, _ := os.ReadDir(c.Folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if file, err := entry.Info(); err == nil {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	c.room, c.due = c.Size, time.Now().Add(24*time.Hour)
	for _, file := range files {
		if c.room-file.Size() < wanted+c.Size/10 || time.Since(file.ModTime()) > cacheLife {
			_ = os.Remove(filepath.Join(c.Folder, file.Name()))
		} else {
			c.room -= file.Size()
		}
	}
}
