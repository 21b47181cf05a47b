package mime

import (
	"strings"

	"t2l/mailbox/internal/filetext"
	"t2l/mailbox/internal/header"
	"t2l/mailbox/internal/htmltext"
)

// readInvitation makes the body of calendar mail that has none. It returns the words in it that are the organiser's, and not the sender's.
func (d *decoder) readInvitation(c *content, h *header.Header) (echo string) {
	invitation := filetext.ReadInvitation(d.unwrap(c.calendar))
	answers := invitation.Method == "REPLY" || invitation.Method == "COUNTER"
	own := invitation.Description
	if answers || invitation.Organiser != "" && invitation.Organiser != header.Author(h.From, h.Sender, "").Email {
		own, echo = invitation.Comment, invitation.Description
	}
	if len(c.pieces) == 0 && strings.TrimSpace(own) != "" {
		c.pieces = append(c.pieces, descriptionPiece(own))
	}
	// Outlook's description is always a copy of the sender's own body.
	if echo == invitation.Comment || strings.Contains(invitation.Product, "Microsoft") {
		return ""
	}
	if markup := descriptionPiece(echo).html; markup != "" {
		var text strings.Builder
		for _, line := range htmltext.Render(markup).Lines {
			text.WriteString(line.Text + "\n")
		}
		return text.String()
	}
	return echo
}

// descriptionPiece allows for Google Calendar, which shows a description as HTML.
func descriptionPiece(text string) piece {
	if strings.Contains(text, "</") || strings.Contains(text, "<br") {
		return piece{html: strings.ReplaceAll(tidy(text), "\n", "<br>")}
	}
	return piece{plain: tidy(text)}
}
