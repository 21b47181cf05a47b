package outlook

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/mail"
	"path"
	"slices"
	"strings"
	"time"

	"t2l/mailbox/internal/header"
	"t2l/mailbox/internal/limit"
)

// Magic starts a .msg file, and the older Office documents too.
const Magic = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

// ErrNotMail marks a sound file that holds something else.
var ErrNotMail = errors.New("not an email; save the message itself from Outlook, as .msg or .eml")

// ToMIME rewrites a .msg file as an Internet message.
// Its error says what the file is instead, as in "an Outlook contact card".
func ToMIME(file io.ReaderAt) (string, error) { return convert(file, true) }

// WithoutFiles is ToMIME with the text and attached messages only.
func WithoutFiles(file io.ReaderAt) (string, error) { return convert(file, false) }

func convert(file io.ReaderAt, withFiles bool) (message string, err error) {
	defer func() {
		if recover() != nil { // mscfb trusts the offsets in a file
			message, err = "", errDamaged
		}
	}()
	if err := checkSectorCounts(file); err != nil {
		return "", err
	}
	compound := compoundFile{budget: 2 * limit.Text}
	root, err := compound.open(file)
	if err != nil {
		return "", err
	}
	if err := checkClass(root.text(propClass)); err != nil {
		return "", cmp.Or(compound.err, err)
	}
	message = root.message(withFiles)
	return message, compound.err
}

func checkClass(class string) error {
	class = strings.ToLower(class) + "."
	for _, prefix := range []string{"ipm.note.", "ipm.schedule.meeting.", "ipm.post.", "report."} {
		if strings.HasPrefix(class, prefix) || class == "ipm." {
			return nil
		}
	}
	for prefix, name := range map[string]string{
		"ipm.contact.": "contact card", "ipm.distlist.": "contact group", "ipm.appointment.": "calendar appointment",
		"ipm.task": "task", "ipm.stickynote.": "note", "ipm.activity.": "journal entry",
	} {
		if strings.HasPrefix(class, prefix) {
			return fmt.Errorf("an Outlook %s, %w", name, ErrNotMail)
		}
	}
	return fmt.Errorf("an Office document or Outlook item, %w", ErrNotMail)
}

func (it *item) message(withFiles bool) string {
	it.codePage = it.ansiCodePage()
	var out strings.Builder
	for _, field := range it.fields() {
		if value := strings.Join(strings.Fields(field[1]), " "); value != "" {
			out.WriteString(field[0] + ": " + value + "\n")
		}
	}
	const textPart = "Content-Type: text/%s; charset=utf-8\n\n%s"
	plain, html := it.body()
	parts := it.attachments(withFiles)
	if len(parts) == 0 || !it.isSealed() {
		parts = slices.Insert(parts, 0, multipart("alternative", fmt.Sprintf(textPart, "plain", plain), fmt.Sprintf(textPart, "html", html)))
	}
	return out.String() + multipart("mixed", parts...)
}

// fields prefers the header that the message arrived with, which has the sender's time zone and real address.
func (it *item) fields() [][2]string {
	transport := it.text(propTransportHeaders)
	if !header.StartsField(transport) {
		_, transport, _ = strings.Cut(transport, "\n") // "Microsoft Mail Internet Headers Version 2.0"
	}
	h, _ := header.Parse(transport)
	date := ""
	if sent := it.time(propSubmitTime, propDeliveryTime); !sent.IsZero() {
		date = sent.Format(time.RFC1123Z)
	}
	const unsent, to, cc, bcc = 0x8, 1, 2, 3
	class := strings.ToLower(it.text(propClass))
	return [][2]string{
		{"From", cmp.Or(h.From, it.author())},
		{"From", h.OtherFrom},
		{"Reply-To", h.ReplyTo},
		{"List-Id", h.ListID},
		{"List-Post", h.ListPost},
		{"X-Original-From", cmp.Or(h.OriginalFrom, h.OriginalSender)},
		{"Authentication-Results", when(h.FailedDMARC(), "; dmarc=fail")},
		{"To", cmp.Or(h.To, it.recipients(to))},
		{"Cc", cmp.Or(h.Cc, it.recipients(cc))},
		{"Bcc", it.recipients(bcc)},
		{"Date", cmp.Or(h.Date, date)},
		{"Subject", cmp.Or(it.text(propSubject), h.Subject)},
		{"Message-ID", cmp.Or(h.MessageID, it.text(propMessageID))},
		{"In-Reply-To", cmp.Or(h.InReplyTo, it.text(propInReplyTo))},
		{"References", cmp.Or(h.References, it.text(propReferences))},
		{"Thread-Index", cmp.Or(h.ThreadIndex, base64.StdEncoding.EncodeToString(it.bytes(propConversationIndex, typeBinary)))},
		{"X-T2L", when(h.Marks&header.Own != 0, "yes")},
		{"X-Unsent", when(it.numbers[propFlags]&unsent != 0 && transport == "", "1")},
		{"Precedence", when(h.Marks&header.Bulk != 0, "bulk")},
		{"Auto-Submitted", when(h.Marks&header.Automatic != 0 || strings.HasPrefix(class, "report.") || strings.Contains(class, ".rules."), "auto-generated")},
	}
}

