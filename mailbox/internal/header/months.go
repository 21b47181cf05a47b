package header

import (
	"maps"
	"strings"
	"time"

	"t2l/internal/lang/english"
)

// Months holds the names, in lower case, that mail clients in any language give the months.
var Months = func() map[string]time.Month {
	months := maps.Clone(english.Months)
	for i, names := range [...]string{
		"januar jänner janv janvier ene enero gen gennaio janeiro januari sty stycznia ledna tammikuuta oca янв января",
		"februar févr février fév febrero febbraio fev fevereiro februari lut lutego února helmikuuta şub фев февр февраля",
		"mär märz mrz mars marzo março mrt maart marts marca března maaliskuuta мар марта",
		"avr avril abr abril aprile kwi kwietnia dubna huhtikuuta nis апр апреля",
		"mai mayo mag maggio maio mei maj maja května toukokuuta мая",
		"juni juin junio giu giugno junho cze czerwca června kesäkuuta haz июн июня",
		"juli juil juillet julio lug luglio julho lip lipca července heinäkuuta tem июл июля",
		"août aoû ago agosto augustus augusti sie sierpnia srpna elokuuta ağu авг августа",
		"septembre septiembre set settembre setembro wrz września září syyskuuta eyl сен сент сентября",
		"okt oktober octobre octubre ott ottobre out outubro paź października října lokakuuta eki окт октября",
		"novembre noviembre novembro lis listopada listopadu marraskuuta kas ноя нояб ноября",
		"dez dezember déc décembre dic diciembre dicembre dezembro desember des gru grudnia prosince joulukuuta ara дек декабря",
	} {
		for name := range strings.FieldsSeq(names) {
			months[name] = time.Month(i + 1)
		}
	}
	return months
}()
