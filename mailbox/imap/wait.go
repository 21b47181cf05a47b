package imap

import (
	"context"
	"fmt"
	"time"

	goimap "github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
)

// Wait returns a folder's status as soon as it may differ from known, and otherwise after longest.
// It uses IDLE, and on a server without that it just lets longest pass. An idle connection can die
// unnoticed, so longest is also how soon that is found out; keep it under ten minutes.
func (c *Conn) Wait(ctx context.Context, folder string, known Status, longest time.Duration) (Status, error) {
	return query(ctx, c, fmt.Sprintf("watch the folder %q", folder), func() (Status, error) {
		select {
		case <-c.changed:
		default:
		}
		status, err := c.status(folder)
		if err != nil || status != known {
			return status, err
		}
		if err := c.idle(longest); err != nil {
			return status, err
		}
		return c.status(folder)
	})
}

func (c *Conn) idle(longest time.Duration) error {
	if c.client.Caps().Has(goimap.CapIdle) {
		idling, err := c.client.Idle()
		if err == nil {
			c.rest(longest)
			if err := idling.Close(); err != nil {
				return err
			}
			return idling.Wait()
		} else if !isRefusal(err) {
			return err
		}
	}
	c.rest(longest)
	return nil
}

// rest is the one time when silence is no fault.
func (c *Conn) rest(longest time.Duration) {
	c.wire.watch(false)
	defer c.wire.watch(true)
	select {
	case <-c.changed:
	case <-c.client.Closed():
	case <-time.After(longest):
	}
}

func (c *Conn) changeHandler() *imapclient.UnilateralDataHandler {
	signal := func() {
		select {
		case c.changed <- struct{}{}:
		default:
		}
	}
	return &imapclient.UnilateralDataHandler{
		Expunge: func(uint32) { signal() },
		Mailbox: func(data *imapclient.UnilateralDataMailbox) {
			if data.NumMessages != nil {
				signal()
			}
		},
	}
}