func (it *item) author() string {
	name, email := it.text(propAuthorName, propSenderName), it.email(propAuthorSMTP, propAuthorAddress)
	// The sender and creator may be a delegate, so their addresses serve only if the name is the same.
	if email == "" && name == it.text(propSenderName) {
		email = it.email(propSenderSMTP, propSenderAddress)
	}
	if email == "" && name != "" && name == it.text(propCreatorName, propModifierName) {
		email = it.email(propCreatorSMTP)
	}
	return formatAddress(name, email)
}

func (it *item) recipients(kind uint64) string {
	var list []string
	for _, recipient := range it.childrenNamed("__recip_version1.0_") {
		if recipient.numbers[propRecipientType]&0xf == kind {
			list = append(list, formatAddress(recipient.text(propDisplayName), recipient.email(propSMTPAddress, propAddress)))
		}
	}
	return strings.Join(list, "; ")
}

func formatAddress(name, email string) string {
	if email == "" {
		return when(name != "", `"`+strings.NewReplacer(`"`, "", `\`, "", "@", " ").Replace(name)+`"`)
	}
	return (&mail.Address{Name: name, Address: email}).String()
}

// isSealed reports whether the real body is a signed or encrypted attachment (MS-OXOSMIME).
func (it *item) isSealed() bool {
	return strings.HasPrefix(strings.ToLower(it.text(propClass)), "ipm.note.smime")
}

func (it *item) attachments(withFiles bool) (parts []string) {
	const attachedMessage = "Content-Type: message/rfc822\n\n"
	for _, attachment := range it.childrenNamed(attachmentPrefix) {
		data := func() string { return string(attachment.bytes(propAttachmentData, typeBinary)) }
		given := attachment.text(propAttachmentName, propShortName, propDisplayName)
		switch name, embedded := strings.ToLower(given), attachment.children[embeddedMessage]; {
		case embedded != nil:
			if checkClass(embedded.text(propClass)) == nil {
				parts = append(parts, attachedMessage+embedded.message(withFiles))
			}
		case it.isSealed():
			if entity := data(); header.StartsField(entity) {
				parts = append(parts, entity)
			} else {
				parts = append(parts, "Content-Type: application/pkcs7-mime\n\n"+entity)
			}
		case strings.HasSuffix(name, ".eml"):
			parts = append(parts, attachedMessage+data())
		case strings.HasSuffix(name, ".rpmsg"):
			parts = append(parts, "Content-Type: application/octet-stream; name=message.rpmsg\n\n")
		case withFiles:
			parts = append(parts, attachment.filePart(given))
		}
	}
	return parts
}

// filePart keeps only a picture's type, by which a logo is told from an attachment. Any other could pass for the body.
func (it *item) filePart(name string) string {
	kind := cmp.Or(it.text(propMediaType), mime.TypeByExtension(path.Ext(name)))
	if strings.HasPrefix(strings.ToLower(kind), "image/") {
		kind = "image/unknown"
	} else {
		kind = "application/octet-stream"
	}
	var out strings.Builder
	out.WriteString("Content-Type: " + mime.FormatMediaType(kind, map[string]string{"name": name}) + "\n")
	if id := strings.Join(strings.Fields(it.text(propContentID)), ""); id != "" {
		out.WriteString("Content-ID: <" + id + ">\n")
	}
	out.WriteString("Content-Transfer-Encoding: base64\n\n")
	if it.file != nil {
		const bytesInLine = 57
		for line := range slices.Chunk(it.file(), bytesInLine) {
			out.WriteString(base64.StdEncoding.EncodeToString(line) + "\n")
		}
	}
	return out.String()
}

func (it *item) childrenNamed(prefix string) (children []*item) {
	for _, name := range slices.Sorted(maps.Keys(it.children)) {
		if child := it.children[name]; strings.HasPrefix(name, prefix) {
			child.codePage = it.codePage
			children = append(children, child)
		}
	}
	return children
}

// multipart takes its boundary from a hash of the parts, so no part holds it and the output repeats.
func multipart(subtype string, parts ...string) string {
	boundary := fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(parts, ""))))
	return fmt.Sprintf("Content-Type: multipart/%s; boundary=%s\n\n--%[2]s\n%s\n--%[2]s--\n", subtype, boundary, strings.Join(parts, "\n--"+boundary+"\n"))
}

func when(condition bool, value string) string {
	if condition {
		return value
	}
	return ""
}
