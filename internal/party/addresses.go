package party

import (
	"fmt"
	"net/mail"
	"regexp"
	"strings"

	"t2l/mailbox/thread"
)

// strayDots matches a local part such as "j..farmer", which RFC 5322 forbids unquoted and real mail has.
var strayDots = regexp.MustCompile(`(^|[\s,<])((?:[\w+'-]*\.\.[\w.+'-]*|[\w.+'-]+\.|\.[\w.+'-]+))@`)

// ParseAddresses reads addresses as a user types them, separated by commas or semicolons.
func ParseAddresses(lists ...string) ([]thread.Address, error) {
	var people []thread.Address
	for _, list := range lists {
		list = strings.Trim(strings.ReplaceAll(list, ";", ","), " ,")
		if list == "" {
			continue
		}
		parsed, err := mail.ParseAddressList(strayDots.ReplaceAllString(list, `$1"$2"@`))
		if err != nil {
			return nil, fmt.Errorf("%q is not an email address; write it as name@example.com", list)
		}
		for _, address := range parsed {
			people = append(people, thread.Address{Name: address.Name, Email: strings.ToLower(address.Address)})
		}
	}
	return people, nil
}
